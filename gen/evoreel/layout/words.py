"""The words round a picture, set alike in every figure: heading, counter, legend and narration."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from evoreel.layout.beats import Beat, Now
from evoreel.layout.parts import Marks, Part
from evoreel.scene import (
    BODY,
    HEAD,
    SMALL,
    Area,
    Arrows,
    Box,
    Dots,
    FrameMarks,
    Lines,
    Mark,
    Text,
    paragraph,
    rects,
    shorten,
    text_width,
)
from evoreel.scene.canvas import Legend, Ramp
from evoreel.scene.typeface import LEADING, wrap

ROOMY = 560  # the width from which words are set larger, and a chart names its lines at their ends
RAMP = 75  # the length of a key for shades


def _ramp_marks(ramp: Ramp, x: float, y: float) -> list[Mark]:
    count = max(np.size(ramp.fill.colour), np.size(ramp.fill.alpha))
    bar = Box(x + text_width(ramp.low) + 5, y - 5, RAMP, 10)
    cells = rects(bar.x + RAMP * np.arange(count) / count, bar.y, RAMP / count, bar.height)
    return [
        Text(ramp.low, x, y, "muted"),
        Lines(bar.outline, "faint", 1),
        ramp.fill._replace(points=cells),
        Text(ramp.high, bar.right + 5, y, "muted"),
    ]


def legend_marks(legend: Legend, box: Box) -> list[Mark]:
    """A legend that flows through a box in rows of 19 units, from its top down."""
    marks: list[Mark] = []
    x, y = box.x, box.y + 9
    for sample, name in legend:
        swatch: float = 22 if isinstance(sample, Lines | Arrows) else 13
        if isinstance(sample, Ramp):
            swatch = text_width(sample.low) + RAMP + text_width(sample.high) + 13
        name = shorten(name, box.width - swatch - 5)
        length = swatch + 5 + text_width(name)
        if x > box.x and x + length > box.right:
            x, y = box.x, y + 19
        match sample:
            case Ramp():  # which follows its name
                marks += _ramp_marks(sample, x + text_width(name) + 8 if name else x, y)
            case Dots():
                radius = min(sample.radius, 6)
                marks.append(sample._replace(points=(x + swatch / 2, y), radius=radius, clip=None))
            case Lines():
                cap = float(np.clip(np.max(sample.width) / 2 - 1.5, 0, 8))  # a thick line's ends
                ends = [(x + cap, y), (x + swatch - cap, y)]
                marks.append(sample._replace(points=ends, clip=None))
            case Arrows():
                marks.append(sample._replace(tails=(x, y), heads=(x + swatch, y), clip=None))
            case Area():
                marks.append(sample._replace(points=rects(x + 1, y - 5.5, 11, 11), clip=None))
        marks.append(Text(name, x if isinstance(sample, Ramp) else x + swatch + 5, y, "muted"))
        x += length + 14
    return marks


def legend_height(legend: Legend, width: float) -> float:
    marks = legend_marks(legend, Box(0, 0, width, 0))
    return max((mark.y + 7 for mark in marks if isinstance(mark, Text)), default=0)


class Words(Part):
    """Words neither shrink nor stretch."""

    def least(self, width: float) -> float:
        return self.height(width)


class Heading(Words):
    """The title, a quiet note under it, and a film's counter at the right."""

    def __init__(
        self, title: str, note: str, count: Callable[[int], str] | None = None, last: int = 0
    ) -> None:
        self.title, self.note, self.count = title, note, count
        self.widest = count(last) if count else ""

    def _lines(self, box: Box) -> tuple[list[Text], float]:
        roomy = box.width > 400
        size, self.size = (HEAD, BODY if box.width > ROOMY else SMALL) if roomy else (18, SMALL)
        spare = text_width(self.widest, self.size) + 14 if self.widest else 0
        # A title that would be cut beside the counter takes the whole width, over it.
        crowded = bool(spare) and len(wrap(self.title, box.width - spare, size, True)) > 2
        beside = box if crowded else box.inset(right=spare)
        title = paragraph(self.title, beside, "ink", size, bold=True, most=2)
        top = len(title) * size * LEADING
        # With no title, the note stands beside the counter.
        room = box.inset(top=top) if title or not spare else box.inset(top=5, right=spare)
        note = paragraph(self.note, room, "muted", SMALL, most=3)
        height = room.y - box.y + len(note) * SMALL * LEADING
        self.count_y = height + 11 if crowded else 13
        if crowded:
            return title + note, height + self.size * LEADING + 2
        return title + note, max(height, size * LEADING if spare else 0)

    def height(self, width: float) -> float:
        return self._lines(Box(0, 0, width, 0))[1]

    def place(self, box: Box) -> None:
        self.box, self.backdrop = box, self._lines(box)[0]
        self._shown = lru_cache(1)(self._counter)  # an acted step has many frames

    def marks(self, now: Now) -> Marks:
        return self._shown(now.step)

    def _counter(self, step: int) -> Marks:
        if not self.count:
            return ()
        x, y = self.box.right, self.box.y + self.count_y
        return [Text(self.count(step), x, y, "muted", self.size, "right")]


class Explanation(Words):
    """A legend, narration, or both: then the narration stands in the legend's place for a while."""

    def __init__(self, legend: Legend, beats: Sequence[Beat] = ()) -> None:
        self.legend, self.sentences = legend, {beat.words for beat in beats} - {""}
        self._shown = lru_cache(2)(self._show)

    @staticmethod
    def _size(width: float) -> float:
        return BODY + 2 if width > ROOMY else BODY

    def height(self, width: float) -> float:
        size = self._size(width)
        lines = (
            len(wrap(words, width, size, most=3)) if isinstance(words, str) else 2
            for words in self.sentences
        )
        return max(max(lines, default=0) * size * LEADING, legend_height(self.legend, width))

    def _show(self, words: str) -> FrameMarks:
        if not words:
            return FrameMarks((legend_marks(self.legend, self.box),))
        size = self._size(self.box.width)
        most = int(self.box.height / size / LEADING + 0.01)
        return FrameMarks((paragraph(words, self.box, "ink", size, most=max(most, 1)),))

    def marks(self, now: Now) -> Marks:
        return self._shown(now.words) if self.sentences else self._shown("").layers[0]
