"""A matplotlib figure that was made for white paper, drawn in a theme's colours.

White becomes the page and black the ink, whether they are defaults or written out. Colour maps and
images are data, so they stay as they are, and so does whatever is drawn on top of one.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.collections import QuadMesh
from matplotlib.colors import to_rgba
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure

Colour = tuple[float, ...]
LUMA = np.array([0.2126, 0.7152, 0.0722])
DIMMEST = 0.4  # the least luma that shows on a dark page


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
    *paper, opacity = to_rgba(figure.get_facecolor())
    if page == (1, 1, 1) or (opacity and paper @ LUMA < 0.5):
        return lambda renderer: renderer
    return lambda renderer: _Recolouring(
        renderer, page, ink, list(filter(_is_picture, figure.axes))
    )


def _is_picture(axes: Any) -> bool:
    filled = (
        isinstance(each, QuadMesh) or (isinstance(each, ContourSet) and each.filled)
        for each in axes.collections
    )
    return axes.name != "3d" and (bool(axes.images) or any(filled))


class _Recolouring:
    """Stands between artists and a renderer."""

    def __init__(self, renderer: Any, page: Colour, ink: Colour, pictures: Sequence[Any]) -> None:
        self._renderer, self._page, self._ink, self.pictures = renderer, page, ink, pictures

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

    def draw_path(
        self, pen: Any, path: Any, transform: Any, fill: Any = None, **named: Any
    ) -> None:
        pen, fill = self._looks(pen, path, transform, named.get("rgbFace", fill))
        self._renderer.draw_path(pen, path, transform, fill)

    def draw_markers(
        self, pen: Any, marker: Any, size: Any, path: Any, transform: Any, fill: Any = None
    ) -> None:
        pen, fill = self._looks(pen, path, transform, fill)
        self._renderer.draw_markers(pen, marker, size, path, transform, fill)

    def draw_text(self, pen: Any, x: float, y: float, *rest: Any, **named: Any) -> None:
        up = self._renderer.get_canvas_width_height()[1] - y if self._renderer.flipy() else y
        kept = self._on_picture(pen, np.array([(x, up)]))
        self._renderer.draw_text(pen if kept else self._pen(pen), x, y, *rest, **named)

    def draw_path_collection(self, pen: Any, *given: Any, **named: Any) -> None:
        arguments = list(given)
        if not (self.pictures and self._on_picture(pen, given[4].transform(given[3]))):
            for at in (5, 6):  # the fills and the edges
                colours = np.reshape(given[at], (-1, 4))
                if len(colours) and (colours[:, :3] == colours[0, :3]).all():  # not a colour map
                    arguments[at] = colours.astype(float)
                    arguments[at][:, :3] = self._colour(colours[0, :3])
        self._renderer.draw_path_collection(pen, *arguments, **named)
