"""The last site stays whole: a build writes over it, and one that fails is undone.

Other plugins read and write the site's folder as they please, so it cannot be built elsewhere.
But a killed build undoes nothing, so MkDocs' own files wait outside until the last page is made.
"""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

from evoreel.figures.cache import Cache
from evoreel.site.html.pages import MEDIA
from evoreel.site.publishing.allow_list import HIDDEN_FOR_THE_HOST

HIDDEN = ".evoreel-last"


class Backup:
    """Builds of one site take turns: each holds this from before it writes until it ends."""

    def __init__(self, site: Path, docs: Path, cache: Cache) -> None:
        from filelock import FileLock

        self.site = site
        with ExitStack() as stack:
            scratch = Path(stack.enter_context(cache.scratch()))
            self._copy, self._waiting = scratch / "last", scratch / "next"
            stack.enter_context(FileLock(cache.root / "site.lock"))
            self._hidden = _hidden_names(docs, cache)
            self.show()  # in case a build was killed just then
            self._before = self._stamps()
            for name in self._before:
                # A film is only ever replaced, never written into, so a link keeps it.
                (link_or_copy if _is_film(name) else _copy)(site / name, self._copy / name)
            self.close = stack.pop_all().close

    def hide(self) -> None:
        """For the moment in which MkDocs empties the folder. It spares hidden files."""
        _move_all(self.site, self.site / HIDDEN)

    def show(self) -> None:
        if (hidden := self.site / HIDDEN).is_dir():
            _move_all(hidden, self.site)
            shutil.rmtree(hidden)
            self._before = self._stamps()  # moving a file changes its stamp

    def had(self, path: Path) -> bool:
        """Whether the last site has this file in this letter case, which a disk may not tell."""
        return self._name(path) in self._before

    def aside(self, path: Path) -> Path:
        """Where to write one of the site's files, so that it waits for `admit`."""
        inside = path.is_relative_to(self.site)
        return self._waiting / path.relative_to(self.site) if inside else path

    def take_back(self, name: str) -> None:
        """Make a file wait that could only be written in its place."""
        if (path := self.site / name).is_file():
            _move(path, self._waiting / name)
            if name in self._before:
                _copy(self._copy / name, path)

    def admit(self) -> None:
        """Move in all that waits, with the pages last."""
        files = (path for path in self._waiting.rglob("*") if not path.is_dir())
        for path in sorted(files, key=lambda path: path.suffix == ".html"):
            _move(path, self.site / path.relative_to(self._waiting))

    def remove_stale(self, listed: Iterable[Path]) -> None:
        """Remove the last site's files that this build has neither written nor listed.

        Do it before `admit`: where a disk ignores case, an old spelling would be the new file.
        """
        waiting = (path.relative_to(self._waiting).as_posix() for path in self._waiting.rglob("*"))
        current = {*waiting, *map(self._name, listed)}
        for name, stamp in self._stamps().items():
            if self._before.get(name) == stamp and name not in current:
                (self.site / name).unlink()
        self._remove_empty_folders()

    def restore(self) -> None:
        self.show()
        for name, stamp in self._stamps().items():
            if self._before.get(name) != stamp:
                (self.site / name).unlink()
        self._remove_empty_folders()
        for name in self._before:
            if not os.path.lexists(path := self.site / name):
                _move(self._copy / name, path)

    def _name(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.site)).as_posix()

    def _stamps(self) -> dict[str, tuple[int, ...]]:
        """What any write changes. A film's links come and go, and with them its `st_ctime`."""
        stamps: dict[str, tuple[int, ...]] = {}
        for name, entry in self._tree(self.site):
            if not entry.is_dir(follow_symlinks=False):
                found = os.lstat(entry)
                changed = 0 if _is_film(name) else found.st_ctime_ns
                stamps[name] = found.st_ino, found.st_size, found.st_mtime_ns, changed
        return stamps

    def _tree(self, folder: Path, prefix: str = "") -> Iterator[tuple[str, os.DirEntry[str]]]:
        """All that is in a site, by its name from the top. A folder comes after its contents."""
        for entry in list(os.scandir(folder)) if folder.is_dir() else ():
            if prefix or not entry.name.startswith(".") or entry.name in self._hidden:
                if entry.is_dir(follow_symlinks=False):
                    yield from self._tree(Path(entry), f"{prefix}{entry.name}/")
                yield prefix + entry.name, entry

    def _remove_empty_folders(self) -> None:
        for _, entry in self._tree(self.site):
            if entry.is_dir(follow_symlinks=False):
                with suppress(OSError):  # it is not empty
                    Path(entry).rmdir()


def _hidden_names(docs: Path, cache: Cache) -> set[str]:
    """The hidden names that a build has ever put in the site. Any other is the author's."""
    marks = {name: cache.root / f"site{name}" for name in HIDDEN_FOR_THE_HOST}
    for name, mark in marks.items():
        if (docs / name).exists():
            mark.touch()
    return {name for name, mark in marks.items() if mark.exists()}


def link_or_copy(source: Path, target: Path) -> None:
    try:
        target.hardlink_to(source)
    except FileExistsError:
        if not os.path.samestat(source.stat(), target.lstat()):
            target.unlink()
            link_or_copy(source, target)
    except OSError:
        if target.parent.is_dir():
            target.unlink(missing_ok=True)
            shutil.copyfile(source, target)
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            link_or_copy(source, target)


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy2(source, target, follow_symlinks=False)


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        source.replace(target)
    except OSError:  # another disk. A copy into the old file would reach its links too.
        target.unlink(missing_ok=True)
        shutil.move(source, target)


def _is_film(name: str) -> bool:
    return f"/{MEDIA}" in f"/{name}"


def _entries(site: Path) -> list[Path]:
    """Hidden ones, such as .git, are no part of a build."""
    return [path for path in site.glob("*") if not path.name.startswith(".")]


def _move_all(source: Path, target: Path) -> None:
    for path in _entries(source):
        target.mkdir(exist_ok=True)
        path.replace(target / path.name)
