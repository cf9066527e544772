"""A brush for pixels, which draws each label and each lone dot once and then only copies it."""

import math
from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg

from evoreel.render.brush import FAR, Brush
from evoreel.render.extent import air, span
from evoreel.scene import Box, Dots, Text
from evoreel.scene.marks import varies
from evoreel.scene.style import Style

FEW = 8  # more dots than this are quicker as markers
TALLEST = 60  # canvas units
Stamp = tuple[np.ndarray, int, int]  # pixels, bottom row first; how many lie left of it, and below


class StampingBrush(Brush):
    def __init__(self, renderer: RendererAgg, theme: str, style: Style, scale: float) -> None:
        super().__init__(renderer, theme, style, scale, renderer.height)
        pad = RendererAgg(renderer.width, math.ceil(TALLEST * scale), 72)
        # It does not refer to this brush, whose pixels so need not wait for the collector.
        carve = partial(_carve, Brush(pad, theme, style, scale, pad.height))
        self._stamp: Callable[..., Stamp | None] = lru_cache(512)(carve)

    def dots(self, mark: Dots) -> None:
        points = np.asarray(mark.points, float).reshape(-1, 2)
        few = len(points) <= FEW and not varies(mark)
        if few and (stamp := self._stamp(mark._replace(points=(), clip=None))):
            for x, y in (points - 0.5 / self.scale).tolist():  # a marker sits mid-pixel
                self._press(stamp, x, y, mark.clip)
        else:
            super().dots(mark)

    def text(self, mark: Text) -> None:
        if not mark.text.strip():
            return
        if not mark.turned and (stamp := self._stamp(mark._replace(x=0, y=0))):
            self._press(stamp, mark.x, mark.y, None)
        else:
            super().text(mark)

    def _press(self, stamp: Stamp, x: float, y: float, clip: Box | None) -> None:
        if abs(x) + abs(y) < FAR:  # which a NaN is not
            image, left, below = stamp
            corner = round(x * self.scale) - left, self.height - round(y * self.scale) - below
            self.renderer.draw_image(self.pen(clip=clip), *corner, image)


def _carve(pad: Brush, mark: Dots | Text) -> Stamp | None:
    """None if the mark is too large for the pad."""
    reach = span(mark, pad.font) if isinstance(mark, Text) else (air(mark),) * 3
    left, right, up = (math.ceil(each * pad.scale) for each in reach)
    assert isinstance(pad.renderer, RendererAgg)
    patch = np.asarray(pad.renderer.buffer_rgba())[: 2 * up, : left + right]
    if patch.shape[:2] != (2 * up, left + right):
        return None
    patch[:] = 0
    x, y = left / pad.scale, up / pad.scale
    if isinstance(mark, Text):
        pad.text(mark._replace(x=x, y=y))
    else:
        pad.dots(mark._replace(points=np.add((x, y), 0.5 / pad.scale)))
    return patch[::-1].copy(), left, up
