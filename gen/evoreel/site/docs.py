"""A docs folder as MkDocs reads it, for both the plugin and `evoreel export`."""

from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.utils import get_relative_url
from mkdocs.utils.yaml import get_yaml_loader, yaml_load

from evoreel.figures.cache import Cache
from evoreel.site import syntax
from evoreel.site.pages import Page, Site
from evoreel.site.privacy import AllowList, Source


def settings(config: MkDocsConfig) -> dict[str, Any]:
    """mkdocs.yml as its author wrote it."""
    if not config.config_file_path:
        return {}
    with Path(config.config_file_path).open("rb") as file:
        return yaml_load(file, get_yaml_loader(config=config))  # which knows !relative


def page(name: str, html: str, url: str) -> Page:
    return Page(name, html, url, partial(get_relative_url, other=url))


def built(file: File) -> str:
    """A page as the last build left it."""
    path = Path(file.abs_dest_path)
    return path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""


def hold_back(
    site: Site,
    files: Files,
    config: MkDocsConfig,
    written: dict[str, Any],
    nav: Navigation,
    cache: Cache,
    drafts: bool = False,
) -> tuple[AllowList, list[File]]:
    """Take what may be private out of the files, the menu and the site, and return it."""
    urls = {url for url in (config.site_url, written.get("site_url")) if url}
    allowed = AllowList(site.docs, map(site.path, site.shown()), cache, urls)
    shown = InclusionLevel.is_in_serve if drafts else InclusionLevel.is_included
    present = [file for file in files if shown(file.inclusion)]
    own = [file for file in present if file.src_dir == config.docs_dir]
    if config.nav:
        meant = {each.file.src_uri for each in nav.pages}
    else:  # the menu has every Markdown file, so it says nothing of what the author wants
        meant = {each.name for each in site.pages if any(syntax.references(each.html))}
        meant |= {file.src_uri for file in own if file.dest_uri == "index.html"}
    allowed.sort(
        [
            _source(file)
            for file in own
            if not file.is_documentation_page()
            or (
                file.inclusion.is_in_nav()  # as opposed to left out of it on purpose
                and file.src_uri not in meant
                and allowed.is_data(_source(file).path)
            )
        ],
        written,
    )
    for file in present:
        if file.is_css() and file.abs_src_path and file.src_dir != config.docs_dir:
            allowed.read_file(_source(file))
    # A clip is still a mark, but is as good as linked.
    contents = {
        each.name: each.html
        + "".join(f'<video src="{each.link(quote(key))}">' for key in site.clips_on(each))
        for each in site.pages
    }
    waiting = {file.dest_uri: file for file in present if file.is_documentation_page()}
    while allowed.held and (ready := waiting.keys() - allowed.held.keys()):
        for file in map(waiting.pop, ready):
            html = contents.get(file.src_uri)
            allowed.read_page(file.url, built(file) if html is None else html)
    held = [file for file in own if file.dest_uri in allowed.held]
    for file in held:
        files.remove(file)
        if file.page in nav.pages:
            _unlist(file.page, nav)
    site.pages = [each for each in site.pages if each.name in files.src_uris]
    site.published = {file.src_uri: file.url for file in own if file.src_uri in files.src_uris}
    site.held = [_source(file).path.resolve() for file in held]
    return allowed, held


def _unlist(item: Any, nav: Navigation) -> None:
    """Take a page out of the menu, with any section that it leaves empty."""
    nav.pages.remove(item)
    before, after = item.previous_page, item.next_page
    if before:
        before.next_page = after
    if after:
        after.previous_page = before
    while item.parent and len(item.parent.children) == 1:
        item = item.parent
    (item.parent.children if item.parent else nav.items).remove(item)


def _source(file: File) -> Source:
    return Source(file.src_uri, Path(file.abs_src_path or ""), file.dest_uri)
