"""How far a mark's ink can reach, so that a frame is repainted only where it has changed."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from evoreel.render import glyphs
from evoreel.render.brush import HALO
from evoreel.scene import Area, Arrows, Canvas, Dots, Ground, Image, Lines, Mark, Text
from evoreel.scene.marks import ALIGNMENTS, Amounts
from evoreel.scene.style import Font
from evoreel.scene.typeface import CAP_HEIGHT

Extent = tuple[float, float, float, float]  # left, top, right and bottom, in canvas units
NOWHERE = np.inf, np.inf, -np.inf, -np.inf
BLUR = 3  # pixels by which smoothing, snapping and rounding may carry ink past an extent


class Window(NamedTuple):
    """A part of a frame, in pixels. Each edge is even, so that it holds whole blocks."""

    left: int
    top: int
    right: int
    bottom: int

    @staticmethod
    def around(windows: Iterable["Window"]) -> "Window":
        lefts, tops, rights, bottoms = zip(*windows, strict=True)
        return Window(min(lefts), min(tops), max(rights), max(bottoms))

    def meets(self, other: "Window") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom


def window_of(mark: Mark, canvas: Canvas) -> Window:
    """It may be too large, but never too small. For a mark with no ink it may be inside out."""
    left, top, right, bottom = (each * canvas.scale for each in _extent(mark, canvas.style.font))
    width, height = canvas.pixels
    return Window(
        2 * math.floor(min(max(0, left - BLUR), width) / 2),
        2 * math.floor(min(max(0, top - BLUR), height) / 2),
        2 * math.ceil(max(min(width, right + BLUR), 0) / 2),
        2 * math.ceil(max(min(height, bottom + BLUR), 0) / 2),
    )


def _extent(mark: Mark, font: Font | None) -> Extent:
    if isinstance(mark, Text):
        return _of_text(mark, font)
    if isinstance(mark, Ground | Image):
        return _around(mark.box.outline, 0)
    if isinstance(mark, Arrows):
        ends = np.concatenate([np.reshape(each, (-1, 2)) for each in (mark.tails, mark.heads)])
        left, top, right, bottom = _around(ends, air(mark))
    else:
        left, top, right, bottom = _around(mark.points, air(mark))
    if clip := mark.clip:
        return max(left, clip.x), max(top, clip.y), min(right, clip.right), min(bottom, clip.bottom)
    return left, top, right, bottom


def air(mark: Dots | Lines | Area | Arrows) -> float:
    """How far from its points."""
    if isinstance(mark, Area):
        return 0
    width = _largest(mark.width)
    if isinstance(mark, Dots):
        return 1.3 * _largest(mark.radius) + width + 3
    return 2 * (width + HALO + 1) if isinstance(mark, Arrows) else width / 2 + HALO


def span(mark: Text, font: Font | None) -> tuple[float, float, float]:
    """How far before its anchor, after it, and to either side of its line."""
    length, reach = (each * mark.size for each in _measures(mark.text, mark.bold, font))
    before = length * ALIGNMENTS[mark.align]
    return before + reach + 2, length - before + reach + 2, reach + 2


@lru_cache(4096)
def _measures(text: str, bold: bool, font: Font | None) -> tuple[float, float]:
    heights = np.asarray(glyphs.outline(text, bold, font).vertices)[:, 1]
    reach = abs(heights - CAP_HEIGHT / 2).max(initial=1)  # a formula may be tall
    return glyphs.line(text, bold, font).width, float(reach)


def _of_text(mark: Text, font: Font | None) -> Extent:
    if not mark.text.strip():
        return NOWHERE
    before, after, side = span(mark, font)
    if mark.turned:
        return mark.x - side, mark.y - after, mark.x + side, mark.y + before
    return mark.x - before, mark.y - side, mark.x + after, mark.y + side


def _around(points: ArrayLike, air: float) -> Extent:
    points = np.asarray(points, float).reshape(-1, 2)
    left, top = np.fmin.reduce(points, initial=np.inf).tolist()
    right, bottom = np.fmax.reduce(points, initial=-np.inf).tolist()
    return left - air, top - air, right + air, bottom + air


def _largest(amounts: Amounts) -> float:
    if isinstance(amounts, float | int):
        return amounts
    return float(np.fmax.reduce(amounts, axis=None, initial=0))
