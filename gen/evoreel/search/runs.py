"""One run with its whole trace, or many with their series."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from evoreel import seeding
from evoreel.draws import MAX_SEED
from evoreel.errors import BadInput, whole_number
from evoreel.search import limits, sharing
from evoreel.search.algorithms import ALGORITHMS
from evoreel.search.checks import check
from evoreel.search.generation import Generation, Objective
from evoreel.search.objective import Adapted, adapted
from evoreel.search.plan import Plan
from evoreel.search.trace import Excerpt, Sweep, Trace, sweep_of, trace_of

_NO_RUNS = Sweep(np.empty(0), np.empty(0), np.empty(0), np.empty(0), np.empty(0), np.empty(0))


def run(
    algorithm: str | type,
    objective: Callable[..., Any],
    bounds: ArrayLike,
    *,
    seed: int,
    generations: int = 100,
    start: ArrayLike | None = None,
    changes: Sequence[Mapping[str, Any]] = (),
    optimum: ArrayLike | None = None,
    vectorized: bool = False,
    maximize: bool = False,
    **params: Any,
) -> Trace:
    """Minimise `objective` within `bounds` (D pairs), and keep all that happened.

    `algorithm` is "de", "ga", "cma-es" or an ask-and-tell class, and `params` are its parameters.
    `objective` is called for one point at a time, as f(p) or f(x, y); if `vectorized`, for many.
    The seed decides `random` and `numpy.random` too, while the run lasts.
    `start` strands the first population around a point. `changes` act in mid-run, as in
    [{"generation": 40, "F": 0.8}]. Given the `optimum`, or several, the trace has the distance
    to the nearest. With `maximize`, higher is better, and the trace keeps the objective's sign.
    """
    plan = check(
        algorithm,
        bounds,
        generations=generations,
        start=start,
        changes=changes,
        params=params,
        optimum=optimum,
        maximize=maximize,
    )
    seed = whole_number(seed, "seed", 0, MAX_SEED)
    return run_plan(plan, adapted(objective, plan.bounds, vectorized), seed)


def _evolve(plan: Plan, objective: Objective, seeds: Any) -> Iterator[Generation]:
    """Every algorithm minimises, so it is given a score with its sign turned."""
    return plan.algorithm.evolve(
        plan, (lambda p: -objective(p)) if plan.maximize else objective, seeds
    )


def run_plan(plan: Plan, objective: Objective, seed: int, excerpt: Excerpt | None = None) -> Trace:
    with seeding.seeded(seed):
        trace = trace_of(_evolve(plan, objective, [seed]), plan.optimum, excerpt)
    if plan.maximize:
        trace = replace(
            trace, fitness=_turned(trace.fitness), best=_turned(trace.best), maximize=True
        )
    if plan.algorithm is ALGORITHMS["de"] and not plan.generations:  # it has its fields
        none, seats = trace.points[:0], trace.fitness[:0]
        donors = np.empty((*seats.shape, 3), int)
        return replace(trace, donors=donors, mutants=none, trials=none, won=seats.astype(bool))
    return trace


def sweep(
    algorithm: str | type,
    objective: Callable[..., Any],
    bounds: ArrayLike,
    *,
    seeds: Iterable[int],
    generations: int = 100,
    start: ArrayLike | None = None,
    changes: Sequence[Mapping[str, Any]] = (),
    optimum: ArrayLike | None = None,
    vectorized: bool = False,
    maximize: bool = False,
    **params: Any,
) -> Sweep:
    """The series of `run` for each of the seeds, bit for bit, however the work is shared out.

    DE and the GA use a thread for each core. What runs in Python (CMA-ES, an author's class, an
    objective called point by point) gains nothing from threads and may not be safe on them, so it
    stays on this one. Inside `joblib.parallel_config(...)`, that configuration decides instead.
    """
    if not isinstance(seeds, Iterable):
        raise BadInput("Give the seeds themselves, such as range(1000).", "seeds")
    listed = list(islice(seeds, limits.SEEDS + 1))
    if not 0 < len(listed) <= limits.SEEDS:
        raise BadInput(f"Give from 1 to {limits.SEEDS:,} seeds.", "seeds")
    plan = check(
        algorithm,
        bounds,
        generations=generations,
        start=start,
        changes=changes,
        params=params,
        optimum=optimum,
        maximize=maximize,
        seeds=len(listed),
    )
    numbers = np.array([whole_number(seed, "seeds", 0, MAX_SEED) for seed in listed])
    return sweep_plan(plan, adapted(objective, plan.bounds, vectorized), numbers)


def sweep_plan(plan: Plan, objective: Objective, seeds: Sequence[int] | np.ndarray) -> Sweep:
    """Runs go side by side in one array, unless they draw from a generator that all would share."""
    seeds = np.asarray(seeds)
    if plan.algorithm.batched and len(seeds) > 1:
        threads = not (isinstance(objective, Adapted) and objective.by_point)
        cores = sharing.cores() if threads else 1
        chunks = sharing.chunks(plan, objective, seeds, cores)
        plan = replace(plan, spare_core=len(chunks) < cores)
        with seeding.seeded(0):
            parts = sharing.results(partial(_together, plan, objective), chunks, threads)
            runs = Sweep.joined(parts, len(seeds))
        if len(runs.seeds) == len(seeds):
            return _in_its_sign(plan, runs)
    parts = sharing.results(partial(_alone, plan, objective), list(seeds[:, None]), apart=True)
    return _in_its_sign(plan, Sweep.joined(parts, len(seeds)))


def _in_its_sign(plan: Plan, runs: Sweep) -> Sweep:
    return replace(runs, best=_turned(runs.best), maximize=True) if plan.maximize else runs


def _turned(values: np.ndarray) -> np.ndarray:
    """With the other sign, in place."""
    return np.negative(values, out=values)


def _alone(plan: Plan, objective: Objective, seeds: np.ndarray) -> Sweep:
    with seeding.seeded(seeds[0]):
        return sweep_of(_evolve(plan, objective, seeds), plan.optimum, seeds, plan.skipped)


def _together(plan: Plan, objective: Objective, seeds: np.ndarray) -> Sweep:
    """No runs if the objective drew a random number, for then each seed's run hangs on the rest."""
    before, evolving = seeding.state(), _evolve(plan, objective, seeds)
    with np.errstate(all="ignore"):
        first = next(evolving)
    if seeding.state() != before:
        return _NO_RUNS
    part = sweep_of(chain([first], evolving), plan.optimum, seeds, plan.skipped)
    return part if seeding.state() == before else _NO_RUNS
