"""An author's sketches as a film: which steps to show, for how long, and where each panel goes."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from evoreel.kinds.own.categories import Categories, name_ticks
from evoreel.kinds.own.sketch import Axes, Sketch, Stroke, Surface
from evoreel.kinds.own.steps import Run
from evoreel.kinds.own.strokes import COLOURS, Key, Styles, keyed
from evoreel.kit import (
    Beat,
    Chart,
    Column,
    Film,
    Grid,
    History,
    Legend,
    Map,
    Marks,
    Now,
    Part,
    Series,
    Stack,
    Titled,
    axis_for,
    side_style,
)  # fmt: skip
from evoreel.scene import SIDES, Axis, Box, Canvas, Lines, Mark, Panel, Scene, ease, shorten

SECONDS = 11  # of a film, before its pauses, unless the author says otherwise
RATE = 12.5  # steps a second, at most, of a run that is thinned
HEAVIEST = 150_000_000  # bytes, of the steps on show
MOST_PAUSES = 10

Slot = tuple[str, int]  # a panel, from step to step: the first map, the second chart, ...


class Drawn(NamedTuple):
    """A side, with the sketch of any step. Past the end of its run, that is its last."""

    label: str
    run: Run
    sketch: Callable[[int], Sketch]


def filmed_steps(runs: Sequence[Run], canvas: Canvas) -> list[int]:
    """Every step of a short run. Of a long one a sample, denser at first, when most happens."""
    last = max(run.length for run in runs) - 1
    count = min(1500, canvas.seconds * canvas.fps) if canvas.seconds else 0
    count = min(max(count, SECONDS * RATE), max(12, HEAVIEST / (sum(r.weight for r in runs) + 1)))
    if last < 1.5 * count:
        return list(range(last + 1))
    shares = np.linspace(0, 1, int(count))
    steps = (count * shares + (last - count) * shares**1.7).round().astype(int).tolist()
    return sorted({*steps, *(step for run in runs for step in (*run.turns, run.length - 1))})


def _slots(sketch: Sketch) -> dict[Slot, Surface]:
    slots: dict[Slot, Surface] = {}
    for surface in sketch.surfaces:
        slots[surface.kind, sum(kind == surface.kind for kind, _ in slots)] = surface
    return slots


def _strokes(slot: Slot, surface: Surface) -> list[tuple[Key, Stroke]]:
    return list(keyed(surface, slot))


def _reach(stroke: Stroke, axis: int) -> np.ndarray:
    """The values along an axis that a stroke covers."""
    values, radius = stroke.points[..., axis].ravel(), stroke.look.get("radius")
    return values if radius is None else np.concatenate([values - radius, values + radius])


def _scales(axes: Axes, surfaces: Sequence[Surface]) -> tuple[Axis, Axis]:
    """The axes that were asked for. One with no ends holds all that is ever drawn."""
    strokes = [stroke for each in surfaces for stroke in each.strokes]
    pictures = bool(strokes) and all("pixels" in stroke.look for stroke in strokes)
    scales = []
    for index, (ends, label, log) in enumerate(zip(axes[:2], axes[2:4], axes[4:6], strict=True)):
        rising = {stroke.look["rising"] for stroke in strokes if "rising" in stroke.look}
        if ends is None:
            values = np.concatenate([[], *(_reach(each, index) for each in strokes)])
            ends = (values.min(), values.max()) if pictures else Axis.around(values, "", log)[:2]
            if index in rising and not log and not (values < 0).any():  # bars stand on the axis
                ends = (0, ends[1])
        scale = Axis(ends[0], ends[1], label, log)
        scales.append(scale.counting(6) if 1 - index in rising and 2 < np.ptp(ends) < 6 else scale)
    return scales[0], scales[1]


def _glided(before: Stroke | None, stroke: Stroke, phase: float) -> Stroke:
    if not (stroke.glide and before and before.points.shape == stroke.points.shape):
        return stroke
    points = before.points + (stroke.points - before.points) * phase
    return stroke._replace(points=np.where(np.isnan(points), stroke.points, points))


class Drawing:
    """One side's strokes in one panel."""

    def __init__(self, side: Drawn, slot: Slot, styles: Styles) -> None:
        self.side, self.slot, self.styles = side, slot, styles

    def surface(self, step: int) -> Surface | None:
        return _slots(self.side.sketch(step)).get(self.slot)

    def marks(self, now: Now, panel: Panel, plain: str = "muted") -> list[Mark]:
        if not (surface := self.surface(now.step)):
            return []
        strokes = list(keyed(surface, self.slot, plain))
        if now.phase < 1 and (earlier := self.surface(now.beat.tag)):
            before: dict[Key, list[Stroke | None]] = {}  # marks that share a label pair off in turn
            for key, each in _strokes(self.slot, earlier):
                before.setdefault(key, []).append(each)
            share = ease(now.phase) if now.beat.seconds > 0.3 else now.phase
            strokes = [
                (key, _glided((before.get(key) or [None]).pop(0), each, share))
                for key, each in strokes
            ]
        taken: list[Box] = []
        return [m for key, each in strokes for m in self.styles.marks(key, each, panel, taken)]


class Picture(Part):
    """A map or bare axes, with a side's strokes. Its axes may move from step to step."""

    def __init__(self, drawing: Drawing, surfaces: Sequence[Surface], tallest: float) -> None:
        self.drawing, self.tallest = drawing, tallest
        self.first = drawing.surface(0) or surfaces[0]  # the surfaces are those of all sides
        # A map that moves keeps the aspect and the margins of its first step.
        self.shape: Any = None
        self.scales = _scales(self.first.axes, surfaces)
        self.plane = self._plane(self.first.axes)
        self._moved = lru_cache(1)(self._move)
        self.steady = all(each.axes == self.first.axes for each in surfaces)

    def _plane(self, axes: Axes) -> Map | Chart | Categories:
        x, y = (
            Axis(*ends, label, log) if ends else scale._replace(label=label)
            for ends, label, log, scale in zip(
                axes[:2], axes[2:4], axes[4:6], self.scales, strict=True
            )
        )
        y = name_ticks(y, [shorten(name, 110) for name in axes.y_names])
        ticks = self.first.options.get("ticks", True)
        if names := axes.x_names * ticks:
            x = name_ticks(x._replace(label=""), [""] * len(names))
        plane: Map | Chart
        if self.first.kind == "chart":
            plane = Chart([], x, y, height=min(max(200, 24 * len(axes.y_names)), 400))
        else:
            aspect = self.first.options["aspect"]
            plane = Map(x, y, ticks=ticks, aspect=aspect, tallest=self.tallest)
            self.shape = self.shape or (plane.aspect, plane.margins)
            plane.aspect, plane.margins = self.shape
        return Categories(plane, names, axes.x_label) if names else plane

    def height(self, width: float) -> float:
        return self.plane.height(width)

    def least(self, width: float) -> float:
        rows = min(17 * len(self.first.axes.y_names) + 50, self.height(width))
        return max(0.7 * self.plane.least(width), rows if self.first.axes.y_names else 0)

    def width(self, height: float) -> float:
        return self.plane.width(height)

    def place(self, box: Box) -> None:
        self.box = box
        self.plane.place(box)
        self.backdrop = self.plane.backdrop if self.steady else ()

    def _move(self, axes: Axes) -> Map | Chart | Categories:
        plane = self._plane(axes)
        plane.place(self.box)
        return plane

    def marks(self, now: Now) -> Marks:
        if self.steady:
            return self.drawing.marks(now, self.plane.panel)
        plane = self._moved((self.drawing.surface(now.step) or self.first).axes)
        return [*plane.backdrop, *self.drawing.marks(now, plane.panel)]


class OwnHistory(History):
    """Numbers so far, with a line for each side, and any strokes under them."""

    readout = 4

    def __init__(
        self, drawings: Sequence[Drawing], names: Sequence[str], unit: str, extent: list[Surface]
    ) -> None:
        self.drawings, first = drawings, extent[0]
        axes, against = first.axes, first.options["against"]
        series, colours = [], first.options["colours"] or COLOURS
        for index, drawing in enumerate(drawings):
            run = drawing.side.run
            for rank, name in enumerate(names):
                steps = _charted(run.series[name])
                colour, dash = side_style(index, len(drawings))
                dash = SIDES[rank % len(SIDES)][1] if len(names) > 1 else dash
                colour = colour if len(drawings) > 1 else colours[rank % len(colours)]
                x = run.series[against][steps] if against else steps
                label = _plain(name) * (len(names) > 1)
                counted = run.series[name].dtype != float
                line = Series(x, run.series[name][steps], label, colour, dash, 1.8, held=counted)
                series.append(line._replace(steps=steps))
        title = first.title or axes.y_label or ", ".join(map(_plain, names))
        if len(names) < len(first.options["names"]) and title != _plain(names[0]):
            title = f"{title}: {_plain(names[0])}"
        across = axes.x_label or _plain(against or unit)
        drawn = [_reach(each, 1) for surface in extent for each in surface.strokes]
        values = np.concatenate([*drawn, *(_extremes(np.asarray(each.y)) for each in series)])
        y = Axis(*axes.y, title, axes.log_y) if axes.y else axis_for(values, title, axes.log_y)
        clock = Axis(*axes.x, across, axes.log_x) if axes.x else across
        super().__init__(series, clock, y, log_x=axes.log_x)

    def marks(self, now: Now) -> Marks:
        under, count = [], len(self.drawings)
        for index, each in enumerate(self.drawings):
            under += each.marks(
                now, self.panel, side_style(index, count)[0] if count > 1 else "muted"
            )
        return [*under, *super().marks(now)]


def _plain(name: str) -> str:
    return name.replace("_", " ")


def _charted(values: np.ndarray) -> np.ndarray:
    """Every step; or, if a value between two gaps would make no line, only those that have one."""
    known = np.pad(~np.isnan(values), 1)
    lone = known[1:-1] & ~known[:-2] & ~known[2:]
    return np.flatnonzero(known[1:-1] | ~lone.any())


def _extremes(values: np.ndarray) -> np.ndarray:
    """All that an axis needs of a long series: its ends, and its least above zero."""
    finite = values[np.isfinite(values)].astype(float)
    parts = finite, finite[finite > 0]
    return np.array([pick(part) for part in parts if len(part) for pick in (np.min, np.max)])


def _beats(steps: Sequence[int], words: Sequence[str], glides: bool) -> list[Beat]:
    """A sentence stays long enough to be read. One that differs only in its numbers is not new."""
    seconds = np.full(len(steps), min(SECONDS / len(steps), 0.6))
    seconds[0] = max(seconds[0], 0.7)
    gists = [re.sub(r"[-−]?\d[\d.,e+-]*", "", sentence) for sentence in words]
    starts = [index for index, gist in enumerate(gists) if not index or gist != gists[index - 1]]
    told: set[str] = {""}
    for start, end in zip(starts, [*starts[1:], len(steps)], strict=True):
        if gists[start] not in told and len(told) <= MOST_PAUSES:
            told.add(gists[start])
            lacking = 0.8 + 0.2 * len(words[start].split()) - seconds[start:end].sum()
            seconds[start:end] += max(lacking - 2 * (end == len(steps)), 0) / (end - start)
    return [
        Beat(step, length, sentence, glides and step == before + 1, tag=before)
        for step, length, sentence, before in zip(
            steps, seconds.tolist(), words, [steps[0], *steps], strict=False
        )
    ]


def _grid(parts: Sequence[Part], width: float, height: float, across: int = 0) -> Part:
    """With as many across as makes the panels largest."""
    if len(parts) == 1:
        return parts[0]
    gap = 24 if width > 600 else 12

    def size(across: int) -> float:
        tall = (height + 12) / math.ceil(len(parts) / across) - 12
        wide = (width + gap) / across - gap
        return min(min(wide, part.width(tall)) * min(tall, part.height(wide)) for part in parts)

    across = across or max(range(1, len(parts) + 1), key=size)
    return Grid(parts, across, gap) if across > 1 else Column(*parts)


def film(
    sides: Sequence[Drawn], steps: Sequence[int], canvas: Canvas, title: str, note: str, unit: str
) -> Scene:
    sketches = [[side.sketch(step) for step in steps] for side in sides]
    surfaces: dict[Slot, list[Surface]] = {}
    for sketch in (sketch for each in sketches for sketch in each):
        for slot, surface in _slots(sketch).items():
            surfaces.setdefault(slot, []).append(surface)
    strokes = [s for slot, each in surfaces.items() for one in each for s in _strokes(slot, one)]
    styles = Styles(strokes, canvas.style)

    charts = [
        OwnHistory([Drawing(s, slot, styles) for s in sides if _has(s, each[0])], names, unit, each)
        for slot, each in surfaces.items()
        if slot[0] == "history"
        for names in _by_chart(each[0].options["names"], len(sides))
    ]
    pictures = {slot: each for slot, each in surfaces.items() if slot[0] != "history"}
    width, lone = canvas.natural_width - 2 * canvas.margin, len(sides) == len(pictures) == 1
    room = (330 if canvas.narrow else 400) + 130 * (not charts)
    panels = [_panels(side, pictures, styles, 500 if lone else room) for side in sides]
    legend: Legend = styles.legend()
    lines = [Lines((), colour, 2, dash) for colour, dash in SIDES]

    if len(labelled := [chart for chart in charts if chart.legend]) == 1:  # one legend will do
        legend, labelled[0].names = [*legend, *labelled[0].legend], False

    lead, body = None, []
    if len(sides) > 1 and pictures:
        named = [
            Titled(_grid(each, width / 2, room / 2), side.label, line if charts else None)
            for each, side, line in zip(panels, sides, lines, strict=False)
        ]
        body.append(_grid(named, width, room))
    elif len(sides) > 1:
        legend = [*((line, side.label) for line, side in zip(lines, sides, strict=False)), *legend]
    elif lone and 0 < len(charts) < 5 and panels[0][0].width(500) < 700:
        lead = panels[0][0]
    elif pictures:
        across = sketches[0][0].across
        body.append(_grid(panels[0], width, room, min(across, 4) if canvas.narrow else across))
    if charts:
        body.append(_charts(charts, canvas.narrow, beside=bool(lead), alone=not pictures))

    words = [_said(sides, [each[index] for each in sketches]) for index in range(len(steps))]
    beats = _beats(steps, words, any(stroke.glide for _, stroke in strokes))

    def narration(step: int) -> str:
        return _said(sides, [side.sketch(step) for side in sides])

    made = Film(canvas, title, note, Column(*body), beats, unit, legend, lead)
    return made.scene(words=narration)


def _by_chart(names: Sequence[str], sides: int) -> list[Sequence[str]]:
    """Colour and dash tell sides apart, so in a comparison each number gets a chart."""
    return [[name] for name in names] if sides > 1 else [names]


def _has(side: Drawn, chart: Surface) -> bool:
    return {*chart.options["names"], *filter(None, [chart.options["against"]])} <= {
        *side.run.series
    }


def _panels(
    side: Drawn, pictures: Mapping[Slot, Sequence[Surface]], styles: Styles, tallest: float
) -> list[Part]:
    titled = any(surface.title for each in pictures.values() for surface in each)
    panels: list[Part] = []
    for slot, surfaces in pictures.items():
        drawing = Drawing(side, slot, styles)
        picture = Picture(drawing, surfaces, tallest)

        def name(now: Now, drawing: Drawing = drawing) -> str:
            return surface.title if (surface := drawing.surface(now.step)) else ""

        panels.append(Titled(picture, name) if titled else picture)
    return panels


def _charts(charts: Sequence[OwnHistory], narrow: bool, beside: bool, alone: bool) -> Part:
    for chart in charts:
        chart.wish = 250 / min(len(charts), 2) if alone or (beside and not narrow) else 84
    if (beside and not narrow) or (alone and len(charts) < 4):
        return Stack(*charts) if len({chart.x for chart in charts}) == 1 else Column(*charts)
    return Grid(charts, 2 if narrow or len(charts) == 4 else 3, 16 if narrow else 30)


def _said(sides: Sequence[Drawn], sketches: Sequence[Sketch]) -> str:
    """Sides that say different things: the first speaks, by name."""
    told = [
        (side.label, each.words) for side, each in zip(sides, sketches, strict=True) if each.words
    ]
    if not told or all(each.words == told[0][1] for each in sketches):
        return told[0][1] if told else ""
    return ": ".join(told[0])
