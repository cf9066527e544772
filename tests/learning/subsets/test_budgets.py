import math

import pytest

from evoreel.draws import Draws
from evoreel.errors import BadInput
from evoreel.learning import Coverage, Linear, brute_force, fpomc, generalised_greedy, pomc
from evoreel.learning.subsets.budgets import Ladder
from evoreel.learning.subsets.instances import random_sets


def instance(seed, additive=True):
    draws = Draws(seed)
    f = Coverage(random_sets(11, 40, (3, 12), draws))
    shared_parts = Coverage(random_sets(11, 30, (1, 6), draws))
    return f, Linear(1 + draws.below(6, 11)) if additive else shared_parts


@pytest.mark.parametrize("additive", [True, False])
@pytest.mark.parametrize("seed", range(4))
def test_near_the_optimum_after_every_change(seed, additive):
    f, cost = instance(seed, additive)
    budgets = [9, 4, 15, 7]
    best = [brute_force(f, f.n, lambda x, b=b: cost(x) <= b).value for b in budgets]
    for ratio, answers in (
        (0.8, [generalised_greedy(f, cost, b) for b in budgets]),
        (0.95, pomc(f, cost, budgets, 1500, seed)),
        (0.9, fpomc(f, cost, budgets, 1500, seed)),
    ):
        for answer, budget, optimum in zip(answers, budgets, best, strict=True):
            assert cost(answer.subset) <= budget
            assert ratio * optimum <= answer.value == f(answer.subset) <= optimum


def test_a_cut_needs_no_work_unless_the_archive_is_thrown_away():
    f, cost = instance(0)
    kept, emptied = [], []
    pomc(f, cost, [15, 6], 3000, events=kept)
    pomc(f, cost, [15, 6], 3000, events=emptied, restart=True)
    at_once = max(value for value, spent in kept[3000].scores if -spent <= 6)
    assert at_once == brute_force(f, f.n, lambda x: cost(x) <= 6).value
    assert min(spent for _, spent in kept[-1].scores) < -7
    assert len(emptied[3000].members) <= 2


def test_greedy_falls_back_on_one_dear_item():
    assert generalised_greedy(Linear([2, 10]), Linear([1, 10]), 10).items == (1,)


def test_ladder_extends_only_a_set_as_steep_as_greedys():
    ladder = Ladder(Linear([1, 2, 9, 5]), Linear([1] * 4))
    ladder.budget = 3
    for subset in 0b0001, 0b0010:
        ladder.offer(subset, ladder.objectives(subset))
    assert (ladder.references[1], ladder.members) == (0b0001, (0, 0b0010))
    ladder.offer(0b0100, ladder.objectives(0b0100))
    assert (ladder.references[1], ladder.members) == (0b0100, (0, 0b0100, 0b1100))


@pytest.mark.parametrize("budgets", [[], [-1], [math.nan]])
def test_bad_budgets(budgets):
    with pytest.raises(BadInput, match="budgets"):
        pomc(*instance(0), budgets, 10)
