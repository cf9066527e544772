"""Following an author's run: every number of every step, and whole copies of a few steps."""

import copy
import linecache
import sys
import zlib
from array import array
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from pathlib import Path
from reprlib import repr as brief
from typing import Any

import numpy as np

from evoreel.errors import BadInput, suggest
from evoreel.figures import authored

MOST_STEPS, MOST_NUMBERS = 3_000_000, 40_000_000
# A run is kept whole while it is this small. A longer one is run again for the steps on show.
WHOLE_STEPS, WHOLE_BYTES = 2_000, 30_000_000
MOST_TURNS = 24  # a text that changes no more often than this marks the run's turning points
EXAMPLE = 'yield {"length": length, "route": route}'
_USUAL = {float, int, bool, np.float64, np.int64}

Entries = dict[str, Any]


def at_line(file: str, line: int | None, problem: str) -> BadInput:
    text = linecache.getline(file, line or 0).strip()
    return BadInput(f"{Path(file).name}, line {line}: {problem}" + f"\n    {text}" * bool(text))


@dataclass
class Run:
    seed: int
    length: int = 0
    series: dict[str, np.ndarray] = field(default_factory=dict)  # each [length]
    kept: dict[int, Entries] = field(default_factory=dict)  # by step
    turns: set[int] = field(default_factory=set)
    weight: int = 0  # the bytes of one step's arrays
    checksum: int = 0  # of its first and last steps
    histories: dict[str, np.ndarray] = field(default_factory=dict)  # of arrays, once asked for
    sketches: dict[int, Any] = field(default_factory=dict)  # by step, once drawn


class _Missing(BadInput, AttributeError):
    """An AttributeError too, for `hasattr` and `getattr`."""


class Step:
    """The `now` that `draw` is given. A step's own entries hide the names below."""

    def __init__(self, run: Run, step: int, replay: Callable[[], Iterable[Any]]) -> None:
        self._run, self._step, self._names = run, step, list(run.kept[step])
        self._replay = replay
        self.step, self.last = step, step == run.length - 1
        # Copies, since steps share the arrays that did not change, and `draw` may write in them.
        vars(self).update({name: _copy(value) for name, value in run.kept[step].items()})

    def history(self, name: str) -> np.ndarray:
        """A number, a point or an array at every step so far."""
        run = self._run
        if not isinstance(name, str) or name in run.series or name not in self._names:
            values = series_named(run, name)
        elif (values := run.histories.get(name)) is None:  # type: ignore[assignment]
            whole = len(run.kept) == run.length
            steps = (run.kept[step] for step in range(run.length)) if whole else self._replay()
            values = run.histories[name] = _stacked(steps, name, run.length)
        values = values[: self._step + 1]
        values.flags.writeable = False
        return values

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        raise _Missing(f'run yields no "{name}". {suggest(name, self._names)}')

    def __getitem__(self, name: str) -> Any:
        return getattr(self, name)


def _stacked(steps: Iterable[Any], name: str, length: int) -> np.ndarray:
    fix = "For a history, yield numbers in the same shape at every step."
    stack = np.empty(0)
    for step, yielded in enumerate(steps):
        value = _entries(yielded)[name]
        try:
            found = np.asarray(value, float)
            if not step:
                if found.size * length > MOST_NUMBERS:
                    problem = f'The history of "{name}" would be over {MOST_NUMBERS:,} numbers.'
                    raise BadInput(f"{problem} Let run keep the part that you draw.")
                stack = np.empty((length, *found.shape))
            stack[step] = found if value is None else found.reshape(stack.shape[1:])
        except BadInput:
            raise
        except (TypeError, ValueError):
            raise BadInput(f'"{name}" is {brief(value)} at step {step:,}. {fix}') from None
    return stack


def _entries(yielded: Any) -> Mapping[str, Any]:
    if isinstance(yielded, Mapping):
        return yielded
    if is_dataclass(yielded):
        return {each.name: getattr(yielded, each.name) for each in fields(yielded)}
    if hasattr(yielded, "_asdict"):
        return yielded._asdict()
    raise BadInput(f"run yields {brief(yielded)}. Yield a dict for each step: {EXAMPLE}.")


def series_named(run: Run, name: Any) -> np.ndarray:
    if not isinstance(name, str):
        fix = 'Name a number that run yields, as in frame.chart("length").'
        raise BadInput(f"{brief(name)} is not a name. {fix}")
    if name not in run.series:
        yielded = any(name in entries for entries in run.kept.values())
        problem = f'"{name}" is not one number a step.' if yielded else f'run yields no "{name}".'
        raise BadInput(f"{problem} {suggest(name, run.series)}")
    return run.series[name]


def _copy(value: Any) -> Any:
    return (
        value.copy()
        if type(value) is np.ndarray and value.dtype != object
        else copy.deepcopy(value)
    )


def _weight(value: Any) -> int:
    """Roughly, in bytes."""
    if isinstance(value, list | tuple) and value:
        return len(value) * (16 + _weight(value[0]))
    return getattr(value, "nbytes", 0) or sys.getsizeof(value)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | np.integer | np.floating | np.bool_) or (
        getattr(value, "shape", None) == () and np.asarray(value).dtype.kind in "biuf"
    )


class _Follower:
    def __init__(self, run: Run, first: Entries) -> None:
        self.run, self.names = run, set(first)
        for name in first:
            if not isinstance(name, str):
                raise BadInput(f"{brief(name)} cannot name an entry. Use text: {EXAMPLE}.")
        # A None may stand for a number that is not known yet.
        self.columns = {
            name: array("d") for name, value in first.items() if value is None or _is_number(value)
        }
        self.types = {name: np.asarray(first[name]).dtype.kind for name in self.columns}
        self.texts: dict[str, tuple[str, list[int]]] = {
            name: (value, []) for name, value in first.items() if isinstance(value, str)
        }
        self.most = min(MOST_STEPS, MOST_NUMBERS // max(1, len(self.columns)))
        self.before: Entries = {}
        self.bytes = 0

    def note(self, step: int, entries: Mapping[str, Any]) -> None:
        if entries.keys() != self.names:
            name = sorted(map(str, self.names ^ entries.keys()))[0]
            has = "has no" if name in self.names else "is the first to have"
            fix = "Yield the same names at every step, with None where there is no value."
            raise BadInput(f'Step {step:,} {has} "{name}". {fix}')
        if step == self.most:
            fix = "Let its loop end, or yield only every hundredth step."
            raise BadInput(f"run has not ended after {step:,} steps, which is the limit. {fix}")
        for name, column in self.columns.items():
            value = entries[name]
            if type(value) in _USUAL or _is_number(value):
                column.append(value)
            elif value is None:
                column.append(np.nan)
            elif self.types[name] == "O" and np.isnan(column).all():
                self.columns = {key: each for key, each in self.columns.items() if key != name}
            else:
                fix = "Yield one number under that name at every step."
                raise BadInput(
                    f'"{name}" was a number, but is {brief(value)} at step {step:,}. {fix}'
                )
        for name, (text, turns) in self.texts.items():
            if len(turns) <= MOST_TURNS and str(entries[name]) != text:
                self.texts[name] = str(entries[name]), [*turns, step]

    def keep(self, step: int, entries: Mapping[str, Any]) -> None:
        kept: Entries = {}
        for name, value in entries.items():
            before = self.before.get(name)
            if type(value) is type(before) is np.ndarray and np.array_equal(value, before):
                kept[name] = before
                continue
            try:
                kept[name] = _copy(value)
            except (TypeError, copy.Error):
                fix = "Yield numbers, text, lists or arrays."
                raise BadInput(
                    f'"{name}" is a {type(value).__name__}, which cannot be copied. {fix}'
                ) from None
            self.bytes += _weight(value)
        self.before = self.run.kept[step] = kept
        self.run.weight = self.bytes // len(self.run.kept)

    def finish(self) -> None:
        for name, column in self.columns.items():
            values, kind = np.frombuffer(column), self.types[name]
            if kind == "b" and np.isin(values, (0, 1)).all():
                values = values.astype(bool)
            elif kind in "iu" and (abs(values) < 2**53).all() and not (values % 1).any():
                values = values.astype(np.int64)
            self.run.series[name] = values
        changes = (turns for _, turns in self.texts.values() if len(turns) <= MOST_TURNS)
        self.run.turns = {step for turns in changes for step in turns}


def follow(steps: Iterable[Any], seed: int, wanted: Collection[int] | None = None) -> Run:
    """Take a run to its end, keeping the `wanted` steps: by default all, while that is cheap."""
    run = Run(seed)
    with authored.stepping(lambda: run.length):
        _fill(run, iter(steps), wanted)
    return run


def _fill(run: Run, source: Iterator[Any], wanted: Collection[int] | None) -> None:
    follower = None
    for step, entries in enumerate(source):
        try:
            if type(entries) is not dict:
                entries = _entries(entries)
            if follower is None:
                follower, run.checksum = _Follower(run, dict(entries)), _checksum(entries)
            follower.note(step, entries)
            if (
                step in wanted
                if wanted is not None
                else step < WHOLE_STEPS and follower.bytes < WHOLE_BYTES
            ):
                follower.keep(step, entries)
        except BadInput as error:
            raise _at_yield(source, str(error)) from None
        except OverflowError:
            problem = "A number is too large to chart. Yield its logarithm, or yield it as text."
            raise _at_yield(source, problem) from None
        run.length = step + 1
    if follower:
        follower.finish()
        run.checksum = _checksum(entries, run.checksum)


def _checksum(entries: Mapping[str, Any], earlier: int = 0) -> int:
    for value in entries.values():
        plain = type(value) is np.ndarray and value.dtype.kind in "biuf"  # which prints slowly
        earlier = zlib.crc32(value.tobytes() if plain else ascii(value).encode(), earlier)
    return earlier


def _at_yield(source: Any, problem: str) -> BadInput:
    while hasattr(inner := getattr(source, "gi_yieldfrom", None), "gi_frame"):
        source = inner
    if frame := getattr(source, "gi_frame", None):
        return at_line(frame.f_code.co_filename, frame.f_lineno, problem)
    return BadInput(problem)
