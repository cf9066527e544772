"""A site's pages, and the figures and files that they need."""

import os
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from evoreel.errors import BadInput
from evoreel.figures import style_file
from evoreel.figures.cache import FOLDER, Cache, Entry
from evoreel.figures.figure import FigureFile
from evoreel.figures.pipeline import Job, Manifest
from evoreel.language import ENGLISH, Language
from evoreel.scene.style import PLAIN
from evoreel.site.html import assets, clips, embed, live, moment_links, player, syntax
from evoreel.site.html.syntax import Reference

ASSETS = "assets/evoreel"
MEDIA = f"{ASSETS}/media"
LIVE = f"{ASSETS}/{live.SCRIPT}"
COLOURS = f"{ASSETS}/{style_file.NAME}"
CLEAR = f"{ASSETS}/clear.gif"
Builder = Callable[[Sequence[Job]], list[Manifest | BadInput]]


class Page(NamedTuple):
    """A page whose HTML still has `syntax`'s marks."""

    name: str  # its Markdown file, from the docs folder
    html: str
    url: str  # from the site's root
    link: Callable[[str], str]  # such a URL, as this page must write it


class Poster(NamedTuple):
    url: str  # from the site's root
    size: Sequence[int]
    alt: str
    film: bool  # whose MP4 lies beside it


def load(path: Path, language: Language = ENGLISH) -> FigureFile | BadInput:
    if path.suffix.lower() != ".toml":
        meant = path.with_suffix(".toml").name
        return BadInput(f'A figure file\'s name ends in .toml. Did you mean "{meant}"?', path.name)
    try:
        return FigureFile.load(_from_here(path), language)
    except BadInput as error:
        return error


def _from_here(path: Path) -> Path:
    """Messages name a figure by its path from the current folder."""
    here = Path.cwd()
    return path.relative_to(here) if path.is_relative_to(here) else path


@dataclass
class Site:
    """Figures go by their paths from the docs folder, so two of one name never meet."""

    root: Path  # where mkdocs.yml is
    docs: Path
    pages: Sequence[Page]  # in the reader's order
    # What the host makes of a path from the docs folder: it may have one for each language.
    resolve: Callable[[str], str] = str
    language: Language = ENGLISH
    edition: str = ""  # tells its media from those of the same figures in another language
    published: Mapping[str, str] = field(default_factory=dict)  # the docs' files, with their URLs
    results: dict[str, Manifest | BadInput] = field(default_factory=dict)
    videos: dict[str, Entry | BadInput] = field(default_factory=dict)  # what `clips` found
    places: dict[str, list[tuple[str, str]]] = field(default_factory=dict)  # by page: (figure, id)
    video: bool = False  # films play as plain video
    errors: dict[str, None] = field(default_factory=dict)  # messages, each once
    live_fragments: dict[str, set[str]] = field(default_factory=dict)  # by the page linked to

    def shown(self) -> dict[str, bool]:
        """Every figure that a page refers to, and whether one shows it."""
        shown: dict[str, bool] = {}
        for page in self.pages:
            for reference in syntax.references(page.html):
                key = self.key(reference)
                if not clips.is_clip(key):
                    shown[key] = shown.get(key, False) or reference.claim is None
        return shown

    def clips_on(self, page: Page) -> list[str]:
        """The videos of the author's own that a page shows."""
        return list(filter(clips.is_clip, map(self.key, syntax.references(page.html))))

    def build(self, builder: Builder, video: bool = False) -> None:
        """Measure every figure that a page refers to, and paint those that one shows."""
        self.places = {page.name: self.places_on(page) for page in self.pages}
        self.videos = {
            key: clips.examined(self.docs, key, self._cache)
            for page in self.pages
            for key in self.clips_on(page)
        }
        self.video = video
        self._build_figures(self.shown(), builder)

    def rebuild(self, page: Page, builder: Builder) -> None:
        """Build again the figures that one page refers to."""
        keys = set(map(self.key, syntax.references(page.html)))
        self._build_figures({k: shown for k, shown in self.shown().items() if k in keys}, builder)

    def _build_figures(self, figures: Mapping[str, bool], builder: Builder) -> None:
        marks = (each for page in self.pages for each in syntax.references(page.html))
        walked = [(self.key(each), each.claim or "") for each in marks if each.walks]
        jobs = {}
        for key, shown in figures.items():
            figure = load(self.path(key), self.language)
            if isinstance(figure, BadInput):
                self.results[key] = figure
            else:
                orders = player.orders(figure, self.video) if shown else []
                stills = moment_links.orders(figure, {name for of, name in walked if of == key})
                jobs[key] = Job(figure, orders + stills, check=True)
        self.results.update(zip(jobs, builder(list(jobs.values())), strict=True))

    def drop(self, pages: Collection[str]) -> None:
        """Leave out these pages, and the figures that only they have."""
        self.pages = [page for page in self.pages if page.name not in pages]
        wanted = {*self.shown(), *(key for page in self.pages for key in self.clips_on(page))}
        self.results = {key: each for key, each in self.results.items() if key in wanted}
        self.videos = {key: each for key, each in self.videos.items() if key in wanted}

    def refuse(self, key: str, problem: str) -> None:
        """Give a fault in place of a figure, unless it has one already."""
        if isinstance(self.results.get(key), Manifest):
            self.results[key] = error = BadInput(problem, file=_from_here(self.path(key)))
            self.errors[str(error)] = None

    def opened(self) -> dict[str, frozenset[Path]]:
        """By figure, the files that its code was seen to open."""
        return {key: manifest.opened for key, manifest in self.manifests().items()}

    def key(self, reference: Reference) -> str:
        return self.resolve(syntax.from_docs(reference.page, reference.path))

    def places_on(self, page: Page) -> list[tuple[str, str]]:
        """Where a page's marks put figures, with ids that the page has not used yet."""
        places: list[tuple[str, str]] = []
        for reference in syntax.references(page.html):
            if reference.claim is None:
                key = self.key(reference)
                stem = f"figure-{embed.slug(Path(key).stem)}"
                taken = {id for _, id in places}
                ids = (f"{stem}-{n}" if n > 1 else stem for n in count(1))
                taken |= set(re.findall(r'<figure [^>]*?id="([^"]*)"', page.html))
                places.append((key, reference.id or next(id for id in ids if id not in taken)))
        return places

    def path(self, key: str) -> Path:
        return Path(os.path.normpath(self.docs / key))

    def manifests(self) -> Mapping[str, Manifest]:
        return {key: each for key, each in self.results.items() if isinstance(each, Manifest)}

    def media(self, key: str, name: str) -> str:
        """Where one of a figure's files goes in the site."""
        folder = "/".join("_up" if part == ".." else part for part in key[:-5].split("/"))
        return f"{MEDIA}{self.edition}/{folder}/{name}"

    def clip_poster(self, key: str) -> str:
        return f"{MEDIA}/{key}.webp"

    def source(self, key: str) -> str:
        """The URL of the figure file itself, if it is published."""
        if key.startswith("../"):
            return quote(self.media(key, Path(key).name))
        return self.published.get(key, "")

    @cached_property
    def urls(self) -> dict[Path, str]:
        """Of the published files, by their resolved paths."""
        return {self.path(name).resolve(): url for name, url in self.published.items()}

    @property
    def _cache(self) -> Cache:
        return Cache(self.root / FOLDER)

    def shared_files(self) -> dict[str, bytes]:
        """What the site needs beside its media, by path: styles, scripts and far figure files."""
        try:
            style = style_file.near(self.docs)
        except BadInput as error:
            style, self.errors[str(error)] = PLAIN, None
        shared = assets.for_site(style, self._cache)
        figures = self.shown()
        if driven := [self.manifests()[k] for k in figures if figures[k] and self.is_live(k)]:
            shared[live.SCRIPT] = live.script(driven)
        files = {f"{ASSETS}/{name}": content for name, content in shared.items()}
        if style.colours:
            files[COLOURS] = style_file.colours_as_toml(style).encode()
        for key in figures:
            if key.startswith("../") and self.poster(key):
                files[unquote(self.source(key))] = self.path(key).read_bytes()
        for key, clip in self.videos.items():
            if isinstance(clip, Entry):
                files[self.clip_poster(key)] = (clip.folder / clips.POSTER).read_bytes()
        return files

    def media_files(self) -> dict[str, Path]:
        """Files in the cache, by their paths in the site."""
        return {
            self.media(key, name): path
            for key, manifest in self.manifests().items()
            for name, path in embed.files(manifest).items()
        }

    def preview(self, page: str) -> Poster | None:
        """The picture for links to a page."""
        return next(filter(None, (self.poster(key) for key, _ in self.places.get(page, ()))), None)

    def poster(self, key: str) -> Poster | None:
        manifest = self.results.get(key)
        if not (isinstance(manifest, Manifest) and manifest.media):
            return None
        first = manifest.media[0]
        name = first.order.filename(manifest.figure.name, "png")
        url = quote(self.media(key, name))
        return Poster(url, first.size, first.alt, manifest.figure.spec.film)

    def is_live(self, key: str) -> bool:
        manifest = self.results.get(key)
        return isinstance(manifest, Manifest) and getattr(manifest.figure.spec, "live", False)
