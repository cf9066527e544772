"""Every draw is the same plain arithmetic on Philox's words, whatever its shape."""

import numpy as np
import pytest

from evoreel.draws import Draws, stream


@pytest.mark.parametrize("shape", [(), 1, np.int64(0), np.int64(3), (4, 3), [2, 3]])
@pytest.mark.parametrize("high", [7, 0.1, np.float32(0.1), np.full((2, 1, 1), 5)])
def test_draws_are_the_top_bits_of_the_words(shape, high):
    draws, words = Draws(5), stream(5).random_raw
    for _ in range(20):
        pairs = [
            (draws.uniform(shape, -1, high), -1 + (high + 1) * 2.0**-53 * (words(shape) >> 11)),
            (draws.below(high, shape), (2.0**-53 * (words(shape) >> 11) * high).astype(np.intp)),
        ]
        for drawn, expected in pairs:
            assert (type(drawn), drawn.dtype) == (type(expected), expected.dtype)
            assert np.array_equal(drawn, expected)
