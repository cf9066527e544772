"""Continuous optimisers, their landscapes, and the record of one run or of many."""

from evoreel.search.algorithms import ALGORITHMS
from evoreel.search.checks import check
from evoreel.search.formula import Formula
from evoreel.search.landscapes import LANDSCAPES, NAMED, Landscape
from evoreel.search.objective import adapted
from evoreel.search.plan import Plan
from evoreel.search.runs import run, run_plan, sweep, sweep_plan
from evoreel.search.trace import Names, Sweep, Trace, TracedMark

__all__ = [
    "ALGORITHMS",
    "LANDSCAPES",
    "NAMED",
    "Formula",
    "Landscape",
    "Names",
    "Plan",
    "Sweep",
    "Trace",
    "TracedMark",
    "adapted",
    "check",
    "run",
    "run_plan",
    "sweep",
    "sweep_plan",
]
