"""Which of the files in docs/ are published: an allow-list, made without running any code.

Nothing can tell what an author's code reads. So near code or data a file needs a reason to be
published, and elsewhere on such a site only the web's own types need none.
"""

import ast
import json
import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cached_property
from html import unescape
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from evoreel.errors import BadInput
from evoreel.figures.cache import Cache
from evoreel.figures.figure import FigureFile
from evoreel.figures.replacing import replacing
from evoreel.figures.source import MAX_BYTES
from evoreel.site import links

WEB = re.compile(
    r"\.(a?png|jpe?g|gif|webp|avif|svg|ico|css|m?js|wasm|woff2?|[ot]tf|eot|html?)", re.IGNORECASE
)
FOR_THE_HOST = re.compile(
    r"robots\.txt|CNAME|favicon\.ico|index\.html|404\.html|_headers|_redirects|\.nojekyll"
    r"|\.well-known/.+"
)
TABLES = (".csv", ".tsv", ".xlsx", ".parquet", ".npy", ".npz", ".mat", ".h5", ".pkl", ".db")
NOT_DATA = re.compile(r"^\.|\.(md|toml|pyc?)$", re.IGNORECASE)
QUOTED = re.compile(r"""(?=["'“]([^"'“”\n:]{1,500})["'”:])""")
MARKDOWN = re.compile(r"""[^\s'"/\\]{0,255}\.(?:md|markdown|mdown|mkdn?)\b""", re.IGNORECASE)
VARYING = re.compile(r"\{.*\}|%\d*[sd]|^(?=\.)")  # as in f"log-{seed}.md" and name + ".md"
RECORD = "private.json"  # in the cache, as data outlives its figure and its code
# Settings that name a file for some other reason than to show it.
NO_MENTION = re.compile(r"exclude|ignore|draft|not_in_nav|watch|hooks|markdown_ext|evoreel")


class Source(NamedTuple):
    """A file that the site would have, were nothing held back."""

    name: str  # from the docs folder
    path: Path
    url: str  # from the site's root, not quoted


class AllowList:
    """Starts by holding back all that needs a reason, then takes in the reasons."""

    def __init__(
        self, docs: Path, figures: Iterable[Path], cache: Cache, site_urls: Collection[str] = ()
    ) -> None:
        """`figures` are the figure files that pages refer to, which may lie outside the docs."""
        self.docs, self.site_urls = docs, site_urls
        self.held: dict[str, Source] = {}  # by URL
        self._urls: set[str] = set()
        self._figures = {path.resolve() for path in figures}
        found = list(_walk(docs))
        self._code = [path for path in found if path.suffix.lower() == ".py"]
        tomls = {path.resolve() for path in found if path.suffix.lower() == ".toml"}
        self._tomls = tomls | self._figures
        names = {path: named(path) for path in self._tomls}
        self._named = {each for paths in names.values() for each in paths}
        self._cache = cache
        self._data = _recall(cache.root / RECORD, docs)
        marks = [
            *self._code,
            *self._named,
            *(path for path in self._data if not MARKDOWN.search(path.name)),
            # Code runs in its figure's folder.
            *(toml for toml in names if any(path.suffix.lower() == ".py" for path in names[toml])),
            # What a deleted figure leaves, as a new clone finds it.
            *(p for p in found if p.suffix.lower() in TABLES and p.parent.name == "figures"),
        ]
        self.applies = bool(marks)
        around = docs.resolve().parents
        folders = {path.parent.resolve() for path in marks}
        self._folders = {_caseless(folder) for folder in folders if folder not in around}
        near = (path for path in found if _within(path.parent.resolve(), self._folders))
        data = {
            path for path in near if not (WEB.fullmatch(path.suffix) or NOT_DATA.search(path.name))
        }
        self._remember(data | {path for path in found if path.resolve() in self._named})

    def _remember(self, data: set[Path]) -> None:
        if not data <= self._data:
            self._data |= data
            cache = self._cache
            with suppress(OSError), cache.scratch(), replacing(cache.root / RECORD) as draft:
                listed = sorted(path.relative_to(self.docs).as_posix() for path in self._data)
                draft.write_text(json.dumps(listed), encoding="utf-8")

    def sort(self, files: Sequence[Source], settings: Mapping[str, Any]) -> None:
        """Hold back those of the files that neither a rule nor a setting allows."""
        patterns = publish_patterns(settings)
        if not self.applies:
            return
        wanted = {path for pattern in patterns for path in self.docs.glob(pattern)}
        for file in files:
            self._urls.add(file.url)
            if wanted.isdisjoint((file.path, *file.path.parents)) and self._needs_reason(file):
                self.held[file.url] = file
        by_name = {file.name: file for file in files}
        for text in _mentions(settings):
            for address in links.in_html(text) if "<" in text else [text]:
                self._follow([quote(by_name[address].url) if address in by_name else address], "")
        for file in files:
            if file.url not in self.held:
                self.read_file(file)

    def _needs_reason(self, file: Source) -> bool:
        suffix = file.path.suffix.lower()
        if FOR_THE_HOST.fullmatch(file.name):
            return False
        if suffix == ".toml":
            return not (file.path.resolve() in self._figures or _is_figure(file.path))
        places = (file.path.resolve(), file.path.parent.resolve())  # of a link, both ends
        return not WEB.fullmatch(suffix) or any(_within(each, self._folders) for each in places)

    def is_data(self, page: Path) -> bool:
        """Whether an author's code or figure names this Markdown file, or once did."""
        paths, patterns = self._used
        place, name = page.resolve(), page.name.casefold().rpartition(" ")[2]
        if place in paths or any(
            fnmatchcase(name, pattern) and _within(place, {folder}) for folder, pattern in patterns
        ):
            self._remember({page})
        return page in self._data

    @cached_property
    def _used(self) -> tuple[set[Path], set[tuple[Path, str]]]:
        """The files that are named, and patterns for Markdown files under the code's folders."""
        paths, patterns = set(self._named), set()
        for toml in self._tomls:
            with suppress(OSError, BadInput):
                if b"inputs" in toml.read_bytes():
                    paths |= FigureFile.load(toml).declared()
        for code in filter(Path.is_file, self._code):
            if MARKDOWN.search(text := code.read_text(encoding="utf-8-sig", errors="replace")):
                text, folder = _without_prose(text), code.parent.resolve()
                paths |= _quoted(text, folder)
                names = MARKDOWN.findall(text.casefold())
                patterns |= {(_caseless(folder), VARYING.sub("*", name)) for name in names}
        return paths, patterns

    def read_page(self, url: str, html: str) -> None:
        """Publish what a published page links to or shows."""
        text = unquote(unescape(html)) if self.held else ""
        names = (PurePosixPath(each.removesuffix("/index.html")).name for each in self.held)
        if any(name in text for name in names):  # parsing takes far longer than this
            self._follow(links.in_html(html), url)

    def read_file(self, file: Source) -> None:
        suffix = file.path.suffix.lower()
        if self.held and suffix in (".css", ".html", ".htm", ".svg"):
            text = file.path.read_text(encoding="utf-8", errors="replace")
            if suffix == ".css":
                self._follow(links.in_css(text), quote(file.url))
            else:
                self.read_page(quote(file.url), text)

    def _follow(self, addresses: Iterable[str], page: str) -> None:
        for address in addresses:
            for url in links.paths(address, page, self.site_urls):
                if file := self.held.pop(url, None):
                    self.read_file(file)
                if file or url in self._urls:
                    break


def summary(names: Collection[str]) -> str:
    """One line on the files that were held back. Nobody misses Python's bytecode."""
    names = sorted(name for name in names if "__pycache__/" not in name)
    if not names:
        return ""
    pages = [name for name in names if MARKDOWN.search(name)]
    shown = pages + [name for name in names if name not in pages][:10]  # no page goes unsaid
    listed = ", ".join(shown) + (f" and {more:,} more" if (more := len(names) - len(shown)) else "")
    return (
        f"Held back {len(names):,} file{'s' * (len(names) > 1)} that may be private: {listed}. "
        "To publish one, link to it or list it under the plugin's `publish`."
    )


def publish_patterns(settings: Mapping[str, Any]) -> list[str]:
    """The `publish` option, from the whole of a site's settings."""
    patterns = plugin_options(settings).get("publish") or []
    if not (isinstance(patterns, list) and all(isinstance(each, str) for each in patterns)):
        raise BadInput('Write a list of patterns, as in ["downloads/*.csv"].', "publish")
    for pattern in patterns:
        parts = PurePosixPath(pattern).parts
        if not parts or {"/", ".."} & {*parts} or any("**" in p and p != "**" for p in parts):
            fix = 'Give a path from the docs folder, as in "downloads/*.csv" or "data/**/*.json".'
            raise BadInput(f'"{pattern}" is no pattern for files in it. {fix}', "publish")
    return patterns


def plugins(settings: Mapping[str, Any]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """Each plugin's name and options, from a list or a table of them."""
    listed = settings.get("plugins") or []
    for each in [listed] if isinstance(listed, Mapping) else listed:
        for name, options in each.items() if isinstance(each, Mapping) else [(each, None)]:
            yield name, options or {}


def plugin_options(settings: Mapping[str, Any]) -> Mapping[str, Any]:
    return dict(plugins(settings)).get("evoreel", {})


def _mentions(setting: Any) -> Iterator[str]:
    if isinstance(setting, str):
        yield setting
    elif isinstance(setting, Mapping):
        for key, each in setting.items():
            if not NO_MENTION.match(str(key)):
                yield from _mentions(each)
    elif isinstance(setting, list):
        for each in setting:
            yield from _mentions(each)


def _walk(docs: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(docs, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (Path(folder, name) for name in names)


def _caseless(path: Path) -> Path:
    """Some disks ignore case, and a site must be as private on those."""
    return Path(str(path).casefold())


def _within(path: Path, places: set[Path]) -> bool:
    path = _caseless(path)
    return path in places or not places.isdisjoint(path.parents)


def _is_figure(path: Path) -> bool:
    """Any other TOML may be an author's settings, with their passwords."""
    try:
        FigureFile.load(path)
    except BadInput:
        return False
    return True


def named(figure: Path) -> set[Path]:
    """The files that a figure file or code has in quotes, though it or they may be faulty."""
    with suppress(OSError), figure.open(encoding="utf-8", errors="replace") as file:
        return _quoted(file.read(MAX_BYTES), figure.parent)
    return set()


def _quoted(text: str, folder: Path) -> set[Path]:
    found = set()
    for name in QUOTED.findall(text):
        with suppress(OSError, ValueError, NotImplementedError):  # most text is no path
            path = folder / name
            if path.suffix.lower() in (".py", *TABLES) or path.is_file():
                found.add(path.resolve())
            if re.search(r"[*?[]", name) and re.search(r"\.\w+$|/\*+$", name):
                found |= {each.resolve() for each in folder.glob(name) if each.is_file()}
    return {path for path in found if path.suffix.lower() != ".toml" or not _is_figure(path)}


def _without_prose(code: str) -> str:
    """A comment or a docstring that mentions a page does not read it."""
    try:
        tree = ast.parse(code)
    except (SyntaxError, ValueError):
        return code
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ""
    return ast.unparse(tree)


def _recall(record: Path, docs: Path) -> set[Path]:
    """What counted as data in earlier builds, and is still there."""
    with suppress(OSError, ValueError):
        return {docs / name for name in json.loads(record.read_bytes()) if (docs / name).is_file()}
    return set()
