"""Figures and claims in the feeds of mkdocs-rss-plugin.

It reads each page before any figure is built, and converts a page's start with plain Markdown. So
its turn is put off until the figures are there, and it is then shown the page filled in.
"""

from collections.abc import Callable
from typing import Any
from urllib.parse import quote, urljoin

from markdown import Extension, markdown
from markupsafe import Markup

from evoreel.site.html import filling, syntax
from evoreel.site.html.escaping import escape_syntax
from evoreel.site.html.pages import Page, Site
from evoreel.site.html.spans import locate, replace
from evoreel.site.html.syntax import Reference

FILM = Markup('<video controls muted loop playsinline poster="{}" src="{}">{}</video>')


class Feed:
    """Stands in for one feed's `on_page_content`."""

    def __init__(self, read: Any) -> None:
        self.read, self.settings = read, read.__self__.config
        self.mkdocs_priority = getattr(read, "mkdocs_priority", 0)
        self.waiting: list[dict[str, Any]] = []

    def __call__(self, html: str, /, **event: Any) -> None:
        self.waiting.append(event)

    def catch_up(self, site: Site, site_url: str, maths: bool) -> None:
        marked = {page.name: page for page in site.pages}
        events, self.waiting = self.waiting, []
        for event in events:
            page = event["page"]
            if own := marked.get(page.file.src_uri):
                own = own._replace(link=lambda url: urljoin(site_url, url))
                before = page.markdown, page.content
                page.markdown = self._markdown(site, own, page.markdown, maths)
                page.content = _filled(site, own, own.html)
                self.read(page.content, **event)
                page.markdown, page.content = before

    def _markdown(self, site: Site, page: Page, source: str, maths: bool) -> str:
        """An abstract of so many characters gets words alone, as a cut would spoil HTML."""

        def convert(text: str, more: list[Extension]) -> str:
            figures = syntax.Figures(site.docs, lambda _: page.name)
            return markdown(text, extensions=["extra", "admonition", figures, *more])

        def rewritten(style: Callable[[str], str], maths: bool) -> str:
            _, spans = locate(source, convert, str if maths else None)
            texts = (
                each._replace(content=style(_html(site, page, each.content))) for each in spans
            )
            return replace(source, texts)

        whole = rewritten(escape_syntax, maths)
        cut = self.settings.get("abstract_delimiter")
        if (cut and cut in source) or len(whole) <= self.settings.get("abstract_chars_count", 0):
            return whole
        return rewritten(lambda html: Markup.escape(Markup(html).striptags()), maths=False)


def feeds(listeners: list[Any]) -> list[Feed]:
    """Put a stand-in for each feed among the listeners for `page_content`."""
    for index, each in enumerate(listeners):
        if getattr(each, "__module__", "").startswith("mkdocs_rss_plugin."):
            listeners[index] = Feed(each)
    return [each for each in listeners if isinstance(each, Feed)]


def _filled(site: Site, page: Page, html: str) -> str:
    return syntax.fill(html, lambda each: _html(site, page, each))


def _html(site: Site, page: Page, found: Reference | str) -> str:
    """With nothing that needs our stylesheet or our script."""
    if isinstance(found, str):
        return found
    if found.claim is not None:
        return str(Markup.escape(filling.text(site, found)))
    caption = Markup(_filled(site, page, found.caption))
    if (key := site.key(found)) in site.videos:
        poster_url, film = site.clip_poster(key), site.published.get(key, "")
        return FILM.format(page.link(quote(poster_url)), page.link(film), caption)
    if not (poster := site.poster(key)):
        return caption
    picture = Markup('<img src="{}" alt="{}">').format(page.link(poster.url), poster.alt)
    if poster.film:
        film = poster.url.removesuffix("png") + "mp4"
        picture = FILM.format(page.link(poster.url), page.link(film), picture)
    return Markup("<figure>{}<figcaption>{}</figcaption></figure>").format(picture, caption)
