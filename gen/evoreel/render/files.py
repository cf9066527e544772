"""One pass over a scene writes every format."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from evoreel.render.gif_palette import Palette
from evoreel.render.painter import Painter
from evoreel.scene import Scene
from evoreel.scene.palette import usual
from evoreel.scene.paper import DOTS_PER_INCH

RASTER: dict[str, dict[str, Any]] = {
    "png": {"compress_level": 4},
    "webp": {"quality": 85, "method": 2},
}


def write_still(pixels: np.ndarray, format: str, path: Path, **options: Any) -> None:
    import imageio.v3 as imageio

    imageio.imwrite(path, pixels[..., :3], plugin="pillow", **RASTER[format], **options)


def write(
    scene: Scene,
    theme: str,
    paths: Mapping[str, Path],
    progress: Callable[[float], None] | None = None,
) -> None:
    """Write a file for each format: the film as mp4 and gif, the poster frame as any other."""
    painter = Painter(scene.canvas, theme)
    poster = scene.frame(scene.poster % scene.frames)
    pixels = cache(lambda: painter.paint(poster).copy())
    with ExitStack() as stack:
        if paths.keys() & {"mp4", "gif"}:
            from evoreel.render.films import filming

            canvas, palette = scene.canvas, lambda: Palette(usual(theme, canvas.style), pixels())
            add = stack.enter_context(filming(paths, canvas.pixels, canvas.fps, palette))
            for number, change in enumerate(painter.film(map(scene.frame, range(scene.frames)))):
                add(*change)
                # From a worker, each report wakes another process.
                if progress and (number % 25 == 0 or number + 1 == scene.frames):
                    progress((number + 1) / scene.frames)
        # The encoders work through their queues meanwhile.
        for name, path in paths.items():
            if name in RASTER:
                true_size = {"dpi": (DOTS_PER_INCH,) * 2} if scene.canvas.points else {}
                write_still(pixels(), name, path, **true_size)
            elif name in ("svg", "pdf"):
                from evoreel.render import vector

                vector.write(poster, scene.canvas, theme, path)
