import math
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_breast_cancer

from evoreel.draws import Draws
from evoreel.errors import BadInput
from evoreel.learning import (
    Coverage,
    Custom,
    Linear,
    Regression,
    bpo,
    brute_force,
    greedy,
    greedy_path,
    poss,
    submodularity_ratio,
)
from evoreel.learning.archive import Fate
from evoreel.learning.subsets import functions
from evoreel.learning.subsets.baselines import guarantee
from evoreel.learning.subsets.instances import random_sets, spectra
from evoreel.learning.subsets.poss import poss_archive, standard_budget

# Greedy takes the big set in the middle; the best pair is the two halves.
TRAP = [[0, 1, 2], [3, 4, 5], [1, 2, 3, 4]]


def test_escapes_greedys_trap():
    f = Coverage(TRAP)
    assert [step.value for step in greedy_path(f, 2)] == [4, 5]
    assert brute_force(f, 2) == poss(f, 2, iterations=500) == ((0, 1), 6)


def test_breast_cancer():
    f = Regression(*load_breast_cancer(return_X_y=True))
    assert greedy(f, 8).value == pytest.approx(0.751790, abs=5e-7)
    assert max(poss(f, 8, seed).value for seed in range(3)) == pytest.approx(0.755428, abs=5e-7)


@settings(max_examples=25)
@given(st.integers(0, 999), st.integers(1, 30), st.integers(1, 6), st.integers(1, 2500))
def test_guessing_ahead_is_the_plain_run(seed, n, k, iterations):
    X, y = spectra(25, n, seed)
    X[:, -1] = X[:, 0]  # ties
    k, events = min(k, n), []
    plain = poss_archive(Regression(X, y), k, seed, iterations, events)
    fast = poss_archive(Regression(X, y), k, seed, iterations)
    assert len(events) == iterations
    assert (fast.members, fast.scores) == (plain.members, plain.scores)


def test_guessing_ahead_survives_long_runs_and_forgetting(monkeypatch):
    monkeypatch.setattr(functions, "REMEMBERED", 3000)
    f = Regression(*spectra(50, 400, 0))
    assert poss_archive(f, 2, 0, 40_000).scores == poss_archive(f, 2, 0, 40_000, []).scores
    assert len(f.known) < 4100


def test_keeps_one_set_a_size_below_the_cutoff():
    events = []
    poss(Linear(range(1, 13)), 3, events=events)
    assert len(events) == standard_budget(12, 3) == 588
    assert [x.bit_count() for x in events[-1].members] == [0, 1, 2, 3, 4, 5]
    refused = {e.child.bit_count() for e in events if e.fate is Fate.INFEASIBLE}
    assert {0, 6} <= refused
    assert not refused & {1, 2, 3, 4, 5}


@pytest.mark.parametrize("seed", range(8))
def test_near_the_optimum_on_coverage(seed):
    """The guarantee is far lower: most sets would meet it."""
    f = Coverage(random_sets(14, 40, (3, 12), Draws(seed)))
    best = brute_force(f, 4).value
    assert submodularity_ratio(f, 2) == 1
    for answer in greedy(f, 4), poss(f, 4, seed), bpo(f, 4, seed), bpo(f, 4, seed, every_size=True):
        assert len(answer.items) <= 4
        assert 0.95 * best <= answer.value == f(answer.subset) <= best


@pytest.mark.parametrize("seed", range(8))
def test_on_regression_greedy_keeps_its_guarantee_and_poss_is_near_the_optimum(seed):
    f = Regression(*spectra(30, 10, seed))
    best, first = brute_force(f, 3).value, greedy(f, 3)
    assert 0 < submodularity_ratio(f, 3) < 1
    assert guarantee(submodularity_ratio(f, 3, first.subset)) * best <= first.value <= best
    assert 0.99 * best <= poss(f, 3, seed).value <= best


@pytest.mark.parametrize("seed", range(8))
def test_near_the_optimum_when_an_item_can_do_harm(seed):
    draws = Draws(seed)
    sets, prices = random_sets(14, 40, (3, 12), draws), draws.uniform(14, 0, 3)
    f = Coverage(sets, prices)
    best = brute_force(f, 6).value
    assert f(2**14 - 1) < best
    assert 0.95 * best <= poss(f, 6, seed).value <= best


def test_ratio_of_a_square():
    # From nothing, s items gain s one at a time and s² together.
    assert submodularity_ratio(Custom(lambda items: len(items) ** 2, 6), 3) == pytest.approx(1 / 3)


def test_full_bias_climbs_the_sizes_on_schedule():
    events, period = [], math.ceil(math.e * 40 * math.log(1 / 0.3) / 4)
    bpo(Linear(np.arange(1, 41)), 4, 0, 8 * period, events, bias=1)
    sizes = np.array([e.parent.bit_count() for e in events]).reshape(8, period)
    assert sizes.max(axis=1).tolist() == [0, 1, 2, 3, 4, 4, 4, 4]


def test_a_users_function_is_asked_once_for_each_set():
    asked = []

    def worth(items):
        asked.append(tuple(items))
        return -abs(sum(items) - 17) if items else -math.inf

    assert poss(Custom(worth, 12), 2, iterations=2000).value == 0
    assert len(asked) == len(set(asked))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: poss(Coverage(TRAP), 4), "k: 4 is more than the 3"),
        (lambda: poss(Coverage(TRAP), 1.5), "k: 1.5"),
        (lambda: poss(len, 2), "Custom"),
        (lambda: poss(Custom(lambda items: math.nan, 3), 2), "function: It gave nan"),
        (lambda: poss(Custom(lambda items: None, 3), 2), "function: It gave None"),
        (lambda: poss(Linear(range(5000)), 500), "iterations: The standard budget"),
        (lambda: brute_force(Linear(range(60)), 8), "Lower k"),
        (lambda: submodularity_ratio(Linear(range(60)), 4), "Lower k"),
        (lambda: bpo(Coverage(TRAP), 2, epsilon=0), "epsilon"),
        (lambda: Coverage(TRAP, [1]), "prices"),
    ],
)
def test_bad_input(call, words):
    with pytest.raises(BadInput, match=words):
        call()


def test_public_names_cost_nothing_until_used():
    script = """import sys, evoreel.learning as learning
assert "numpy" not in sys.modules
learning.poss, learning.dposs, learning.pep
assert not {"sklearn", "joblib", "scipy"} & set(sys.modules)
[getattr(learning, name) for name in dir(learning)]"""
    subprocess.run([sys.executable, "-c", script], check=True)
