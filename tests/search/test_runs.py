"""What every algorithm promises, alone and in a sweep."""

import json
from functools import partial

import numpy as np
import pytest
from joblib import parallel_config

from evoreel import BadInput, recorded, run, sweep
from evoreel.search import LANDSCAPES, check, sharing
from evoreel.search import population as dealing

BOWL = LANDSCAPES["bowl"]
SERIES = ("best", "spread", "mean_step", "evaluations", "distance", "best_point")


class Climber:
    def __init__(self, bounds, draws, population=12, start=None):
        self.draws, self.population = draws, population
        self.centre, self.reach = bounds.mean(axis=1) if start is None else start, 1.0

    def ask(self):
        return self.centre + self.reach * self.draws.normal((self.population, len(self.centre)))

    def tell(self, points, fitness):
        self.centre, self.reach = points[fitness.argmin()], 0.9 * self.reach

    def marks(self):
        return [{"kind": "dots", "points": [self.centre], "label": "centre"}]


every = pytest.mark.parametrize("algorithm", ["de", "ga", "cma-es", Climber])


@every
def test_a_trace_is_consistent_and_the_search_works(algorithm):
    t = run(algorithm, BOWL.objective, BOWL.bounds, seed=1, generations=60, optimum=BOWL.optimum)
    assert np.array_equal(t.fitness, BOWL.objective(t.points))
    assert np.array_equal(t.best, np.minimum.accumulate(t.fitness.min(axis=1)))
    offsets = t.points - t.points.mean(axis=1, keepdims=True)
    assert np.allclose(t.spread, np.linalg.norm(offsets, axis=2).mean(axis=1))
    assert np.allclose(t.distance**2, t.best)
    assert t.mean_step.shape == (60,)
    assert t.evaluations[-1] == 61 * t.sizes[0]
    assert t.best[-1] < 0.01


@every
@pytest.mark.parametrize("dimensions", [2, 10])
def test_a_seed_in_a_sweep_is_that_seed_alone(algorithm, dimensions, monkeypatch):
    land = LANDSCAPES["egg-carton"].in_dimensions(dimensions)
    settings = {"generations": 12, "optimum": land.optimum}
    alone = run(algorithm, land.objective, land.bounds, seed=7, **settings)
    for chunk, workers in [(10**5, 1), (1000, 2), (1, 2)]:
        monkeypatch.setattr(sharing, "LARGEST", chunk)
        with parallel_config(n_jobs=workers):
            many = sweep(algorithm, land.objective, land.bounds, seeds=range(4, 9), **settings)
        for name in SERIES:
            assert np.array_equal(getattr(many, name)[3], getattr(alone, name)), name
        assert len(set(many.spread[:, 0])) == 5


@every
@pytest.mark.filterwarnings("error")
def test_awkward_ground_and_long_collapse_raise_nothing(algorithm):
    def root(p):
        return np.sqrt(p[..., 0]) + p[..., 1] ** 2

    trace = run(algorithm, root, BOWL.bounds, seed=2, generations=400, start=[1, 1])
    assert trace.points[0].mean(axis=0) == pytest.approx([1, 1], abs=0.7)
    assert np.isfinite(trace.points).all() and trace.best[-1] < 0.2


@every
def test_a_trace_survives_json(algorithm, tmp_path):
    changes = [{"generation": 2, "population": 9}] if algorithm in ("de", "ga") else []
    data = run(
        algorithm, BOWL.objective, BOWL.bounds, seed=1, generations=4, changes=changes
    ).as_json()
    (tmp_path / "run.json").write_text(json.dumps(data, allow_nan=False), encoding="utf-8")
    assert recorded.load(tmp_path / "run.json").trace().as_json() == data


def test_the_ga_draws_parents_by_their_tickets():
    t = run("ga", BOWL.objective, BOWL.bounds, seed=1, generations=200, population=4)
    assert np.array_equal(t.tickets.argmax(axis=1), t.fitness[:-1].argmin(axis=1))
    held = np.take_along_axis(t.tickets, t.parents.reshape(200, -1), axis=1)
    assert np.unique(held, return_counts=True)[1] / held.size == pytest.approx(
        [0.1, 0.2, 0.3, 0.4], abs=0.04
    )
    assert (t.points[1:] != t.blends).mean() == pytest.approx(0.1, abs=0.03)


def test_cma_samples_come_from_the_recorded_distribution():
    banana = LANDSCAPES["banana"]
    t = run("cma-es", banana.objective, banana.bounds, seed=1, generations=20, population=500)
    white = np.linalg.solve(np.linalg.cholesky(t.covariance[20]), (t.points[20] - t.mean[20]).T)
    assert np.allclose(white @ white.T / 500, np.eye(2), atol=0.2)


def test_cma_does_not_follow_the_signs_of_eigenvectors(monkeypatch):
    once = partial(run, "cma-es", BOWL.objective, BOWL.bounds, seed=1, generations=20)
    usual, eigh = once(), np.linalg.eigh
    monkeypatch.setattr(np.linalg, "eigh", lambda c: (eigh(c)[0], eigh(c)[1] * [-1, 1]))
    assert np.allclose(once().points, usual.points, rtol=0, atol=1e-9)


def test_a_dask_cluster_gives_the_same_sweep():
    from distributed import Client, LocalCluster, get_task_stream

    once = partial(sweep, "de", BOWL.objective, BOWL.bounds, seeds=range(2400), generations=5)
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp://"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, processes=False, **local) as cluster,
        Client(cluster),
        parallel_config(backend="dask"),
        get_task_stream() as tasks,
    ):
        there = once()
    assert tasks.data
    assert np.array_equal(there.best, once().best)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"params": {"population": 3}}, "population: 3 will not do"),
        ({"params": {"CR": 2}}, "CR: .* from 0 to 1"),
        ({"params": {"F": float("nan")}}, "F: .* above 0"),
        ({"params": {"populaton": 9}}, 'populaton: .* "population"'),
        ({"params": {"strategy": "rand/2", "population": 5}}, "population: .* 6 or more"),
        ({"algorithm": "cmaes"}, 'algorithm: .* "cma-es"'),
        ({"algorithm": Climber, "params": {"populaton": 9}}, 'populaton: .* "population"'),
        ({"algorithm": dict}, "algorithm: dict has no ask"),
        ({"bounds": [-5, 5]}, "bounds: .* pair"),
        ({"bounds": [[5, -5]]}, "bounds: Axis 1"),
        ({"start": [9, 9]}, "start: .* outside"),
        ({"changes": [{"generation": 101}]}, r"changes\[0\].generation"),
        ({"changes": [{"generation": 1, "F": 3}]}, r"changes\[0\].F"),
        ({"generations": 10**5, "params": {"population": 10**4}}, "generations: .* limit"),
        ({"seeds": 10**6}, "seeds: .* limit"),
    ],
)
def test_a_bad_set_up_names_its_key(settings, message):
    with pytest.raises(BadInput, match=f"^{message}"):
        check(**{"algorithm": "de", "bounds": BOWL.bounds, **settings})


@pytest.mark.parametrize(
    ("method", "result", "message"),
    [
        ("ask", np.zeros((2, 5)), r"shape \(2, 5\).*\(N, 2\)"),
        ("ask", None, "returned None"),
        ("marks", [{"kind": "arow", "points": []}], '"arrow"'),
        ("marks", [{"kind": "arrow", "points": [[0, 0]]}], "a tail and a tip"),
    ],
)
def test_an_authors_slip_is_explained(method, result, message):
    broken = type("Broken", (Climber,), {method: lambda self: result})
    with pytest.raises(BadInput, match=message):
        run(broken, BOWL.objective, BOWL.bounds, seed=1)


def test_a_run_of_no_generations_has_empty_duels():
    trace = run("de", lambda p: p.sum(-1), [(0, 1)] * 2, seed=1, generations=0, population=5)
    assert (trace.donors.shape, trace.trials.shape, trace.won.shape) == (
        (0, 5, 3),
        (0, 5, 2),
        (0, 5),
    )


@pytest.mark.parametrize("algorithm", ["de", "ga"])
def test_dealing_ahead_on_a_spare_core_changes_no_run(algorithm, monkeypatch):
    dealt, one_ahead = [], dealing._one_ahead
    monkeypatch.setattr(dealing, "_one_ahead", lambda lots: one_ahead(dealt.append(1) or lots))
    monkeypatch.setattr(dealing, "_WORDS_AHEAD", 6000)  # a few generations
    settings = {"seeds": range(5), "changes": [{"generation": 25, "population": 40}]}
    sweeps = []
    for cores in (1, 2):
        with parallel_config(n_jobs=cores):
            sweeps.append(sweep(algorithm, BOWL.objective, BOWL.bounds, **settings))
        assert bool(dealt) == (cores > 1)
    for name in ("best", "spread", "best_point"):
        assert np.array_equal(*(getattr(each, name) for each in sweeps))
