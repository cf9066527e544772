"""What an author's module held just after it was loaded, so that each run can start from that."""

import functools
import hashlib
import io
from collections.abc import Callable, Iterator
from types import FunctionType, ModuleType
from typing import Any

from cloudpickle import Pickler, register_pickle_by_value, unregister_pickle_by_value

from evoreel import seeding

_MEMOISED = type(functools.cache(len))


class _Summariser(Pickler):
    """Pickle alone would take a memoised function by its name, and miss what it remembers.

    What this writes is never read back.
    """

    module = ""
    names: dict[str, Any]
    memoised: list[Any]

    def reducer_override(self, held: Any) -> Any:
        if type(held) is _MEMOISED and held.__module__ == self.module:
            self.memoised.append(held)
            return tuple, ([held.__wrapped__, held.cache_info().misses],)
        if type(held) is FunctionType and held.__globals__ is self.names:  # which are summed anyway
            own = held.__code__, held.__defaults__, held.__kwdefaults__, held.__closure__
            return list, (), (*own, vars(held))
        reduced = super().reducer_override(held)
        if isinstance(held, type) and held.__module__ == self.module and type(reduced) is tuple:
            return list, ([held.__qualname__],), reduced[2]  # less the id that each load gives it
        return reduced


class Snapshot:
    def __init__(self, module: ModuleType) -> None:
        self.module, self._memoised = module, list[Any]()
        self._summary()  # pickling leaves notes of its own on classes, the first time
        self.summary, self._names = self._summary(), self._held()
        self._undo = [undo for each in self._names.values() for undo in _undoing(each)]
        self._undo += [each.cache_clear for each in self._memoised]

    def changed(self) -> bool:
        return self.summary is None or self._summary() != self.summary

    def rewind(self) -> None:
        """Undo the usual changes: a counter, a history, a generator. `changed` tells of others."""
        for name in self._held().keys() - self._names.keys():
            delattr(self.module, name)
        vars(self.module).update(self._names)
        for undo in self._undo:
            undo()

    def _held(self) -> dict[str, Any]:
        return {
            key: each for key, each in vars(self.module).items() if not key[:2] == key[-2:] == "__"
        }

    def _summary(self) -> bytes | None:
        """All that the module holds, in brief; nothing if that cannot be told."""
        summary, rest = hashlib.sha256(), io.BytesIO()
        summariser = _Summariser(rest, 5, lambda data: summary.update(data.raw()))
        summariser.module, summariser.memoised = self.module.__name__, []
        summariser.names = vars(self.module)
        try:
            register_pickle_by_value(self.module)
            try:
                summariser.dump(self._held())
            finally:
                unregister_pickle_by_value(self.module)
        except Exception:  # an open file, a connection
            return None
        self._memoised = summariser.memoised
        summary.update(rest.getbuffer())
        return summary.digest()


def _undoing(held: Any) -> Iterator[Callable[[], object]]:
    if type(held) is list:
        yield functools.partial(held.__setitem__, slice(None), held.copy())
    elif type(held) in (dict, set):
        yield held.clear
        yield functools.partial(held.update, held.copy())
    elif undo := seeding.rewinder(held):
        yield undo
