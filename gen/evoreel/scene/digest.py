"""A scene's checksum, so that one that comes out the same is painted once, and its bulk."""

import hashlib
import io
import pickle
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from evoreel.scene.canvas import FrameMarks, Scene
from evoreel.scene.marks import Ground, Mark

KEPT = 32_000_000  # bytes of marks. Past this, memory must not grow with a film's length.
_PLAIN = frozenset({str, int, float, bool, type(None)})


def digested(scene: Scene) -> tuple[str, Scene]:
    """The digest of every frame, and the same scene, which now remembers its first frames."""
    total = hashlib.sha256(repr((scene.canvas, scene.frames, scene.charts())).encode())
    kept: list[FrameMarks] = []
    size = 0
    # Most layers and marks last for several frames. Holding one keeps its id its own.
    before: dict[int, tuple[object, bytes]] = {}
    for number in range(scene.frames):
        frame, now = scene.frame(number), {}
        for piece in (*frame.layers, *frame.moving):
            if (key := id(piece)) not in before:
                content = _pickled(piece)
                size += len(content)
                before[key] = piece, hashlib.sha256(content).digest()
            now[key] = before[key]
            total.update(now[key][1])
        total.update(b"end of frame")
        before = now
        size += sys.getsizeof(frame.moving)
        if size <= KEPT:
            kept.append(frame)
    return total.hexdigest(), scene._replace(
        frame=lambda number: kept[number] if 0 <= number < len(kept) else scene.frame(number)
    )


def frame_digest(scene: Scene, number: int) -> str:
    content = repr(scene.canvas).encode() + _pickled(scene.frame(number).marks)
    return hashlib.sha256(content).hexdigest()


def numbers(scene: Scene, samples: int = 8) -> int:
    """About how many numbers all of a scene's frames hold, judged by what changes in a few."""
    total = 0
    for number in np.linspace(0, scene.frames - 1, samples).astype(int).tolist():
        before, frame = scene.frame(max(number - 1, 0)), scene.frame(number)
        layers = [each for each in frame.layers if all(each is not old for old in before.layers)]
        marks = FrameMarks(tuple(layers), frame.moving).marks
        fields: list[Any] = [each for m in marks if not isinstance(m, Ground) for each in m]
        total += sum(np.size(each) for each in fields)
    return total * scene.frames // samples


def _plain(value: object) -> object:
    """The same in built-in types, which pickle many times faster than arrays and named tuples."""
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return {value.shape: value.dtype.str, "bytes": value.tobytes()}
    if isinstance(value, tuple):
        return [each if type(each) in _PLAIN else _plain(each) for each in value]
    return float(value) if isinstance(value, float) else value


def _pickled(piece: Mark | Sequence[Mark]) -> bytes:
    marks = [piece] if isinstance(piece, Mark) else piece
    stream = io.BytesIO()
    pickler = pickle.Pickler(stream, 5)
    pickler.fast = True  # or else the bytes would depend on which equal objects are one object
    pickler.dump([(type(mark).__name__, _plain(mark)) for mark in marks])
    return stream.getvalue()
