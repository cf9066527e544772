"""One side's run with all that drawing it needs, and the room that its map takes."""

import math
from collections.abc import Mapping
from functools import lru_cache, partial
from itertools import compress
from typing import NamedTuple

import numpy as np

from evoreel.kinds.search.drawing import one_point, ticks
from evoreel.kinds.search.drawing.explainer import Explainer
from evoreel.kinds.search.drawing.terrain import Profile, Terrain
from evoreel.kinds.search.drawing.viewport import FAILED, INFEASIBLE, MEMBER, Viewport
from evoreel.layout import Part
from evoreel.numerals import Signs, digits, number, signs
from evoreel.scene import Box, Mark
from evoreel.scene.marks import Tips
from evoreel.search import Trace

MOST_TIPS = 50_000  # members in all generations, past which their tips would outweigh the film


class RunView(NamedTuple):
    label: str
    trace: Trace
    terrain: Terrain
    explainer: Explainer
    events: Mapping[int, str] = {}  # what was changed in mid-run, by generation
    trails: bool = False
    magnifier: bool = True
    fitness: str = ""  # its name in a member's tip; with none, members have no tips

    @property
    def magnified(self) -> bool:
        """A lone point has no extent to magnify, and a curve would only be flattened."""
        return self.magnifier and not one_point.single(self.trace) and len(self.terrain.axes) > 1

    def unit(self, generations: int | slice | np.ndarray, seats: slice = slice(None)) -> np.ndarray:
        """Members in unit coordinates."""
        at = generations, seats
        return self.terrain.unit(self.trace.points[at], self.trace.fitness[at])

    def best(self, generation: int) -> np.ndarray:
        """The best point so far, in unit coordinates. It is the one that the charts measure."""
        return self.terrain.unit(self.trace.best_points[generation], self.trace.best[generation])

    def tips(self, generation: int) -> Tips:
        """Each member's fitness, for a reader who points at it."""
        if not self.fitness or self.trace.fitness.size > MOST_TIPS:
            return ()
        values = self.trace.fitness[generation].tolist()
        finite = list(filter(math.isfinite, values))
        shown = min(digits(min(finite, default=0), max(finite, default=0)), 6)
        return tuple(map(partial(_tip, self.fitness, shown, signs.get()), values))

    def members(
        self, viewport: Viewport, generation: int, places: np.ndarray, tips: Tips
    ) -> list[Mark]:
        """A generation at canvas positions [N, 2]. Those that cannot be the best look different."""
        infeasible, failed = self.trace.infeasible[generation], self.trace.failed[generation]
        if not np.count_nonzero(left_out := infeasible | failed):
            return viewport.members(places, tips=tips)
        marks: list[Mark] = []
        for look, some in ((INFEASIBLE, infeasible), (FAILED, failed), (MEMBER, ~left_out)):
            if some.any():
                theirs = tuple(compress(tips, some))
                marks += viewport.members(places[some], look, len(places), theirs)
        return marks


@lru_cache(MOST_TIPS)  # most members outlive many generations, and each is in several layouts
def _tip(name: str, shown: int, _: Signs, value: float) -> str:
    return f"{name} {number(value, shown)}"


class MapRoom(Part):
    """Room for a map with its ticks. `box` is the map itself: a square, unless it holds a curve."""

    def __init__(self, terrain: Terrain, largest: float = 500, ticked: bool = True) -> None:
        self.terrain, self.largest = terrain, largest
        margins = ticks.margins(terrain) if ticked else (0.0, 0.0)
        self.left, self.below = margins

    def height(self, width: float) -> float:
        return min(width - self.left + self.below, self.largest)

    def least(self, width: float) -> float:
        return min(self.height(width), max(0.55 * self.height(width), 156))

    def width(self, height: float) -> float:
        square = max(height - self.below + self.left, 256)  # a name and a score must fit above it
        return np.inf if isinstance(self.terrain, Profile) else square

    def place(self, box: Box) -> None:
        self.box = room = box.inset(left=self.left, bottom=self.below)
        if not isinstance(self.terrain, Profile):
            self.box = room.square()._replace(y=room.y)
