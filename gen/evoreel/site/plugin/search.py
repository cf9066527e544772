"""What MkDocs' own search plugin needs on a site with figures, and in our theme."""

import json
import re
from copy import copy
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.contrib.search import SearchPlugin
from mkdocs.contrib.search.search_index import SearchIndex
from mkdocs.structure.pages import Page

FIGURE = re.compile(r'<figure class="evoreel[" ].*?</figure>', re.DOTALL)
CAPTION = re.compile(r'<p class="evoreel-caption">.*?</p>', re.DOTALL)
PERMALINK = re.compile(r'<a class="headerlink".*?</a>', re.DOTALL)
# Highlighted code and tables are mostly these tags, which MkDocs would parse only to drop.
WORDLESS = re.compile(r"</?(span|code|t[dhr])\b[^<>]*>")


class ProseIndex(SearchIndex):
    """Of a figure it takes only the caption. MkDocs would take every control and note too."""

    def add_entry_from_context(self, page: Page) -> None:
        prose = copy(page)
        html = FIGURE.sub(_caption, PERMALINK.sub("", page.content or ""))
        prose.content = WORDLESS.sub(" ", html)
        super().add_entry_from_context(prose)


def _caption(figure: re.Match[str]) -> str:
    return "".join(CAPTION.findall(figure[0]))


def _plugins(config: MkDocsConfig) -> list[SearchPlugin]:
    return [each for each in config.plugins.values() if isinstance(each, SearchPlugin)]


def index_prose(config: MkDocsConfig) -> None:
    """Call this once the plugin has begun its own index."""
    for plugin in _plugins(config):
        plugin.search_index = ProseIndex(**plugin.config)


def write_script(config: MkDocsConfig) -> None:
    """The finished index as a script for our theme, since a page on file:// can fetch nothing."""
    if not (config.theme.get("search_index_script") and _plugins(config)):
        return
    folder = Path(config.site_dir, "search")
    index = json.loads((folder / "search_index.json").read_bytes())
    # The plugin copies what lunr needs for the site's languages. The stemmers' support goes first.
    found = [path.name for each in ("lunr.*.js", "tinyseg.js") for path in folder.glob(each)]
    index["scripts"] = ["lunr.js", *sorted(found, key=lambda name: ("support" not in name, name))]
    text = json.dumps(index, separators=(",", ":"))
    (folder / "search_index.js").write_text(f"window.searchIndex={text}\n", encoding="utf-8")
