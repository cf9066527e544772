"""One frame as SVG or PDF. Text becomes outlines, so it needs no font wherever it goes."""

import io
from collections import defaultdict
from functools import lru_cache
from pathlib import Path as File
from typing import Any

import matplotlib
import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, IdentityTransform
from numpy.typing import ArrayLike

from evoreel.render import glyphs
from evoreel.render.brush import Brush, resampled
from evoreel.render.svg import compact
from evoreel.scene import Area, Canvas, Frame, Image, Text
from evoreel.scene.style import Font

# With no salt of our own, an SVG's ids are random.
SETTINGS: Any = {
    "svg.hashsalt": "evoreel",
    "svg.id": None,
    "svg.image_inline": True,
    "pdf.compression": 6,
}


class _VectorBrush(Brush):
    def path(self, points: ArrayLike, codes: np.ndarray | None = None) -> Path:
        return super().path(np.round(np.asarray(points, float), 1), codes)

    def image(self, mark: Image) -> None:
        box, (rows, columns) = mark.box, mark.pixels.shape[:2]
        if mark.smooth:  # readers are told not to blend, so the file holds the blended pixels
            columns, rows = max(columns, round(2 * box.width)), max(rows, round(2 * box.height))
        pixels, stretch = resampled(mark, (columns, rows)), Affine2D().scale(box.width, box.height)
        corner = box.x, self.height - box.bottom
        self.renderer.draw_image(self.pen(clip=mark.clip), *corner, pixels, stretch)

    def letters(self, mark: Text, pen: Any, transform: Affine2D, fill: Any) -> None:
        """Each glyph as a marker, which the file then holds only once."""
        starts: dict[str, list[tuple[float, float]]] = defaultdict(list)
        for letter, start in zip(
            mark.text, glyphs.line(mark.text, mark.bold, self.font)[1].tolist(), strict=False
        ):
            starts[letter].append((start, 0))
        stretch, same = tuple(transform.get_matrix()[:2, :2].T.flat), IdentityTransform()
        for letter, places in starts.items():
            if letter.strip():
                shape = _shape(letter, mark.bold, self.font, stretch)
                at = Path(transform.transform(np.array(places)).round(2))
                self.renderer.draw_markers(pen, shape, same, at, same, fill)


@lru_cache(1024)
def _shape(letter: str, bold: bool, font: Font | None, stretch: tuple[float, ...]) -> Path:
    a, b, c, d = stretch
    outline = glyphs.line(letter, bold, font)[0].transformed(Affine2D.from_values(a, b, c, d, 0, 0))
    return Path(np.asarray(outline.vertices).round(2), outline.codes)


def write(frame: Frame, canvas: Canvas, theme: str, path: File) -> None:
    width, height = round(canvas.box.width, 1), round(canvas.box.height, 1)

    def draw(renderer: RendererBase) -> None:
        page = Area(canvas.box.outline, "page")
        _VectorBrush(renderer, theme, canvas.style, 1, height).draw([page, *frame.marks])

    with matplotlib.rc_context(SETTINGS):
        if path.suffix == ".svg":
            from matplotlib.backends.backend_svg import RendererSVG

            text = io.StringIO()
            blank = dict.fromkeys(["Creator", "Date", "Format", "Type"])
            svg = RendererSVG(width, height, text, metadata=blank)
            draw(svg)
            svg.finalize()
            path.write_text(compact(text.getvalue()), encoding="utf-8", newline="\n")
        else:
            from matplotlib.backends.backend_pdf import PdfFile, RendererPdf

            document = PdfFile(path, metadata={"CreationDate": None, "Creator": "evoreel"})
            try:
                document.newPage(width / 72, height / 72)
                pdf = RendererPdf(document, 72, height / 72, width / 72)
                draw(pdf)
                pdf.finalize()
                document.finalize()
            finally:
                document.close()
