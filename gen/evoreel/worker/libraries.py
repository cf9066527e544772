"""Where a worker imports from, and which of that is not the author's."""

import os
import sys
import sysconfig
from importlib.machinery import PathFinder
from pathlib import Path

STANDARD, OURS = sysconfig.get_path("stdlib"), str(Path(__file__).parents[1])


def search_path() -> list[str]:
    """The folders from which a worker imports."""
    return [str(Path(each).absolute()) for each in sys.path]


def library_folders() -> tuple[str, ...]:
    """The folders of Python, its packages and evoreel. All else is the author's."""
    roots = [STANDARD, OURS, *(each for each in map(str, sys.path) if each.endswith("-packages"))]
    return tuple(each + os.sep for root in roots for each in (root, os.path.realpath(root)))


def is_library(name: str) -> bool:
    """Whether an installed package has a module of this name."""
    packages = [each for each in search_path() if each.endswith("-packages")]
    return bool(PathFinder.find_spec(name, packages))


def installed() -> list[str]:
    """Every installed package, with its version."""
    return sorted({each.name for folder in sys.path for each in Path(folder).glob("*.dist-info")})
