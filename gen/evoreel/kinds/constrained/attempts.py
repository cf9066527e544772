"""The base of the films in which a penalty races an archive."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from evoreel.figures.kind import Side
from evoreel.figures.model import Table
from evoreel.kinds.work import KeepsEvents
from evoreel.kit import Now, RaceSide, latest
from evoreel.learning.constrained.methods import Attempt
from evoreel.numerals import number
from evoreel.scene import Axis, Dots, Lines

TITLES = {"penalty": "Penalty", "pareto": "Pareto"}
FLIPPED = Lines((), "ink", 1.3)
JUST_CHANGED = Dots((), "ink", 5.5, "square", True, 1.3), "just changed"


class Method(Table):
    method: Literal["penalty", "pareto"] = "pareto"
    """The (1+1)-EA with a penalty, or an archive that keeps a string at every level."""


class Tried(NamedTuple):
    attempt: Attempt
    value: Callable[[int], float]  # of a string: its cost, or its weight
    optimum: float
    problem: Any  # what the kind's side needs to draw it


class AttemptSide(RaceSide):
    """An attempt, whose progress is the value of its answer so far."""

    def __init__(self, run: Tried) -> None:
        self.run, self.problem = run.attempt, run.problem
        self.end, self.finished = self.run.evaluations, self.run.finished
        changes = groupby(self.run.history, lambda held: held.members[-1])
        self.answers = {next(group).evaluations: x for x, group in changes}
        self.progress = (
            np.array([*self.answers]),
            np.array([*map(run.value, self.answers.values())]),
        )
        self.news = dict.fromkeys(self.answers, 1.0)

    def answer(self, now: Now) -> tuple[int, int, float]:
        """The answer, the one before it, and how fresh the change is."""
        times = self.progress[0]
        newest = latest(times, now.step)
        at, before = times[[newest, max(newest - 1, 0)]].tolist()
        return self.answers[at], self.answers[before], now.glow(at)


class Attempting(Method, KeepsEvents):
    """A subclass writes `run` and `note`, and a `scene` that calls `race`."""

    sides = (1, 4)
    typical_by = "evaluations"
    quantity: ClassVar[str] = "weight"
    forbidden: ClassVar[float] = math.inf  # the worth of an answer that breaks the constraint

    budget: int = Field(200_000, ge=2, le=1_000_000)
    """The evaluations after which a run is shown as unfinished."""

    def note(self, sides: Sequence[Side]) -> str:
        raise NotImplementedError

    def steps(self) -> int:
        return self.budget

    def facts(self, run: Tried) -> Mapping[str, ArrayLike]:
        return {
            "evaluations": run.attempt.time,
            "finished": run.attempt.finished,
            "budget": self.budget,
            "feasible": run.attempt.feasible,
            self.quantity: run.value(run.attempt.x) if run.attempt.feasible else self.forbidden,
            "optimum": run.optimum,
        }

    def series(self, run: Tried) -> Mapping[str, ArrayLike]:
        history = run.attempt.history
        return {
            "evaluation": [held.evaluations for held in history],
            self.quantity: [run.value(held.members[-1]) for held in history],
            "members": [len(held.members) for held in history],
        }

    def axis(self, sides: Sequence[Side], label: str, log: bool = False) -> Axis:
        """For the chart of progress, marked at the optimum and at the value furthest from it."""
        charted = [np.asarray(side.spec.series(side.run)[self.quantity]) for side in sides]
        values = np.concatenate([*charted, [side.run.optimum for side in sides]])
        best = sides[0].run.optimum
        furthest = values[abs(values - best).argmax()]
        ticks = {furthest: f"{furthest:,}", best: f"optimum {best:,}"}
        if any(side.run.optimum != best for side in sides):  # their names would collide
            ticks = {end: f"{end:,}" for end in (values.min(), values.max())}
        return Axis.around(values, label, log)._replace(ticks=ticks)

    def named(
        self, sides: Sequence[Side], draw: Callable[[Tried], RaceSide]
    ) -> list[tuple[str, RaceSide]]:
        return [(TITLES.get(side.label, side.label), draw(side.run)) for side in sides]

    def describe(self, sides: Sequence[Side]) -> str:
        told = [f"{self.note(sides)}."]
        for label, spec, _, run in sides:
            ending = "reaches the optimum" if run.attempt.finished else "is unfinished"
            worth = f"a {self.quantity} of {number(run.value(run.attempt.x), 9)}"
            told.append(
                f"{TITLES.get(label or spec.method, label)} {ending} after"
                f" {run.attempt.evaluations:,} evaluations, with"
                f" {worth if run.attempt.feasible else 'no answer that is allowed'}."
            )
        return " ".join(told)
