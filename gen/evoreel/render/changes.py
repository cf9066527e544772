"""Finds what changed since the last frame, so that the encoders convert only that."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from evoreel.render.extent import Window

BATCH = 16384  # blocks at a time, which keeps the temporaries of a whole new frame in the cache


class Blocks(NamedTuple):
    """Changed squares of 2 x 2 pixels: the unit that shares one colour sample in an MP4."""

    places: np.ndarray  # [n], among all blocks
    pairs: np.ndarray  # [2, n], the upper and lower halves, among all side-by-side pairs of pixels
    pixels: np.ndarray  # [2, 2n], as little-endian RGBA words


class Changes:
    def __init__(self, width: int, height: int) -> None:
        self._before = np.zeros((height, width // 2), np.uint64)  # no real frame is transparent

    def since_last(self, pixels: np.ndarray, window: Window | None = None) -> Iterator[Blocks]:
        """Given a window, it looks at no pixel outside it."""
        across = self._before.shape[1]
        now = pixels.reshape(len(pixels), -1).view(np.uint64)
        left, top, right, bottom = window or (0, 0, 2 * across, len(now))
        part = np.s_[top:bottom, left // 2 : right // 2]
        differs = now[part] != self._before[part]
        changed = np.flatnonzero(differs[0::2] | differs[1::2])
        wide = differs.shape[1]  # from places in the window to places in the frame
        changed += changed // wide * (across - wide) + top // 2 * across + left // 2
        for start in range(0, len(changed), BATCH):
            index = changed[start : start + BATCH]
            pairs = index + index // across * across + np.array([[0], [across]])
            words = now.take(pairs)
            self._before.ravel()[pairs] = words
            yield Blocks(index, pairs, words.view("<u4"))
