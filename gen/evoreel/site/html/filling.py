"""Puts a built site's figures, claims and moments in the place of its pages' marks."""

from collections.abc import Callable
from html import unescape
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from evoreel.errors import BadInput, suggest
from evoreel.figures.pipeline import Manifest
from evoreel.language import speaking
from evoreel.site.html import downloads, embed, live, moment_links, player, syntax
from evoreel.site.html.pages import CLEAR, COLOURS, LIVE, Page, Site
from evoreel.site.html.syntax import Reference

# Only under `serve`, and so for the author alone.
PENDING = Markup('<p class="evoreel-pending" id="{}-pending">Measuring its claims…</p>')
PENDING_CLAIM = Markup('<span class="evoreel-claim" aria-busy="true">measuring…</span>')


class Place(NamedTuple):
    name: str  # of the page
    page: str  # its address from the page at hand
    id: str
    key: str  # the figure there


def fill(site: Site, page: Page) -> str:
    """A page's HTML, be it one of `site.pages` or any that shows their Markdown again.

    Each fault is shown in its place, and added to `site.errors`.
    """
    places = site.places_on(page)
    ids = (id for _, id in places)

    def written(reference: Reference) -> str:
        return write(site, page, reference, next(ids) if reference.claim is None else "")

    return syntax.fill(page.html, written)


def pieces(site: Site, page: Page) -> list[str]:
    """`fill`, cut up so that every second piece is what a mark became."""
    cut = syntax.OUTERMOST.sub(lambda mark: f"\0{mark[0]}\0", page.html)
    return fill(site, page._replace(html=cut)).split("\0")


def write(site: Site, page: Page, reference: Reference, id: str = "") -> Markup:
    """One figure or claim, or else its fault."""
    with speaking(site.language):
        return _write(site, page, reference, id)


def _write(site: Site, page: Page, reference: Reference, id: str) -> Markup:
    key = site.key(reference)
    manifest = site.results.get(key) or BadInput("No page has this figure. Put it on one.", key)
    try:
        if key in site.videos and reference.claim is None:
            return _clip(site, page, key, id, reference.caption)
        if isinstance(manifest, BadInput):
            raise manifest
        failed = _failures(manifest)
        site.errors |= dict.fromkeys(map(str, failed))
        if reference.tag in (syntax.MOMENT, syntax.STILL):
            return _moment(site, page, key, manifest, reference)
        if reference.claim is not None:
            return _claim(site, page, key, manifest, reference)
        notices = Markup().join(embed.error(each, block=True) for each in failed)
        if manifest.draft and manifest.figure.spec.claims:
            notices += PENDING.format(id)
        return notices + _figure(site, page, key, manifest, id, reference)
    except BadInput as error:
        # A figure's own fault is told once, however many pages refer to it.
        own = error is manifest and site.path(key).is_file()
        site.errors[str(error) if own else f"{reference.page}: {error}"] = None
        if reference.tag == syntax.STILL:  # its item's link shows the fault
            return Markup()
        return embed.error(error, block=reference.claim is None)


def text(site: Site, claim: Reference) -> str:
    """A claim's value alone."""
    return write(site, Page(claim.page, "", "", str), claim).striptags()


def _find(site: Site, page: Page, origin: str, wanted: Callable[[str], bool]) -> Place | None:
    """The nearest place where such a figure is shown."""
    for other in sorted(site.pages, key=lambda each: each.name != origin):
        for key, id in site.places[other.name]:
            if wanted(key):
                address = "" if other.name == page.name else page.link(other.url)
                return Place(other.name, address, id, key)
    return None


def _figure(
    site: Site, page: Page, key: str, manifest: Manifest, id: str, reference: Reference
) -> Markup:
    links = []
    if not site.is_live(key) and (place := _find(site, page, reference.page, site.is_live)):
        target = site.manifests()[place.key]
        for index, side in enumerate(manifest.figure.sides):
            if fragment := live.fragment(manifest, index, target):
                site.live_fragments.setdefault(place.name, set()).add(fragment)
                turned = {
                    name: live.fragment(manifest, index, target, turn)
                    for name, turn in player.turns(manifest.figure.knobs).items()
                    if name
                }
                links.append((side.label, f"{place.page}#{fragment}", turned))

    own = site.path(key).resolve()

    def address(path: Path) -> str:
        url = site.source(key) if path == own else site.urls.get(path)
        return page.link(url) if url else ""

    return embed.html(
        manifest,
        lambda name: page.link(quote(site.media(key, name))),
        reference.caption,
        id=id,
        recipe=downloads.recipe(manifest, address, page.link(COLOURS)),
        widget=live.markup(manifest, page.link(LIVE)) if site.is_live(key) else None,
        live=links,
        clear=page.link(CLEAR),
    )


def _clip(site: Site, page: Page, key: str, id: str, caption: Markup) -> Markup:
    clip = site.videos[key]
    if isinstance(clip, BadInput):
        raise clip
    if key not in site.published:
        raise BadInput("The site leaves this video out. Take it off `exclude_docs`.", file=key)
    return embed.clip(
        page.link(site.published[key]),
        **clip.data,
        alt=caption.striptags() or Path(key).stem,
        caption=caption,
        id=id,
        poster=page.link(quote(site.clip_poster(key))),
        clear=page.link(CLEAR),
    )


def _moment(site: Site, page: Page, key: str, manifest: Manifest, reference: Reference) -> Markup:
    place = _find(site, page, reference.page, lambda other: other == key)
    if not place or site.is_live(key):
        problem = "A link with words needs a film to lead to. Show this figure on a page"
        raise BadInput(f"{problem}, without `live`.", file=manifest.figure.path)
    moment = moment_links.find(manifest, reference.claim or "")
    if reference.tag == syntax.STILL:
        return moment_links.still(
            manifest, moment, lambda name: page.link(quote(site.media(key, name)))
        )
    return moment_links.link(reference, place.page, place.id)


def _claim(site: Site, page: Page, key: str, manifest: Manifest, reference: Reference) -> Markup:
    wanted = reference.claim or ""
    known = {each.name: (each, False) for each in manifest.measurements}
    for each in manifest.measurements:
        if each.control:
            known.setdefault(f"{each.name}.control", (each, True))
    moments = {each.name: each for each in manifest.moments}
    place = _find(site, page, reference.page, lambda other: other == key)

    def address(name: str) -> str:
        return f"{place.page}#{embed.claim_id(place.id, name)}" if place else ""

    if wanted in (named := manifest.figure.spec.moments):
        return embed.moment(moments[wanted], address(wanted))
    if manifest.draft and wanted.removesuffix(".control") in manifest.figure.spec.claims:
        return PENDING_CLAIM
    if wanted not in known:
        what = "claim or moment" if named else "claim"
        problem = f'There is no {what} "{wanted}". {suggest(wanted, [*known, *named])}'
        if not wanted:
            problem = "A link with no text needs a claim, as in [](x.toml#name). Add one, "
            problem += "or put ! before the link to show the figure."
        elif wanted.removesuffix(".control") in known:
            problem = f'"{wanted.removesuffix(".control")}" has no control. Give it one.'
        raise BadInput(problem, "claims", manifest.figure.path)
    measurement, control = known[wanted]
    return embed.claim(measurement, control, address(measurement.name))


def unfilled(folder: Path) -> list[str]:
    """A fault for each figure or claim that is a gap in a built site's pages or feeds."""
    faults = []
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if name.startswith(".") or path.suffix not in (".html", ".xml", ".json"):
            continue
        if path.stem == "search_index":  # it has code samples as plain text
            continue
        if path.is_file() and b".toml" in (content := path.read_bytes()).lower():
            html = content.decode(errors="replace")
            if path.suffix != ".html":  # a feed quotes its HTML
                html = unescape(html) if path.suffix == ".xml" else html.replace('\\"', '"')
            faults += [
                f"{name}: {target} is not filled in. Write it in Markdown, not in HTML; or, if a "
                "plugin made this file from a page's start, give that page a `description`."
                for target in syntax.unfilled(html)
            ]
    return faults


def failures(site: Site) -> list[str]:
    """Those of `site.errors` that are claims which do not hold."""
    return [str(each) for manifest in site.manifests().values() for each in _failures(manifest)]


def _failures(manifest: Manifest) -> list[BadInput]:
    return [
        BadInput(str(each).removeprefix(f"{each.figure}: "), file=manifest.figure.path)
        for each in manifest.checked
        if not each.holds
    ]
