"""Charts of the expected time against the number of bits."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, field_validator, model_validator

from evoreel.draws import Draws
from evoreel.errors import BadInput, blame
from evoreel.figures.kind import Side
from evoreel.kinds.growth_chart import Curve, GrowthChart, amount
from evoreel.kinds.phrases import shared
from evoreel.kinds.theory.setting import OnBenchmark, UnderNoise, companions
from evoreel.kinds.work import afford
from evoreel.kit import Grid, Legend, Series, Still, Titled
from evoreel.learning.theory.bounds import THEOREMS, Bound
from evoreel.learning.theory.chain import Chain, expected_time, time_deviation
from evoreel.learning.theory.climber import NAMES, Climber
from evoreel.scene import Canvas, Lines, Scene, tint

MAX_CUBES = 3e10  # the sum of n³ over the sizes, to which the work of solving is proportional
EXACT = tint("ink", 0.3)
# By a bound's key: its name, its colour and its dash. The three drift theorems look alike.
STYLES: dict[str, tuple[str, str, tuple[float, ...]]] = {
    "levels_upper": ("levels, upper", "accent", ()),
    "levels_lower": ("levels, lower", "accent", (5, 3)),
    "sudholt_lower": ("Sudholt, lower", "secondary", (1.5, 3)),
    "multiplicative_upper": ("drift, upper", "tertiary", (9, 2.5)),
    "additive_upper": ("drift, upper", "tertiary", (9, 2.5)),
    "additive_lower": ("drift, lower", "tertiary", (3, 3)),
    "negative_lower": ("drift, lower", "tertiary", (3, 3)),
    "switch_upper": ("switching, upper", "primary", ()),
    "switch_lower": ("switching, lower", "primary", (5, 3)),
}


class OverSizes(OnBenchmark):
    seeded = False
    film = False
    sides = (1, 4)

    sizes: list[Annotated[int, Field(ge=3, le=2000)]] = Field(
        [10, 20, 30, 50], min_length=2, max_length=50
    )
    """The numbers of bits to try."""
    runs: int = Field(30, ge=5, le=10_000)
    """The runs behind each measured mean."""
    budget: int = Field(20_000, ge=1, le=10_000_000)
    """The iterations after which a run is stopped. Its size then gets a mark instead of a mean."""
    scale: Literal["linear", "log", "log-log"] = "log"
    """Which axes are logarithmic: neither, the time, or both."""

    @field_validator("sizes")
    @classmethod
    def _rising(cls, sizes: list[int]) -> list[int]:
        if sum(n**3 for n in sizes) > MAX_CUBES:
            raise BadInput("These chains together are too large to solve. Use fewer large sizes.")
        return sorted(set(sizes))

    @model_validator(mode="after")
    def _affordable(self) -> Self:
        afford(self.runs * self.budget * sum(map(self.samples_at, self.sizes)), "budget")
        return self

    def samples_at(self, n: int) -> int:
        return 1

    def proved(self, climber: Climber, chain: Chain) -> Iterable[Bound]:
        return ()

    def run(self, seed: int) -> Curve:
        times = np.full((len(self.sizes), self.runs), np.nan)
        exact, deviation = np.full((2, len(self.sizes)), np.nan)
        bounds = dict[str, list[float]]()
        for row, n in enumerate(self.sizes):
            climber = self.climber(n)
            if climber.solvable:
                chain = climber.chain()
                with blame("sizes"):
                    exact[row] = expected_time(chain)
                for bound in self.proved(climber, chain):
                    bounds.setdefault(bound.key, []).append(bound.value)
            for index, each in enumerate(companions(seed + self.offset + n, self.runs)):
                times[row, index] = climber.run(each, self.budget).time
                if math.isinf(times[row, index]):  # there will be no mean, so spare the rest
                    break
            if climber.solvable and np.isfinite(times[row].sum() + exact[row]):
                deviation[row] = time_deviation(chain)
        proved = {key: np.array(values) for key, values in bounds.items()}
        return Curve(np.array(self.sizes), times, self.budget, exact, proved, deviation=deviation)

    def series(self, run: Curve) -> Mapping[str, ArrayLike]:
        stuck = run.unfinished > 0
        times = np.where(stuck[:, None], 0, run.times)
        measured, error = times.mean(axis=1), times.std(axis=1, ddof=1) / math.sqrt(self.runs)
        measured[stuck] = error[stuck] = math.inf
        return {
            "n": run.sizes,
            "exact": run.exact,
            "measured": measured,
            "error": error,
            **run.bounds,
        }

    def resample(self, run: Curve, draws: Draws) -> Curve:
        return run.resampled(draws)

    def facts(self, run: Curve) -> Mapping[str, ArrayLike]:
        series = self.series(run)
        both = np.asarray(run.deviation) > 0
        if not both.any():
            return {**series, "disagreement": math.nan, "ratio": math.nan}
        ratios = np.asarray(series["measured"])[both] / run.exact[both]
        errors = (run.deviation / run.exact)[both] / math.sqrt(self.runs)
        # Run times are skewed, so a few runs understate their own error, and even with the exact
        # one their mean is far from normal. Its cube root is close to it (Wilson and Hilferty).
        misses = 3 * (np.cbrt(ratios) - 1) / errors + errors / 3
        return {**series, "disagreement": abs(misses).max(), "ratio": ratios.mean()}

    def describe(self, sides: Sequence[Side]) -> str:
        def words(label: str, run: Curve) -> str:
            values = np.where(np.isnan(run.exact), self.series(run)["measured"], run.exact)
            unknown = np.isnan(run.exact) & np.isinf(values)  # which is not to say infinite
            ends = (
                f"{'an unfinished run' if unknown[at] else amount(values[at])}"
                f" at {run.sizes[at]} bits"
                for at in (0, -1)
            )
            return f"{label}: from {' to '.join(ends)}."

        curves = (words(*each) for each in self.labelled(sides))
        return " ".join(["A chart of expected iterations against the number of bits.", *curves])


class Bounds(OverSizes):
    """A panel for each benchmark: the exact time, measured means, and the bounds that apply.

    Claims can use the series `n`, `exact`, `measured` and `error`, each bound as `levels_upper`,
    `sudholt_lower` and so on, `ratio` (measured over exact, averaged over the sizes) and
    `disagreement` (the worst mean's miss, in exact standard errors, allowing for skew).
    """

    theorems: list[Literal["levels", "drift", "switch"]] = Field(["levels", "drift"], min_length=1)
    """Whose bounds to draw. Switch analysis takes RLS on the same problem as its easy chain."""

    def proved(self, climber: Climber, chain: Chain) -> Iterable[Bound]:
        for name in dict.fromkeys(self.theorems):
            yield from THEOREMS[name](climber.problem, self.algorithm, chain)

    def scene(self, sides: Sequence[Side], canvas: Canvas) -> Scene:
        panels, lines, symbols = [], Legend([(Lines((), EXACT, 5), "exact")]), Legend()
        for (name, curve), side in zip(self.labelled(sides), sides, strict=True):
            mean, low, high = curve.means
            bounds = [Series(curve.sizes, v, *STYLES[key], 1.8) for key, v in curve.bounds.items()]
            dots = Series(curve.sizes, mean, "", "ink", (), 0, "circle", whiskers=(low, high))
            series = [Series(curve.sizes, curve.exact, "", EXACT, width=5), *bounds, dots]
            height = 280 / len(sides) + 40 if canvas.narrow else 250
            chart = GrowthChart([(name, curve)], "bits, n", "", side.spec.scale, series, height)
            panels.append(Titled(chart, name + ", on a log scale" * chart.y.log))
            lines, symbols = lines + chart.legend, symbols + chart.symbols[1:]
        names = " and ".join(dict.fromkeys(NAMES[side.spec.algorithm] for side in sides))
        names = " on ".join([names, *self.common_problem(sides)])
        title, note = self.title or "Bounds on the run time", f"{names}: expected iterations"
        body = Grid(panels, 1 if canvas.narrow else 2 if len(sides) == 4 else 3)
        return Still(canvas, title, note, body, list(dict.fromkeys(lines + symbols))).scene()


class RunTime(UnderNoise, OverSizes):
    """One chart with a curve for each setting: the exact time, and measured means.

    Claims can use the series `n`, `exact`, `measured` and `error`, `ratio` and `disagreement`.
    """

    def scene(self, sides: Sequence[Side], canvas: Canvas) -> Scene:
        remedies = shared(
            [
                f"{spec.samples} readings" * (spec.samples != 1),
                f"threshold {spec.threshold}".removesuffix(".0") * bool(spec.threshold),
            ]
            for _, spec, _, _ in sides
        )
        note = ", ".join([*self.conditions(sides), *remedies])
        chart = GrowthChart(self.labelled(sides), "bits, n", "expected iterations", self.scale)
        return Still(canvas, self.title or "Expected run time", note, chart, chart.symbols).scene()
