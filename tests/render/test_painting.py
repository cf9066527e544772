"""Marks land where the scene puts them, text stays text, and nobody's settings leak."""

import os
import subprocess
import sys
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest

from evoreel import BadInput
from evoreel.render import files, glyphs
from evoreel.render.painter import Painter
from evoreel.scene import (
    Area,
    Arrows,
    Box,
    Canvas,
    Dots,
    FrameMarks,
    Ground,
    Image,
    Lines,
    Text,
    circles,
    maths,
    rects,
    still,
)
from evoreel.scene.palette import rgb

CANVAS = Canvas((400, 200), 2, False)
HOSTILE = r"""<script>$\frac{a}{$ 5% & "{{ x }}"""
MARKS = [
    Ground(Box(0, 0, 40, 40), np.linspace(0, 1, 25).reshape(5, 5)),
    Dots([(50, 50), (np.nan, 1)], "primary"),
    Lines([(0, 0), (90, 30)], "bad", dash=(3, 2), clip=Box(10, 0, 50, 50)),
    Arrows((10, 90), (60, 70), "good"),
    Area(rects(70, 70, 9, 9), "accent"),
    Text(HOSTILE, 5, 60, halo=True),
]


def inked(*marks):
    """The box (left, top, right, bottom) round all that is drawn, in canvas units."""
    pixels = Painter(CANVAS, "light").paint(FrameMarks((), marks))[..., :3]
    rows, columns = np.nonzero((pixels != rgb("page", "light")).any(-1))
    return np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]) / CANVAS.scale


@pytest.mark.parametrize(
    ("mark", "box"),
    [
        (Dots([(50, 30), (np.nan, 90), (1e300, 0)], "primary", 4), (46, 26, 54, 34)),
        (Area(rects(10, 20, 30, 40), "bad"), (10, 20, 40, 60)),
        (Lines([(0, 50), (1e30, 50)], "ink", 2, clip=Box(20, 0, 30, 99)), (20, 49, 50, 51)),
        (Arrows((20, 50), (80, 50), "ink"), (19, 46, 80, 54)),
        (Ground(Box(10, 10, 50, 30), np.ones((3, 3))), (10, 10, 60, 40)),
    ],
)
def test_a_mark_lands_where_it_is_put(mark, box):
    assert inked(mark) == pytest.approx(box, abs=1)


def test_marks_with_no_points_draw_nothing():
    none = np.empty((0, 2))
    empty = [Dots(none, "bad"), Lines(none, "bad"), Area(none, "bad"), Arrows(none, none, "bad")]
    assert (inked(MARKS[4], *empty, Text(" ", 5, 5)) == inked(MARKS[4])).all()


def test_a_frame_looks_the_same_whatever_came_before():
    frames = [
        FrameMarks((MARKS[:2], MARKS[2:4]), MARKS[4:]),
        FrameMarks((MARKS[:1],), MARKS[3:]),
        FrameMarks((), MARKS[:1]),
    ]
    frames.insert(1, FrameMarks((frames[0].layers[0], MARKS[5:])))
    painter = Painter(CANVAS, "dark")
    for frame in frames * 2:
        assert (painter.paint(frame) == Painter(CANVAS, "dark").paint(frame)).all()


@pytest.mark.parametrize("text", [HOSTILE, "$x^2$", "Été à Łódź", "σ ≤ 3×10⁻⁹", "Эволюция"])
def test_text_is_set_in_the_room_that_the_layout_expects(text):
    mark = Text(text, 4, 50, size=11)
    left, _, right, _ = inked(mark)
    assert (left, right) == pytest.approx((mark.box.x, mark.box.right), abs=3)


@pytest.mark.parametrize(
    ("text", "name"), [("a進", "U+9032"), ("क", "DEVANAGARI"), ("\0", "control")]
)
def test_a_glyph_that_cannot_be_drawn_is_named(text, name):
    with pytest.raises(BadInput) as caught:
        glyphs.line(text, False)
    assert name in caught.value.problem


def test_an_svg_holds_text_only_as_outlines(tmp_path):
    files.write(still(CANVAS, MARKS), "light", {"svg": tmp_path / "a.svg"})
    tags = {each.tag.rpartition("}")[2] for each in ElementTree.parse(tmp_path / "a.svg").iter()}
    assert "use" in tags and not tags & {"script", "text"}


def test_we_leave_the_users_settings_alone(tmp_path):
    before = dict.copy(matplotlib.rcParams)
    paths = {format: tmp_path / f"a.{format}" for format in ("png", "svg", "pdf", "mp4")}
    files.write(still(CANVAS, MARKS), "light", paths)
    assert dict.copy(matplotlib.rcParams) == before


def test_the_users_settings_leave_us_alone(tmp_path):
    script = """
import sys, evoreel
evoreel.Figure.load("f.toml").render(sys.argv[1], "mp4,gif,png,svg,pdf", cache=False)
assert "matplotlib.pyplot" not in sys.modules
"""
    figure = 'landscape = "bowl"\nseed = 1\nvideo = { size = [320, 180], fps = 3, seconds = 1 }'
    (tmp_path / "f.toml").write_text(figure, encoding="utf-8")

    def rendered(out, **environment):
        command = [sys.executable, "-c", script, out]
        subprocess.run(command, cwd=tmp_path, env=os.environ | environment, check=True)
        return {path.name: path.read_bytes() for path in (tmp_path / out).glob("f.*")}

    plain = rendered("plain")
    settings = """
        font.family: monospace
        text.usetex: True
        text.hinting_factor: 1
        text.kerning_factor: 6
        lines.antialiased: False
        path.snap: False
        path.simplify_threshold: 1
        path.sketch: 5, 10, 2
        agg.path.chunksize: 101
        hatch.color: red
        hatch.linewidth: 9
        svg.hashsalt: theirs
        svg.id: theirs
        pdf.compression: 0
        pdf.use14corefonts: True
    """
    (tmp_path / "matplotlibrc").write_text(settings, encoding="utf-8")
    styled = rendered("styled", MPLBACKEND="TkAgg")
    assert len(plain) == 5
    assert [name for name in plain if plain[name] != styled[name]] == []


def painted(*marks):
    return Painter(CANVAS, "dark").paint(FrameMarks((), marks))[..., :3].astype(int)


PLACES = np.array([(30, 30), (90, 40), (150, 60)]) + 0.25  # in the middle of pixels
COLOURS, SIZES = ["good", "#ff00ff", "blue:0.5"], np.array([2.0, 5, 3])
ALPHAS = np.array([1, 0.5, 0.8])


@pytest.mark.parametrize(
    "make",
    [
        lambda at, c, size, alpha: Dots(at, c, 3 * size, alpha=alpha),
        lambda at, c, size, alpha: Dots(at, c, 9, "triangle", True, size, alpha=alpha),
        lambda at, c, size, alpha: Lines(np.stack([at, at + 20], -2), c, size, (4, 3), True, alpha),
        lambda at, c, size, alpha: Area(circles(at, 9), c, alpha),
        lambda at, c, size, alpha: Arrows(at, at + 25, c, size, alpha=alpha),
    ],
)
def test_items_with_looks_of_their_own_are_drawn_as_separate_marks_would_be(make):
    together = painted(make(PLACES, COLOURS, SIZES, ALPHAS))
    apart = painted(*map(make, PLACES, COLOURS, SIZES, ALPHAS))
    ink = abs(apart - rgb("page", "dark")).sum()
    assert abs(together - apart).sum() < 0.02 * ink


def test_colours_may_be_an_array_and_items_may_be_missing():
    places = np.array([(30, 30), (np.nan, 0), (60, 30)])
    pixels = painted(Dots(places, np.array([(255, 0, 0), (0, 255, 0), (0, 0, 255)], np.uint8)))
    assert pixels[60, [60, 120]].tolist() == [[255, 0, 0], [0, 0, 255]]
    none = np.empty((0, 2))
    assert (painted(Dots(none, []), Arrows(none, none, [], np.empty(0))) == painted()).all()


def test_an_image_fills_its_box_top_row_first_even_past_the_edge():
    corners = np.array([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (9, 9, 9)]], np.uint8)
    image = Image(Box(-20, 10, 100, 60), corners)
    assert inked(image) == pytest.approx((0, 10, 80, 70))
    assert (painted(image)[79:81, 59:61] == corners).all()
    assert painted(image._replace(smooth=True))[80, 60] == pytest.approx([66] * 3, abs=4)
    assert inked(image._replace(clip=Box(5, 20, 10, 10))) == pytest.approx((5, 20, 15, 30), abs=0.5)


def any_mark(random):
    """Thick, thin, clipped, partly off the canvas or wholly undefined."""
    centre = random.uniform((-10, -10), (210, 110))
    points = centre + random.uniform(-15, 15, (4, 2))
    points[random.random(4) < 0.15] = np.nan
    width, clip = random.uniform(0.2, 9), Box(*centre - 6, 14, 9) if random.random() < 0.3 else None
    if random.random() < 0.3:
        width = width * random.random(4)
    shape = random.choice(["circle", "square", "diamond", "triangle", "plus", "cross"])
    words = random.choice(["jW", " ", maths.marked(r"$\sum_{i=1}^{n} \frac{a}{b}$")])
    align, turned = random.choice(["left", "centre", "right"]), random.random() < 0.3
    marks = [
        Dots(points, "primary", random.uniform(0, 12), shape, turned, width, clip=clip),
        Lines(np.stack([points, points[::-1] + 1], 1), "bad", width, halo=True, clip=clip),
        Area(points, "accent", 0.5, clip),
        Arrows(points, points + random.uniform(-30, 30, 2), "good", width, clip=clip),
        Text(str(words), *centre, size=random.uniform(6, 22), align=align, turned=turned),
        Image(Box(*centre, 11.3, 7.7), np.full((2, 2, 3), 90, np.uint8), alpha=0.6),
    ]
    return marks[random.integers(len(marks))]


@pytest.mark.parametrize("scale", [0.5, 2])
def test_repainting_only_what_changed_gives_each_frame_whole(scale):
    random, frames, marks = np.random.default_rng(1), [], []
    layers = [(), (MARKS[:2],)]
    for number in range(400):
        marks = [mark for mark in marks if random.random() < 0.85]
        if random.random() < 0.8:
            marks.insert(random.integers(len(marks) + 1), any_mark(random))
        if number % 20 == 0:
            marks.reverse()
        frames.append(FrameMarks(layers[number // 100 % 2], list(marks)))
    canvas = Canvas((int(200 * scale), int(100 * scale)), scale, False)
    whole, shown, spared = Painter(canvas, "dark"), None, 0
    for frame, (pixels, window) in zip(frames, Painter(canvas, "dark").film(frames), strict=True):
        if window:
            part = np.s_[window.top : window.bottom, window.left : window.right]
            shown[part] = pixels[part]
            spared += pixels[part].size < pixels.size / 2
        elif pixels is not None:
            shown = pixels.copy()
        assert np.array_equal(shown, whole.paint(frame))
    assert spared > 100
