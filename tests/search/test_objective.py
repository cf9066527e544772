import math

import numpy as np
import pytest

from evoreel import BadInput, run
from evoreel.search import LANDSCAPES, adapted

BOUNDS = [(-5, 5)] * 2


def scribbler(p):
    p **= 2
    return p.sum(axis=-1)


@pytest.mark.parametrize("shape", [(2,), (2, 2), (9, 2), (2, 2, 2)])
@pytest.mark.parametrize(
    ("function", "batch"),
    [
        (lambda p: (p**2).sum(axis=-1), "rows"),
        (lambda p: p[:, 0] ** 2 + p[:, 1] ** 2, "rows"),
        (scribbler, "rows"),
        (lambda p: p[0] ** 2 + p[1] ** 2, "columns"),
        (lambda x, y: x * x + y * y, "columns"),
        (lambda p: np.sum(p**2), ""),
        (lambda p: p @ p, ""),
        (lambda x, y: math.hypot(x, y) ** 2, ""),
        (lambda p: np.linalg.norm(p) ** 2 + 0 * p[..., 0], ""),
    ],
)
def test_every_way_of_writing_a_function_means_the_same(function, batch, shape):
    points = np.linspace(-4, 3, math.prod(shape)).reshape(shape)
    before = points.copy()
    for vectorized in {False, bool(batch)}:
        objective = adapted(function, BOUNDS, vectorized)
        assert np.allclose(objective(points), (before**2).sum(axis=-1))
        assert np.array_equal(points, before)
        assert objective.batch == batch * vectorized
    if not batch:
        with pytest.raises(BadInput, match=r"^vectorized: "):
            adapted(function, BOUNDS, True)


def test_a_well_that_a_batch_would_hide_is_found():
    def cost(p):
        return p[..., 0] * 0 - 10 if np.all(abs(p - 3) < 0.5) else np.sum(p * p, axis=-1)

    assert adapted(cost, BOUNDS)([[0, 1], [3, 3], [1, 1]]).tolist() == [1, -10, 2]


def test_a_function_is_called_once_for_each_evaluation():
    calls = []
    trace = run("de", lambda p: calls.append(p.shape) or p @ p, BOUNDS, seed=1, generations=3)
    assert calls == [(2,)] * trace.evaluations[-1]


@pytest.mark.parametrize("function", [lambda p: None, lambda p: p, lambda x, y, z: x, "sphere"])
def test_what_is_no_objective_is_refused(function):
    with pytest.raises(BadInput, match=r"^objective: "):
        adapted(function, BOUNDS)([[1, 2], [3, 4], [5, 6]])


@pytest.mark.parametrize(
    ("name", "value"), [("bowl", 2.18), ("banana", 6.5), ("egg-carton", 40.5), ("funnel", 4.253654)]
)
def test_landscapes(name, value):
    land = LANDSCAPES[name]
    assert land.objective([0.5, 0.5]) == pytest.approx(value)
    land = land if name == "bowl" else land.in_dimensions(10)
    assert land.objective(land.optimum) == pytest.approx(0, abs=1e-14)


def test_a_coordinate_may_have_a_default():
    assert adapted(lambda x, y=0: x - y, BOUNDS)([[5, 2], [1, 2]]).tolist() == [3, -1]
