"""Searches, races and charts of growth stay legible at awkward settings."""

import tomllib

import pytest

from evoreel import Figure
from evoreel.figures import pictures
from evoreel.figures.cache import Cache
from evoreel.figures.runner import runner_for
from tests.legibility import assert_legible, spread

BOTH = '[compare]\nmethod = ["penalty", "pareto"]'
AWKWARD = [
    'landscape = { formula = "(x-1e9-0.3)^2 + y^2", bounds = [[1e9, 1000000001], [-1, 1]] }',
    'landscape = { formula = "x + y", bounds = [[-5, 5], [-5, 5]] }\ngenerations = 1500\n'
    'params = { F = 2, repair = "none" }',
    'landscape = { formula = "1 / (x - y)", bounds = [[-5, 5], [-5, 5]] }',
    'landscape = "egg-carton"\ngenerations = 0',
    'landscape = "funnel"\ndimensions = 6\naxes = [3, 5]\ngenerations = 30',
    'landscape = "bowl"\ntitle = "' + "A very long title " * 10 + '"',
    'landscape = "bowl"\n[video]\nsize = [1080, 1080]\nseconds = 0.5',
    'landscape = "bowl"\n[video]\nsize = [1080, 1920]',
    'landscape = "banana"\ntrails = true\n[compare]\nCR = [0, 0.3, 0.6, 0.9]',
    'landscape = "banana"\ngenerations = 20\n[compare]\nalgorithm = ["de", "ga", "cma-es"]\n'
    "population = [30, 50, 8]",
    'landscape = "bowl"\ntrails = true\n[[changes]]\ngeneration = 9\npopulation = 50\n'
    "[[changes]]\ngeneration = 60\npopulation = 8\nstart = [-3, 3]",
    'landscape = "bowl"\nalgorithm = "ga"\n[[changes]]\ngeneration = 9\npopulation = 50\n'
    "[[changes]]\ngeneration = 20\npopulation = 8",
    'landscape = { formula = "log(x) - y/1e6", bounds = [[-1, 1], [0, 1e6]] }',
    'landscape = { formula = "sqrt(-1 - x^2)", bounds = [[-1, 1], [0, 1]] }\ngenerations = 5',
    'landscape = { formula = "7", bounds = [[-1, 1], [0, 1]] }\ngenerations = 5',
    'landscape = { formula = "-x^2", bounds = [[-1, 1], [0, 1]] }\ngenerations = 900\n'
    '[params]\nrepair = "none"\nF = 2',
    'kind = "front"',
    'kind = "front"\nn = 2\nalgorithm = "nsga2-binary"',
    'kind = "front"\nn = 2\nproblem = "cocz"\nalgorithm = "recombination"',
    'kind = "front"\nn = 64\nalgorithm = "recombination"\nbudget = 200',
    'kind = "front"\nn = 64\nalgorithm = "nsga2-binary"\nbudget = 200',
    'kind = "front"\nproblem = "cocz"\nalgorithm = "gsemo"\ntitle = "' + "A long title " * 14 + '"',
    'kind = "front"\nn = 8\n[compare]\n'
    'algorithm = ["semo", "recombination", "nsga2-binary", "nsga2-stochastic"]',
    'kind = "front"\nn = 8\n[video]\nsize = [1080, 1080]\nseconds = 0.5',
    f'kind = "spanning-tree"\nvertices = 3\n{BOTH}',
    f'kind = "spanning-tree"\nvertices = 24\nbudget = 3000\n{BOTH}',
    'kind = "spanning-tree"\nbudget = 2',
    'kind = "spanning-tree"\n[video]\nsize = [1080, 1920]',
    f'kind = "grid-cover"\nside = 2\n{BOTH}',
    f'kind = "grid-cover"\nside = 40\ncolumn_cost = 1000\nbudget = 2000\n{BOTH}',
    'kind = "grid-cover"',
    f'kind = "moving-bound"\nshift = 0\n{BOTH}',
    f'kind = "moving-bound"\nshare = 1\nshift = -3\n{BOTH}',
    f'kind = "moving-bound"\nn = 120\nshare = 0\nshift = 40\nbudget = 2000\n{BOTH}',
    'kind = "makespan"',
    'kind = "makespan"\nn = 2\nchanges = 0',
    'kind = "makespan"\nn = 200\nlargest = 1000\nalgorithm = "ea"\nchange = "random"',
    'kind = "makespan"\nlargest = 2\nbudget = 3',
    'kind = "front-growth"\nsizes = [4, 8, 16]\nruns = 5\nlike = "2^n"',
    'kind = "front-growth"\nsizes = [4, 8, 16]\nruns = 5\nbudget = 10\nlike = "n"',
    'kind = "front-growth"\nsizes = [4, 8, 16]\nruns = 5\nbudget = 400\nlike = "n^3"\n[compare]\n'
    'algorithm = ["semo", "gsemo", "nsga2-binary", "recombination"]',
    f'kind = "moving-bound-growth"\nsizes = [4, 8]\nruns = 5\nshift = 0\n{BOTH}',
    f'kind = "grid-cover-growth"\nsizes = [2, 5, 9]\nruns = 5\nbudget = 500\n{BOTH}',
    'kind = "makespan-growth"\nsizes = [2, 3]\nruns = 5\nphase = "first"\nlargest = 1000',
]


@pytest.mark.parametrize("text", AWKWARD, ids=range(len(AWKWARD)))
def test_all_stays_on_the_canvas_and_words_stay_apart(text):
    figure = Figure.of(tomllib.loads(text) | {"seed": 3})
    with Cache.temporary() as cache, runner_for(figure, cache) as runner:
        assert figure.spec.describe(runner.sides).endswith(".")
        for narrow in (False, True):
            scene = pictures.scene(runner, narrow)
            assert_legible(scene, spread(scene, 25))
