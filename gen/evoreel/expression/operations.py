"""All that an expression can do, each for NumPy and for JavaScript."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np


class Operation(NamedTuple):
    numpy: Callable[..., Any]
    javascript: str  # a template; conditions give 0 or 1, so that they count in arithmetic


def _power(base: Any, exponent: Any) -> Any:
    """`**` gives the same square, but slowly."""
    return np.square(base) if base.ndim and not exponent.ndim and exponent == 2 else base**exponent


CONSTANTS = {"pi": math.pi, "e": math.e, "inf": math.inf}

OPERATORS = {
    "+": Operation(np.add, "({} + {})"),
    "-": Operation(np.subtract, "({} - {})"),
    "*": Operation(np.multiply, "({} * {})"),
    "/": Operation(np.divide, "({} / {})"),
    "%": Operation(np.mod, "((a, b) => a % b + (a % b * b < 0 ? b : 0))({}, {})"),
    "^": Operation(_power, "Math.pow({}, {})"),
    "negate": Operation(np.negative, "(-{})"),
    "<": Operation(np.less, "(+({} < {}))"),
    "<=": Operation(np.less_equal, "(+({} <= {}))"),
    ">": Operation(np.greater, "(+({} > {}))"),
    ">=": Operation(np.greater_equal, "(+({} >= {}))"),
    "==": Operation(np.equal, "(+({} === {}))"),
    "!=": Operation(np.not_equal, "(+({} !== {}))"),
    "and": Operation(np.logical_and, "(+({} !== 0 && {} !== 0))"),
    "or": Operation(np.logical_or, "(+({} !== 0 || {} !== 0))"),
    "not": Operation(np.logical_not, "(+({} === 0))"),
    "if": Operation(np.where, "({} !== 0 ? {} : {})"),
}

FUNCTIONS = {
    name: Operation(getattr(np, name), f"Math.{name}({{}})")
    for name in (
        *("abs", "sign", "floor", "ceil", "sqrt", "exp", "log", "log2", "log10"),
        *("sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh"),
    )
}

# Each folds a series, or several arguments, into one number.
FOLDS = {
    "min": Operation(np.minimum, "Math.min({}, {})"),
    "max": Operation(np.maximum, "Math.max({}, {})"),
    "sum": OPERATORS["+"],
    "mean": OPERATORS["+"],
    "prod": OPERATORS["*"],
    "any": OPERATORS["or"],
    "all": OPERATORS["and"],
}


def _rough(wave: np.ufunc, side: int, angles: np.ndarray) -> np.ndarray:
    """A little above (1) or below (-1) a sine or cosine, in single precision.

    Rounding moves an angle by up to 2^-24 of itself, and the result is good to 2^-22.
    """
    angles = angles.astype(np.float32)
    slack = side * 2.0**-21 * (1 + float(abs(angles).max(initial=0)))
    return (wave(angles) + slack).astype(float)


# For floors. No text can spell these.
ROUGH = {
    f"{name} {side:+}": Operation(partial(_rough, getattr(np, name), side), "")
    for name in ("sin", "cos")
    for side in (1, -1)
}

OPERATIONS = OPERATORS | FUNCTIONS | FOLDS | ROUGH
