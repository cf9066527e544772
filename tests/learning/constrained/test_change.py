from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evoreel.errors import BadInput
from evoreel.learning import bits
from evoreel.learning.climb import climb
from evoreel.learning.constrained.makespan import rebalance
from evoreel.learning.constrained.moving import MovedBound, follow_alone, follow_with_slots


def gap(sizes, x):
    return abs(sum(size if x >> job & 1 else -size for job, size in enumerate(sizes)))


@pytest.mark.parametrize("algorithm", ["rls", "ea"])
@pytest.mark.parametrize("change", ["adversary", "random"])
def test_each_spell_changes_one_job_and_ends_as_soon_as_it_is_balanced(algorithm, change):
    schedule = rebalance(30, 1, algorithm=algorithm, change=change, changes=40, record=True)
    assert schedule.finished and len(schedule.spells) == 41
    for before, spell in pairwise(schedule.spells):
        assert np.flatnonzero(spell.sizes != before.sizes).tolist() == [spell.changed]
        assert spell.sizes.min() >= 1 and spell.sizes.max() <= 10
        assert change == "adversary" or abs(spell.sizes - before.sizes).sum() == 1
        assert spell.run.path[0][1] == before.run.x
        gaps = [gap(spell.sizes, x) for _, x, _ in spell.run.path]
        assert gaps == sorted(gaps, reverse=True)
        assert gaps[-1] <= 10 < min(gaps[:-1], default=11)


def test_no_change_is_worse_than_the_adversarys():
    for before, spell in pairwise(rebalance(12, 3, changes=15).spells):
        sizes, x = before.sizes.tolist(), before.run.x
        options = ([*sizes[:j], new, *sizes[j + 1 :]] for j in range(12) for new in range(1, 11))
        assert gap(spell.sizes, x) == max(gap(option, x) for option in options)


def test_recovery_does_not_grow_with_the_jobs_though_the_first_balance_does():
    for n in (50, 800):
        runs = [rebalance(n, seed, algorithm="ea") for seed in range(6)]
        assert 0.6 * n < np.mean([run.first_balance for run in runs]) < 1.2 * n
        assert 3.4 < np.mean([steps for run in runs for steps in run.recoveries]) < 5


@pytest.mark.parametrize("budget", [20, 200])
def test_the_budget_covers_all_spells(budget):
    schedule = rebalance(100, 0, budget=budget)
    assert not schedule.finished
    assert sum(spell.run.iterations for spell in schedule.spells) == budget


@pytest.mark.parametrize("follow", [follow_alone, follow_with_slots])
@given(st.lists(st.integers(1, 6), min_size=6, max_size=6), st.integers(0, 6), st.integers(0, 6))
def test_the_new_optimum_is_reached_whichever_way_the_bound_moves(follow, weights, old, new):
    run = follow(MovedBound(weights, old, new), 0)
    chosen = [weights[item] for item in bits.positions(run.x)]
    assert run.finished and len(chosen) == new
    assert sum(chosen) == max(map(sum, combinations(weights, new)))


@given(st.lists(st.integers(1, 9), min_size=1, max_size=80), st.data())
def test_judging_masks_in_blocks_is_the_plain_climb(weights, data):
    n, bound = len(weights), st.integers(0, len(weights))
    problem = MovedBound(weights, data.draw(bound), data.draw(bound))
    budget, seed = data.draw(st.integers(1, 1500)), data.draw(st.integers(0, 99))
    plain = climb(
        lambda x: (-max(0, x.bit_count() - problem.new), problem.value(x)),
        problem.start,
        bits.mutations(n, seed),
        budget=budget - 1,
        done=lambda x, _: problem.solved_by(x),
        record=True,
    )
    run = follow_alone(problem, seed, budget=budget, record=True)
    assert (run.x, run.evaluations, run.finished) == (plain.x, plain.iterations + 1, plain.finished)
    assert list(run.history) == [(step + 1, (x,)) for step, x, _ in plain.path]


def test_slots_hold_each_size_between_the_bounds_and_never_get_worse():
    problem, best = MovedBound(range(30, 0, -1), 6, 11), {}
    for held in follow_with_slots(problem, 0, record=True).history:
        values = {x.bit_count(): problem.value(x) for x in held.members}
        assert len(values) == len(held.members)
        assert all(values[size] >= value for size, value in best.items())
        best = values
    assert set(best) == set(range(6, 12))


def test_slots_are_faster_than_one_string():
    problem = MovedBound(range(50, 0, -1), 10, 15)
    alone, slots = (
        sum(follow(problem, seed).evaluations for seed in range(15))
        for follow in (follow_alone, follow_with_slots)
    )
    assert alone > 3 * slots


@pytest.mark.parametrize(
    ("call", "key"),
    [
        (lambda: rebalance(10, 0, change="adverse"), "change"),
        (lambda: rebalance(10, 0, algorithm="ga"), "algorithm"),
        (lambda: rebalance(20_000, 0, changes=10_000), "changes"),
        (lambda: MovedBound([3, 2, 1], 1, 4), "new"),
        (lambda: MovedBound([3, -2, 1], 1, 2), "weights"),
    ],
)
def test_refusals_name_the_key(call, key):
    with pytest.raises(BadInput) as error:
        call()
    assert error.value.key == key
