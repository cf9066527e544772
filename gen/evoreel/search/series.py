"""How runs are measured: a block of K generations at a time, and S seeds side by side."""

from collections.abc import Collection, Iterable, Iterator
from itertools import groupby, islice
from typing import Any

import numpy as np

from evoreel.search.generation import BLOCK, Generation
from evoreel.search.population import fittest

COSTLY = frozenset({"spread", "mean_step"})  # these take every member, and the rest only the best


def distance(points: np.ndarray, optima: np.ndarray) -> np.ndarray:
    """From each of the points [..., D] to one optimum [D], or to the nearest of several [K, D]."""
    offsets = (np.subtract(points, each, order="C") for each in np.atleast_2d(optima))
    return np.sqrt(np.min([np.square(each).sum(axis=-1) for each in offsets], axis=0))


def _mean_length(vectors: np.ndarray) -> np.ndarray:
    """[K, D, S, N] to [K, S]. It writes on them."""
    squares = np.square(vectors, out=vectors).sum(axis=1)
    return np.sqrt(squares, out=squares).sum(axis=-1) / vectors.shape[-1]


def _blocks(generations: Iterable[Generation], stepped: bool) -> Iterator[Iterable[Any]]:
    """The points, fitness, evaluations and steps of several generations of one shape."""
    rows = (
        (now.points, now.fitness, now.spent, now.steps if index and stepped else None)
        for index, now in enumerate(generations)
    )
    for _, alike in groupby(rows, lambda row: (row[0].shape, getattr(row[3], "shape", None))):
        for first in alike:
            yield zip(first, *islice(alike, BLOCK // first[0].size), strict=True)  # noqa: B031


def measure(
    generations: Iterable[Generation], optimum: np.ndarray | None, skipped: Collection[str] = ()
) -> Iterator[dict[str, np.ndarray]]:
    """For each block, its entries [K, S, ...] of every series. Those skipped have none."""
    best = best_points = np.empty(0)
    spent = [0]
    for places, scores, costs, steps in _blocks(generations, "mean_step" not in skipped):
        points, fitness = np.stack(places), np.array(scores)
        count, runs, members = fitness.shape
        rows, each = np.arange(count)[:, None], np.arange(runs)
        seats = fittest(fitness.reshape(-1, members)).reshape(count, runs)
        lowest, leaders = fitness[rows, each, seats], points[rows, :, each, seats]
        if len(best):  # the first row stands for all earlier ones too
            kept = np.fmin(best[-1], lowest[0]) != lowest[0]
            lowest[0, kept], leaders[0, kept] = best[-1, kept], best_points[-1, kept]
        best = np.fmin.accumulate(lowest)
        best_points = leaders[np.maximum.accumulate(rows * (best == lowest)), each]
        spent = spent[-1] + np.cumsum(costs)
        entries: dict[str, np.ndarray] = dict.fromkeys(sorted(COSTLY), np.empty((0, runs)))
        entries |= {"best": best, "best_points": best_points}
        entries["evaluations"] = np.repeat(spent[:, None], runs, axis=1)
        if "spread" not in skipped:
            points -= points.sum(axis=-1, keepdims=True) / members
            entries["spread"] = _mean_length(points)
        if steps[0] is not None:
            entries["mean_step"] = _mean_length(np.stack(steps))
        if optimum is not None:
            entries["distance"] = distance(best_points, optimum)
        yield entries
