"""H.264 that every browser plays, in sRGB colours by BT.709's matrix.

imageio cannot set the encoder's options, so this calls its back end, on a thread.
"""

import math
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.video.frame import PictureType

from evoreel.render.backlog import Backlog
from evoreel.render.changes import Blocks

# Nearly all of a frame stands still, so searching for motion buys little. These are the tools of
# the slower presets that cost almost no time. Keyframes keep a late seek quick.
# Colour is kept finer than brightness, or specks of it stay where a mark has been.
X264 = (
    "qp=25:chroma-qp-offset=-6:ipratio=2:cabac=1:8x8dct=1:partitions=i4x4,i8x8:deblock=0,0"
    ":keyint=100:scenecut=0:sliced-threads=0"
)
LEVEL_5_1 = 983_040  # macroblocks a second: the most that Windows promises to play
CUT = 0.08  # the share of a frame that must change at once for it to be a keyframe
BT709, SRGB = 1, 13
LIMITED_RANGE = 1
Patch = tuple[np.ndarray, np.ndarray, np.ndarray]  # a plane, places in it, and their new values


class Mp4:
    def __init__(self, path: Path, size: tuple[int, int], fps: float) -> None:
        width, height = size
        self._every = math.ceil(math.ceil(width / 16) * math.ceil(height / 16) * fps / LEVEL_5_1)
        rate = Fraction(fps).limit_denominator(1001) / self._every
        options = {"fflags": "+bitexact", "movflags": "+faststart"}
        self._file = av.open(str(path), "w", options=options)
        self._stream = self._file.add_stream("libx264", rate)
        codec = self._stream.codec_context
        codec.width, codec.height, codec.pix_fmt = width, height, "yuv420p"
        codec.options = {"preset": "ultrafast", "x264-params": X264}
        # The bytes depend on the thread count, so it must not follow the machine's cores.
        codec.thread_count = 1 if width * height <= 1920 * 1080 else 2
        codec.colorspace = codec.color_primaries = BT709
        codec.color_trc = SRGB
        codec.color_range = LIMITED_RANGE
        # x264 copies what it is given, so one frame serves throughout. Only the thread touches it.
        planes = np.empty((height * 3 // 2, width), np.uint8)
        self._frame = av.VideoFrame.from_numpy_buffer(planes, format="yuv420p")
        self._luma = planes[:height].reshape(-1).view(np.uint16)
        self._cb, self._cr = planes[height:].reshape(2, -1)
        self._patches: list[Patch] = []
        self._changed = [0, 0]  # blocks, in the last frame and in this one
        self._backlog = Backlog()

    def update(self, blocks: Blocks) -> None:
        """Take in pixels that changed."""
        self._changed[1] += len(blocks.places)
        words = blocks.pixels.view(np.int32)
        red, green, blue = words & 255, words >> 8 & 255, words >> 16 & 255
        luma = (11966 * red + 40254 * green + 4064 * blue + (33 << 15)) >> 16
        red, green, blue = (_block_sums(channel) for channel in (red, green, blue))
        cb = (28784 * blue - 6596 * red - 22188 * green + (257 << 17)) >> 18
        cr = (28784 * red - 26145 * green - 2639 * blue + (257 << 17)) >> 18
        self._patches += [
            (self._luma, blocks.pairs, luma.astype(np.uint8).view(np.uint16)),
            (self._cb, blocks.places, cb.astype(np.uint8)),
            (self._cr, blocks.places, cr.astype(np.uint8)),
        ]

    def emit(self, number: int) -> None:
        """The picture so far is this frame."""
        if number % self._every:
            return
        # A new ground, coded as a change from the old one, would keep blocky edges while it lasts.
        before, now = self._changed
        key = now > max(CUT * len(self._cb), 3 * before)
        size = sum(places.nbytes + values.nbytes for _, places, values in self._patches)
        self._backlog.add(size, self._encode, self._patches, number // self._every, key)
        self._patches, self._changed = [], [now, 0]

    def _encode(self, patches: list[Patch], time: int, key: bool) -> None:
        for plane, places, values in patches:
            plane[places] = values
        self._frame.pts, self._frame.pict_type = time, PictureType.I if key else PictureType.NONE
        self._file.mux(self._stream.encode(self._frame))

    def finish(self) -> None:
        self._backlog.finish()
        self._file.mux(self._stream.encode(None))

    def close(self) -> None:
        self._backlog.close()
        self._file.close()


def _block_sums(channel: np.ndarray) -> np.ndarray:
    columns = channel[0] + channel[1]
    return columns[0::2] + columns[1::2]
