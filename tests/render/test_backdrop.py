"""An animation's frames are exactly matplotlib's, though what they begin with is painted once."""

import matplotlib
import numpy as np
import pytest
from matplotlib import patheffects
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from evoreel.render.backdrop import Backdrop
from evoreel.render.recolour import recolouring

X, Y = np.mgrid[0:1:6j, 0:1:5j]


def chart(figure):
    axes = figure.add_subplot(xlabel=r"$\sqrt{x}$", title="office")
    bars = axes.bar([0, 1], [1, 0.5], hatch="/")
    dots = axes.scatter(X, Y, c=X, s=40 * Y)
    (line,) = axes.plot(X[:, 0], "o--", label="line")
    axes.annotate("here", (0.5, 0.5), (1, 1), xycoords=bars[0], arrowprops={})
    axes.legend()
    yield lambda: line.set_ydata(Y[0, 1] * X[:, 0])
    yield lambda: dots.get_offsets().__imul__(0.9)  # in place, so nothing is marked as stale
    yield lambda: axes.set_xlim(-1, 2)
    yield lambda: bars[0].set_hatch("x")
    yield lambda: matplotlib.rc("text", hinting="no_hinting")
    yield lambda: dots.remove()
    yield lambda: axes.set_visible(False)


def pictures(figure):
    axes = figure.add_subplot()
    image = axes.imshow(X, extent=(0, 1, 0, 1))
    image.set_clip_path(hole := Circle((0.5, 0.5), 0.4, transform=axes.transData))
    mesh = axes.pcolormesh(X + 1, Y, X * Y, shading="gouraud")
    axes.pcolormesh(X, Y + 1, X * Y)
    axes.contourf(X + 1, Y + 1, X * Y)
    text = axes.text(1, 1, "edge", path_effects=[patheffects.withStroke(linewidth=3)])
    yield lambda: image.set_data(Y)
    yield lambda: image.set_clip_path(Circle(hole.center, 0.2, transform=axes.transData))
    yield lambda: mesh.set_clim(0, 3)
    yield lambda: mesh.set_agg_filter(lambda pixels, dpi: (pixels[::-1], 0, 0))
    yield lambda: text.set_text("other")


def polar(figure):
    axes = figure.add_subplot(projection="polar")
    axes.bar([1, 2], [1, 2])
    axes.pcolormesh(4 * X, 4 * Y, X * Y, alpha=0.4)  # snapped, unlike the bars that share its clip
    yield lambda: axes.set_rmax(3)


def surface(figure):
    axes = figure.add_subplot(projection="3d")
    faces = axes.plot_surface(X, Y, X * Y, cmap="viridis")
    axes.plot_wireframe(X, Y, X)
    yield lambda: faces.set_alpha(0.5)
    yield lambda: axes.view_init(20, 10)


@pytest.mark.parametrize("page", [(255, 255, 255), (20, 20, 30)])
@pytest.mark.parametrize("changes", [chart, pictures, surface, polar])
def test_every_frame_is_what_matplotlib_draws(changes, page):
    figure = FigureCanvasAgg(Figure((3, 2), 60)).figure
    stand_in = recolouring(figure, tuple(x / 255 for x in page), (1, 1, 1))
    backdrop, plain = Backdrop(RendererAgg(180, 120, 60), page), RendererAgg(180, 120, 60)
    with matplotlib.rc_context():
        for change in [lambda: None, *changes(figure)]:
            change()
            for _ in range(5):  # long enough for the backdrop to take in the whole
                np.asarray(plain.buffer_rgba())[:] = *page, 255
                figure.draw(stand_in(plain))
                with backdrop.frame():
                    figure.draw(stand_in(backdrop))
                assert np.array_equal(backdrop.pixels, plain.buffer_rgba())


def test_what_lies_under_the_first_change_is_not_painted_again(monkeypatch):
    figure = FigureCanvasAgg(Figure((3, 2), 60)).figure
    axes = figure.add_subplot(xlim=(0, 9))
    (line,) = axes.plot([0], [0], "o")
    backdrop, texts = Backdrop(RendererAgg(180, 120, 60), (255, 255, 255)), []
    monkeypatch.setattr(RendererAgg, "draw_text", lambda *given, **_: texts.append(given))
    painted = []
    for x in range(6):
        line.set_xdata([x])
        with backdrop.frame():
            figure.draw(backdrop)
        painted.append(len(texts))
    assert painted[0] > 0
    assert painted[-1] == painted[-2]
