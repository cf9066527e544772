from itertools import islice, repeat
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evoreel.draws import Draws
from evoreel.errors import BadInput
from evoreel.learning import bits


@given(st.lists(st.booleans(), min_size=1, max_size=200))
def test_a_string_reads_the_same_in_every_form(flags):
    x = bits.from_array(flags)
    assert bits.to_array(x, len(flags)).tolist() == flags
    assert bits.positions(x) == np.flatnonzero(flags).tolist()
    assert bits.leading_ones(x) == [*flags, False].index(False)


@pytest.mark.parametrize("n", [1, 2, 7, 70])
def test_mutation_flips_each_bit_independently_at_rate_one_in_n(n):
    count = 40_000
    rows = bits.to_rows(islice(bits.mutations(n, 3), count), n)
    p = 1 / n
    assert np.abs(rows.mean(0) - p).max() <= 4.5 * np.sqrt(p * (1 - p) / count)
    for k in range(min(n, 3) + 1):
        chance = comb(n, k) * p**k * (1 - p) ** (n - k)
        assert abs((rows.sum(1) == k).mean() - chance) <= 4 * np.sqrt(chance / count)


@pytest.mark.parametrize("n", [1, 3, 64, 65, 5000])
def test_each_draw_is_the_gap_to_the_next_one(n):
    at_most = 1 - np.cumprod(np.full(38 * n, 1 - 1 / n))
    tape = np.cumsum(1 + at_most.searchsorted(Draws(4, bits.MASKS).uniform(2000), "right")) - 1
    masks = enumerate(islice(bits.mutations(n, 4), tape[-1] // n + 1))
    ones = [step * n + place for step, mask in masks for place in bits.positions(mask)]
    assert ones[:2000] == tape.tolist()


def test_one_bit_flips_are_single_and_uniform():
    rows = bits.to_rows(islice(bits.one_bit_flips(70, 1), 35_000), 70)
    assert (rows.sum(1) == 1).all()
    assert np.abs(rows.sum(0) - 500).max() < 100


@pytest.mark.parametrize("size", [1, 7, 1000])
def test_streams_do_not_depend_on_the_block_size(monkeypatch, size):
    def sample():
        streams = bits.mutations(9, 5), bits.one_bit_flips(9, 5), bits.uniforms(5)
        return [list(islice(stream, 900)) for stream in streams]

    usual = sample()
    monkeypatch.setattr(bits, "_block_sizes", lambda: repeat(size))
    assert sample() == usual


def test_more_random_strings_keep_the_first():
    assert bits.random_strings(90, 5, 2)[:2] == bits.random_strings(90, 2, 2)
    assert bits.random_string(90, 2) != bits.random_string(90, 3)


@pytest.mark.parametrize("n", [0, -1, 2.5, "8", True, 10**9])
def test_a_bad_length_is_refused_before_the_first_draw(n):
    for stream in (bits.mutations, bits.one_bit_flips, bits.random_string):
        with pytest.raises(BadInput, match=r"^n: "):
            stream(n, 1)
