import math
from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evoreel.errors import BadInput
from evoreel.learning.fronts.benchmarks import Benchmark, cocz, lotz
from evoreel.learning.fronts.nsga import crowding, nsga2, ranks, winning_places

populations = st.integers(2, 4).flatmap(
    lambda m: st.lists(st.tuples(*[st.integers(0, 4)] * m), min_size=1, max_size=30)
)


def dominates(a, b):
    return a != b and all(x >= y for x, y in zip(a, b, strict=True))


@given(populations)
def test_ranks_peel_off_the_non_dominated(vectors):
    expected, left, level = {}, set(vectors), 0
    while left:
        best = {v for v in left if not any(dominates(u, v) for u in left)}
        expected |= dict.fromkeys(best, level)
        left, level = left - best, level + 1
    assert ranks(vectors).tolist() == [expected[v] for v in vectors]


def test_crowding_by_hand():
    vectors = [(1, 7), (0, 8), (0, 0), (4, 0), (3, 2)]
    room = crowding(np.array(vectors, float), ranks(vectors))
    assert room.tolist() == [3 / 4 + 6 / 8, math.inf, math.inf, math.inf, 3 / 4 + 7 / 8]


@given(st.lists(st.integers(0, 5), min_size=1, max_size=40))
def test_one_or_two_copies_of_each_vector_get_room(firsts):
    vectors = [(first, 5 - first) for first in firsts]
    roomy = Counter(np.array(firsts)[crowding(np.array(vectors), ranks(vectors)) > 0].tolist())
    assert roomy == {first: min(count, 2) for first, count in Counter(firsts).items()}


@pytest.mark.parametrize(("tournament", "sizes"), [("binary", [2]), ("stochastic", [1, 2, 3, 4])])
def test_winning_places_match_every_possible_tournament(tournament, sizes):
    winners = [[min(picks) for picks in product(range(4), repeat=size)] for size in sizes]
    shares = np.mean([np.bincount(each) / len(each) for each in winners], axis=0)
    assert winning_places(tournament, 4) == pytest.approx(shares.cumsum())


@pytest.mark.parametrize("tournament", ["binary", "stochastic"])
def test_parents_are_drawn_with_the_recorded_chances(tournament):
    # Long strings never repeat, so a child's nearest member is its parent.
    scored = []

    def objectives(x):
        scored.append(x)
        return x & 3, x >> 2 & 3

    problem, drawn, expected = Benchmark(200, objectives, ((9, 9),), ("a", "b")), [], []
    for seed in range(150):
        scored.clear()
        settings = {"tournament": tournament, "population": 12, "crossover": 0, "budget": 24}
        start = nsga2(problem, seed, record=True, **settings).history[0]
        parents = [np.argmin([(x ^ y).bit_count() for x in scored[:12]]) for y in scored[12:]]
        order = np.argsort(start.chances, kind="stable")
        drawn.append(np.bincount(parents, minlength=12)[order] / 12)
        expected.append(np.array(start.chances)[order])
    assert np.mean(drawn, axis=0) == pytest.approx(np.mean(expected, axis=0), abs=0.035)


@pytest.mark.parametrize("tournament", ["binary", "stochastic"])
@pytest.mark.parametrize("problem", [lotz(10), cocz(12)])
def test_the_default_population_never_loses_a_point_of_the_front(tournament, problem):
    for seed in range(4):
        run = nsga2(problem, seed, tournament=tournament, record=True)
        held = [set(moment.scores) & set(problem.front) for moment in run.history]
        assert all(before <= after for before, after in pairwise(held))
        assert run.finished and held[-1] == set(problem.front)
        assert run.evaluations == len(run.history) * 2 * len(problem.front)
        assert run.scores == tuple(map(problem.objectives, run.members))
        assert nsga2(problem, seed, tournament=tournament).members == run.members


def test_stochastic_tournaments_are_faster():
    binary, stochastic = (
        np.mean([nsga2(lotz(16), seed, tournament=each).evaluations for seed in range(8)])
        for each in ("binary", "stochastic")
    )
    assert binary > 1.5 * stochastic


def test_the_budget_is_never_passed():
    run = nsga2(lotz(30), 0, budget=200)
    assert (run.finished, run.evaluations) == (False, 186)


@pytest.mark.parametrize(
    "settings",
    [{"tournament": "binery"}, {"population": 7}, {"population": 10**6}, {"budget": 5}],
)
def test_refusals_name_the_key(settings):
    with pytest.raises(BadInput) as error:
        nsga2(lotz(8), 0, **settings)
    assert [error.value.key] == list(settings)
