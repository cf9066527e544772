from collections import Counter

import numpy as np
import pytest

from evoreel.draws import Draws
from evoreel.errors import BadInput
from evoreel.learning import Coverage, Custom, Linear, brute_force, dposs, ponss, poss
from evoreel.learning.subsets.instances import Blurred, Decoys, random_sets
from evoreel.learning.subsets.noise import CautiousArchive


@pytest.mark.parametrize(("theta", "additive"), [(1 / 3, False), (5, True)])
def test_only_a_clear_win_drops_a_set(theta, additive):
    archive = CautiousArchive(Linear([1] * 4), 2, theta, additive, room=5, seed=0)
    assert archive.offer(0b0001, (10, -1))
    assert archive.offer(0b0010, (19, -1))
    assert archive.offer(0b0011, (9.9, -2))
    assert archive.members == (0, 0b0001, 0b0010, 0b0011)
    assert archive.offer(0b0100, (21, -1))
    assert archive.members == (0, 0b0010, 0b0100)
    assert not archive.offer(0b1100, (10, -2))


def test_a_tournament_trusts_fresh_measurements():
    archive = CautiousArchive(Linear([1, 2, 3]), 2, 0.9, False, room=2, seed=0, budget=9)
    for subset, lucky in (1, 9), (2, 8), (4, 7):
        archive.offer(subset, (lucky, -1))
    assert dict(zip(archive.members, archive.scores, strict=True)) == {
        0: (0, 0),
        2: (2, -1),
        4: (3, -1),
    }
    assert archive.left == 9 - 4


def test_stays_within_its_room_and_budget():
    calls, events, decoys = [], [], Decoys(12, 3, 0)
    f = Custom(lambda items: calls.append(1) or decoys(sum(1 << i for i in items)), 12, noisy=True)
    ponss(f, 3, 0, 2000, events, theta=0.5)
    assert max(max(Counter(map(int.bit_count, e.members)).values()) for e in events) == 3
    assert 1900 < len(calls) <= 2000 + 2 * 3 + 1


def test_sees_through_decoys():
    def truly(method, seed, **settings):
        f = Decoys(30, 4, seed)
        return f.truth(method(f, 4, seed, 8000, **settings).subset)

    cautious = np.mean([truly(ponss, seed, theta=0.5) for seed in range(6)])
    assert cautious > np.mean([truly(poss, seed) for seed in range(6)]) + 5


@pytest.mark.parametrize("seed", range(5))
def test_near_the_optimum_under_noise(seed):
    truth = Coverage(random_sets(12, 40, (3, 12), Draws(seed)))
    answer = ponss(Blurred(truth, 0.1, seed), 3, seed, theta=0.1)
    assert truth(answer.subset) >= 0.9 * brute_force(truth, 3).value


def test_distributed_under_noise():
    truth = Linear([1] * 10 + [9, 9])
    assert dposs(Blurred(truth, 0.05, 0), 2, parts=2, solver=ponss).items == (10, 11)


def test_theta_of_one_is_refused():
    with pytest.raises(BadInput, match="theta"):
        ponss(Decoys(9, 2, 0), 2, theta=1)
