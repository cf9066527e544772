"""A site that keeps what its figures gave it, so that an edit of prose alone opens none of them.

What is kept holds while the pages have the same marks, the docs folder the same names, figure files
and code, and the figures' other sources and media the same content. A question that has no kept
answer builds the figures after all.
"""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import Any

from markupsafe import Markup

from evoreel.errors import BadInput
from evoreel.figures import source, style_file
from evoreel.figures.cache import Cache, brief, digest, installed, search_path
from evoreel.figures.figure import FigureFile
from evoreel.scene.style import Style
from evoreel.site import syntax
from evoreel.site.clips import is_clip
from evoreel.site.pages import Builder, Page, Poster, Site
from evoreel.site.syntax import Reference

CAPTION = Markup("<evoreel-caption>")  # which no escaped text can spell


@dataclass
class KeptSite(Site):
    _answers: dict[str, Any] = field(default_factory=dict, init=False)
    _key: str = field(default="", init=False)  # while there is something new to keep

    def build(self, builder: Builder, video: bool = False) -> None:
        self.plan(builder, video)
        if entry := self._memory.get(key := self._sources()):
            self._answers = entry.data
            if all(map(self._memory.read, {path.parent for path in self.media_files().values()})):
                return
        self._answers, self._key = {}, key

    def keep(self) -> None:
        """Once the build has asked all that it will."""
        if not self._key or self.errors:
            return
        manifests = self.manifests()
        reads = [each.reads for each in manifests.values()]
        if None in reads or self._sources() != self._key:  # or the author saved in mid-build
            return
        docs, style = self.docs.resolve(), style_file.near(self.docs)
        if all(_stays_within(key, each.figure, docs, style) for key, each in manifests.items()):
            every = {path: then for each in reads for path, then in (each or {}).items()}
            self._memory.put(self._key, lambda _: self._answers, every)

    def write(self, page: Page, reference: Reference, id: str = "") -> Markup:
        bare = self._bare(reference)
        question = "write", page.name, page.url, bare, id
        html = Markup(self._answer(question, lambda: Site.write(self, page, bare, id)))
        return html.replace(CAPTION, reference.caption, 1)

    def is_live(self, key: str) -> bool:
        return self._answer(("live", key), lambda: Site.is_live(self, key))

    def poster(self, key: str) -> Poster | None:
        found = self._answer(("poster", key), lambda: Site.poster(self, key))
        return found and Poster(*found)

    def media_files(self) -> dict[str, Path]:
        def paths() -> dict[str, str]:
            return {name: str(path) for name, path in Site.media_files(self).items()}

        return {name: Path(path) for name, path in self._answer("media", paths).items()}

    def _bare(self, reference: Reference) -> Reference:
        """A figure's caption is prose too, and is put in afterwards. A clip's is its alt text."""
        plain = reference.caption and reference.claim is None and not is_clip(reference.path)
        return reference._replace(caption=CAPTION) if plain else reference

    def _answer(self, question: object, find: Callable[[], Any]) -> Any:
        if (name := brief(question)) not in self._answers:
            self._answers[name] = find()
        return self._answers[name]

    @cached_property
    def _memory(self) -> Cache:
        return replace(self._cache, made_by=("", "site"))

    def _sources(self) -> str:
        """Empty for a faulty style, of which the figures will tell."""
        try:
            style = style_file.near(self.docs)
        except BadInput:
            return ""
        names = sorted(
            f"{folder}/{name}"
            for folder, _, names in os.walk(self.docs, followlinks=True)
            for name in names
        )
        marks = [
            (page.name, page.url, self.key(reference), self._bare(reference))
            for page in self.pages
            for reference in syntax.references(page.html)
        ]
        written = [digest(name) for name in names if name.lower().endswith((".toml", ".py"))]
        clips = [str(getattr(clip, "folder", "")) for clip in self.videos.values()]
        targets = list(map(os.path.realpath, names))  # a link may be turned to another file
        files = names, targets, written, clips, self.published, list(map(str, self.held))
        python = search_path(), installed()
        return brief([str(self.root), python, style, self.video, files, marks, self.places])


def _stays_within(key: str, figure: FigureFile, docs: Path, style: Style) -> bool:
    """Whether `_sources` sees all that a figure may: no link, path or pattern leads out."""
    linked = not all(folder.is_relative_to(docs) for folder in figure.code_folders)
    unread = any(not name.endswith(".toml") for name in getattr(figure.spec, "presets", ()))
    if linked or unread or figure.style != style:
        return False
    texts = key, *_texts(source.parse(figure.path))
    paths = map(PureWindowsPath, texts)  # which takes either slash
    return not any(path.anchor or ".." in path.parts for path in paths)


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)
