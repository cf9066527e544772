"""The keys that say what is climbed, by which algorithm, and under what noise."""

from collections.abc import Sequence
from typing import Any, Literal, Self

import numpy as np
from pydantic import field_validator, model_validator

from evoreel.draws import MAX_SEED
from evoreel.errors import BadInput, blame, blame_instead
from evoreel.figures.kind import Kind, Side
from evoreel.figures.model import Code, respell
from evoreel.kinds.phrases import shared
from evoreel.learning.theory import noise
from evoreel.learning.theory.climber import MAX_SAMPLES, NAMES, Climber
from evoreel.learning.theory.problems import Problem, benchmark, benchmark_name, objective
from evoreel.numerals import number

# Each model, and the name of the one number that sets its strength.
NOISES: dict[str, tuple[type[noise.Noise], str]] = {
    "one-bit": (noise.OneBit, "p"),
    "gaussian": (noise.Gaussian, "sigma"),
    "multiplicative": (noise.Multiplicative, "spread"),
    "symmetric": (noise.Symmetric, ""),
    "reverse": (noise.Reverse, ""),
}


def companions(seed: int, count: int) -> list[int]:
    """The seeds of many runs. Each seed of a figure has its own."""
    return [(seed * count + index) % MAX_SEED for index in range(count)]


class OnBenchmark(Kind):
    problem: str = "onemax"
    """One of "onemax", "leading-ones" and "needle"."""
    algorithm: Literal["ea", "rls"] = "ea"
    """The (1+1)-EA, or randomised local search."""

    @field_validator("problem")
    @classmethod
    def _is_benchmark(cls, name: str) -> str:
        if ".py" in name and "objective" in cls.model_fields:
            raise BadInput(f'For a function of your own, write objective = "{name}".')
        return benchmark_name(name)

    def task(self, n: int) -> Problem:
        return benchmark(self.problem, n)

    def climber(self, n: int) -> Climber:
        return Climber(self.task(n), self.algorithm)

    @property
    def problem_title(self) -> str:
        return benchmark(self.problem, 1).name

    @property
    def subject(self) -> str:
        return f"{'The ' * (self.algorithm == 'ea')}{NAMES[self.algorithm]} on {self.problem_title}"

    def common_problem(self, sides: Sequence[Side]) -> list[str]:
        """For the note of a comparison, whose panels are named for what differs."""
        return shared([side.spec.problem_title * bool(side.label)] for side in sides)

    def labelled(self, sides: Sequence[Side]) -> list[tuple[str, Any]]:
        """Each side's run, under a name fit for a reader."""

        def name(side: Side) -> str:
            spec = side.spec
            proper = {spec.problem: spec.problem_title, spec.algorithm: NAMES[spec.algorithm]}
            if isinstance(samples := getattr(spec, "samples", 1), str):
                proper[samples] = f"samples = {samples}"
            words = [proper.get(word, word) for word in side.label.split(", ")]
            return ", ".join(words) or spec.problem_title

        return [(name(side), side.run) for side in sides]


class OnAnything(OnBenchmark):
    objective: Code | None = None
    """Your own function instead, as "mine.py:f": from an array of 0s and 1s to a number."""
    optimum: float | None = None
    """The value of `objective` that ends a run. Up to 11 bits it is found by trying all strings."""

    @model_validator(mode="after")
    def _one_problem(self) -> Self:
        if self.objective and "problem" in self.model_fields_set:
            raise BadInput("An objective takes the place of a problem. Remove one.", "objective")
        if self.optimum is not None and not self.objective:
            raise BadInput("A benchmark knows its optimum. Remove this key.", "optimum")
        return self

    def unused(self) -> set[str]:
        return {"problem"} if self.objective else set()

    def task(self, n: int) -> Problem:
        if self.objective:
            return objective(self.code(self.objective), n, self.optimum)
        return super().task(n)

    @property
    def problem_title(self) -> str:
        return self.objective.rpartition(":")[2] if self.objective else super().problem_title


class UnderNoise(OnAnything):
    noise: Literal["none", "one-bit", "gaussian", "multiplicative", "symmetric", "reverse"] = "none"
    """How a reading of the fitness goes wrong."""
    strength: float | None = None
    """The chance of a misread bit (0.5), the normal's σ (1), or the factor's spread (0.1)."""
    threshold: float | Literal["smooth"] = 0
    """How much better a child must look, or "smooth"."""
    samples: int | str = 1
    """Readings averaged for each value: up to 1,000, or a formula such as "ceil(n / log(n))"."""

    @field_validator("threshold", mode="before")
    @classmethod
    def _is_threshold(cls, value: Any) -> Any:
        value = respell(value, ["smooth"])
        return value if value == "smooth" else noise.real(value, "", 0, 1e9)

    @model_validator(mode="after")
    def _has_strength(self) -> Self:
        with blame_instead("strength"):
            self.model()
        return self

    def model(self) -> Any:
        make, knob = NOISES.get(self.noise, (lambda: None, ""))
        if self.strength is not None and not knob:
            raise BadInput(f'Noise "{self.noise}" has no strength. Remove this key.')
        return make(**({} if self.strength is None else {knob: self.strength}))

    def samples_at(self, n: int) -> int:
        count: float = self.samples if isinstance(self.samples, int) else 0
        if isinstance(self.samples, str):
            from evoreel.expression import parse

            with blame("samples"):
                count = float(parse(self.samples).evaluate({"n": np.array([n])})[0])
        if not (1 <= count <= MAX_SAMPLES and count % 1 == 0):
            problem = f"It is {count:g} at n = {n}. Use a whole number from 1 to {MAX_SAMPLES:,}."
            raise BadInput(problem, "samples")
        return int(count)

    def climber(self, n: int) -> Climber:
        return Climber(
            self.task(n), self.algorithm, self.model(), self.threshold, self.samples_at(n)
        )

    def conditions(self, sides: Sequence[Side]) -> list[str]:
        """The problem, the noise and any unusual algorithm, as far as all sides share them."""

        def words(spec: UnderNoise) -> list[str]:
            knob = NOISES.get(spec.noise, (None, ""))[1]
            strength = knob and f"{knob} = {number(getattr(spec.model(), knob))}"
            return [
                NAMES[spec.algorithm] * (spec.algorithm != "ea"),
                spec.problem_title,
                f"{spec.noise} noise".replace("gaussian", "Gaussian") * (spec.noise != "none"),
                strength.replace("sigma", "σ"),
            ]

        return shared(words(side.spec) for side in sides)
