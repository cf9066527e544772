"""Differential evolution (Storn and Price, 1997): one step, and the small rules that vary it.

Each generation a seat draws, in this order: its donors (three for rand/1), the coordinate that
always crosses, one draw for each coordinate, and under jDE four more.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from evoreel.errors import BadInput
from evoreel.search.generation import Generation
from evoreel.search.parameters import Parameters, choice, number
from evoreel.search.population import Breeding, World, at_seats, either, fittest


class Strategy(NamedTuple):
    donors: int
    # From the donors, the seat itself and the best seat, to: base, plus, minus, plus, minus, ...
    seats: Callable[[np.ndarray, np.ndarray, Callable[[], np.ndarray]], Any]


STRATEGIES = {
    "rand/1": Strategy(3, lambda donors, own, best: donors),
    "best/1": Strategy(2, lambda donors, own, best: _stack(best(), *donors)),
    "current-to-best/1": Strategy(2, lambda donors, own, best: _stack(own, *donors, best(), own)),
    "rand/2": Strategy(5, lambda donors, own, best: donors),
}


def _stack(*seats: np.ndarray) -> np.ndarray:
    return np.stack(np.broadcast_arrays(*seats))


def _binomial(first: np.ndarray, luck: np.ndarray) -> np.ndarray:
    """The first coordinate, and each lucky one."""
    luck -= first == np.arange(luck.shape[1], dtype=first.dtype)[:, None, None]
    return luck


def _exponential(first: np.ndarray, luck: np.ndarray) -> np.ndarray:
    """The first coordinate and those after it, round the end, for as long as the luck holds."""
    luck[:, 0] = -1
    after = np.arange(luck.shape[1], dtype=first.dtype)[:, None, None] - first
    return np.take_along_axis(np.maximum.accumulate(luck, axis=1), after, axis=1)


def _reflect(world: World, points: np.ndarray) -> np.ndarray:
    width = world.high - world.low
    folded = world.high - abs((points - world.low) % (2 * width) - width)
    return world.clip(either((points < world.low) | (points > world.high), folded, points))


# From the first coordinate and a draw for each, to hurdles: those that are below CR cross.
CROSSOVERS = {"bin": _binomial, "exp": _exponential}
REPAIRS = {"clip": World.clip, "reflect": _reflect, "none": lambda world, points: points}


@dataclass(frozen=True)
class DE(Parameters):
    F: float = number(0.8, "What a difference is multiplied by.", exclusiveMinimum=0, maximum=2)
    CR: float = number(
        0.9, "The chance that a trial takes a coordinate from the mutant.", minimum=0, maximum=1
    )
    repair: str = choice(REPAIRS, "What becomes of a trial outside the bounds.")
    strategy: str = choice(STRATEGIES, "Where a mutant starts, and how many differences it adds.")
    crossover: str = choice(CROSSOVERS, "Coordinates cross one by one (bin) or in a row (exp).")
    adapt: str = choice(("none", "jde"), "With jde, each seat evolves an F and a CR of its own.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.population <= (donors := STRATEGIES[self.strategy].donors):
            problem = f"{self.strategy} needs {donors} donors beside the parent."
            raise BadInput(f"{problem} Use {donors + 1} or more.", "population")


def _draws(params: DE, dimensions: int) -> int:
    return STRATEGIES[params.strategy].donors + 1 + dimensions + 4 * (params.adapt == "jde")


class Lot(NamedTuple):
    """All that chance alone decides in a generation. Each is [any, S, N]."""

    donors: np.ndarray
    hurdles: np.ndarray
    jde: np.ndarray


def _donors(picks: np.ndarray) -> np.ndarray:
    """Distinct seats other than one's own, in place: each pick counts among the seats left."""
    for earlier in reversed(range(picks.shape[1] - 1)):
        later = picks[:, earlier + 1 :]
        later += later >= picks[:, earlier, None]
    picks += picks >= np.arange(picks.shape[-1], dtype=picks.dtype)
    return picks


def _lots(uniforms: np.ndarray, params: DE) -> Iterator[Lot]:
    """Of a block of generations, from their draws [K, draws, S, N]."""
    count = STRATEGIES[params.strategy].donors
    dimensions = uniforms.shape[1] - _draws(params, 0)
    picks, rest = uniforms[:, : count + 1], uniforms[:, count + 1 :]
    picks *= np.append(params.population - 1.0 - np.arange(count), dimensions)[:, None, None]
    picks = picks.astype(np.int16)
    hurdles = CROSSOVERS[params.crossover](picks[:, count:], rest[:, :dimensions])
    return map(Lot, _donors(picks[:, :count]), hurdles, rest[:, dimensions:])


def _jde(traits: np.ndarray, uniforms: np.ndarray) -> np.ndarray:
    """Brest and others (2006): one time in ten, try a new F from 0.1 to 1; likewise a new CR."""
    return np.where(uniforms[:2] < 0.1, [0.1 + 0.9 * uniforms[2], uniforms[3]], traits)


def _breed(now: Generation, lot: Lot, params: DE, world: World) -> Generation:
    count = params.population
    F, CR, traits = params.F, params.CR, now.traits
    if params.adapt == "jde":
        traits = np.array([F, CR])[:, None, None] if traits is None else traits
        F, CR = tried = _jde(traits, lot.jde)

    strategy = STRATEGIES[params.strategy]
    seats = strategy.seats(lot.donors, np.arange(count), lambda: fittest(now.fitness)[:, None])
    chosen = at_seats(now.points, seats)
    steps = chosen[:, 1] - chosen[:, 2]
    if len(seats) > 3:
        steps += chosen[:, 3] - chosen[:, 4]
    steps *= F
    mutants = chosen[:, 0] + steps
    crossed = lot.hurdles < CR
    trials = REPAIRS[params.repair](world, either(crossed, mutants, now.points))

    challenge = world.challenge(trials, now.fitness)
    fitness = np.fmin(challenge, now.fitness)
    won = fitness == challenge  # a tie goes to the trial, and a NaN equals nothing
    if traits is not None:
        traits = np.where(won, tried, traits)

    def construction() -> dict[str, np.ndarray]:
        return {
            "donors": seats[:3],
            "base": seats[0],
            "pairs": np.stack([seats[1::2], seats[2::2]]),
            "scale": np.full(won.shape, F),
            "mutants": mutants,
            "crossed": crossed,
            "trials": trials,
            "won": won,
        }

    points = np.where(won, trials, now.points)
    return Generation(points, fitness, count, steps, construction, traits=traits)


evolve = Breeding(_draws, _breed, _lots)
