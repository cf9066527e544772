"""Keeps each page's HTML between builds, so that an edit converts only the page that it touched.

That is sound only where a page's HTML follows from its text, the settings and the names of the
site's files. Another extension or plugin may read anything, so then every page is converted.
"""

import json
import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import get_toc
from mkdocs.utils import CountHandler

from evoreel.figures.cache import Cache, installed
from evoreel.site.maths import Maths
from evoreel.site.syntax import Figures

PLUGINS = {"evoreel", "search"}
# Python-Markdown's own.
EXTENSIONS = {
    *("abbr", "admonition", "attr_list", "codehilite", "def_list", "extra", "fenced_code"),
    *("footnotes", "md_in_html", "meta", "nl2br", "sane_lists", "smarty", "tables", "toc"),
}
log = logging.getLogger("mkdocs")


def keep(config: MkDocsConfig, files: Files, cache: Cache, effects: Callable[[], object]) -> None:
    """Have the pages use the cache. `effects` changes if converting one does more than that."""
    extensions: list[Any] = config.markdown_extensions
    names = [each for each in extensions if not isinstance(each, Figures | Maths)]
    if not (config.plugins.keys() <= PLUGINS and all(each in EXTENSIONS for each in names)):
        return
    try:
        options = json.dumps(config.mdx_configs)
    except TypeError:  # one is a function
        return
    site = [
        [names, options, len(extensions), installed()],
        [dict(config.validation.links), log.getEffectiveLevel()],
        [(file.src_uri, file.url, file.inclusion.value) for file in files],
    ]
    cache = replace(cache, made_by=("site",))
    for file in files.documentation_pages():
        if file.page:
            file.page.render = _Converter(file.page, cache, json.dumps(site), effects)  # type: ignore[method-assign]


@dataclass
class _Converter:
    page: Page
    cache: Cache
    site: str
    effects: Callable[[], object]

    def __call__(self, config: MkDocsConfig, files: Files) -> None:
        page = self.page
        key = ["page", self.site, page.file.src_uri, page.markdown]
        if entry := self.cache.get(key):
            page.content, page._title_from_render, toc, anchors, links = entry.data
            page.toc, page.present_anchor_ids = get_toc(toc), set(anchors)
            page.links_to_anchors = {files.src_uris[n]: to for n, to in links.items()}
            return
        before, messages = self.effects(), CountHandler()
        log.addHandler(messages)
        try:
            Page.render(page, config, files)
        finally:
            log.removeHandler(messages)
        if self.effects() == before and not messages.get_counts():  # which must come again
            self.cache.put(key, lambda _: _result(page), {})


def _result(page: Page) -> list[Any]:
    def tokens(entries: Any) -> list[dict[str, Any]]:
        return [
            {"name": e.title, "id": e.id, "level": e.level, "children": tokens(e.children)}
            for e in entries
        ]

    links = {file.src_uri: to for file, to in (page.links_to_anchors or {}).items()}
    anchors = list(page.present_anchor_ids or ())
    return [page.content, page._title_from_render, tokens(page.toc), anchors, links]
