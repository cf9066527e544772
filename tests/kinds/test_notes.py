"""What a figure says of all its sides is true of each, whichever key is compared."""

import tomllib

import pytest

from evoreel import BadInput, Figure
from evoreel.figures import pictures
from evoreel.figures.cache import Cache
from evoreel.figures.runner import runner_for
from tests.legibility import words

CURVE = 'kind = "success-curve"; landscape = "sphere"; seeds = 4; values = [5, 50]'
MAP = 'kind = "success-map"; landscape = "sphere"; seeds = 2; grid = [2, 2]'
BANDS = 'kind = "bands"; landscape = "sphere"; generations = 5'


def figure(lines):
    return Figure.of(tomllib.loads(lines.replace("; ", "\n")))


def told(lines):
    """The words of the last frame, and then the alt text."""
    with Cache.temporary() as cache, runner_for(made := figure(lines), cache, 1) as runner:
        scene = pictures.scene(runner, False)
        drawn = [mark.text for mark in words(scene.frame(scene.frames - 1))]
        return " ".join([*drawn, made.spec.describe(runner.sides)])


def holds(lines, said, unsaid):
    text = told(lines)
    assert said in text and not (unsaid and unsaid in text)


@pytest.mark.parametrize(
    ("lines", "said", "unsaid"),
    [
        (f"{CURVE}; evaluations = 1000", "1,000 evaluations", "generations"),
        (f'{CURVE}; compare.algorithm = ["de", "ga"]', "3,030 evaluations", "generations"),
        (f'{CURVE}; compare.success = ["best[-1] < 1", "best[-1] < 2"]', "a point", "Success:"),
        (f"{CURVE}; dimensions = 3", "Sphere function 3 dimensions", "  "),
        (
            CURVE.replace("[5, 50]", "[0.01, 0.5, 2]; over = 'F'"),
            "from 0% at 0.01 through 100% at 0.5 to",
            "",
        ),
        (f"{MAP}; compare.population = [5, 9]", "a cell, 100 generations", "population 5"),
        (f"{MAP}; compare.generations = [5, 9]", "population 30. Success", "5 generations"),
        (f"{BANDS}; compare.seeds = [3, 5]", "3 or 5 seeds each", ""),
        (f"{BANDS}; seeds = 3; dimensions = 10", "10 dimensions", ""),
        (
            'landscape = "sphere"; seed = 1; generations = 2; compare.dimensions = [3, 5]',
            "A projection of 3 or 5 dimensions",
            "",
        ),
        (
            'kind = "snapshots"; landscape = "sphere"; seed = 1; dimensions = 1; at = [0, 9]',
            "The spread is",
            "magnified",
        ),
    ],
)
def test_searches(lines, said, unsaid):
    holds(lines, said, unsaid)
