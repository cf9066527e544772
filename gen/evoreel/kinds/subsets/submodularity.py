"""The submodularity ratio behind POSS's guarantee, made visible."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from evoreel.figures.kind import Side
from evoreel.kinds.phrases import either
from evoreel.kinds.subsets.problem import OnProblem
from evoreel.kit import Chart, Legend, Now, Still, Titled, beside
from evoreel.learning.subsets.baselines import guarantee, joint_gains
from evoreel.numerals import number
from evoreel.scene import Area, Axis, Canvas, Dots, Lines, Mark, Scene, Text

GROUP, TEAM = Dots((), "primary:0.6", 1.5, halo=False), Dots((), "bad", 1.7, halo=False)
LEGEND: Legend = [
    (GROUP._replace(radius=3), "a group added to some set"),
    (TEAM._replace(radius=3), "a group worth more than its parts"),
]


class Gains(NamedTuple):
    title: str
    worth: str
    together: np.ndarray  # [groups]: a group's gain
    alone: np.ndarray  # the sum of its items' gains

    @property
    def ratio(self) -> float:
        return float((self.alone / self.together).min(initial=1))


class GainChart(Chart):
    def __init__(self, gains: Gains) -> None:
        self.gains, most, alone = gains, 1.05 * gains.together.max(initial=1e-6), gains.alone
        x = Axis(0, most, f"the group's gain together, in {gains.worth}")
        y = Axis(alone.min(initial=0), 1.05 * alone.max(initial=most), "its items' gains, summed")
        super().__init__([], x, y, height=210)

    def marks(self, now: Now) -> list[Mark]:
        (*_, together, alone), panel, most = self.gains, self.panel, self.x.high
        marks: list[Mark] = [
            Area(panel.at([0, most, most], [0, 0, most]), "bad", 0.06),
            Lines(panel.at([0, most], [0, most]), "muted", 1),
        ]
        for look, which in (GROUP, alone >= together - 1e-7), (TEAM, alone < together - 1e-7):
            points = panel.at(together[which], alone[which])
            apart = np.unique(np.round(points / 2.5), axis=0, return_index=True)[1]  # one to a spot
            marks.append(look._replace(points=points[apart]))
        slope = panel.at([0, most], [0, most * self.gains.ratio])
        x, y = (slope[0] + 0.9 * (slope[1] - slope[0])).tolist()
        label = Text("slope γ", x, min(y + 18, panel.box.bottom - 10), "bad", align="centre")
        return [*marks, Lines(slope, "bad", 1.5, (5, 3), clip=panel.box), label]

    def reading(self, _: Now) -> tuple[str, str]:
        return f"γ = {number(self.gains.ratio, 2)}", "bad"


class Submodularity(OnProblem):
    """Each group's gain against the sum of its items' gains. The lowest slope is the ratio."""

    film = False
    sides = (1, 3)

    items: int = Field(12, ge=2, le=100)
    """How many items a problem made from the seed has."""
    k: int = Field(3, ge=2, le=10)
    """The largest group."""

    def run(self, seed: int) -> Gains:
        subject = self.subject(seed)
        pairs = np.fromiter(joint_gains(subject.f, self.k), (float, 2))
        return Gains(subject.title, subject.worth, *pairs.T)

    def facts(self, run: Gains) -> Mapping[str, ArrayLike]:
        return {"ratio": run.ratio, "guarantee": guarantee(run.ratio), "groups": len(run.alone)}

    def series(self, run: Gains) -> Mapping[str, ArrayLike]:
        return {"group": np.arange(len(run.alone)), "together": run.together, "alone": run.alone}

    def scene(self, sides: Sequence[Side], canvas: Canvas) -> Scene:
        sizes = either(side.spec.k for side in sides)
        note = f"every group of up to {sizes} items, added to every set of fewer"
        charts = [(GainChart(side.run), side.label or side.run.title) for side in sides]
        body = beside(canvas, *(Titled(each, name, reading=each.reading) for each, name in charts))
        return Still(canvas, self.title or "The submodularity ratio", note, body, LEGEND).scene()

    def describe(self, sides: Sequence[Side]) -> str:
        ratios = "; ".join(f"{number(side.run.ratio, 2)} on {side.run.title}" for side in sides)
        return f"Groups' gains together against their items' gains alone. The ratio is {ratios}."
