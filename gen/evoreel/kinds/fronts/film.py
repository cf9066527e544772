"""The film of a front filling."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, model_validator

from evoreel.errors import BadInput
from evoreel.figures.kind import Kind, Side, stacked
from evoreel.figures.model import Code
from evoreel.kinds.fronts.setup import TITLES, Filler
from evoreel.kinds.fronts.sides import CROSSED, FRONT, ArchiveSide, TournamentSide
from evoreel.kinds.phrases import either
from evoreel.kinds.work import affordable_seeds
from evoreel.kit import Legend, race
from evoreel.learning import bits
from evoreel.learning.archive import Score
from evoreel.learning.fronts.benchmarks import (
    MAX_ENUMERATED,
    Benchmark,
    cocz,
    enumerated,
    is_score,
    lotz,
)
from evoreel.learning.fronts.breeding import CROSSOVER
from evoreel.learning.fronts.filling import Filling
from evoreel.scene import Axis, Canvas, Scene


class Filled(NamedTuple):
    problem: Benchmark
    filling: Filling

    @property
    def found(self) -> int:
        return len(set(self.problem.front).intersection(self.filling.scores))


class Front(Filler, Kind):
    """A population filling the Pareto front of two objectives."""

    sides = (1, 4)
    typical_by = "evaluations"

    problem: Literal["lotz", "cocz"] | None = None
    """The benchmark: LOTZ, unless a `function` is given."""
    function: Code | None = None
    """Your own problem, of up to 16 bits: from an array of 0s and 1s to two values to maximise."""
    n: int = Field(16, ge=2, le=64)
    """The length of the strings."""
    budget: int = Field(100_000, ge=200, le=500_000)
    """The evaluations after which a run is shown as unfinished."""

    @model_validator(mode="after")
    def _exists(self) -> Self:
        if self.function and self.problem:
            raise BadInput("There is a problem already. Remove one of the two.", "function")
        if self.function and self.n > MAX_ENUMERATED:
            problem = f"Your front is found by trying every string. Use at most {MAX_ENUMERATED}."
            raise BadInput(problem, "n")
        if not self.function:
            self.benchmark()
        return self

    def benchmark(self) -> Benchmark:
        if not self.function:
            return cocz(self.n) if self.problem == "cocz" else lotz(self.n)
        function, strings = self.code(self.function), bits.to_rows(range(1 << self.n), self.n)

        def objectives(x: int) -> Score:
            if is_score(given := function(strings[x].astype(int)), 2):
                return given
            problem = (
                f"For {bits.text(x, self.n)} it gave {given!r:.60}. Return two finite numbers."
            )
            raise BadInput(problem, "function")

        try:
            return enumerated(objectives, self.n)
        except BadInput as error:
            if error.key != "objectives":
                raise
            raise BadInput(error.problem, "function") from None

    def run(self, seed: int) -> Filled:
        problem = self.benchmark()
        return Filled(problem, self.fill(problem, seed, self.budget, record=True))

    def measure(self, seeds: range) -> Mapping[str, np.ndarray]:
        problem = self.benchmark()  # once, because an author's is enumerated
        return stacked(
            [self.facts(Filled(problem, self.fill(problem, s, self.budget, True))) for s in seeds]
        )

    def facts(self, run: Filled) -> Mapping[str, ArrayLike]:
        """`ends` is the last chance that a parent is at an end of the population's front."""
        filling, front = run.filling, set(run.problem.front)
        last = filling.history[-1]
        at_end = list(map(last.ends.__contains__, last.scores))
        births = [birth for score, birth in filling.discoveries().items() if score in front]
        chance = float(np.average(at_end, weights=last.chances or None))
        if self.algorithm == "recombination":  # a crossover always joins the two ends
            chance += (CROSSOVER if self.crossover is None else self.crossover) * (1 - chance)
        return {
            "evaluations": filling.time,
            "n": self.n,
            "front": len(front),
            "found": run.found,
            "crossed": sum(len(birth.parents) == 2 for birth in births),
            "ends": chance,
        }

    def series(self, run: Filled) -> Mapping[str, ArrayLike]:
        front, history = set(run.problem.front), run.filling.history
        moments = [m for m in history[:-1] if m.kept or m.child is None] + [history[-1]]
        return {
            "evaluation": [moment.evaluations for moment in moments],
            "found": [len(front.intersection(moment.scores)) for moment in moments],
            "members": [len(moment.members) for moment in moments],
        }

    def most_seeds(self) -> int:
        return affordable_seeds(self.budget)

    @property
    def problem_name(self) -> str:
        own = (self.function or "").rpartition(":")[2]
        return own or (self.problem or "lotz").upper()

    def scene(self, sides: Sequence[Side], canvas: Canvas) -> Scene:
        panels, legend = [], Legend()
        for label, spec, _, run in sides:
            side = (TournamentSide if spec.tournament else ArchiveSide)(*run)
            panels.append((TITLES.get(label, label), side))
            legend += side.legend
        if CROSSED in legend:
            legend = [(mark, name.replace("a member", "mutation")) for mark, name in legend]
        legend = list(dict.fromkeys([*legend, *FRONT]))
        whole = max(len(side.run.problem.front) for side in sides)
        found = Axis(0, whole, "points of the front found", ticks={0: "0", whole: f"{whole:,}"})
        names = " against ".join(dict.fromkeys(TITLES[side.spec.algorithm] for side in sides))
        problems = " and ".join(
            dict.fromkeys(f"{s.spec.problem_name}, {s.spec.n} bits" for s in sides)
        )
        note = f"{problems}, seed {sides[0].seed}"
        seconds = 7 if len(sides) == 1 else 11
        # On a phone, two planes leave no room for the chart. Each has its count beside its name.
        chart = None if canvas.narrow and len(sides) > 1 else found
        return race(canvas, self.title or names, note, panels, chart, legend, seconds)

    def describe(self, sides: Sequence[Side]) -> str:
        told = (
            f"{TITLES.get(side.label or side.spec.algorithm, side.label)}: {side.run.found} of"
            f" {len(side.run.problem.front)} points after {side.run.filling.evaluations:,}"
            " evaluations."
            for side in sides
        )
        problems = either(side.spec.problem_name for side in sides)
        return f"A population spreads along the Pareto front of {problems}. {' '.join(told)}"
