"""`evoreel export`: the docs again, filled in and with nothing private, for another generator."""

import logging
import posixpath
import re
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from html import escape, unescape
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urljoin, urlsplit

from markdown import Extension, markdown
from markupsafe import Markup
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException
from mkdocs.structure import pages as mkdocs_pages
from mkdocs.structure.files import File, get_files
from mkdocs.structure.nav import get_navigation
from mkdocs.utils import get_relative_url

from evoreel.errors import BadInput, blame
from evoreel.figures import style_file
from evoreel.figures.cache import Cache, site_file, site_root
from evoreel.figures.pipeline import Job, Manifest, build_all
from evoreel.progress import Bar
from evoreel.site.html import filling, syntax
from evoreel.site.html.escaping import escape_syntax
from evoreel.site.html.pages import ASSETS, Page, Site
from evoreel.site.html.spans import Span, locate, replace
from evoreel.site.html.syntax import Reference
from evoreel.site.publishing import allow_list, publication
from evoreel.site.publishing.settings import plugin_options, plugins, publish_patterns

# Zensical has these by default, and without them an indented figure would pass for code.
BLOCKS = ["admonition", "attr_list", "def_list", "footnotes", "md_in_html"]
MORE_BLOCKS = ["pymdownx.details", "pymdownx.superfences", "pymdownx.tabbed"]
FOR_THE_GENERATOR = (".authors.yml", ".meta.yml", ".nav.yml", ".pages")
MARKDOWN_IN_HTML = re.compile(r"<\w[^<>]*\smarkdown[\s=>]")
ADDRESS = re.compile(
    r'<noscript>.*?</noscript>|(?<= )(href|src|srcset)="(?![#/]|\w+:)([^"]+)"(?=[^<>]*>)', re.DOTALL
)


@dataclass
class Export:
    docs: Path
    files: dict[str, Path | bytes] = field(default_factory=dict)  # by their paths in the copy
    held: str = ""  # the line on what was left out
    faults: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)  # those that are claims which do not hold


def export(folder: Path, base_url: str, workers: int | None, bar: Bar) -> Export:
    """What the folder should hold, for the site that the current folder lies in."""
    if not (settings := site_file(site_root(Path.cwd()))):
        raise BadInput("There is no mkdocs.yml here. Run this in a site's folder.")
    with blame(file=settings.name):
        written, config = _configuration(settings)
        options = plugin_options(written)
        publish_patterns(written)
    result, cache = Export(Path(config.docs_dir)), Cache.near(settings)
    there, here = folder.resolve(), result.docs.resolve()
    if there.is_relative_to(here) or here.is_relative_to(there) or there.is_file():
        raise BadInput(f"{folder} is a file, or overlaps {here.name}/. Name a new folder.", "DIR")
    files = get_files(config)
    publication.include_host_files(files, config)
    nav = get_navigation(files, config)
    posts = _posts(written)
    if not base_url and (posts or (config.site_url and config.use_directory_urls)):
        base_url = urlsplit(
            config.site_url or "/"
        ).path  # a blog moves its posts, we know not where
    copier = _Copier(config, result, base_url and base_url.rstrip("/") + "/", posts)
    maths = options.get("maths", True) and "pymdownx.arithmatex" not in config.markdown_extensions
    order = {page.file.src_uri: index for index, page in enumerate(nav.pages)}
    marked = []
    for file in sorted(files.documentation_pages(), key=lambda f: order.get(f.src_uri, len(order))):
        page = file.page or mkdocs_pages.Page(None, file, config)
        try:
            page.read_source(config)
        except ValueError:
            raise BadInput(
                "This is not UTF-8. Save it again as UTF-8.", file=file.src_uri
            ) from None
        if page.meta.get("draft") is True and file.src_uri.startswith(posts):
            files.remove(file)
        else:
            marked.append(copier.read(page, files, maths))

    site = Site(settings.parent, result.docs, marked, language=style_file.language(settings))
    chosen = publication.Publication(site, files, config, written, cache)
    chosen.choose()

    def build(jobs: Sequence[Job]) -> list[Manifest | BadInput]:
        return build_all(jobs, cache, workers or options.get("workers") or -1, bar, bar.naming)

    site.build(build, bool(options.get("video")))
    result.held = allow_list.summary(map(publication.candidate, chosen.settle(nav, site.opened())))
    kept = [file for file in files if file.inclusion.is_included()]
    copier.names = {unquote(file.url): file.src_uri for file in kept}
    result.files |= site.shared_files() | site.media_files()
    result.files |= {file.src_uri: result.docs / file.src_uri for file in kept}
    result.files |= {
        file.src_uri: result.docs / file.src_uri
        for file in files
        if posixpath.basename(file.src_uri) in FOR_THE_GENERATOR
    }
    copier.write(site)
    result.faults += site.errors
    result.failures = filling.failures(site)
    return result


def _configuration(path: Path) -> tuple[dict[str, Any], MkDocsConfig]:
    """With no theme and no plugin, as those are for the other generator to find."""
    try:
        config = load_config(str(path), theme="mkdocs", plugins=[], hooks=[], strict=False)
    except MkDocsException as error:
        raise BadInput(f"{error} Mend these settings.") from None
    blocks = BLOCKS + MORE_BLOCKS if find_spec("pymdownx") else BLOCKS
    config.markdown_extensions += [
        each for each in blocks if each not in config.markdown_extensions
    ]
    for checks in (config.validation.nav, config.validation.links):
        for name in ("omitted_files", "not_found", "unrecognized_links"):
            checks[name] = logging.DEBUG  # the other generator will check these
    return publication.settings(config), config


def _posts(written: dict[str, Any]) -> tuple[str, ...]:
    """The folders of blogs' posts."""
    return tuple(
        posixpath.normpath(
            blog.get("post_dir", "{blog}/posts").format(blog=blog.get("blog_dir", "blog"))
        )
        + "/"
        for name, blog in plugins(written)
        if name.removeprefix("material/") == "blog"
    )


@dataclass
class _Copier:
    config: MkDocsConfig
    result: Export
    base: str  # where the site is on its host, unless addresses are to be relative
    posts: tuple[str, ...]
    names: dict[str, str] = field(default_factory=dict)  # of the docs' files, by URL
    sources: dict[str, tuple[mkdocs_pages.Page, str, list[Span]]] = field(default_factory=dict)

    def read(self, page: mkdocs_pages.Page, files: Any, maths: bool) -> Page:
        file: File = page.file
        body = page.markdown or ""
        self.config._current_page = page  # for !relative, as in MkDocs' own build

        def convert(text: str, more: list[Extension]) -> str:
            figures = syntax.Figures(self.result.docs, lambda _: file.src_uri)
            config = copy(self.config)
            config.markdown_extensions = [*config.markdown_extensions, figures, *more]  # type: ignore[list-item]
            page.markdown = text
            page.render(config, files)
            return page.content or ""

        def fail(error: BadInput) -> str:
            self.result.faults.append(f"{file.src_uri}: {error}")
            return ""

        html, spans = locate(body, convert, fail if maths else None)
        self.sources[file.src_uri] = page, body, spans
        return publication.page(file.src_uri, html, file.url)

    def write(self, site: Site) -> None:
        filled = {page.name: self._filled(site, page) for page in site.pages}
        for page in site.pages:
            original, body, _ = self.sources[page.name]
            front = original.file.content_string.removesuffix(body)
            if spans := filled[page.name]:
                self._add_assets(page, spans)
                nested = bool(MARKDOWN_IN_HTML.search(body))
                texts = (
                    s._replace(content=self._text(page, str(s.content), nested)) for s in spans
                )
                body = replace(body, texts) + self._anchors(site, page)
                self.result.files[page.name] = (front + body).encode()
            config = self.config
            config._current_page = original
            html = markdown(
                body, extensions=config.markdown_extensions, extension_configs=config.mdx_configs
            )
            self.result.faults += [
                f"{page.name}: {target} cannot be filled in. Write it in this page's own Markdown, "
                "not in HTML or an included file."
                for target in syntax.unfilled(html)
            ]

    def _filled(self, site: Site, page: Page) -> list[Span]:
        """The page's outermost spans, as HTML."""
        if self.base:
            page = page._replace(link=partial(self._link, page))
        ids = (id for _, id in site.places[page.name])
        spans = []
        for span in self.sources[page.name][2]:
            if isinstance(found := span.content, Reference):
                caption = Markup(syntax.fill(found.caption, partial(filling.write, site, page)))
                id = next(ids) if found.claim is None else ""
                span = span._replace(
                    content=str(filling.write(site, page, found._replace(caption=caption), id))
                )
            spans.append(span)
        return sorted(spans, key=lambda span: span.start)

    def _link(self, page: Page, url: str) -> str:
        """From the base, but for what is among a blog's posts, which `_address` sees to."""
        return page.link(url) if self._post(url) else self.base + url.removeprefix("./")

    def _post(self, url: str) -> str:
        """The file with this URL, if it is one that a blog will move."""
        name = self.names.get(unquote(url), "")
        return name if name.startswith(self.posts) else ""

    def _add_assets(self, page: Page, spans: list[Span]) -> None:
        """Each page loads what it needs, so the other generator's settings need nothing of ours."""

        def add(tags: str, place: str) -> None:
            """To the first span that has such a place."""
            for index, span in enumerate(spans):
                if found := re.search(place, html := str(span.content)):
                    at = found.end()
                    spans[index] = span._replace(content=html[:at] + tags + html[at:])
                    return

        style, script = (page.link(f"{ASSETS}/evoreel.{end}") for end in ("css", "js"))
        # Not in the prose, where Pandoc would end the paragraph at a script.
        add(f'<script defer src="{script}"></script>', "^<figure[^>]*>")
        add(f'<link rel="stylesheet" href="{style}">', "^(<figure[^>]*>)?")

    def _anchors(self, site: Site, page: Page) -> str:
        """A link to the live figure keeps its settings after the #, where checkers want an id."""
        ids = sorted(site.live_fragments.get(page.name, ()))
        spans = "".join(f'<span id="{escape(unquote(id))}"></span>' for id in ids)
        return spans and f"\n\n<div hidden>{spans}</div>\n"

    def _text(self, page: Page, html: str, nested: bool) -> str:
        """HTML that any Markdown leaves as it is, in a line or on one of its own."""

        def readdressed(found: re.Match[str]) -> str:
            if not found[1]:  # Zensical does not look inside <noscript>
                return found[0]
            return f'{found[1]}="{escape(self._address(page, unescape(found[2])))}"'

        html = escape_syntax(ADDRESS.sub(readdressed, html))
        if nested:  # any </div> in a line would close the author's <div markdown>
            html = re.sub(r"(</?)div\b", r"\1evoreel-div", html)
        # At the start of a line, <math> and <link> would end the paragraph.
        return html if html.startswith("<figure") else f"<span>{html}</span>"

    def _address(self, page: Page, address: str) -> str:
        """Zensical takes `href` and `src` to be from the Markdown file, and mends no others."""
        url = urlsplit(urljoin(f"/{page.url}", address))
        path = url.path.removeprefix("/")
        if name := self._post(path):
            path = get_relative_url(quote(name), quote(page.name))
        else:
            path = self.base + path if self.base else get_relative_url(path, quote(page.name))
        return url._replace(path=path).geturl()
