"""Many settings of DE in one array, each run ending as soon as it is good enough."""

from collections.abc import Callable, Sequence
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np

from evoreel.search import de, sharing
from evoreel.search.de_draws import Drawn
from evoreel.search.formula import Formula
from evoreel.search.generation import Generation, Objective
from evoreel.search.plan import Plan
from evoreel.search.population import World

CHUNK = 120_000  # coordinates
LEG = 8  # generations between two looks for runs that can leave


def can_stop(plan: Plan, objective: Objective) -> bool:
    """Plain DE on a formula: a run is then its members and its seed's draws, and nothing more."""
    plain = isinstance(plan.params, de.DE) and plan.params.adapt == "none"
    return plain and isinstance(objective, Formula) and not (plan.changes or plan.maximize)


def best_until(
    plan: Plan,
    objective: Objective,
    seeds: Sequence[int],
    settings: np.ndarray,
    enough: Callable[[np.ndarray], np.ndarray],
) -> np.ndarray:
    """Each run's last best fitness, and when that was first `enough` (or NaN), as [2, C, S].

    `settings` [C, 2] are of F and CR. A run that is good enough ends soon afterwards. Until then
    it is that of `run`, bit for bit.
    """
    runs = np.arange(len(seeds) * len(settings))  # by seed, so that a chunk needs few streams
    size = max(1, CHUNK // (plan.params.population * len(plan.bounds)))
    work = partial(_chunk, plan, objective, np.asarray(seeds), settings, enough)
    parts = sharing.results(work, np.array_split(runs, -(-len(runs) // size)), threads=True)
    return np.concatenate(list(parts)).reshape(len(seeds), -1, 2).T


@np.errstate(all="ignore")
def _chunk(
    plan: Plan,
    objective: Objective,
    seeds: np.ndarray,
    settings: np.ndarray,
    enough: Callable[[np.ndarray], np.ndarray],
    runs: np.ndarray,
) -> np.ndarray:
    among, streams = np.unique(runs // len(settings), return_inverse=True)
    world, count = World(plan, objective, seeds[among].tolist()), plan.params.population
    first = world.populate(count, plan.start)
    now = Generation(first.points[:, streams], first.fitness[streams], count)
    params: Any = SimpleNamespace(**vars(plan.params))
    # Spelt out for each member, as NumPy is slow to repeat a number along so short an axis.
    params.F, params.CR = settings[runs % len(settings)].T[..., None].repeat(count, axis=-1)
    ends, going, recent = np.full((len(runs), 2), np.nan), np.arange(len(runs)), [now.fitness]
    for done in range(0, plan.generations or 1, LEG):
        for drawn in de.evolve.deal(world, params, min(LEG, plan.generations - done)):
            shared = Drawn(*(each.take(streams, axis=1) for each in drawn))
            now = de.evolve.breed(now, shared, params, world)
            recent.append(now.fitness)
        ends[going, 0] = lowest = np.fmin.reduce(now.fitness, axis=1)
        if (solved := enough(lowest)).any():
            history = np.fmin.reduce([each[solved] for each in recent], axis=-1)
            ends[going[solved], 1] = done + enough(history.ravel()).reshape(history.shape).argmax(0)
        # Members that are all one point have no differences left, and can never move.
        stay = ~solved & (now.points != now.points[..., :1]).any((0, 2))
        if not stay.any():
            break
        going, params.F, params.CR = going[stay], params.F[stay], params.CR[stay]
        now = Generation(now.points.compress(stay, axis=1), now.fitness[stay], count)
        among, streams = np.unique(streams[stay], return_inverse=True)
        world.streams.keep(among)
        recent = [now.fitness]
    return ends
