"""A scene as a script for the page's player, which `site/html/static/scene.js` reads.

The format is private to a site. Deflated together are a line of JSON, then numbers:

- A frame is a list of layers, of which the last moves, and a layer is a list of marks. Each
  distinct layer and mark is kept once.
- A mark's scalars are its `look`. For each of its arrays, the look names a `track`: the arrays
  that one part of the picture has over time, each stored as its difference from a prediction.
- Text is drawn from the outlines of its glyphs and ground from its contours, as in the MP4, so the
  page needs no font. Colours keep their names, so one file serves both themes.
- A mark's `tip` is an array like any other, of places in the list of `tips`.
"""

import base64
import json
import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import Any

import numpy as np

from evoreel.render.alphabet import Alphabet
from evoreel.render.brush import FAR, bands
from evoreel.scene import Area, Dots, Ground, Mark, Scene, Text
from evoreel.scene.style import Font

PLACES = ("points", "tails", "heads")
# For each field that can be an array: how many steps a unit is stored in.
GRAINS = {**dict.fromkeys(PLACES, 16), "radius": 32, "width": 32, "alpha": 255}
GRAINS |= {"colour": 1, "pixels": 1, "tip": 1}


def script(scene: Scene, timing: Mapping[str, Any]) -> bytes:
    """A script, since a page on file:// may fetch nothing else. `timing` is passed on as it is."""
    tables = _Tables(scene.canvas.style.font)
    frames = []
    before: dict[int, tuple[Sequence[Mark], int]] = {}  # holding a layer keeps its id its own
    for number in range(scene.frames):
        frame = scene.frame(number)
        layers = (*frame.layers, frame.moving)
        before = {id(each): before.get(id(each)) or (each, tables.layer(each)) for each in layers}
        frames.append([before[id(each)][1] for each in layers])
    tracks, numbers, gaps = [], [np.empty(0, np.int32)], [np.empty(0, bool)]
    for grain, arrays in tables.arrays:
        runs = []
        for shape, run in groupby(arrays, attrgetter("shape")):
            values = np.array([each.ravel() for each in run], float) * grain
            predictors, residues = _predicted(values, shape)
            runs.append([shape, predictors])
            numbers.append(residues.ravel())
            gaps.append(np.isnan(values).ravel())
        tracks.append({"grain": grain, "runs": runs})
    head = {
        **timing,
        "size": scene.canvas.box[2:],
        "frames": frames,
        "layers": tables.layers,
        "looks": [dict(look) for look in tables.looks],
        "tracks": tracks,
        "glyphs": [alphabet.glyphs for alphabet in tables.alphabets],
        "tips": list(tables.tips),
        "charts": [chart._asdict() for chart in scene.charts()],
    }
    signed = np.concatenate(numbers)
    # Small numbers of either sign leave the higher bytes 0, and each byte has a plane of its own.
    planes = ((signed << 1) ^ (signed >> 31)).astype("<u4").view(np.uint8).reshape(-1, 4).T
    planes = np.vstack([planes, np.concatenate(gaps)])
    line = json.dumps(head, separators=(",", ":"), allow_nan=False).encode()
    packed = base64.b64encode(zlib.compress(line + b"\n" + planes.tobytes(), 7))
    return b'document.currentScript.scene = "%s";\n' % packed


class _Tables:
    def __init__(self, font: Font | None) -> None:
        # Entries repeat from layer to layer, so that they deflate. Each is one of: [how far along
        # the mark was in the layer before], the number of an older mark, -1 for a new mark with
        # the next look, or -2 - the look of a new mark.
        self.layers: list[list[Any]] = []
        self._places: dict[int, int] = {}  # of the marks in the last layer
        self.looks: dict[tuple, int] = {}
        self.arrays: list[tuple[int, list[np.ndarray]]] = []  # for each track, with its grain
        self.alphabets = Alphabet(False, font), Alphabet(True, font)
        self.tips = {"": 0}
        self._layers: dict[tuple[int, ...], int] = {}
        self._marks: dict[tuple, int] = {}
        self._tracks: dict[tuple, int] = {}
        # The last layer's marks by id, with their roles and numbers. Holding one keeps its id.
        self._recent: dict[int, tuple[Mark, tuple, int]] = {}

    def layer(self, marks: Sequence[Mark]) -> int:
        numbers: list[int] = []
        entries: list[Any] = []
        alike: dict[tuple, int] = {}
        recent, self._recent = self._recent, {}
        for mark in _drawable(marks):
            marks_before, looks_before = len(self._marks), len(self.looks)
            if id(mark) in recent:
                _, role, number = recent[id(mark)]
            else:
                look, arrays = _parts(mark)
                if tips := getattr(mark, "tip", ()):
                    arrays["tip"] = np.array([self._tip(each) for each in tips])
                role = look["kind"], str(look.get("colour")).partition(":")[0], look.get("clip")
                key = *look.values(), *[(name, a.shape, a.tobytes()) for name, a in arrays.items()]
                number = self._marks.setdefault(key, marks_before)
            alike[role] = rank = alike.get(role, 0) + 1
            if number < marks_before:
                place = self._places.get(number)
                entries.append(number if place is None else [place - len(entries)])
            else:
                look["tracks"] = tuple(
                    (field, self._append((field, role, rank), _grain(mark, field), array))
                    for field, array in arrays.items()
                )
                if isinstance(mark, Text):
                    look["text"] = self.alphabets[bool(mark.bold)].spell(mark.text)
                index = self.looks.setdefault(tuple(look.items()), looks_before)
                entries.append(-1 if index == looks_before else -2 - index)
            self._recent[id(mark)] = mark, role, number
            numbers.append(number)
        number = self._layers.setdefault(tuple(numbers), len(self.layers))
        if number == len(self.layers):
            self.layers.append(entries)
            self._places = {mark: place for place, mark in enumerate(numbers)}
        return number

    def _tip(self, words: str) -> int:
        """Past the most that an array can count, there are no more tips."""
        if len(self.tips) < FAR:
            self.tips.setdefault(words, len(self.tips))
        return self.tips.get(words, 0)

    def _append(self, name: tuple, grain: int, array: np.ndarray) -> int:
        track = self._tracks.setdefault((name, grain), len(self.arrays))
        if track == len(self.arrays):
            self.arrays.append((grain, []))
        self.arrays[track][1].append(array)
        return track


def _drawable(marks: Sequence[Mark]) -> Iterator[Mark]:
    for mark in marks:
        if isinstance(mark, Ground):
            yield from bands(mark)
        elif not isinstance(mark, Text) or (mark.text.strip() and abs(mark.x) + abs(mark.y) < FAR):
            yield mark


def _parts(mark: Mark) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """A mark's scalars, and its arrays."""
    look: dict[str, Any] = {"kind": type(mark).__name__.lower()}
    arrays = {}
    value: Any
    for field, value in zip(mark._fields, mark, strict=True):
        if field == "tip":
            continue
        if value is None or isinstance(value, (str, bool)):
            look[field] = value
        elif field in PLACES:
            arrays[field] = np.asarray(value, float)
        elif isinstance(value, (float, int)):
            look[field] = _rounded(value)
        elif field in ("box", "clip", "dash"):
            look[field] = tuple(map(_rounded, map(float, value)))
        elif not np.ndim(value):
            look[field] = _rounded(float(value))
        elif field == "colour" and np.ndim(value) == 1:
            look[field] = tuple(map(str, value))
        else:
            arrays[field] = np.asarray(value)
    return look, arrays


def _grain(mark: Mark, field: str) -> int:
    """Dots and curved areas are most of the bytes. Unlike bars and grids, they need not line up."""
    curved = isinstance(mark, Area) and np.shape(mark.points)[-2:] > (5, 2)
    return 4 if field == "points" and (curved or isinstance(mark, Dots)) else GRAINS[field]


@lru_cache(1024)
def _rounded(number: float) -> float:
    return round(float(number), 2) + 0.0 if abs(number) < FAR else 0  # never -0.0


def _predicted(values: np.ndarray, shape: tuple[int, ...]) -> tuple[str, np.ndarray]:
    """The best predictor for each of some flattened arrays [k, size], and what it leaves over.

    0 is the point or pixel before, 1 is the array before, and 2 carries on that array's motion.
    """
    point = max(shape[-1], 1) if len(shape) > 1 else 1
    # A NaN is flagged apart, and repeats the point before, so that it costs next to nothing.
    if (gaps := np.isnan(points := values.reshape(-1, point))).any():
        known = np.maximum.accumulate(~gaps * np.arange(len(points))[:, None])
        values = np.nan_to_num(np.take_along_axis(points, known, 0)).reshape(values.shape)
    whole = values.clip(-FAR, FAR).round().astype(np.int32)
    if len(whole) == 1:
        whole[:, point:] -= whole[:, :-point].copy()
        return "0", whole
    residues = np.array([whole] * 3)
    residues[0, :, point:] -= whole[:, :-point]
    residues[1:, 1:] -= whole[:-1]
    residues[2, 2:] -= whole[1:-1] - whole[:-2]
    residues[1:, :1], residues[2, 1:2] = residues[0, :1], residues[1, 1:2]
    # Of equals the first is chosen, so no predictor needs more arrays than came before.
    best = np.log1p(abs(residues), dtype=np.float32).sum(-1).argmin(0)
    return "".join(map(str, best)), residues[best, np.arange(len(best))]
