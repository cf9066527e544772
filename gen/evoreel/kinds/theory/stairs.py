"""One climb, beside the fitness levels that bound it."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, model_validator

from evoreel.figures.kind import Side, stacked
from evoreel.kinds.growth_chart import amount
from evoreel.kinds.theory.setting import OnAnything, companions
from evoreel.kinds.theory.words import outcome
from evoreel.kinds.work import afford, affordable_seeds
from evoreel.kit import Beat, BitRow, Column, Film, History, Now, Series, Space, paced
from evoreel.learning.climb import Climb
from evoreel.learning.theory import bounds
from evoreel.learning.theory.chain import Chain, may_never_arrive, visits
from evoreel.learning.theory.climber import Climber
from evoreel.learning.theory.levels import Levels, level_of
from evoreel.learning.theory.problems import Problem
from evoreel.numerals import number
from evoreel.scene import (
    Area,
    Arrows,
    Axis,
    Box,
    Canvas,
    Lines,
    Mark,
    Scene,
    Text,
    ease,
    shorten,
    tint,
)

NARRATED = (1.5, 1.3, 1.1, 1.0)  # seconds for each of the first iterations
_SOLVED: dict[tuple, tuple[Levels | None, np.ndarray]] = {}  # the latest alone


class Ascent(NamedTuple):
    problem: Problem
    climb: Climb  # recorded
    others: list[np.ndarray]  # more runs, each as [improvements, 2]: iteration and fitness
    times: np.ndarray  # of those runs; infinite if unfinished
    levels: Levels | None  # None if the chain is too large, or may never arrive
    dwell: np.ndarray  # the exact expected iterations on each level

    def trial(self, iteration: int) -> tuple[int, float, int, float]:
        """The parent and its fitness, then the bits that flip and the child's fitness."""
        parent, fitness = self.climb.at(max(iteration - 1, 0))
        mask = self.climb.offers[iteration - 1] if iteration else 0
        return parent, fitness, mask, self.problem.fitness(parent ^ mask)


class Stairs(OnAnything):
    """A film of bits flipping as one run climbs, beside the exact, bounded and measured stairs.

    Claims can use `iterations`, `finished`, `final`, `exact`, `upper`, `lower` and `sudholt`.
    """

    typical_by = "iterations"
    claim_seeds = 200
    chunk = 1000

    n: int = Field(32, ge=2, le=1000)
    """The number of bits."""
    budget: int = Field(10_000, ge=1, le=1_000_000)
    """The iterations after which a run is stopped, and shown as unfinished."""
    runs: int = Field(100, ge=2, le=2000)
    """How many other runs make the measured stairs."""

    @model_validator(mode="after")
    def _affordable(self) -> "Stairs":
        afford(self.budget * self.runs, "budget")
        return self

    def most_seeds(self) -> int:
        return affordable_seeds(self.budget)

    def run(self, seed: int) -> Ascent:
        climber, others, times = self.climber(self.n), [], []
        levels, dwell = _theory(climber)
        for each in companions(seed, self.runs):
            other = climber.run(each, self.budget, record=True)
            path = np.array([(t, value) for t, _, value in other.path], float)
            others.append(path[np.diff(path[:, 1], prepend=-np.inf) > 0])
            times.append(other.time)
        climb = climber.run(seed, self.budget, record=True)
        return Ascent(climber.problem, climb, others, np.array(times), levels, dwell)

    def facts(self, run: Ascent) -> Mapping[str, ArrayLike]:
        return _facts(run.climb, run.levels, run.dwell)

    def measure(self, seeds: range) -> Mapping[str, np.ndarray]:
        climber = self.climber(self.n)
        theory = _theory(climber)
        return stacked([_facts(climber.run(seed, self.budget), *theory) for seed in seeds])

    def series(self, run: Ascent) -> Mapping[str, ArrayLike]:
        iterations, _, fitness = zip(*run.climb.path, strict=True)
        return {"iteration": iterations, "fitness": fitness}

    def scene(self, sides: Sequence[Side], canvas: Canvas) -> Scene:
        note = f"{self.subject}, " * bool(self.title) + f"{self.n} bits, seed {sides[0].seed}"
        run: Ascent = sides[0].run
        end = run.climb.iterations
        beats = paced(canvas, end, 8, (*NARRATED, 0.5, 0.3, 0.2, 0.1))
        beats = [beat._replace(words=_narration(run, beat.step)) for beat in beats]
        ending = "This run took" if run.climb.finished else "Unfinished: stopped after"
        beats.append(Beat(end, 0, f"{ending} {end:,} iteration{'s' * (end != 1)}."))
        body = Column(ParentAndChild(run), Staircases(run))
        film = Film(canvas, self.title or self.subject, note, body, beats, "iteration")
        return film.scene(poster=round(0.8 * end))

    def describe(self, sides: Sequence[Side]) -> str:
        climb, levels = sides[0].run.climb, sides[0].run.levels
        text = (
            f"{self.subject}: bits flip in a row of {self.n}, and the fitness climbs like a "
            f"staircase from {number(climb.path[0][2])} to {number(climb.fitness)} in "
            f"{climb.iterations:,} iterations{'' if climb.finished else ', unfinished'}."
        )
        if levels:
            text += (
                f" The exact expectation is {amount(sides[0].run.dwell.sum())}, between the bounds "
                f"{amount(levels.sudholt)} and {amount(levels.upper)}."
            )
        return text


def _theory(climber: Climber) -> tuple[Levels | None, np.ndarray]:
    """The bounds, and the exact time on each level: NaN if unknown, infinite if runs get stuck."""
    if not climber.solvable:
        return None, np.array([math.nan])
    # An author's objective is loaded anew for each run, so a chain is known by what decides it.
    problem = climber.problem
    key = type(problem), climber.algorithm, problem.optimum, problem.values.tobytes()
    if key not in _SOLVED:
        _SOLVED.clear()
        _SOLVED[key] = _solve(problem, climber.algorithm, climber.chain())
    return _SOLVED[key]


def _solve(problem: Problem, algorithm: str, chain: Chain) -> tuple[Levels | None, np.ndarray]:
    if may_never_arrive(chain):
        return None, np.array([math.inf])
    dwell = np.bincount(level_of(chain, problem.values)[1], visits(chain))[:-1]
    return bounds.stairs(problem, algorithm, chain), dwell


def _facts(climb: Climb, levels: Levels | None, dwell: np.ndarray) -> dict[str, float]:
    proved = {name: getattr(levels, name, math.nan) for name in ("upper", "lower", "sudholt")}
    ran = {"iterations": climb.time, "finished": climb.finished, "final": climb.fitness}
    return {**ran, "exact": dwell.sum(), **proved}


def _narration(run: Ascent, iteration: int) -> str:
    if not iteration:
        return "Start from a random string. A filled cell is a one."
    if iteration <= len(NARRATED):
        _, fitness, mask, offered = run.trial(iteration)
        count = mask.bit_count()
        flips = {0: "No bit flips", 1: "One bit flips"}.get(count, f"{count} bits flip")
        if offered == fitness:
            return f"{flips}. " + ("A tie goes to the child." if mask else "It still counts.")
        fate = "better, and takes over" if offered > fitness else "worse, and is thrown away"
        return f"{flips}. The child is {fate}."
    if not run.levels:
        return "A child replaces its parent unless it is worse."
    level = int(run.levels.fitness.searchsorted(run.climb.at(iteration)[1]))
    if level >= len(run.dwell):
        return "The top."
    wait = run.levels.waits[level]
    return f"The mean wait here is at most {number(wait, 2 if wait < 10 else 3)} iterations."


class ParentAndChild(Space):
    """The rows stay parent and child after a takeover, or a better child would show as a tie."""

    def __init__(self, run: Ascent) -> None:
        super().__init__(60)
        self.run = run

    def place(self, box: Box) -> None:
        self.box, self.prefix = box, "fitness " * (box.width > 500)
        strip = box.inset(left=48, right=84 if self.prefix else 44)._replace(height=22)
        self.parent, self.child = (
            BitRow(strip._replace(y=box.y + y), self.run.problem.n) for y in (0, 36)
        )
        self.backdrop = [
            mark
            for row, name in ((self.parent, "parent"), (self.child, "child"))
            for mark in (row.blank(), Text(name, box.x, row.box.centre[1], "muted"))
        ]

    def _score(self, row: BitRow, value: float, colour: str) -> Text:
        words = shorten(self.prefix + number(value, 4), self.box.right - row.box.right)
        return Text(words, self.box.right, row.box.centre[1], colour, align="right", bold=True)

    def marks(self, now: Now) -> list[Mark]:
        parent, fitness, mask, offered = self.run.trial(now.step)
        marks = [*self.parent.fill(parent), self._score(self.parent, fitness, "primary")]
        if not now.step:
            return marks
        child, flipped = self.child, ease(now.phase, 0.1, 0.3)
        colour = "ink" if offered == fitness else "good" if offered > fitness else "bad"
        marks += child.fill(parent if flipped < 1 else parent & ~mask, tint("primary", 0.35))
        marks += child.fill(mask & ~parent, colour, flipped)
        marks += child.fill(mask & parent, "faint", flipped)
        if mask:
            cells = child.cells(mask)
            tips = cells[:, :2].mean(1)
            marks.append(Lines(cells, colour, 1.8, alpha=flipped))
            marks.append(Arrows(tips - (0, 13), tips - (0, 1), "ink", 1.6, halo=False))
        if flipped == 1:
            marks.append(self._score(child, offered, colour if mask else "muted"))
        return marks


class Staircases(History):
    """The run, over the stairs of the theory or, with no chain to solve, over other seeds' runs."""

    readout = 0

    def __init__(self, run: Ascent) -> None:
        self.run = run
        times, values = np.array([(t, value) for t, _, value in run.climb.path], float).T
        x, y = self._axes(values)
        own = Series(times, values, "this run", "primary", width=2.6).until(run.climb.iterations)
        rest = self._predicted(run.levels, x.high, y.low) if run.levels else self._others(x.high)
        super().__init__([own, *rest], x, y, height=260)

    def _axes(self, values: np.ndarray) -> tuple[Axis, Axis]:
        _, climb, others, times, levels, dwell = self.run
        right = float(max(climb.iterations, 1))
        if levels:  # a bound that is far too generous runs off the chart, and squeezes nothing
            usual = max(right, min(dwell.sum(), times.max()) * climb.finished)
            right = max(right, min(levels.upper, 2.2 * usual))
        elif np.isfinite(times).all():
            right = max(right, 1.5 * times.mean())
        low = min(values[0], np.median([each[0, 1] for each in others]))
        high = levels.fitness[-1] if levels else max(values[-1], *(run[-1, 1] for run in others))
        high = max(high, values[-1])
        span = high - low or 1
        y = Axis(low - 0.08 * span, high + 0.1 * span, "fitness")
        y = y if np.append(values % 1, high % 1).any() else y.counting(7)
        ticks = {tick: name for tick, name in y.marked(7).items() if tick < high - 0.07 * span}
        x = Axis(-0.008 * right, 1.04 * right, "iterations")
        return x, y._replace(ticks={**ticks, high: number(high, 4)})

    def _predicted(self, levels: Levels, right: float, floor: float) -> list[Series]:
        series = [
            Series(np.append(0, waits.cumsum()).clip(max=2 * right), levels.fitness, *style)
            for waits, style in (
                (levels.most, (f"upper bound: {amount(levels.upper)}", "accent")),
                (self.run.dwell, (f"exact expectation: {amount(self.run.dwell.sum())}", "ink")),
                (levels.least, (f"Sudholt’s bound: {amount(levels.sudholt)}", "secondary", (4, 3))),
            )
        ]
        # A level that some run never reached has no mean.
        arrivals = [
            np.append(run[:, 0], np.inf)[run[:, 1].searchsorted(levels.fitness)]
            for run in self.run.others
        ]
        means = np.mean(arrivals, axis=0)
        shown = np.flatnonzero((means <= right) & (levels.fitness > floor))
        shown = shown[:: -max(1, len(shown) // 30)][::-1]
        measured = Series(means[shown], levels.fitness[shown], outcome(self.run.times), "muted")
        return [
            *(each._replace(width=1.4, held=True, guide=True) for each in series),
            measured._replace(width=0, shape="circle", guide=True),
        ]

    def _others(self, right: float) -> list[Series]:
        series, optimum = [], self.run.problem.optimum
        for other in self.run.others[:20]:
            last, value = other[-1]
            times, values = np.vstack([other, (max(last, right * (value < optimum)), value)]).T
            series.append(Series(times, values, "", tint("muted", 0.4), (), 1, None, True))
        told = f"{len(series)} other seeds" + f"; {outcome(self.run.times)}" * (optimum < math.inf)
        return [each._replace(guide=True, label=told) for each in series]

    def place(self, box: Box) -> None:
        super().place(box)
        if not (levels := self.run.levels):
            return
        panel, flights, tops = self.panel, self.series[1:4], list[Text]()
        upper, _, lower = (panel.curve(s.x, s.y, s.colour, steps=True).points for s in flights)
        between = Area(np.concatenate([upper, np.asarray(lower)[::-1]]), "accent", 0.1, panel.box)
        for flight in flights:
            if (total := np.asarray(flight.x)[-1]) <= panel.x.high:
                x, y = panel.at(total, levels.fitness[-1])
                top = Text(amount(total), x, y - 14, flight.colour, align="centre", bold=True)
                tops += [top] * (not any(top.box.inset(-2).overlap(each.box) for each in tops))
        inside = [top for top in tops if top.box.right <= box.right]
        self.backdrop = [between, *self.backdrop, *inside]
