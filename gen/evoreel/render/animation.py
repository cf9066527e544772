"""An author's matplotlib animation, drawn once for all formats through a writer of our own."""

import math
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import count, cycle
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.animation import AbstractMovieWriter, Animation
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.rcsetup import cycler

from evoreel.errors import BadInput
from evoreel.render import files, vector
from evoreel.render.backdrop import Backdrop
from evoreel.render.films import filming
from evoreel.render.gif_palette import Palette
from evoreel.render.recolour import recolour
from evoreel.scene.palette import rgb
from evoreel.scene.style import Style
from evoreel.scene.typeface import FONTS

__all__ = ["Animation", "Footage", "Wishes", "made", "settings", "write"]

LONGER_SIDE = 1280  # pixels
FASTEST = 50  # frames a second. A shorter interval means "as fast as it will go".
ENDLESS, UNKNOWN, LONGEST = 20, 120, 600  # seconds filmed, by what is known of the length
# The first colours of matplotlib's cycle have these hues.
CYCLE = ("primary", "accent", "good", "bad", "secondary")
_SAVE, _INIT = Animation.save, Animation.__init__
made: list[Animation] = []  # under `settings`: a script may keep its animation in a local name


class Wishes(NamedTuple):
    """What a figure file asks for. None leaves it to the animation."""

    size: tuple[int, int] | None = None
    fps: float | None = None
    seconds: float | None = None
    poster: int | None = None  # the frame that stills show, instead of the last


class Footage(NamedTuple):
    size: tuple[int, int]
    fps: float
    frames: int


@contextmanager
def settings(style: Style) -> Iterator[None]:
    """Load and film an author's file inside this: no window, no matplotlibrc, the site's look."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.use("agg")
        for nag in (
            "FigureCanvasAgg is non-interactive",
            "Animation was deleted",
            "frames=.* infer",
        ):
            warnings.filterwarnings("ignore", nag)
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")  # or a script would draw on the figure of its last load
        own = {role: colour for theme, role, colour in style.colours if theme == "light"}
        usual = matplotlib.rcParams["axes.prop_cycle"].by_key()["color"]
        colours = [own.get(role, colour) for role, colour in zip(CYCLE, usual, strict=False)]
        matplotlib.rc("axes", prop_cycle=cycler(color=colours + usual[len(CYCLE) :]))
        for name in ("regular.ttf", "bold.ttf"):  # for a script that asks for "Evoreel Sans"
            fontManager.addfont(FONTS / name)
        if style.font:
            for path in (style.font.bold, style.font.regular):
                known = len(fontManager.ttflist)
                fontManager.addfont(path)
            matplotlib.rc("font", family=[fontManager.ttflist[known].name, "DejaVu Sans"])
        # Most scripts end by saving themselves, which would write among the author's pages.
        Animation.save = lambda *_, **__: None  # type: ignore[method-assign]
        Animation.__init__ = _noted  # type: ignore[method-assign]
        try:
            yield
        finally:
            made.clear()
            Animation.__init__ = _INIT  # type: ignore[method-assign]
            Animation.save = _SAVE  # type: ignore[method-assign]


def _noted(self: Animation, *arguments: Any, **keywords: Any) -> None:
    _INIT(self, *arguments, **keywords)
    made.append(self)


def write(
    animation: Animation,
    wishes: Wishes,
    theme: str,
    style: Style,
    paths: Mapping[str, Path],
    progress: Callable[[float], None] | None = None,
) -> Footage:
    """Write a file for each format, as `files.write` does for a scene."""
    fps, limit = _timing(animation, wishes)
    writer = _Writer(fps, limit, wishes, theme, style, paths, progress)
    # matplotlib offers no other way to an animation's figure before it is saved.
    writer.adopt(animation._fig)  # type: ignore[attr-defined]
    with writer.stack:
        with suppress(_Enough):
            _SAVE(animation, "", writer, dpi=writer.fig.dpi)
        if not writer.frames:
            raise BadInput("The animation has no frames. Give it some, as in `frames=100`.")
        if wishes.poster is None:
            writer.stills()
    return Footage(writer.size, fps, writer.frames)


def _timing(animation: Animation, wishes: Wishes) -> tuple[float, int]:
    """Frames a second, and the most frames to take."""
    known: Any = animation  # its length is not public either
    frames = getattr(known, "_save_count", None) or len(getattr(known, "_framedata", ()))
    interval = getattr(animation.event_source, "interval", 40)
    fps = wishes.fps or min(1000 / interval, FASTEST)
    if not frames:
        endless = isinstance(animation.new_frame_seq(), count | cycle)
        return fps, math.ceil(fps * (wishes.seconds or (ENDLESS if endless else UNKNOWN)))
    if wishes.seconds:
        fps = frames / wishes.seconds
        if fps > 120:
            problem = f"{frames:,} frames need at least {math.ceil(frames / 120)} seconds."
            raise BadInput(f"{problem} Allow more, or animate fewer.", "video.seconds")
    if frames / fps > LONGEST:
        problem = f"{frames:,} frames would play for {frames / fps:,.0f} seconds, and the limit is"
        raise BadInput(f"{problem} {LONGEST}. Animate fewer, or set `seconds` under [video].")
    return fps, frames


class _Enough(Exception):
    """Ends an animation that would go on."""


class _Canvas(FigureCanvasAgg):
    """matplotlib draws each frame for the screen too, which would double the work."""

    def draw_idle(self, *_: Any, **__: Any) -> None:
        pass

    def is_saving(self) -> bool:
        return True  # so artists that blit are drawn, and no timer starts


class _Writer(AbstractMovieWriter):
    def __init__(
        self,
        fps: float,
        limit: int,
        wishes: Wishes,
        theme: str,
        style: Style,
        paths: Mapping[str, Path],
        progress: Callable[[float], None] | None,
    ) -> None:
        super().__init__(fps)  # type: ignore[arg-type]
        self.limit, self.wishes, self.paths, self.progress = limit, wishes, paths, progress
        self.page, self.ink = (rgb(role, theme, style) for role in ("page", "ink"))
        self.recoloured = self.page != (255, 255, 255)
        self.frames, self.stack = 0, ExitStack()
        self._add: Callable[[np.ndarray], None] | None = None

    def adopt(self, figure: Figure) -> None:
        """The figure keeps its inches, and so its layout, unless another shape is asked for."""
        inches = figure.get_size_inches()
        dpi = min(np.divide(self.wishes.size or LONGER_SIDE, inches))
        width, height = self.wishes.size or (2 * max(1, round(dpi * x / 2)) for x in inches)
        self.size = width, height
        self.fig = _Canvas(figure).figure
        figure.set_dpi(dpi)
        figure.set_size_inches(width / dpi, height / dpi, forward=False)
        if self.recoloured:
            recolour(figure, *(tuple(x / 255 for x in each) for each in (self.page, self.ink)))
        self._backdrop = Backdrop(RendererAgg(width, height, dpi), self.page)

    def setup(self, fig: Figure, outfile: Any, dpi: float | None = None) -> None:
        if self.paths.keys() & {"mp4", "gif"}:
            exact = [self.page, self.ink]
            films = filming(self.paths, self.size, self.fps, lambda: Palette(exact))
            self._add = self.stack.enter_context(films)

    def grab_frame(self, **_: Any) -> None:
        if self._add:
            self._add(self._backdrop.frame(self.fig))
        if self.frames == self.wishes.poster:
            self.stills()
        self.frames += 1
        if self.progress:
            self.progress(self.frames / self.limit)
        if self.frames == self.limit:
            raise _Enough

    def finish(self) -> None:
        """The stack closes the films, once it is known whether all went well."""

    def stills(self) -> None:
        for format, path in self.paths.items():
            if format in files.RASTER:
                files.write_still(self._backdrop.frame(self.fig), format, path)
            elif format in ("svg", "pdf"):
                undated = {"Date" if format == "svg" else "CreationDate": None}
                with matplotlib.rc_context(vector.SETTINGS):
                    self.fig.savefig(path, dpi=self.fig.dpi, metadata=undated)
