"""Under noise each call is a fresh measurement, so no algorithm may answer one from memory."""

import random

import pytest

from evoreel.learning import Custom, Diverse, Linear, diversify, euclidean, fpomc, pomc, poss
from evoreel.learning.archive import Fate
from evoreel.learning.subsets.budgets import Ladder

COST, DISTANCES = Linear([1] * 5), euclidean([[i, i * i] for i in range(5)])
RUNS = {
    "poss": lambda f, events: poss(f, 2, 0, 300, events),
    "pomc": lambda f, events: pomc(f, COST, [3], 300, 0, events),
    "fpomc": lambda f, events: fpomc(f, COST, [3], 300, 0, events),
    "sum": lambda f, events: diversify(Diverse(f, DISTANCES, "sum"), 3, 0, 300, events),
    "mst": lambda f, events: diversify(Diverse(f, DISTANCES, "mst"), 3, 0, 300, events),
}


def noisy():
    noise = random.Random(0)
    return Custom(lambda items: len(items) + noise.random(), 5, noisy=True)


@pytest.mark.parametrize("name", RUNS)
def test_a_refused_child_is_measured_afresh(name):
    RUNS[name](noisy(), events := [])
    refused = [event for event in events if event.fate is Fate.DOMINATED]
    assert len({event.score for event in refused}) > len({event.child for event in refused})


def test_fpomc_looks_for_its_steepest_member_afresh():
    ladder = Ladder(noisy(), COST)
    ladder.rungs[1].members = (1, 2, 4)
    assert {ladder.parent(iter([0.9, 0.0])) for _ in range(40)} == {1, 2, 4}
