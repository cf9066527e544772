"""DE on the Egg carton, population 30, 100 generations: seconds for 1,000 runs, and large runs."""

from functools import partial
from importlib.util import find_spec

import numpy as np
from scipy.optimize import differential_evolution

import evoreel
from evoreel.search import LANDSCAPES
from tests.bench.timing import in_turn, report

EGG = LANDSCAPES["egg-carton"]
SEEDS = 1000
SCIPY_SEEDS = 50
# Dimensions, seeds, population and generations, as papers use them.
PAPERS = [
    (5, 100, 20, 300),
    (5, 100, 50, 300),
    (10, 51, 20, 500),
    (10, 51, 50, 500),
    (10, 51, 100, 1000),
    (20, 30, 20, 500),
    (20, 30, 100, 500),
    (30, 25, 200, 300),
    (50, 10, 100, 500),
]


def rastrigin(p, axis=-1):
    return (p * p - 10 * np.cos(2 * np.pi * p) + 10).sum(axis=axis)


def with_pygmo(dimensions=2, seeds=SEEDS, population=30, generations=100):
    import pygmo

    problem = pygmo.problem(pygmo.rastrigin(dimensions))
    for seed in range(seeds):
        # Variant 7 is rand/1/bin. With no tolerance it runs every generation, as we do.
        de = pygmo.de(gen=generations, F=0.8, CR=0.9, variant=7, ftol=0, xtol=0, seed=seed)
        pygmo.algorithm(de).evolve(pygmo.population(problem, population, seed=seed))


def with_scipy():
    for seed in range(SCIPY_SEEDS):
        differential_evolution(
            rastrigin,
            EGG.bounds,
            args=(0,),
            strategy="rand1bin",
            maxiter=100,
            popsize=15,
            mutation=0.8,
            recombination=0.9,
            tol=0,
            atol=-1,
            init="random",
            polish=False,
            updating="deferred",
            vectorized=True,
            seed=seed,
        )


def with_ours(dimensions, seeds, population, generations, function=None):
    land = EGG.in_dimensions(dimensions)
    size = {"seeds": range(seeds), "population": population, "generations": generations}
    evoreel.sweep("de", function or land.objective, land.bounds, vectorized=True, **size)


def main():
    scipy = f"scipy, vectorised (scaled from {SCIPY_SEEDS} runs)"
    ways = {
        "evoreel": lambda: evoreel.sweep("de", EGG.objective, EGG.bounds, seeds=range(SEEDS)),
        "evoreel, a plain NumPy function": lambda: evoreel.sweep(
            "de", rastrigin, EGG.bounds, seeds=range(SEEDS), vectorized=True
        ),
        scipy: with_scipy,
    }
    if find_spec("pygmo"):
        ways["pygmo, its C++ Rastrigin, one thread"] = with_pygmo
    seconds = in_turn(ways, rounds=5)
    seconds[scipy] *= SEEDS / SCIPY_SEEDS
    report("1,000 runs of DE, 3,030 evaluations each", seconds)

    for size in PAPERS if find_spec("pygmo") else ():
        ways = {
            "evoreel": partial(with_ours, *size),
            # A formula's floor spares most of its cosines. Like pygmo's, these are all worked out.
            "evoreel, a plain NumPy function": partial(with_ours, *size, rastrigin),
            "pygmo": partial(with_pygmo, *size),
        }
        title = "{} dimensions, {} seeds, population {}, {} generations".format(*size)
        report(title, in_turn(ways, rounds=15))  # threads make short times unsteady

    def one(**size):
        return lambda: evoreel.run("de", EGG.objective, EGG.bounds, seed=1, **size)

    sizes = {
        "usual": one(),
        "population 1,000": one(population=1000),
        "2,000 generations": one(generations=2000),
    }
    report("One run with its whole trace", in_turn(sizes), ours="usual")
