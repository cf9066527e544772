"""A matplotlib figure that was made for white paper, drawn in a theme's colours.

White becomes the page and black the ink, whether they are defaults or written out. Colour maps and
images are data, so they stay as they are, and so does the inside of the axes that hold one.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np
from matplotlib.collections import QuadMesh
from matplotlib.colors import to_rgba
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D

Colour = tuple[float, ...]
LUMA = np.array([0.2126, 0.7152, 0.0722])
DIMMEST = 0.4  # the least luma that shows on a dark page
BRIGHT = 0.55  # the luma of a fill on which only dark text can be read
GROUPS = 10  # colours in one collection, past which they are a scale


@lru_cache(maxsize=4096)
def recoloured(colour: Colour, page: Colour, ink: Colour) -> Colour:
    own, alpha = np.array(colour[:3]), colour[3:]
    if np.ptp(own) < 0.1 or (own.min() > 0.6 and page @ LUMA < 0.5):
        # A grey, or a pale fill that text may stand on: as far from the page as it was from white.
        own = page + (1 - own.mean()) * np.subtract(ink, page) + (own - own.mean()) / 2
    elif page @ LUMA < 0.5 and own @ LUMA < DIMMEST:
        own += (1 - own) * (DIMMEST - own @ LUMA) / (1 - own @ LUMA)
    return (*own.clip(0, 1).tolist(), *alpha)


def recolouring(figure: Figure, page: Colour, ink: Colour) -> Callable[[Any], Any]:
    """What to put in a renderer's place for one drawing. A figure that is dark stays as it is."""
    if page == (1, 1, 1) or _is_dark(figure):
        return lambda renderer: renderer
    return lambda renderer: _Recolouring(renderer, page, ink, figure.axes)


def _is_dark(owner: Any) -> bool:
    *paper, opacity = to_rgba(owner.get_facecolor())
    return bool(opacity and paper @ LUMA < 0.5)


def _is_picture(axes: Any) -> bool:
    filled = (
        isinstance(each, QuadMesh) or (isinstance(each, ContourSet) and each.filled)
        for each in axes.collections
    )
    dark = axes.axison and axes.patch.get_visible() and _is_dark(axes)
    return axes.name != "3d" and (dark or bool(axes.images) or any(filled))


class _Recolouring:
    """Stands between artists and a renderer."""

    def __init__(self, renderer: Any, page: Colour, ink: Colour, axes: Sequence[Any]) -> None:
        self._renderer, self._page, self._ink = renderer, page, ink
        self.pictures = list(filter(_is_picture, axes))
        self._mapped = {  # the colours of each collection that has a colour map
            np.unique(_lumas(each.to_rgba(each.get_array()))).tobytes()
            for plain in axes
            if plain not in self.pictures
            for each in plain.collections
            if each.get_array() is not None
        }
        # What has been filled since the first bright fill: its colours, and which hold a point.
        self._fills: list[tuple[np.ndarray, Callable[[np.ndarray], Any]]] = []

    def __getattr__(self, name: str) -> Any:
        return getattr(self._renderer, name)

    def _colour(self, colour: Any) -> Any:
        return colour if colour is None else recoloured(tuple(colour), self._page, self._ink)

    def _pen(self, theirs: Any) -> Any:
        pen = self._renderer.new_gc()
        pen.copy_properties(theirs)
        pen.set_foreground(self._colour(theirs.get_rgb()), isRGBA=True)
        if theirs.get_hatch():
            pen.set_hatch_color(self._colour(to_rgba(theirs.get_hatch_color())))
        return pen

    def _on_picture(self, pen: Any, points: np.ndarray) -> bool:
        """Data is clipped to its axes. A legend or a label is not, and counts by where it lies."""
        if clip := pen.get_clip_rectangle():
            points = np.array([(clip.min + clip.max) / 2])
        return any(
            axes.bbox.padded(-1).count_contains(points) == len(points)
            # Round axes, such as polar ones, have labels in the corners of their box.
            and (clip or axes.name == "rectilinear" or axes.patch.contains_points(points).all())
            for axes in self.pictures
        )

    def _looks(self, pen: Any, path: Any, transform: Any, fill: Any) -> tuple[Any, Any]:
        if self.pictures and self._on_picture(pen, transform.transform(path.vertices)):
            return pen, fill
        return self._pen(pen), self._colour(fill)

    def _is_ground(self, path: Any, transform: Any) -> bool:
        """Whether this fills a picture's axes, where it shows through or beside the picture."""
        if not (self.pictures and len(path)):
            return False
        points = transform.transform(path.vertices)
        box = [points.min(0), points.max(0)]
        return any(np.allclose(box, axes.bbox.get_points(), 0, 1) for axes in self.pictures)

    def _filled(self, colours: Any, holds: Callable[[np.ndarray], Any]) -> None:
        colours = np.atleast_2d(colours)
        if colours.size and (self._fills or (colours[:, :3] @ LUMA).max() > BRIGHT):
            self._fills.append((colours, holds))

    def _on_bright(self, point: np.ndarray) -> bool:
        for colours, holds in reversed(self._fills):
            for index in np.flatnonzero(holds(point))[::-1]:
                red, green, blue, *opacity = colours[index % len(colours)]
                if min(opacity, default=1) > 0.5:
                    return bool(LUMA @ (red, green, blue) > BRIGHT)
        return False

    def draw_path(
        self, pen: Any, path: Any, transform: Any, fill: Any = None, **named: Any
    ) -> None:
        fill = named.get("rgbFace", fill)
        if fill is None or not self._is_ground(path, transform):
            pen, fill = self._looks(pen, path, transform, fill)
        if fill is not None:
            self._filled(fill, partial(path.contains_point, transform=transform.frozen()))
        self._renderer.draw_path(pen, path, transform, fill)

    def draw_markers(
        self, pen: Any, marker: Any, size: Any, path: Any, transform: Any, fill: Any = None
    ) -> None:
        pen, fill = self._looks(pen, path, transform, fill)
        if fill is not None and len(marker) > 2:  # and so no tick
            radius = abs(size.transform(marker.vertices)).max()
            self._filled(fill, partial(_near, transform.transform(path.vertices), radius))
        self._renderer.draw_markers(pen, marker, size, path, transform, fill)

    def draw_text(
        self, pen: Any, x: float, y: float, text: str, font: Any, angle: float, **named: Any
    ) -> None:
        up = self._renderer.get_canvas_width_height()[1] - y if self._renderer.flipy() else y
        kept = self._on_picture(pen, np.array([(x, up)]))
        if self._fills and not kept and pen.get_rgb()[:3] @ LUMA < 0.5:
            size = self._renderer.get_text_width_height_descent(text, font, named.get("ismath"))
            placed = Affine2D().rotate_deg(angle).translate(x, up)
            kept = self._on_bright(placed.transform(np.divide(size[:2], 2)))
        self._renderer.draw_text(pen if kept else self._pen(pen), x, y, text, font, angle, **named)

    def draw_path_collection(self, pen: Any, *given: Any, **named: Any) -> None:
        arguments, places = list(given), given[4].transform(given[3])
        if not (self.pictures and self._on_picture(pen, places)):
            # Markers and lines may be in groups. The colours of polygons may be their shading.
            most = GROUPS if len(given[2]) or not len(given[5]) else 1
            arguments[5:7] = (self._colours(each, most) for each in given[5:7])  # fills and edges
            if "hatchcolors" in named:
                named["hatchcolors"] = self._colours(named["hatchcolors"], most)
        if len(given[2]):  # markers, each scaled to its size
            radii = np.resize(np.asarray(given[2])[:, 0, 0] / 2, len(places))
            self._filled(arguments[5], partial(_near, places, radii))
        self._renderer.draw_path_collection(pen, *arguments, **named)

    def _colours(self, given: Any, most: int) -> Any:
        lumas, firsts, which = np.unique(_lumas(given), return_index=True, return_inverse=True)
        if len(lumas) != 1 and (not 0 < len(lumas) <= most or lumas.tobytes() in self._mapped):
            return given
        colours = np.reshape(given, (-1, 4)).astype(float)
        colours[:, :3] = np.array([self._colour(each) for each in colours[firsts, :3]])[which]
        return colours


def _lumas(colours: Any) -> np.ndarray:
    return (np.reshape(colours, (-1, 4))[:, :3] * LUMA).sum(axis=1)


def _near(centres: np.ndarray, radii: Any, point: np.ndarray) -> np.ndarray:
    return np.hypot(*(centres - point).T) < radii
