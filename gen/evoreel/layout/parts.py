"""The parts of a picture. Each says what room it would like, and the layout follows from that."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

import numpy as np

from evoreel.layout.beats import Now
from evoreel.scene import BODY, Box, FrameMarks, Lines, Mark, Text, shorten, text_width

Marks = Sequence[Mark] | FrameMarks  # with layers, if some are costly and seldom change


class Part:
    """Something that takes room. A subclass may write `height`, `place` and `marks`."""

    box: Box
    backdrop: Sequence[Mark] = ()  # under all else; `place` sets it
    parts: Sequence["Part"] = ()
    narrowest: float = 0  # the least width in which it can be read

    def height(self, width: float) -> float:
        """What it would like."""
        return 240

    def least(self, width: float) -> float:
        """The least height that still reads well, for a film that must fit a phone."""
        return 0.55 * self.height(width)

    def most(self, width: float) -> float:
        """The most height that it can use. Its neighbours in a column get the rest."""
        return math.inf

    def width(self, height: float) -> float:
        """The most that it can use. Its neighbours in a row get the rest."""
        return math.inf

    def place(self, box: Box) -> None:
        """Called once, with the room that it gets."""
        self.box = box

    def marks(self, now: Now) -> Marks:
        return ()

    def walk(self) -> Iterator["Part"]:
        yield self
        for part in self.parts:
            yield from part.walk()


class Space(Part):
    """Bare room, in whose `box` a film draws as it likes."""

    def __init__(self, height: float) -> None:
        self._height = height

    def height(self, width: float) -> float:
        return self._height

    def least(self, width: float) -> float:
        return self._height


class Column(Part):
    """Parts one above another. Those that can give way share any lack, or any surplus."""

    def __init__(self, *parts: Part, gap: float = 12) -> None:
        self.parts, self.gap = parts, gap
        self.narrowest = max((part.narrowest for part in parts), default=0)

    def _total(self, heights: Sequence[float]) -> float:
        return sum(heights) + self.gap * max(0, sum(height > 0 for height in heights) - 1)

    def height(self, width: float) -> float:
        return self._total([part.height(width) for part in self.parts])

    def least(self, width: float) -> float:
        return self._total([part.least(width) for part in self.parts])

    def most(self, width: float) -> float:
        return self._total([part.most(width) for part in self.parts])

    def place(self, box: Box) -> None:
        self.box = box
        wishes = np.array([part.height(box.width) for part in self.parts], float)
        give = wishes - [part.least(box.width) for part in self.parts]
        spare = box.height - self._total(wishes.tolist())
        heights = wishes + spare * give / (give.sum() or math.inf)
        most = np.maximum([part.most(box.width) for part in self.parts], wishes)
        for _ in self.parts:  # what one cannot use goes to those that can
            if (hungry := np.where(heights < most, give, 0)).any():
                surplus = (heights - most).clip(0)
                heights += surplus.sum() * hungry / hungry.sum() - surplus
        y = box.y
        for part, height in zip(self.parts, heights.tolist(), strict=True):
            part.place(Box(box.x, y, box.width, height))
            y += height + self.gap if height > 0 else height


class Row(Part):
    """Parts side by side, with these relative widths."""

    def __init__(self, *parts: Part, shares: Sequence[float] = (), gap: float = 30) -> None:
        self.parts, self.shares, self.gap = parts, list(shares) or [1.0] * len(parts), gap
        self.narrowest = sum(part.narrowest + gap for part in parts) - gap

    def _widths(self, width: float) -> list[tuple[Part, float]]:
        boxes = Box(0, 0, width, 0).columns(self.shares, self.gap)
        widths = np.array([box.width for box in boxes])
        over = widths - [part.narrowest for part in self.parts]
        if (lack := -over.clip(None, 0).sum()) and (slack := over.clip(0).sum()):
            moved = min(lack, slack)
            widths -= over * np.where(over > 0, moved / slack, moved / lack)
        return list(zip(self.parts, widths.tolist(), strict=True))

    def height(self, width: float) -> float:
        return max(part.height(each) for part, each in self._widths(width))

    def least(self, width: float) -> float:
        return max(part.least(each) for part, each in self._widths(width))

    def most(self, width: float) -> float:
        return max(part.most(each) for part, each in self._widths(width))

    def place(self, box: Box) -> None:
        self.box = box
        offered = np.array([each for _, each in self._widths(box.width)])
        taken = np.minimum(offered, [part.width(box.height) for part in self.parts])
        hungry = np.where(taken == offered, offered, 0)
        widths = (
            taken + (offered - taken).sum() * hungry / hungry.sum() if hungry.any() else offered
        )
        for part, room in zip(self.parts, box.columns(widths.tolist(), self.gap), strict=True):
            part.place(room)


class Middle(Column):
    """A part halfway down any height that it cannot use."""

    def width(self, height: float) -> float:
        return self.parts[0].width(height)

    def place(self, box: Box) -> None:
        spare = max(0, box.height - self.most(box.width)) / 2
        super().place(box.inset(top=spare, bottom=spare))


class Grid(Part):
    """Panels of one size, in rows of at most `across`."""

    def __init__(self, parts: Sequence[Part], across: int, gap: float = 24) -> None:
        self.parts, self.across, self.gap = parts, min(across, len(parts)), gap
        self.rows = math.ceil(len(parts) / self.across)
        self.narrowest = self.across * (max(part.narrowest for part in parts) + gap) - gap

    def _total(self, measure: Callable[[Part, float], float], width: float) -> float:
        each = (width + self.gap) / self.across - self.gap
        return self.rows * (max(measure(part, each) for part in self.parts) + 12) - 12

    def height(self, width: float) -> float:
        return self._total(lambda part, each: part.height(each), width)

    def least(self, width: float) -> float:
        return self._total(lambda part, each: part.least(each), width)

    def most(self, width: float) -> float:
        return self._total(lambda part, each: part.most(each), width)

    def width(self, height: float) -> float:
        each = max(part.width((height + 12) / self.rows - 12) for part in self.parts)
        return self.across * (each + self.gap) - self.gap

    def place(self, box: Box) -> None:
        self.box = box
        spare = max(0, box.width - self.width(box.height)) / 2 if len(self.parts) > 1 else 0
        rooms = box.inset(left=spare, right=spare).grid(len(self.parts), self.across, self.gap, 12)
        for part, room in zip(self.parts, rooms, strict=True):
            part.place(room)


class Titled(Part):
    """A part under its name, with a reading at the right: `reading` gives its text and colour.

    `line` is this side's line in a chart that the sides share. A sample of it leads the name.
    """

    HEAD = 24

    def __init__(
        self,
        part: Part,
        name: str | Callable[[Now], str],
        line: Lines | None = None,
        reading: Callable[[Now], tuple[str, str]] | None = None,
    ) -> None:
        self.parts, self.name, self.line, self.reading = [part], name, line, reading
        self.narrowest = part.narrowest

    def height(self, width: float) -> float:
        return self.parts[0].height(width) + self.HEAD

    def least(self, width: float) -> float:
        return self.parts[0].least(width) + self.HEAD

    def most(self, width: float) -> float:
        return self.parts[0].most(width) + self.HEAD

    def width(self, height: float) -> float:
        return self.parts[0].width(height - self.HEAD)

    def place(self, box: Box) -> None:
        spare = max(0, box.width - max(self.width(box.height), 220)) / 2
        self.box = box = box.inset(left=spare, right=spare)
        self.parts[0].place(box.inset(top=self.HEAD))
        self._shown = lru_cache(1)(self._show)  # the words last for many frames
        if self.line:
            sample = [(box.x, box.y + 9), (box.x + 21, box.y + 9)]
            self.backdrop = [self.line._replace(points=sample, clip=None)]

    def readings(self, now: Now) -> list[tuple[str, str]]:
        return [self.reading(now)] if self.reading else []

    def marks(self, now: Now) -> Marks:
        name = self.name if isinstance(self.name, str) else self.name(now)
        return self._shown(name, *self.readings(now))

    def _show(self, name: str, *given: tuple[str, str]) -> list[Text]:
        """The name makes way for the readings. Of those, the first that fit are shown."""
        strip = self.box.inset(left=28 if self.line else 0)
        room = strip.width - min(0.3 * strip.width, text_width(name, BODY, True))
        readings = [(shorten(t, room, bold=True), ink) for t, ink in given if t]
        while sum(text_width(text, bold=True) + 10 for text, _ in readings) > room + 10:
            readings.pop()
        texts, right = [], strip.right
        for text, colour in reversed(readings):
            texts.append(Text(text, right, strip.y + 9, colour, align="right", bold=True))
            right = texts[-1].box.x - 10
        name = shorten(name, right - strip.x, BODY, True)
        ink = str(self.line.colour) if self.line else "ink"
        return [Text(name, strip.x, strip.y + 9, ink, BODY, bold=True), *texts]
