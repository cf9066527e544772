"""A looping GIF with one palette and no dithering, of which only the differences are written.

We know what changed, which a library's writer would search each whole frame for. So Pillow only
compresses the pixels, and the few bytes around them are written here, as GIF89a lays them out.
"""

import struct
from pathlib import Path
from typing import Self

import numpy as np
from PIL import Image

from evoreel.render.changes import Blocks
from evoreel.render.gif_palette import SIZE, Palette

SHORTEST = 2  # hundredths of a second: browsers play anything shorter as ten
AS_BEFORE = SIZE  # the index past the palette, which is clear
LOOP = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"


class Gif:
    def __init__(self, path: Path, size: tuple[int, int], fps: float, palette: Palette) -> None:
        self._size, self._fps, self._palette = size, fps, palette
        self._shown, self._patch = np.full((2, size[1], size[0]), AS_BEFORE, np.uint8)
        self._waiting: list[Blocks] = []
        # A frame lasts until the next, so the last two wait to be told where the clip ends.
        self._held: list[tuple[int, bytes]] = []  # when each starts, and its picture
        self._end = 0
        self._file = path.open("wb")
        self._file.write(self._header())

    def update(self, blocks: Blocks) -> None:
        """Take in pixels that changed."""
        self._waiting.append(blocks)

    def emit(self, number: int) -> None:
        """The picture so far is this frame."""
        # Each frame starts at its own time, rounded, so rounding never adds up.
        start, self._end = (round(each * 100 / self._fps) for each in (number, number + 1))
        due = self._waiting and not (self._held and start < self._held[-1][0] + SHORTEST)
        if due and (picture := self._difference()):
            self._held.append((start, picture))
            if len(self._held) > 2:
                self._write(*self._held.pop(0), self._held[0][0])

    def _difference(self) -> bytes:
        """The smallest rectangle that holds the waiting changes, if any show in these colours."""
        waiting, self._waiting = self._waiting, []
        # All at once, so that the palette weighs the whole frame's colours.
        pairs = np.concatenate([blocks.pairs for blocks in waiting], axis=1)
        indices = self._palette.indices(np.concatenate([each.pixels for each in waiting], axis=1))
        shown, patch = (each.reshape(-1).view(np.uint16) for each in (self._shown, self._patch))
        before = shown.take(pairs)
        shown[pairs] = indices.view(np.uint16)
        after = shown.take(pairs)  # of several changes to a pixel, the last
        changed = pairs[after != before]
        if not len(changed):
            return b""
        after = after.view(np.uint8)
        after[after == before.view(np.uint8)] = AS_BEFORE
        patch[pairs] = after.view(np.uint16)
        rows, columns = np.divmod(changed, self._size[0] // 2)
        left, top = 2 * columns.min(), rows.min()
        rectangle = self._patch[top : rows.max() + 1, left : 2 * columns.max() + 2]
        image = Image.fromarray(np.ascontiguousarray(rectangle))
        pixels = image.tobytes("gif", "L")
        patch[changed] = AS_BEFORE * 0x101
        return struct.pack("<c4H2B", b",", left, top, *image.size, 0, 8) + pixels + b"\0"

    def _write(self, start: int, picture: bytes, end: int) -> None:
        stays = 0b101  # under the next frame, and has a clear index
        lasts = max(SHORTEST, end - start)
        self._file.write(struct.pack("<3sBHBx", b"!\xf9\x04", stays, lasts, AS_BEFORE) + picture)

    def _header(self) -> bytes:
        colours = self._palette.colours.astype(np.uint8).tobytes()
        return struct.pack("<6s2H2Bx768s", b"GIF89a", *self._size, 0xF7, AS_BEFORE, colours) + LOOP

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        with self._file:
            if failure or not self._held:
                return
            *earlier, last = self._held
            if earlier and self._end - last[0] < SHORTEST:
                last = earlier.pop()
            for each in earlier:
                self._write(*each, last[0])
            self._write(*last, self._end)
            self._file.write(b";")
            self._file.seek(0)
            self._file.write(self._header())  # the palette has grown
