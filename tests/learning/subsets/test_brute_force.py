import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evoreel.draws import Draws
from evoreel.errors import BadInput
from evoreel.learning import Coverage, Diverse, Linear, brute_force, euclidean
from evoreel.learning.subsets.baselines import subsets_up_to
from evoreel.learning.subsets.instances import random_sets

N = 11


def functions(draws):
    """In tenths, so that ties are many and rounding decides some of them."""
    sets, worths = random_sets(N, 150, (0, 40), draws), draws.below(4, N) / 10
    yield Linear(worths - 0.1)
    yield Coverage(sets)
    yield Coverage(sets, 90 * worths - 5)
    for distances in euclidean(draws.below(4, (N, 2)) / 10), draws.uniform((N, N)):
        for measure in "sum", "min", "mst":
            yield Diverse(Linear(worths), distances, measure, 0.7)


@settings(max_examples=15, deadline=None)
@given(st.integers(0, 999), st.integers(1, 5), st.booleans())
def test_ceilings_hold_and_change_no_answer(seed, k, exactly):
    for f in functions(Draws(seed)):
        subsets = [x for x in subsets_up_to(list(range(N)), k, k * exactly) if x % 3]
        assert brute_force(f, k, lambda x: x % 3, k * exactly).subset == max(subsets, key=f)
        full = [x for x in subsets if x.bit_count() == k]
        items = np.array([[i for i in range(N) if x >> i & 1] for x in full]).T
        assert (f.ceilings(items) >= f.many(full)).all()


def test_most_sets_are_never_valued():
    f = Coverage(random_sets(24, 150, (5, 40), Draws(0)))
    brute_force(f, 5)
    assert len(f.known) < 5000  # of 55,455


def test_a_subclass_is_not_held_to_its_parents_ceilings():
    class Bonus(Linear):
        def value(self, subset):
            return super().value(subset) + 99 * (subset == 0b111 << 9)

    assert brute_force(Bonus(range(12, 0, -1)), 3).items == (9, 10, 11)


def test_allowing_nothing_is_refused():
    with pytest.raises(BadInput, match=r"^allowed: "):
        brute_force(Linear([1, 2]), 1, lambda x: False)
