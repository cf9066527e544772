"""The one source of randomness.

NumPy promises a bit generator's raw stream, but not what `Generator`'s methods make of it. Every
draw is therefore plain arithmetic on Philox's raw words, and stays the same under later versions.
"""

from typing import TYPE_CHECKING, Any

import numpy as np

from evoreel.errors import BadInput

MAX_SEED = 2**53 - 1  # the largest that JavaScript and JSON hold exactly
_ELEVEN = np.array(11, np.uint64)

Shape = int | tuple[int, ...]


def stream(seed: int, lane: int = 0) -> np.random.Philox:
    """A seed's raw stream. Its lanes are independent: one for the data, one for the noise, ..."""
    if not isinstance(seed, int | np.integer) or not 0 <= seed <= MAX_SEED:
        raise BadInput(f"{seed!r} is not a seed. Use a whole number from 0 to 2^53 - 1.", "seed")
    return np.random.Philox(key=int(seed) + (lane << 64))


class Draws:
    """Arrays of draws from one lane of one seed."""

    def __init__(self, seed: int, lane: int = 0) -> None:
        self.raw = stream(seed, lane).random_raw

    if not TYPE_CHECKING:  # or any name would pass the type checker

        def __getattr__(self, name: str) -> None:
            known = "uniform, normal, below and permutation"
            raise AttributeError(f'draws has no "{name}", only {known}. `random` is seeded too.')

    def uniform(self, shape: Shape = (), low: float = 0.0, high: float | None = None) -> np.ndarray:
        if high is None:
            if isinstance(low, int | float) and low >= 1:  # as in random.uniform(0, 1)
                raise ValueError(f"The shape comes first. Write uniform(low={shape}, high={low}).")
            high = 1.0
        return low + (high - low) * 2.0**-53 * self._bits(shape)

    def _bits(self, shape: Shape) -> Any:
        """Whole numbers below 2^53, as floats. Python shifts one word quicker than NumPy."""
        if type(shape) is tuple and not shape:
            return np.float64(self.raw() >> 11)
        return (self.raw(shape) >> _ELEVEN).astype(float)

    def below(self, limit: int | np.ndarray, shape: Shape = ()) -> np.ndarray:
        """Whole numbers from 0 to limit - 1."""
        return (2.0**-53 * self._bits(shape) * limit).astype(np.intp)

    def permutation(self, count: int) -> np.ndarray:
        return np.argsort(self.raw(count), kind="stable")

    def normal(self, shape: Shape = ()) -> np.ndarray:
        """Standard normals by Box and Muller, whose last digit may differ between processors."""
        radius = np.sqrt(-2 * np.log1p(-self.uniform(shape)))
        return radius * np.cos(2 * np.pi * self.uniform(shape))
