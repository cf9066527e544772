"""Pictures, one after another, become an MP4 and a GIF in one pass."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from itertools import count
from pathlib import Path

import numpy as np

from evoreel.render.changes import Changes
from evoreel.render.extent import Window
from evoreel.render.gif import Gif
from evoreel.render.gif_palette import Palette
from evoreel.render.mp4 import Mp4


@contextmanager
def filming(
    paths: Mapping[str, Path],
    size: tuple[int, int],
    fps: float,
    palette: Callable[[], Palette],
) -> Iterator[Callable[..., None]]:
    """A function that takes each frame: opaque RGBA pixels, or None for the same again.

    With the pixels may come a window, outside which the frame is as the one before.
    """
    with ExitStack() as stack:
        encoders: list[Mp4 | Gif] = []
        if "mp4" in paths:
            encoders.append(stack.enter_context(closing(Mp4(paths["mp4"], size, fps))))
        if "gif" in paths:
            encoders.append(stack.enter_context(closing(Gif(paths["gif"], size, fps, palette()))))
        changes, numbers = Changes(*size), count()

        def add(pixels: np.ndarray | None, window: Window | None = None) -> None:
            for blocks in () if pixels is None else changes.since_last(pixels, window):
                for encoder in encoders:
                    encoder.update(blocks)
            number = next(numbers)
            for encoder in encoders:
                encoder.emit(number)

        yield add
        for encoder in encoders:
            encoder.finish()
