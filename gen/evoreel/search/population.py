"""Populations of many seeds at once: their draws, their start, and changes in mid-run.

Points are [D, S, N]: coordinate, seed, member. With the coordinate outermost a sum over it is a few
long additions. With the member innermost a sum over members rounds the same whatever the number
of seeds, so a seed in a sweep is that seed alone, bit for bit.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np

from evoreel.draws import stream
from evoreel.search.formula import Formula
from evoreel.search.generation import BLOCK, Generation, Objective
from evoreel.search.plan import Plan

_WORDS_AHEAD = 2**20
_WORTH_A_FLOOR = 2000  # coordinates. With fewer, a second call costs more than it saves.


class Streams:
    """Each seed's raw words, dealt out member by member.

    A word makes two draws in [0, 1): its low 32 bits, then its high 32 bits, over 2^32. Each
    member takes whole words, so after an odd number of draws it skips one.
    """

    def __init__(self, seeds: Sequence[int]) -> None:
        self.raw = [stream(seed).random_raw for seed in seeds]

    def keep(self, kept: np.ndarray) -> None:
        self.raw = [self.raw[run] for run in kept]

    def deal(
        self, rounds: int, members: int, draws: int, even: bool = False
    ) -> Iterator[np.ndarray]:
        """Uniforms [rounds, draws, S, members] in blocks. If `even`, each takes as long to make."""
        seeds, words = len(self.raw), (draws + 1) // 2
        # A call for each seed and generation would cost more than the words themselves.
        most = _WORDS_AHEAD // 3 if even else _WORDS_AHEAD
        ahead = max(1, min(rounds, min(BLOCK, most // seeds) // (members * words)))
        store = np.empty((ahead, seeds, members, words), "<u8")
        size = ahead if even else max(1, 2 * BLOCK // (draws * seeds * members))
        for done in range(0, rounds, ahead):
            part = store[: rounds - done]
            for run, raw in enumerate(self.raw):
                part[:, run] = raw((len(part), members, words))
            halves = part.view("<u4")[..., :draws].transpose(0, 3, 1, 2)
            for first in range(0, len(part), size):
                block = halves[first : first + size].astype(float, order="C")
                block *= 2.0**-32
                yield block


def bell(uniforms: np.ndarray) -> np.ndarray:
    """Roughly normal draws of deviation 1, each from three uniforms: [3K, ...] to [K, ...].

    Sums are exact everywhere, where a logarithm's last digit depends on the processor.
    """
    return 2 * (uniforms[0::3] + uniforms[1::3] + uniforms[2::3] - 1.5)


@lru_cache(8)
def _run_offsets(runs: int, count: int, repeats: int) -> np.ndarray:
    """[runs, repeats]. NumPy is slow to repeat a number by itself along so short an axis."""
    return np.arange(0, runs * count, count)[:, None].repeat(repeats, axis=1)


def take_members(values: np.ndarray, indices: np.ndarray) -> np.ndarray:
    """Each run's own values [..., S, N] at indices [any, S, M], as [..., any, S, M]."""
    runs, count = values.shape[-2:]
    flat = indices + _run_offsets(runs, count, indices.shape[-1])
    return values.reshape(*values.shape[:-2], -1).take(flat, axis=-1, mode="wrap")


def where(mask: np.ndarray, chosen: np.ndarray, other: np.ndarray) -> np.ndarray:
    """`np.where` for floats, by sums on their bits. A random mask makes NumPy's own slow."""
    base = other.view(np.int64)
    bits = chosen.view(np.int64) - base
    bits *= mask
    bits += base
    return bits.view(float)


def fittest(fitness: np.ndarray) -> np.ndarray:
    """The index of the first best member of each run: [S, N] to [S]. A NaN always loses."""
    first = fitness.argmin(axis=1)  # which stops at a NaN
    if np.isnan(fitness[np.arange(len(first)), first]).any():
        return (fitness == np.fmin.reduce(fitness, axis=1, keepdims=True)).argmax(axis=1)
    return first


def ranking(fitness: np.ndarray) -> np.ndarray:
    """Indices from best to worst, NaNs last and ties in order."""
    return np.argsort(fitness, axis=-1, kind="stable")


class World:
    """What the runs of a chunk share: the box, the objective and the streams."""

    def __init__(self, plan: Plan, objective: Objective, seeds: Sequence[int]) -> None:
        (self.low, self.high), self.start_width = plan.bounds.T[:, :, None, None], plan.start_width
        alike = (plan.bounds == plan.bounds[0]).all()  # NumPy clips to two numbers much faster
        self._walls = plan.bounds[0].tolist() if alike else (self.low, self.high)
        self.objective, self.streams = objective, Streams(seeds)
        self._floor = objective.floor if isinstance(objective, Formula) else None
        self._rest = self._resting = 0  # generations without the floor: in all, and still to go
        self.spare_core = plan.spare_core

    def evaluate(self, points: np.ndarray) -> np.ndarray:
        return self.objective(points.reshape(len(points), -1).T).reshape(points.shape[1:])

    def evaluate_trials(self, trials: np.ndarray, fitness: np.ndarray) -> np.ndarray:
        """As `evaluate`, but a trial that is sure to be worse than `fitness` may get any worse one.

        Most trials lose, and where a formula has a cheap floor, that is enough to tell. If it
        tells of fewer than half, as in a collapsed population, it rests: for longer each time.
        """
        self._resting -= 1
        if not self._floor or self._resting >= 0 or trials.size < _WORTH_A_FLOOR:
            return self.evaluate(trials)
        columns = trials.reshape(len(trials), -1)
        values = self._floor(columns.T)
        hopeful = ~(values > fitness.ravel())
        hopeful[:2] = True  # NumPy would sum over a lone point in another order
        [among] = hopeful.nonzero()
        values[among] = self.objective(columns.take(among, axis=1).T)
        self._rest = self._resting = 2 * self._rest + 1 if 2 * len(among) > len(values) else 0
        return values.reshape(fitness.shape)

    def clip(self, points: np.ndarray) -> np.ndarray:
        """In place."""
        return points.clip(*self._walls, out=points)

    def populate(self, count: int, start: np.ndarray | None) -> Generation:
        """Uniform over the box, or stranded around `start`."""
        width, dimensions = self.high - self.low, len(self.low)
        if start is None:
            points = self.low + width * next(self.streams.deal(1, count, dimensions))[0]
        else:
            offsets = bell(next(self.streams.deal(1, count, 3 * dimensions))[0])
            points = self.clip(start[:, None, None] + self.start_width * width * offsets)
        return Generation(points, self.evaluate(points), count)

    def resize(self, now: Generation, count: int) -> Generation:
        """Shrinking keeps the fittest, in their order. Growing adds uniform draws."""
        missing = count - now.fitness.shape[1]
        if missing > 0:
            new = self.populate(missing, None)
            points = np.concatenate([now.points, new.points], axis=-1)
            fitness = np.concatenate([now.fitness, new.fitness], axis=-1)
            return replace(now, points=points, fitness=fitness, spent=now.spent + missing)
        kept = np.sort(ranking(now.fitness)[:, :count])
        points, fitness = take_members(now.points, kept), take_members(now.fitness, kept)
        return replace(now, points=points, fitness=fitness)


def _one_ahead(items: Iterator[Any]) -> Iterator[Any]:
    """The same items, each made on a thread while the one before is in use."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = thread.submit(next, items, None)
            yield item


@dataclass(frozen=True)
class Breeding:
    """An algorithm whose whole state is its population, so that seeds can be an array axis."""

    draws: Callable[[Any, int], int]  # a member's draws a generation, given parameters and D
    breed: Callable[[Generation, Any, Any, World], Generation]  # given its choices and parameters
    # From a block of uniforms, the parameters and D, to each generation's random choices.
    decode: Callable[[np.ndarray, Any, int], Iterable[Any]] = lambda uniforms, params, _: uniforms

    def deal(self, world: World, params: Any, rounds: int) -> Iterator[Any]:
        """Each generation's random choices. A spare core makes them meanwhile."""
        dimensions = len(world.low)
        draws = self.draws(params, dimensions)
        blocks = world.streams.deal(rounds, params.population, draws, even=world.spare_core)
        decoded = (self.decode(block, params, dimensions) for block in blocks)
        return chain.from_iterable(_one_ahead(decoded) if world.spare_core else decoded)

    def __call__(
        self, plan: Plan, objective: Objective, seeds: Sequence[int]
    ) -> Iterator[Generation]:
        world, params = World(plan, objective, seeds), plan.params
        now, generation = world.populate(params.population, plan.start), 0
        for change in (*plan.changes, None):
            until = change.generation if change else plan.generations
            for drawn in self.deal(world, params, until - generation):
                yield now
                now = self.breed(now, drawn, params, world)
            if change is None:
                break
            if change.start is not None:
                new = world.populate(change.params.population, change.start)
                now = replace(
                    now, points=new.points, fitness=new.fitness, spent=now.spent + new.spent
                )
            else:
                now = world.resize(now, change.params.population)
            now = replace(now, traits=None)  # every member starts again from the parameters
            generation, params = until, change.params
        yield now
