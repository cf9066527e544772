"""Models of a noisy objective. Each can be simulated, and most can be solved exactly on OneMax."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real

import numpy as np

from evoreel.draws import Draws
from evoreel.errors import BadInput
from evoreel.learning import bits
from evoreel.learning.theory.problems import binomials

Fitness = Callable[[int], float]


def real(value: object, key: str, low: float, high: float) -> float:
    """`value` as a float, if it is a number from `low` to `high`."""
    if isinstance(value, Real) and not isinstance(value, bool) and low <= float(value) <= high:
        return float(value)
    raise BadInput(f"{value!r} will not do. Use a number from {low:g} to {high:g}.", key)


class Noise:
    exact = True  # whether `beats` can be computed

    def blur(self, fitness: Fitness, n: int, seed: int) -> Fitness:
        """The objective as the algorithm sees it: a fresh draw at every call."""
        raise NotImplementedError

    def sums(self, n: int, samples: int) -> tuple[np.ndarray, np.ndarray]:
        """What so many readings of 0..n ones can add up to [n + 1, k], and with what chances."""
        raise BadInput("This noise has no exact chain. Simulate it with Climber.times.", "noise")

    def beats(self, n: int, samples: int, gap: float, strictly: bool = False) -> np.ndarray:
        """[i, j]: the chance that the mean reading of j ones is `gap` or more above that of i."""
        sums, chances = np.broadcast_arrays(*self.sums(n, samples))
        table = np.empty((n + 1, n + 1))
        for child, order in enumerate(np.argsort(sums, axis=1, kind="stable")):
            tails = np.append(chances[child, order[::-1]].cumsum()[::-1], 0)
            ranks = sums[child, order].searchsorted(
                sums + gap * samples, "right" if strictly else "left"
            )
            table[:, child] = (chances * tails[ranks]).sum(1)
        return table


@dataclass(frozen=True)
class OneBit(Noise):
    """With probability p, one bit of the string is misread."""

    p: float = 0.5

    def __post_init__(self) -> None:
        real(self.p, "p", 0, 1)

    def blur(self, fitness: Fitness, n: int, seed: int) -> Fitness:
        p, uniforms = self.p, bits.uniforms(seed, bits.NOISE)

        def reading(x: int) -> float:
            # A draw that is below p is uniform below p, so it can choose the bit as well.
            u = next(uniforms)
            return fitness(x ^ 1 << math.floor(u / p * n) if u < p else x)

        return reading

    def sums(self, n: int, samples: int) -> tuple[np.ndarray, np.ndarray]:
        ones = np.arange(n + 1)[:, None]
        chances = np.ones((n + 1, 1))
        for _ in range(samples):
            before = np.pad(chances, ((0, 0), (2, 2)))
            misread = (ones * before[:, 2:] + (n - ones) * before[:, :-2]) / n
            chances = self.p * misread + (1 - self.p) * before[:, 1:-1]
        return samples * ones + np.arange(-samples, samples + 1), chances


@dataclass(frozen=True)
class Gaussian(Noise):
    """A normal error with standard deviation sigma is added."""

    sigma: float = 1

    def __post_init__(self) -> None:
        real(self.sigma, "sigma", 1e-9, 1e9)

    def blur(self, fitness: Fitness, n: int, seed: int) -> Fitness:
        draws = Draws(seed, bits.NOISE)
        errors = bits.blockwise(lambda size: self.sigma * draws.normal(size))
        return lambda x: fitness(x) + next(errors)

    def beats(self, n: int, samples: int, gap: float, strictly: bool = False) -> np.ndarray:
        width, ones = 2 * self.sigma / math.sqrt(samples), np.arange(n + 1)
        by_gain = np.array([math.erfc((gap - gain) / width) / 2 for gain in range(-n, n + 1)])
        return by_gain[n + ones - ones[:, None]]


@dataclass(frozen=True)
class Multiplicative(Noise):
    """The value is scaled by a factor that is uniform within `spread` of 1."""

    spread: float = 0.1
    exact = False

    def __post_init__(self) -> None:
        real(self.spread, "spread", 0, 1)

    def blur(self, fitness: Fitness, n: int, seed: int) -> Fitness:
        draws = Draws(seed, bits.NOISE)
        factors = bits.blockwise(lambda size: draws.uniform(size, 1 - self.spread, 1 + self.spread))
        return lambda x: fitness(x) * next(factors)


@dataclass(frozen=True)
class Reverse(Noise):
    """Half of the readings are -f."""

    def mirror(self, n: int) -> int:
        return 0

    def blur(self, fitness: Fitness, n: int, seed: int) -> Fitness:
        mirror, coins = self.mirror(n), bits.below(2, seed, bits.NOISE)
        return lambda x: mirror - fitness(x) if next(coins) else fitness(x)

    def sums(self, n: int, samples: int) -> tuple[np.ndarray, np.ndarray]:
        ones, lies = np.arange(n + 1)[:, None], np.arange(samples + 1)
        return (samples - lies) * ones + lies * (self.mirror(n) - ones), binomials(samples, 0.5)[-1]


class Symmetric(Reverse):
    """Half of the readings are 2n - f."""

    def mirror(self, n: int) -> int:
        return 2 * n
