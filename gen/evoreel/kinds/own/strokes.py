"""From an author's strokes to marks on the canvas."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from evoreel.kinds.own.looks import ByValue
from evoreel.kinds.own.sketch import Stroke, Surface
from evoreel.kinds.search.drawing.terrain import banded
from evoreel.kit import Legend
from evoreel.numerals import number
from evoreel.scene import (
    SHAPES,
    Area,
    Arrows,
    Box,
    Dots,
    Ground,
    Image,
    Lines,
    Mark,
    Panel,
    Text,
    circles,
    place,
    tint,
)  # fmt: skip
from evoreel.scene.palette import THEMES, rgb
from evoreel.scene.style import Style

COLOURS = ("primary", "accent", "secondary", "tertiary", "good", "bad")
SHADES = np.array([tint("secondary", strength) for strength in np.linspace(0.3, 1, 15)])
SMALLEST = 11  # text, on a phone
FAR = 1e5  # canvas units, past which a point may as well be nearer
CROWD = 150  # dots, past which halos would hide more than they set apart

Key = tuple[str, str] | tuple[str, object, int]


def keyed(surface: Surface, panel: object, plain: str = "muted") -> Iterator[tuple[Key, Stroke]]:
    """What makes a stroke the same one from step to step: its label, or else its place."""
    for stroke in surface.strokes:
        if surface.kind == "history" and stroke.colour is None:  # the colours are its lines'
            stroke = stroke._replace(colour=plain)
        if stroke.label:
            yield (stroke.kind, stroke.label), stroke
        else:
            yield (stroke.kind, panel, stroke.rank), stroke


class Styles:
    """What holds for a whole film: the colours and shapes dealt out, and the scales of shade."""

    def __init__(self, strokes: Iterable[tuple[Key, Stroke]], style: Style) -> None:
        # An image of numbers is one colour, ever more opaque. Its pixels serve both themes.
        self.heat = np.mean([rgb("primary", theme, style) for theme in THEMES], axis=0).round()
        self.last: dict[Key, Stroke] = {}
        self.spans: dict[Key, tuple[float, float]] = {}
        for key, stroke in strokes:
            if key not in self.last or np.any(stroke.opacity):  # the legend's sample must show
                self.last[key] = stroke
            values = stroke.colour.values if isinstance(stroke.colour, ByValue) else None
            if stroke.kind == "image" and stroke.look["pixels"].ndim == 2:
                values = stroke.look["pixels"]
            if values is not None and (values := values[np.isfinite(values)]).size:
                low, high = self.spans.get(key, (np.inf, -np.inf))
                self.spans[key] = min(low, float(values.min())), max(high, float(values.max()))
        drawn = {key: each for key, each in self.last.items() if "pixels" not in each.look}
        taken = {each.colour for each in drawn.values() if isinstance(each.colour, str)}
        free = [colour for colour in COLOURS if colour not in taken] or COLOURS
        self.colours: dict[Key, str] = {}
        dealt: dict[object, str] = {}
        for key, stroke in drawn.items():
            if stroke.colour is None:  # a grid's panels match, and so do marks that share a label
                alike = stroke.label or (key[0], key[-1])
                self.colours[key] = dealt.setdefault(alike, free[len(dealt) % len(free)])
        named = [key for key, each in drawn.items() if each.kind == "dots" and each.label]
        self.shapes = {key: SHAPES[index % len(SHAPES)] for index, key in enumerate(named)}

    def _shares(self, key: Key, values: np.ndarray) -> np.ndarray:
        low, high = self.spans.get(key, (0, 0))
        shares = (values - low) / (high - low) if high > low else np.ones_like(values)
        return np.nan_to_num(shares).clip(0, 1)

    def colour(self, key: Key, stroke: Stroke) -> Any:
        if isinstance(stroke.colour, ByValue):
            levels = self._shares(key, stroke.colour.values) * (len(SHADES) - 1)
            return SHADES[levels.round().astype(int)].tolist()
        return self.colours.get(key, "primary") if stroke.colour is None else stroke.colour

    def legend(self) -> Legend:
        legend: Legend = []
        for key, stroke in self.last.items():
            if not stroke.label:
                continue
            colour, look = self.colour(key, stroke), stroke.look
            if not isinstance(colour, str):
                colour = (
                    colour[0] if isinstance(colour, list) and len(set(colour)) == 1 else "muted"
                )
            alpha = max(float(np.max(stroke.opacity)), 0.3)
            width = float(np.clip(np.max(look.get("width", 1)), 1.2, 4))
            sample: Area | Lines | Arrows | Dots = Area((), colour, alpha)
            if stroke.kind == "line":
                sample = Lines((), colour, width, look["dash"], alpha=alpha)
            elif stroke.kind == "arrows":
                sample = Arrows((), (), colour, width, look["dash"], False, alpha)
            elif stroke.kind == "dots":
                disc = look["radius"] is not None
                size = 5.5 if disc else max(float(np.median(look["size"])), 2.5)
                shape = "circle" if disc else look["shape"] or self.shapes[key]
                sample = Dots((), colour, size, shape, look["hollow"], halo=False, alpha=alpha)
            if key in self.spans:
                low, high = map(number, self.spans[key])
                legend.append((sample._replace(colour=str(SHADES[0])), f"{stroke.label} {low}"))
                legend.append((sample._replace(colour=str(SHADES[-1])), high))
            else:
                legend.append((sample, stroke.label))
        return legend

    def marks(self, key: Key, stroke: Stroke, panel: Panel, taken: list[Box]) -> Sequence[Mark]:
        """`taken` gathers the boxes of the panel's texts."""
        look, alpha, clip = stroke.look, stroke.opacity, panel.box.inset(-1)
        points = panel.at(stroke.points[..., 0], stroke.points[..., 1]).clip(-FAR, FAR)
        if "pixels" in look:
            return [self._picture(key, stroke, points[0], panel.box)]
        colour = self.colour(key, stroke)
        # What suits a large map would choke a small one.
        zoom = round(min(max(max(panel.box[2:]) / 360, 0.4), 1) ** 0.5, 1)
        width, size = (zoom * look.get(name, 1) for name in ("width", "size"))
        if stroke.kind == "line":
            return [Lines(points, colour, width, look["dash"], False, alpha, clip)]
        if stroke.kind == "area":
            return [Area(points, colour, alpha, panel.box)]
        if stroke.kind == "arrows":
            tails, heads = points[:, 0], points[:, 1]
            return [Arrows(tails, heads, colour, width, look["dash"], False, alpha, clip)]
        if stroke.kind == "text":
            return _texts(stroke, points, colour, panel, taken)
        if look["radius"] is not None:
            rings = circles(stroke.points, np.broadcast_to(look["radius"], len(points)))
            rings = panel.at(rings[..., 0], rings[..., 1]).clip(-FAR, FAR)
            if look["hollow"]:
                return [Lines(rings, colour, 1.4, alpha=alpha, clip=clip)]
            return [Area(rings, colour, alpha, panel.box)]
        points[~clip.holds(points)] = np.nan  # a dot on the edge is whole; one past it is gone
        halo = len(points) <= CROWD and np.isscalar(alpha) and alpha == 1
        shape = look["shape"] or self.shapes.get(key, "circle")
        return [Dots(points, colour, size, shape, look["hollow"], halo=halo, alpha=alpha)]

    def _picture(self, key: Key, stroke: Stroke, corners: np.ndarray, clip: Box) -> Mark:
        (x, y), (width, height) = corners.min(0).tolist(), np.ptp(corners, axis=0).tolist()
        box, pixels = Box(x, y, width, height), stroke.look["pixels"]
        if stroke.kind == "ground":
            return Ground(box, _depth(_Same(pixels)))
        if pixels.ndim == 2:
            opacity = (255 * self._shares(key, pixels)).round()
            pixels = np.dstack(np.broadcast_arrays(*self.heat, opacity)).astype(np.uint8)
        return Image(box, pixels, stroke.look["smooth"], stroke.opacity, clip)


class _Same:
    """An array as a key, by its identity. Sketches share the arrays that did not change."""

    def __init__(self, values: np.ndarray) -> None:
        self.values = values

    def __hash__(self) -> int:
        return id(self.values)

    def __eq__(self, other: Any) -> bool:
        return self.values is other.values


@lru_cache(24)
def _depth(heights: _Same) -> np.ndarray:
    return banded(heights.values)


def _texts(
    stroke: Stroke, points: np.ndarray, colour: Any, panel: Panel, taken: list[Box]
) -> list[Text]:
    look, count = stroke.look, len(points)
    size = look["size"]
    if look["height"]:
        size = round(look["height"] * panel.box.height / abs(panel.y.high - panel.y.low) * 2) / 2
    if isinstance(colour, np.ndarray):
        colour = ["#" + each.tobytes().hex() for each in colour]
    beside = look["align"] == "beside"
    items = zip(
        look["texts"],
        points.tolist(),
        [colour] * count if isinstance(colour, str) else colour,
        np.broadcast_to(np.clip(size, SMALLEST, 200), count).tolist(),
        np.broadcast_to(stroke.opacity, count).tolist(),
        panel.box.inset(-1).holds(points).tolist(),
        strict=True,
    )
    align: Any = "centre" if beside else look["align"]
    texts = [
        Text(text, x, y, ink, each, align, look["bold"], beside, alpha)
        for text, (x, y), ink, each, alpha, inside in items
        if inside and text.strip()
    ]
    if beside:
        texts = place(texts, panel.box, taken, points[np.isfinite(points).all(1)], 7)
        taken += [text.box for text in texts]
    return texts
