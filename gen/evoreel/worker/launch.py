"""Where a worker's process comes from: one in which no author's code has run, started early."""

import os
import subprocess
import sys
import threading
import weakref
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from evoreel.worker.libraries import installed, is_library, search_path

FORKS = sys.platform == "linux"  # elsewhere forking is unsafe or impossible
_START = "import sys; sys.path[:] = sys.argv[1:]; import evoreel.worker.main as m; m.{}"
# glibc's own ceilings. It starts far lower, and hands each large array's memory back to Linux, so
# that the next step pays for it again: a quarter of the time of a vectorised objective.
_KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(64 << 20)}
_GLANCE = 100_000  # bytes
_lock = threading.RLock()
_source: Any = None  # a `Template` or a `_Spare`
_surroundings: object = None  # in which that was started


class _Spare:
    """A new interpreter, for one worker."""

    def __init__(self, command: list[str], environment: dict[str, str]) -> None:
        pipes: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        # Ctrl-C is for the build, which then stops all that this began.
        self.process = subprocess.Popen(command, env=environment, start_new_session=True, **pipes)
        self._unwanted = weakref.finalize(self, _end, self.process)

    def take(self) -> "subprocess.Popen[bytes]":
        global _source
        _source = None
        self._unwanted.detach()
        return self.process


def _end(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    process.communicate()


def warm(lean: bool = False) -> None:
    """Start a process now, so that its imports are done when a figure needs it.

    A `lean` one leaves the libraries that paint to its workers.
    """
    global _source, _surroundings
    # With a fixed hash seed, a set of strings comes in the same order in every run.
    fixed = {"PYTHONHASHSEED": "0", "PYTHONDONTWRITEBYTECODE": "1", "PYTHONIOENCODING": "utf-8"}
    usual = {"OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "agg"}
    usual |= _KEEP_MEMORY
    environment = {**usual, **os.environ, **fixed}
    start = f"template({lean})" if FORKS else "main()"
    command = [sys.executable, "-c", _START.format(start), *search_path()]
    now = command, environment, installed()
    with _lock:
        if _source and _surroundings == now and _source.process.poll() is None:
            return
        if FORKS:
            from evoreel.worker.template import Template

        _source, _surroundings = (Template if FORKS else _Spare)(command, environment), now


def warm_for(figures: Iterable[Path], kept: bool) -> None:
    """`warm`, if by their text some figure files may run code: with `kept`, in spite of the cache.

    It is a guess, which only decides whether a process starts early.
    """
    for figure in figures:
        with suppress(OSError):
            if figure.is_file() and figure.stat().st_size < _GLANCE:
                text = figure.read_bytes()
                if b".py" in text and not (kept and b"inputs" in text):
                    return warm()


def stop() -> None:
    if source := _source:
        source.process.kill()
        source.process.wait()


def fresh(folders: Iterable[Path]) -> Any:
    """A process for the worker of code in these folders: a `Popen`, or its like."""
    with _lock:
        warm(lean=any(map(_bears_on_imports, folders)))
        return _source.take()


def _bears_on_imports(folder: Path) -> bool:
    """Whether it has matplotlib's settings, or a module named as a library is: packaging.py."""
    packages = (each.parent for each in folder.glob("*/__init__.py"))
    namesake = any(is_library(each.stem) for each in (*folder.glob("*.py"), *packages))
    return namesake or (folder / "matplotlibrc").exists()
