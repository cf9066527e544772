"""Selection against mutation, beside the level-based theorem."""

import math
from collections.abc import Mapping, Sequence
from typing import Annotated, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, model_validator

from evoreel.errors import BadInput
from evoreel.figures.kind import Kind, Side
from evoreel.kinds.growth_chart import amount
from evoreel.kinds.work import afford, affordable_seeds
from evoreel.kit import Chart, Column, Grid, Legend, Now, Rule, Series, Space, Still, Titled
from evoreel.learning.bits import MAX_DRAWN
from evoreel.learning.theory.bounds import tournament_bound
from evoreel.learning.theory.climber import Climber
from evoreel.learning.theory.levels import LevelBased
from evoreel.learning.theory.populations import MAX_POPULATION, Generations, breed, generational
from evoreel.learning.theory.problems import benchmark
from evoreel.scene import Area, Axis, Canvas, Dots, Lines, Mark, Scene, Text, paragraph, tint

LEGEND: Legend = [
    (Lines((), "primary", 1.8), "mean"),
    (Area((), tint("primary", 0.2)), "worst to best"),
    (Lines((), "good", 1.1, (4, 3)), "optimum"),
]


class Selected(NamedTuple):
    history: Generations
    n: int
    population: int
    bound: LevelBased | None  # None: the selection is too weak for the theorem at any size

    @property
    def verdict(self) -> str:
        if not self.bound:
            return "Selection is too weak for the theorem."
        if self.population < self.bound.population:
            return f"The theorem asks for {self.bound.population:,} members."
        return f"Theorem: at most {amount(self.bound.evaluations / self.population)} generations."


class SelectionPressure(Kind):
    """A population on OneMax that keeps no parents, with what the level-based theorem says of it.

    Claims can use `finished`, `generations`, `population`, `needed` (the population that the
    theorem asks for) and `bound` (its bound in generations).
    """

    film = False
    sides = (1, 4)
    typical_by = "generations"
    claim_seeds = 10

    n: int = Field(50, ge=2, le=1000)
    """The number of bits."""
    tournament: int = Field(4, ge=1, le=100)
    """Each parent is the best of this many uniform picks."""
    population: Annotated[int, Field(ge=1, le=MAX_POPULATION)] | Literal["enough"] = 100
    """The number of members, or "enough": as many as the theorem asks for."""
    generations: int = Field(300, ge=1, le=100_000)
    """The generations after which a run is stopped, and shown as unfinished."""

    @model_validator(mode="after")
    def _affordable(self) -> Self:
        afford(self.members * self.generations * self.tournament, "generations")
        if self.members * self.n > MAX_DRAWN:
            most = MAX_DRAWN // self.n
            raise BadInput(f"Use at most {most:,} members of this length.", "population")
        return self

    @property
    def members(self) -> int:
        if self.population != "enough":
            return self.population
        bound = tournament_bound(self.n, self.tournament)
        if not bound or bound.population > MAX_POPULATION:
            problem = f"No population up to {MAX_POPULATION:,} is enough. Raise the tournament."
            raise BadInput(problem, "population")
        return bound.population

    def most_seeds(self) -> int:
        return affordable_seeds(self.members * self.generations)

    def run(self, seed: int) -> Selected:
        size, climber = self.members, Climber(benchmark("onemax", self.n))
        history = breed(climber, generational(size, self.tournament), seed, self.generations)
        return Selected(history, self.n, size, tournament_bound(self.n, self.tournament, size))

    def facts(self, run: Selected) -> Mapping[str, ArrayLike]:
        needed = tournament_bound(self.n, self.tournament)
        applies = run.bound and run.bound.population <= run.population
        return {
            "finished": run.history.finished,
            "generations": len(run.history.leaders) - 1 if run.history.finished else math.inf,
            "population": run.population,
            "needed": needed.population if needed else math.inf,
            "bound": run.bound.evaluations / run.population if run.bound and applies else math.inf,
        }

    def series(self, run: Selected) -> Mapping[str, ArrayLike]:
        worst, mean, best = run.history.fitness.T
        return {"generation": np.arange(len(mean)), "worst": worst, "mean": mean, "best": best}

    def _labelled(self, sides: Sequence[Side]) -> list[tuple[str, Selected]]:
        return [
            (
                side.label
                if self.compare.keys() - {"population", "tournament"}
                else f"{side.run.population:,} members, best of {side.spec.tournament}",
                side.run,
            )
            for side in sides
        ]

    def scene(self, sides: Sequence[Side], canvas: Canvas) -> Scene:
        sizes = " and ".join(dict.fromkeys(str(side.spec.n) for side in sides))
        note = f"OneMax, {sizes} bits, seed {sides[0].seed}. No parent survives."
        runs = [side.run for side in sides]
        y = Axis.around(np.concatenate([np.append(r.history.fitness, r.n) for r in runs]), "ones")
        last = max(1, *(len(run.history.fitness) - 1 for run in runs))
        x = Axis(0, last, "generation").counting(3)
        height = 140 if canvas.narrow and len(sides) > 2 else 210
        panels = [
            Titled(SelectionSide(run, x, y, height), name) for name, run in self._labelled(sides)
        ]
        body = Grid(panels, 2, 14) if canvas.narrow else Grid(panels, 4)
        title = self.title or "Selection against mutation"
        return Still(canvas, title, note, body, LEGEND).scene()

    def describe(self, sides: Sequence[Side]) -> str:
        panels = (
            f"{label}: {'solved' if run.history.finished else 'unfinished'} in generation "
            f"{len(run.history.leaders) - 1:,}."
            for label, run in self._labelled(sides)
        )
        return " ".join(["Charts of a population's fitness on OneMax, by generation.", *panels])


class SelectionSide(Column):
    """How the run ended and what the theorem says, over its fitness."""

    def __init__(self, run: Selected, x: Axis, y: Axis, height: float) -> None:
        self.run, (worst, mean, best) = run, run.history.fitness.T
        line = Series(np.arange(len(mean)), mean, "", "primary", (), 1.8, bands=[(worst, best)])
        self.chart = Chart([line], x, y, rules=[Rule(run.n, colour="good")], height=height)
        super().__init__(Space(46), self.chart, gap=2)

    def marks(self, now: Now) -> list[Mark]:
        history, box = self.run.history, self.box
        last, colour = len(history.fitness) - 1, "good" if history.finished else "bad"
        result = f"solved in generation {last:,}" if history.finished else "unfinished"
        return [
            Text(result, box.x, box.y + 3, colour, bold=True),
            *paragraph(self.run.verdict, box.inset(top=12), "muted", most=2),
            Dots(self.chart.panel.at(last, history.fitness[-1, 2]), colour, 5),
        ]
