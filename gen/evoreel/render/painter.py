"""Frames to pixels, painting what stands still only once, and of the rest only what changes."""

from collections.abc import Iterable, Iterator, Sequence
from operator import is_

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg

from evoreel.render.extent import Window, window_of
from evoreel.render.stamps import StampingBrush
from evoreel.scene import Canvas, FrameMarks, Mark
from evoreel.scene.marks import same
from evoreel.scene.palette import rgb


def _changed(before: FrameMarks, now: FrameMarks) -> list[Mark] | None:
    """The marks that have gone or come. None if the layers or the others' order has changed too."""
    if len(before.layers) != len(now.layers) or not all(map(is_, before.layers, now.layers)):
        return None
    if len(before.moving) == len(now.moving) and all(map(same, before.moving, now.moving)):
        return []  # holds and pauses make many such frames
    old, new = (list(map(id, each.moving)) for each in (before, now))
    stay = {*old} & {*new}
    if [key for key in old if key in stay] != [key for key in new if key in stay]:
        return None
    return [mark for mark in (*before.moving, *now.moving) if id(mark) not in stay]


class Painter:
    def __init__(self, canvas: Canvas, theme: str) -> None:
        width, height = canvas.pixels
        renderer = RendererAgg(width, height, 72)
        self._brush = StampingBrush(renderer, theme, canvas.style, canvas.scale)
        self._pixels = np.asarray(renderer.buffer_rgba())
        self._page = np.array([*rgb("page", theme, canvas.style), 255], np.uint8).view(np.uint32)
        self._painted: list[tuple[Sequence[Mark], np.ndarray]] = []  # each layer, and the result
        self._canvas = canvas

    def paint(self, frame: FrameMarks) -> np.ndarray:
        """RGBA pixels [height, width, 4], which the next call overwrites."""
        kept = 0
        for layer, (before, _) in zip(frame.layers, self._painted, strict=False):
            if layer is not before:
                break
            kept += 1
        del self._painted[kept:]
        words = self._pixels.view(np.uint32)
        words[:] = self._painted[-1][1] if kept else self._page
        for layer in frame.layers[kept:]:
            self._brush.draw(layer)
            self._painted.append((layer, words.copy()))
        self._brush.draw(frame.moving)
        return self._pixels

    def film(
        self, frames: Iterable[FrameMarks]
    ) -> Iterator[tuple[np.ndarray | None, Window | None]]:
        """Each frame's pixels, or None if no mark differs. Those outside a window are spoilt."""
        before = None
        windows: dict[int, Window] = {}  # by id, of the marks that `before` keeps alive
        for frame in frames:
            changed = None if before is None else _changed(before, frame)
            if changed is None:
                before, windows = frame, {}
                yield self.paint(frame), None
            elif changed:
                for mark in (*changed, *frame.moving):
                    if id(mark) not in windows:
                        windows[id(mark)] = window_of(mark, self._canvas)
                window = Window.around([windows[id(mark)] for mark in changed])
                before, windows = frame, {id(mark): windows[id(mark)] for mark in frame.moving}
                marks = (mark for mark in frame.moving if windows[id(mark)].meets(window))
                yield self._repaint(window, marks), window
            else:
                yield None, None

    def _repaint(self, window: Window, marks: Iterable[Mark]) -> np.ndarray:
        part = np.s_[window.top : window.bottom, window.left : window.right]
        words = self._pixels.view(np.uint32)
        words[part] = self._painted[-1][1][part] if self._painted else self._page
        self._brush.draw(marks)
        return self._pixels
