"""One run on its map, at any moment of the film."""

from functools import cache, cached_property, lru_cache, partial
from typing import Literal, NamedTuple

import numpy as np

from evoreel.kinds.search.drawing import one_point
from evoreel.kinds.search.drawing.explainer import TOLD
from evoreel.kinds.search.drawing.lens import DEEPEST, WHOLE, Lens, follow
from evoreel.kinds.search.drawing.timetable import Timetable
from evoreel.kinds.search.drawing.view import MapRoom, RunView
from evoreel.kinds.search.drawing.viewport import (
    FAILED,
    INFEASIBLE,
    Viewport,
    badge_low,
    locator_low,
    pill,
)
from evoreel.language import tr
from evoreel.layout import Now
from evoreel.numerals import whole
from evoreel.scene import SMALL, Box, Dots, FrameMarks, Lines, Mark, Text, ease, shorten, text_width

# The phase of a change of lens at which the film cuts from the old view to the magnified one.
CUT = 0.4
TRAIL = Lines((), "primary", 1.4)
TRAIL_MOVES, TRAILED = 6, 10  # trails for all members would be a tangle
FOLLOWED = 1500, 500  # the lens goes by an even sample of at most so many generations and members
SOLVED = 1e-6  # the most by which a solved run misses the optimal cost


class Shot(NamedTuple):
    """How a beat is shown: the lens changes, or the breeding is narrated, acted or glimpsed."""

    manner: Literal["refocus", "narrated", "acted", "glimpsed"] = "glimpsed"
    frames: int = 1
    earlier: int = 0  # the step whose lens is left behind


class Animation(MapRoom):
    def __init__(
        self, view: RunView, timetable: Timetable, side: int, classes: one_point.FitnessClasses
    ) -> None:
        super().__init__(view.terrain)
        self.view, self.trace, self.timetable, self.side = view, view.trace, timetable, side
        self.classes = classes
        # A generation spans several frames, and in a slow one the members mostly wait.
        self._resting = lru_cache(2)(lambda at: (view.unit(at), view.best(at)))
        self._journey = lru_cache(1)(partial(view.explainer.journey, view.terrain))
        self._tips = cache(view.tips)
        self._standing = lru_cache(1)(self.standing)
        self._refocus = lru_cache(1)(self.refocus)
        self.stride, every = (
            -(-count // most)
            for count, most in zip(self.trace.fitness.shape, FOLLOWED, strict=True)
        )
        rows = slice(None, None, self.stride)
        self.sample = view.unit(rows, slice(None, None, every))
        self.lenses = [WHOLE] * len(self.sample)
        if view.magnified:
            self.lenses = follow(self.sample, self.terrain.unit(self.trace.leader_points[rows]))

    def generation(self, step: int) -> int:
        return self.timetable.generation(self.side, step)

    def lens(self, step: int) -> Lens:
        return self.lenses[self.generation(step) // self.stride]

    def place(self, box: Box) -> None:
        super().place(box)
        pairs = zip(self.lenses, self.sample[:, :50], strict=True)
        seen = [lens.look(points) for lens, points in pairs if lens.level]
        low = locator_low(seen), badge_low(seen, self.box)
        self.viewports = {
            lens: Viewport(self.box, self.terrain, lens, *low) for lens in set(self.lenses)
        }

    def viewport(self, step: int) -> Viewport:
        return self.viewports[self.lens(step)]

    def marks(self, now: Now) -> FrameMarks:
        shot = now.beat.tag or Shot()
        generation, viewport = self.generation(now.step), self.viewport(now.step)
        if shot.manner == "refocus" and (old := self.viewport(shot.earlier)) is not viewport:
            viewport, marks = self._refocus(old, viewport, generation, max(now.phase, CUT))
        elif one_point.single(self.trace):
            marks = self.so_far(viewport, generation)
        elif shot.manner == "refocus" or not self.timetable.breeds(self.side, now.step):
            marks = self.crowd(viewport, generation, None, 0)
        elif shot.manner == "glimpsed":
            marks = self.crowd(viewport, generation, TOLD, max(0, now.phase - 1 / shot.frames))
        else:
            moved, worded = ease(now.phase, TOLD, 1), shot.manner == "narrated"
            marks = self.crowd(viewport, generation, now.phase, moved, worded)
        return FrameMarks((viewport.backdrop,), marks)

    def crowd(
        self,
        viewport: Viewport,
        generation: int,
        phase: float | None,
        moved: float,
        worded: bool = False,
    ) -> list[Mark]:
        """The explanation at a phase (or None), over the members."""
        marks, overlay, collapsed = self._standing(viewport, generation, moved)
        if phase is None or collapsed:
            return marks + overlay
        news = [mark.box.inset(-5) for mark in overlay if isinstance(mark, Text)]
        told = [  # a label half hidden by the news would be worse than none
            mark
            for mark in self.view.explainer.told(viewport, generation, phase, worded)
            if not (news and isinstance(mark, Text) and any(map(mark.box.overlap, news)))
        ]
        return marks + told + overlay

    def standing(
        self, viewport: Viewport, generation: int, moved: float
    ) -> tuple[list[Mark], list[Mark], bool]:
        """The members, `moved` of the way to the next; the overlay; and if they are one dot."""
        view, (resting, best) = self.view, self._resting(generation)
        points = resting
        if moved:
            before, after = self._journey(generation)
            gliding = self.terrain.settled(before + (after - before) * moved)
            # A newcomer has come from nowhere, so it appears halfway through.
            stays = self.trace.stays[generation, :, None]
            points = np.where(stays, gliding, after if moved > 0.5 else resting)
            _, next_best = self._resting(generation + 1)
            keeps_the_lead = ((before == best) & (after == next_best)).all(-1)
            best = points[keeps_the_lead.argmax()] if keeps_the_lead.any() else best
        places = viewport.at_unit(points)
        marks = self.trails(viewport, generation, places) if view.trails else []
        marks += view.explainer.standing(viewport, generation, moved)
        nearest = generation + 1 if moved > 0.5 else generation
        marks += view.members(viewport, nearest, places, self._tips(nearest))
        marks += viewport.ring(viewport.at_unit(best), places)
        return marks, self.overlay(viewport, generation, points), _collapsed(viewport, resting)

    def so_far(self, viewport: Viewport, generation: int) -> list[Mark]:
        """All the points of a run that has one a step, with the newest marked."""
        trace, kept = self.trace, one_point.kept(self.trace)
        rows = np.append(kept[: kept.searchsorted(generation)], generation)
        places = viewport.at_unit(self.view.unit(rows)[:, 0])
        seen = viewport.box.inset(-1).holds(places)
        scale = one_point.crowding(trace, viewport.box)
        tips = tuple(tip for row in rows[seen].tolist() for tip in self._tips(row))
        return [
            *self.view.explainer.standing(viewport, generation, 0),
            INFEASIBLE._replace(points=places[trace.infeasible[rows, 0] & seen]),
            FAILED._replace(points=places[trace.failed[rows, 0] & seen]),
            *self.classes.dots(places[seen], trace.costs[rows[seen], 0], scale, tips),
            one_point.NEWEST._replace(points=viewport.inside(places[-1])),
            *viewport.ring(viewport.at_unit(self.view.best(generation)), places),
            *self.overlay(viewport, generation, places),
        ]

    def refocus(
        self, old: Viewport, new: Viewport, generation: int, phase: float
    ) -> tuple[Viewport, list[Mark]]:
        """A moment in the change from one lens to another."""
        (points, best), grown = self._resting(generation), ease(phase, CUT, 1)
        closer = new.lens.level > old.lens.level
        viewport = old if closer and phase <= CUT else new

        def between(unit: np.ndarray) -> np.ndarray:
            return old.at_unit(unit) * (1 - grown) + new.at_unit(unit) * grown

        places = between(points)
        marks = self.view.members(viewport, generation, places, self._tips(generation))
        marks += viewport.ring(between(best), places)
        if closer and grown < 1:
            window = between(new.lens.outline)
            marks.append(Lines(window, "ink", 1.5, halo=True, clip=viewport.box.inset(-1)))
        return viewport, marks + self.overlay(viewport, generation, points)

    def overlay(self, viewport: Viewport, generation: int, points: np.ndarray) -> list[Mark]:
        """The members on the small map, any news, and a generation that is not the film's."""
        marks: list[Mark] = []
        box, y = viewport.box, viewport.box.bottom - 18
        if viewport.locator:
            places = viewport.locator.inside(viewport.locator.at_unit(points))
            marks.append(Dots(places, "primary", 1.7, halo=False))
        if self.timetable.uneven:
            unit = self.timetable.unit
            unit = tr("gen.") if unit == "generation" and box.width < 220 else tr(unit)
            own = f"{unit} {whole(self.trace.numbering[generation])}"
            own = shorten(own, box.width - 24, SMALL, True)
            marks += pill(own, box.x + 12 + text_width(own, bold=True) / 2, y, colour="muted")
            y -= 26
        since = generation - max(8, self.trace.generations // 10)
        changed = [at for at in self.view.events if since < at <= generation]
        collapsed = self.verdict(generation, box.width) if _collapsed(viewport, points) else ""
        if news := self.view.events[max(changed)] if changed else collapsed:
            y = box.y + 46 if viewport.locator and viewport.locator_low else y
            if not changed and abs((dot := np.nanmean(viewport.at_unit(points)[:, 1])) - y) < 22:
                y = dot + 26 if y < box.centre[1] else dot - 26  # it must not hide what it names
            marks += pill(shorten(news, box.width - 24, SMALL, True), box.centre[0], y)
        return marks

    def verdict(self, generation: int, width: float) -> str:
        """What to say of a population that has collapsed: where, if the optimum is known."""
        terrain, roomy = self.terrain, width > 240
        if terrain.optimal is None:
            return tr("The population has collapsed") if roomy else tr("Collapsed")
        first, now = terrain.cost(self.trace.leader_points[[0, generation]]) - terrain.optimal
        if now <= SOLVED * min(1, first):  # so that a function of tiny values is not solved at once
            return tr(terrain.optimum_words.reached) if roomy else tr("Solved")
        return tr(terrain.optimum_words.missed) if roomy else tr("Stuck")

    @cached_property
    def moves(self) -> tuple[np.ndarray, np.ndarray]:
        """Some seats' counts of moves by generation [G+1, n], and their places [n, moves, 2]."""
        unit = self.view.unit(slice(None), slice(TRAILED))
        moved = (abs(np.diff(unit, axis=0, prepend=unit[:1])) > 0).any(-1).astype(int)
        moved[1:] += ~self.trace.stays[:, :TRAILED] * 2  # skips a place, which breaks the line
        counts = moved.cumsum(0)
        visited = np.full((counts.shape[1], counts.max() + 1, 2), np.nan)
        visited[np.arange(counts.shape[1]), counts] = unit
        return counts, visited

    def trails(self, viewport: Viewport, generation: int, places: np.ndarray) -> list[Mark]:
        """Some members' last few moves, the older ones fainter."""
        counts, visited = self.moves
        last = (counts[generation, :, None] + np.arange(-TRAIL_MOVES, 1)).clip(0)
        paths = viewport.at_unit(visited[np.arange(len(last))[:, None], last])
        stays = self.trace.stays[generation : generation + 1, :TRAILED, None].all(0)
        paths = np.concatenate([paths, np.where(stays, places[:TRAILED], np.nan)[:, None]], axis=1)
        return [
            TRAIL._replace(points=paths[:, :4], width=1, alpha=0.2, clip=viewport.box),
            TRAIL._replace(points=paths[:, 3:], alpha=0.6, clip=viewport.box),
        ]


def _collapsed(viewport: Viewport, points: np.ndarray) -> bool:
    """Whether the members are one dot even under the strongest lens."""
    if viewport.lens.level < DEEPEST:
        return False
    extent = np.fmax.reduce(points) - np.fmin.reduce(points)
    return bool(extent.max() < 0.03 * viewport.lens.size)
