"""Seeded problems to try the methods on."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from evoreel.draws import Draws
from evoreel.learning.bits import NOISE, positions, uniforms
from evoreel.learning.subsets.diversity import Diverse, euclidean
from evoreel.learning.subsets.functions import Coverage, Linear, SetFunction, subset_of
from evoreel.learning.subsets.regression import Regression, explained_one, projected

HOMES, TOWNS = 400, 9


class SensorField(NamedTuple):
    """Homes in a unit square, and sites at which a sensor would cover a disc of them."""

    homes: np.ndarray  # [homes, 2]
    sites: np.ndarray  # [n, 2]
    radii: np.ndarray  # [n]
    reach: np.ndarray  # [n, homes], true where the site covers the home
    prices: np.ndarray  # [n], whole numbers that grow with the disc

    def coverage(self, priced: bool = False) -> Coverage:
        sets = [np.flatnonzero(row).tolist() for row in self.reach]
        return Coverage(sets, 2.0 * self.prices if priced else None)


def sensor_field(n: int, seed: int) -> SensorField:
    draws = Draws(seed)
    towns = draws.uniform((TOWNS, 2), 0.16, 0.84)
    homes = towns[draws.below(TOWNS, HOMES)] + draws.uniform((HOMES, 2, 3), -0.08, 0.08).sum(-1)
    homes[::3] = draws.uniform(homes[::3].shape, 0.03, 0.97)  # a third live in the country
    homes = 0.97 - abs(0.97 - (0.03 + abs(homes - 0.03)))  # reflected into the square
    sites, radii = scatter(n, draws, 0.1), draws.uniform(n, 0.11, 0.21)
    reach = np.square(sites[:, None] - homes).sum(-1) <= np.square(radii)[:, None]
    prices = np.rint(300 * radii * radii * draws.uniform(n, 0.6, 1.4))
    return SensorField(homes, sites, radii, reach, prices)


def scatter(n: int, draws: Draws, margin: float) -> np.ndarray:
    """Points [n, 2] in the unit square, each the loneliest of three tries, so that few overlap."""
    tries = draws.uniform((n, 3, 2), margin, 1 - margin)
    points = tries[:, 0].copy()
    for i in range(1, n):
        points[i] = tries[i, np.square(tries[i, :, None] - points[:i]).sum(-1).min(-1).argmax()]
    return points


def random_sets(n: int, elements: int, sizes: tuple[int, int], draws: Draws) -> list[list[int]]:
    lengths = sizes[0] + draws.below(sizes[1] - sizes[0] + 1, n)
    return [draws.permutation(elements)[:length].tolist() for length in lengths]


def spectra(rows: int, n: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """X [rows, n] whose neighbouring features are alike, and a noisy y from a sixth of them."""
    draws = Draws(seed)
    X = draws.normal((rows, n))
    for column in range(1, n):
        X[:, column] = 0.6 * X[:, column - 1] + 0.8 * X[:, column]
    causes = draws.permutation(n)[: math.ceil(n / 6)]
    return X, X[:, causes] @ np.linspace(1, 0.4, len(causes)) + 1.5 * draws.normal(rows)


def places(n: int, seed: int, changes: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Points [n, 2] and their worths [changes + 1, n]. Each change redraws a quarter of them."""
    draws = Draws(seed)
    points, worths = scatter(n, draws, 0.0), np.tile(draws.uniform(n), (changes + 1, 1))
    for change in range(1, changes + 1):
        redrawn = draws.permutation(n)[: math.ceil(n / 4)]
        worths[change:, redrawn] = draws.uniform(len(redrawn))
    return points, worths


def diverse_places(points: np.ndarray, worths: np.ndarray, measure: str, weight: float) -> Diverse:
    return Diverse(Linear(worths), euclidean(points), measure, weight)


class Noisy(SetFunction):
    """Measurements of `truth`, from a seed's own stream of noise."""

    noisy = True

    def __init__(self, truth: SetFunction, seed: int) -> None:
        super().__init__(truth.n)
        self.truth, self.noise, self.readings = truth, uniforms(seed, NOISE), 0

    def __call__(self, subset: int) -> float:
        self.readings += 1
        return self.value(subset)


class Blurred(Noisy):
    """Every value is off by a uniform factor from 1 - error to 1 + error."""

    def __init__(self, truth: SetFunction, error: float, seed: int) -> None:
        super().__init__(truth, seed)
        self.error = error

    def value(self, subset: int) -> float:
        return self.truth(subset) * (1 + self.error * (2 * next(self.noise) - 1))


class Decoys(Noisy):
    """k items are worth exactly 20. The rest are worth 15, and their total reads up to half off."""

    def __init__(self, n: int, k: int, seed: int) -> None:
        self.sound = subset_of(Draws(seed).permutation(n)[:k])
        super().__init__(Linear(20 if self.sound >> i & 1 else 15 for i in range(n)), seed)

    def value(self, subset: int) -> float:
        sound = (subset & self.sound).bit_count()
        return 20 * sound + 15 * (subset.bit_count() - sound) * (0.5 + next(self.noise))


class Sampled(Noisy):
    """R² on a fresh sample of the rows each time, drawn with replacement."""

    def __init__(self, truth: Regression, rows: int, seed: int) -> None:
        super().__init__(truth, seed)
        targets = list(range(truth.n + 1, len(truth.columns)))
        self.targets, self.rounding = len(targets), truth.rounding
        self.columns = lru_cache(2**12)(lambda subset: np.array(positions(subset) + targets))
        blocks = self._samples(truth.columns.T.copy(), rows, Draws(seed, NOISE))
        self.samples = chain.from_iterable(blocks)

    @staticmethod
    def _samples(data: np.ndarray, rows: int, draws: Draws) -> Iterator[np.ndarray]:
        """Blocks [samples, rows, columns] with mean 0 and length 1. Each overwrites the last."""
        samples = np.empty((1 + 2**16 // (rows * data.shape[1]), rows, data.shape[1]))
        while True:
            data.take(draws.below(len(data), samples.shape[:2]), 0, samples, "clip")
            samples -= samples[:, :1].copy()  # so that a constant column is exactly zero
            samples -= (np.ones(rows) @ samples / rows)[:, None]
            samples *= 1 / np.sqrt(np.einsum("src,src->sc", samples, samples) + 1e-100)[:, None]
            yield samples

    def value(self, subset: int) -> float:
        chosen = self.columns(subset)
        sample = next(self.samples).take(chosen, 1)
        fit = explained_one(sample.T.dot(sample), self.targets)
        return projected(sample.T, self.rounding[chosen], self.targets) if math.isnan(fit) else fit
