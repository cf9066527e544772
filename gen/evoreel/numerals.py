"""Numbers as a reader expects them, in figures and in prose alike."""

import math
import re
from contextvars import ContextVar
from numbers import Integral, Real
from typing import NamedTuple

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Signs(NamedTuple):
    """How a language writes its numbers."""

    decimal: str = "."
    group: str = ","
    percent: str = "{}%"
    undefined: str = "undefined"


signs = ContextVar("signs", default=Signs())  # noqa: B039 (immutable). `language.speaking` sets it


def _local(text: str) -> str:
    """A number as Python formats it, with the reader's signs."""
    decimal, group, *_ = signs.get()
    return text.translate({ord("."): decimal, ord(","): group, ord("-"): "−"})


def power_of_ten(exponent: int) -> str:
    if -2 <= exponent <= 3:
        return number(10.0**exponent)
    return "10" + str(exponent).translate(_RAISED)


def number(value: float, digits: int = 3) -> str:
    """Round to significant digits: 37,000 or 0.0013 or 3.2×10⁻⁹."""
    if math.isnan(value):
        return signs.get().undefined
    if value < 0:
        return "−" + number(-value, digits)
    if value == 0 or math.isinf(value):
        return "∞" if value else "0"
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    power = int(exponent)
    if not -4 <= power <= 6:
        factor = _local(f"{float(mantissa):.{digits}g}")
        return f"{factor}×10{str(power).translate(_RAISED)}".removeprefix("1×")
    text = f"{float(f'{mantissa}e{power}'):,.{max(0, digits - 1 - power)}f}"
    return _local(text.rstrip("0").rstrip(".") if "." in text else text)


def whole(value: float) -> str:
    """Every digit of a count: 37,214."""
    return _local(f"{round(value):,}")


def fixed(value: float, places: int) -> str:
    """With so many decimal places: 0.50."""
    return _local(f"{value:z,.{places}f}")


def exact(value: float) -> str:
    """A setting, with the digits that its author gave it: 0.125."""
    return _local(f"{value:,.12g}")


def written(value: object) -> str:
    """A count in full, another number rounded, and anything else as it is."""
    if isinstance(value, Integral):
        return whole(int(value))
    return number(float(value)) if isinstance(value, Real) else str(value)


def in_ascii(text: str) -> str:
    """The text, with −3.2×10⁻⁹ as -3.2x10^-9."""
    lowered = {raised: plain for plain, raised in _RAISED.items()}
    text = re.sub("[⁻⁰¹²³⁴-⁹]+", lambda power: "^" + power[0].translate(lowered), text)
    return text.replace("−", "-").replace("×", "x").replace("∞", "inf")


def digits(low: float, high: float) -> int:
    """Significant digits enough to tell apart the values in a range, even one far from zero."""
    offset = max(abs(low), abs(high)) / (high - low) if high > low else 1
    return min(15, 3 + max(0, round(math.log10(offset))))


def percent(share: float) -> str:
    """A whole percentage; near the ends, with digits enough not to say "never" or "always"."""
    if share < 0:
        return f"−{percent(-share)}"
    places = int(0 < share < 0.03 or 0.97 < share < 1)
    while 0 < share < 1 and places < 4 and round(100 * share, places) in (0, 100):
        places += 1
    return per_cent(_local(f"{round(100 * share, places):z.12g}"))


def per_cent(hundredths: str) -> str:
    """A number that is written already, with its percent sign: 85% or 85 %."""
    return signs.get().percent.format(hundredths)
