"""The film of result diversification on scattered places."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, model_validator

from evoreel.errors import BadInput
from evoreel.figures.kind import Side
from evoreel.kinds.subsets.diversity_film import SHAPES, DiversityRun, diversity_scene
from evoreel.kinds.subsets.problem import refuse_k, refuse_long
from evoreel.kinds.work import MAX_STEPS, KeepsEvents
from evoreel.learning.archive import Event
from evoreel.learning.subsets import diversity
from evoreel.learning.subsets.baselines import brute_force
from evoreel.learning.subsets.instances import diverse_places, places
from evoreel.numerals import percent
from evoreel.scene import Canvas, Scene

MAX_SETS = 1_000_000  # for brute force, over all periods


class Diversity(KeepsEvents):
    """k places that are worth much and lie far apart. [compare] can set measures side by side."""

    sides = (1, 3)
    alike = ("items", "k", "iterations", "changes")
    typical_by = "mean(gsemo / optimum)"
    claim_seeds = 10
    chunk = 4

    items: int = Field(20, ge=2, le=100)
    """How many places there are."""
    k: int = Field(5, ge=2, le=12)
    """How many to choose."""
    spread: Literal["sum", "min", "mst"] = "sum"
    """The measure of diversity: all distances, the least, or the shortest spanning tree."""
    weight: float = Field(1, ge=0, le=1e6)
    """What a unit of diversity is worth. A place is worth up to 1."""
    iterations: int | None = Field(None, ge=2, le=MAX_STEPS)
    """In each period; by default enk³/2."""
    matroid: bool = False
    """Give the places k shapes, and allow one of each. It needs "sum", and k up to 5."""
    changes: int = Field(0, ge=0, le=10)
    """How many times a quarter of the worths are drawn anew. It needs "sum"."""

    @model_validator(mode="after")
    def _possible(self) -> Self:
        refuse_k(self.k, self.items)
        if (self.matroid or self.changes) and self.spread != "sum":
            raise BadInput('A matroid or a change needs "sum".', "spread")
        if self.matroid and self.k > len(SHAPES):
            raise BadInput(f"There are {len(SHAPES)} shapes to draw. Lower it.", "k")
        if sum(math.comb(self.items, j) for j in range(self.k + 1)) * (self.changes + 1) > MAX_SETS:
            raise BadInput(
                f"Brute force would try over {MAX_SETS:,} sets. Lower it, or k.", "items"
            )
        refuse_long(self.period * (self.changes + 1), "iterations")
        return self

    @property
    def period(self) -> int:
        return self.iterations or diversity.standard_iterations(self.items, self.k)

    def steps(self) -> int:
        return (self.period + math.comb(self.items, self.k)) * (self.changes + 1)

    def run(self, seed: int, record: bool = True) -> DiversityRun:
        k, period = self.k, self.period
        points, worths = places(self.items, seed, self.changes)
        objectives = [diverse_places(points, each, self.spread, self.weight) for each in worths]
        categories = np.arange(self.items) % k * self.matroid
        allowed = diversity.one_of_each(categories.tolist() if self.matroid else range(self.items))
        events: list[Event] = []
        settings = k, seed, period, events if record else None
        if self.matroid or self.changes:
            answers = diversity.diversify_changing(objectives, *settings, independent=allowed)
        else:
            answers = [diversity.diversify(objectives[0], *settings)]
        optima = [brute_force(f, k, allowed, least=k) for f in objectives]
        swaps = [diversity.swap_search(f, k, allowed) for f in objectives]

        steps = np.linspace(1, period, 20) if self.changes else np.geomspace(1, period, 56)
        looks = np.unique(steps.round().astype(int)) + period * np.arange(len(objectives))[:, None]
        return DiversityRun(
            points, worths, categories, objectives, optima, answers, swaps, looks, events
        )

    def facts(self, run: DiversityRun) -> Mapping[str, ArrayLike]:
        """Series over the periods, and how many of the changes `moved` the optimum."""
        found = {"gsemo": run.answers, "optimum": run.optima, "swaps": run.swaps}
        values = {name: [each.value for each in answers] for name, answers in found.items()}
        return {**values, "moved": sum(a.items != b.items for a, b in pairwise(run.optima))}

    def series(self, run: DiversityRun) -> Mapping[str, ArrayLike]:
        steps = run.looks.ravel()
        return {"iteration": steps, "share": [run.share(step) for step in steps.tolist()]}

    def scene(self, sides: Sequence[Side], canvas: Canvas) -> Scene:
        note = f"{self.k} of {self.items} places, seed {sides[0].seed}"
        if any(side.spec.spread == "min" for side in sides):
            note += "; min takes two runs of this length"
        runs = [(side.label * (side.label != side.spec.spread), side.run) for side in sides]
        return diversity_scene(runs, canvas, self.title or "Good, and far apart", note)

    def describe(self, sides: Sequence[Side]) -> str:
        ends = ", ".join(
            f"{percent(min(1, run.share(run.looks[-1, -1])))} under {label or spec.spread}"
            for label, spec, _, run in sides
        )
        return (
            f"{self.k} of {self.items} scattered places are chosen, and joined by the distances "
            f"that their diversity counts. The share of the optimum reached is {ends}."
        )
