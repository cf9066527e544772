"""What a reader needs to remake a figure, and how much of that the site gives them."""

import ast
import os
import shlex
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from evoreel.figures import style_file
from evoreel.figures.figure import FigureFile
from evoreel.site import privacy

# What a reader has once they have evoreel.
INSTALLED = {"evoreel", "numpy", "matplotlib", *sys.stdlib_module_names}


class Recipe(NamedTuple):
    figure: str  # the figure file among the downloads, as a shell takes it
    downloads: Sequence[tuple[str, str]] = ()  # where to save each, and its address
    missing: Sequence[str] = ()  # in words
    may_miss: bool = False  # its code has no `inputs`, and files beside it are held back
    libraries: Sequence[str] = ()
    other_font: bool = False  # the site's own is not for handing on


def recipe(
    figure: FigureFile, address: Callable[[Path], str], held: Collection[Path], colours: str = ""
) -> Recipe:
    """`address` is empty for a file that is not published. All paths are resolved.

    `colours` is the address of a style file with the site's colours.
    """
    own = figure.path.resolve()
    code, libraries = _imported(figure)
    undeclared = code if figure.runs_every_time else ()  # `inputs` lists all that code reads
    read = {path for each in undeclared for path in privacy.named(each) if path.is_file()}
    needs = [own, *sorted({*figure.files, *figure.declared(), *code, *read} - {own})]
    given = [path for path in needs if address(path)]
    top = os.path.commonpath([path.parent for path in (own, *given)])
    # The names of data files may be private too, unless the figure file gives them away.
    text = f"{own.name} {own.read_text('utf-8')}"
    withheld = (path.name for path in (own, *sorted(figure.files)) if not address(path))
    missing = [name for name in withheld if name in text]
    if len(given) + len(missing) < len(needs):
        missing.append("other files" if missing else "code or data")
    folders = {figure.folder, *(path.parent for path in code)}
    beside = (
        path for path in held if path.suffix not in (".py", ".pyc") and folders & {*path.parents}
    )
    downloads = [(path.relative_to(top).as_posix(), address(path)) for path in given]
    return Recipe(
        _argument(own.relative_to(top).as_posix()),
        downloads + [(style_file.NAME, colours)] * bool(given and figure.style.colours),
        missing,
        figure.runs_every_time and any(beside),
        sorted(libraries - INSTALLED),
        bool(figure.style.font),
    )


def _argument(path: str) -> str:
    return shlex.quote("./" * path.startswith("-") + path)


def _imported(figure: FigureFile) -> tuple[set[Path], set[str]]:
    """The author's files of code that a figure's own import, and the libraries."""
    code, libraries, waiting = set(), set(), set(figure.code)
    while waiting:
        code |= waiting
        for name in set(_imports(waiting)):
            found = {
                path.resolve()
                for folder in figure.code_folders
                for pattern in (f"{name}.py", f"{name}/**/*.py")
                for path in folder.glob(pattern)
            }
            waiting |= found
            if not found:
                libraries.add(name)
        waiting -= code
    return code, libraries


def _imports(paths: Iterable[Path]) -> Iterator[str]:
    for path in paths:
        with suppress(OSError, SyntaxError, ValueError):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Import):
                    yield from (each.name.partition(".")[0] for each in node.names)
                elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                    yield node.module.partition(".")[0]
