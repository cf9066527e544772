"""MkDocs' events, in the order of a build."""

import gzip
import logging
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin

import click
from markdown import Markdown
from mkdocs.config import config_options
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority, get_plugin_logger
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import CountHandler, get_relative_url

from evoreel.errors import BadInput, of_disk
from evoreel.figures import language_file, style_file
from evoreel.figures.cache import FOLDER, Cache
from evoreel.figures.pipeline import Job, Manifest, build_all
from evoreel.language import ENGLISH, Language
from evoreel.progress import Bar
from evoreel.site.html import embed, filling, pages, syntax, words
from evoreel.site.html.maths import Maths
from evoreel.site.html.pages import ASSETS, Site
from evoreel.site.plugin import feeds, search
from evoreel.site.plugin.backup import Backup, link_or_copy
from evoreel.site.publishing import allow_list, publication
from evoreel.site.publishing.sources import Sources
from evoreel.site.serving.preview import Preview
from evoreel.site.serving.watcher import Watcher
from evoreel.worker import launch

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer

log = get_plugin_logger("evoreel")
FILLED = re.compile(r' class="evoreel(-claim)?[" ]')
FIRST, LAST = event_priority(1000), event_priority(-1000)


class Options(Config):
    workers = config_options.Optional(config_options.Type(int))
    maths = config_options.Type(bool, default=True)
    video = config_options.Type(bool, default=False)
    publish = config_options.ListOfItems(config_options.Type(str), default=[])


class _Cached(File):
    """A file of the cache. Copying them all would double a warm build, so they are linked.

    Should something change one in the site, the cache's checksum notices, and it is painted anew.
    """

    def copy_file(self, dirty: bool = False) -> None:
        link_or_copy(Path(str(self.abs_src_path)), Path(self.abs_dest_path))

    def is_in_place(self) -> bool:
        with suppress(OSError):
            return Path(self.abs_dest_path).samefile(str(self.abs_src_path))
        return False


class EvoreelPlugin(BasePlugin[Options]):
    """Defining `on_startup` makes MkDocs keep this one object through a whole `serve`.

    Builds may nest: mkdocs-static-i18n builds each further language as the first one ends.
    """

    def __init__(self) -> None:
        self.serving = self.dirty = False
        self.depth = 0
        self.backup: Backup | None = None
        self.preview: Preview | None = None
        # Kept through a `serve`, as code that now fails or hangs tells nothing of what it opens.
        self.opened: dict[str, frozenset[Path]] = {}

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self.serving, self.dirty = command == "serve", dirty

    @event_priority(100)
    def on_config(self, config: MkDocsConfig) -> None:
        if self.config.workers is not None and self.config.workers < 1:
            raise PluginError("evoreel: workers: Use 1 or more, or leave it out for one a core.")
        self.mkdocs, self.root = config, Path(config.config_file_path or ".").absolute().parent
        if not config.site_url and (url := os.environ.get("EVOREEL_SITE_URL")):
            config.site_url = url.removesuffix("/") + "/"  # only the host knows it
        # Our theme's words are in our own catalogues, so MkDocs need not warn that it finds none.
        logging.getLogger("mkdocs.localization").disabled = config.theme.name == "evoreel"
        self.cache = Cache(self.root / FOLDER)
        launch.warm_for(Path(config.docs_dir).rglob("*.toml"), kept=True)
        self.errors: list[str] = []
        self.reported: set[str] = set()
        self.reading = ""
        extensions: list[Any] = config.markdown_extensions
        self.maths = self.config.maths and "pymdownx.arithmatex" not in extensions
        self.feeds = feeds.feeds(config.plugins.events["page_content"])
        if not any(isinstance(each, syntax.Figures) for each in extensions):
            self.figures = syntax.Figures(Path(config.docs_dir), self._reading)
            extensions.append(self.figures)
            if self.maths:
                extensions.append(Maths(self._bad_formula))
            config.extra_css.insert(0, f"{ASSETS}/evoreel.css")
            config.extra_javascript.insert(0, f"{ASSETS}/evoreel.js")
        # Without live reloading MkDocs never shows us its server, so all is painted beforehand.
        command = click.get_current_context(silent=True)
        if self.serving and not self.preview and command and command.params.get("livereload"):
            watcher = Watcher(Path(config.docs_dir), self.root)
            self.preview = Preview(self.cache, self.config.workers or -1, watcher, log.error)

    @LAST
    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        self.depth += 1
        search.index_prose(config)
        self.diverted: list[tuple[File, str]] = []  # with where each belongs
        self.templates: list[str] = []  # such as 404.html, which MkDocs writes before the pages
        if self.depth > 1:
            return
        self.published: set[str] = set()  # by their names in the docs folder
        self.held: set[allow_list.Candidate] = set()
        if not (self.serving or self.dirty):
            self.backup = Backup(Path(config.site_dir), Path(config.docs_dir), self.cache)
            self.backup.hide()

    @FIRST
    def _show_last_site(self, files: Files, /, **_: Any) -> None:
        if self.backup:
            self.backup.show()

    @LAST
    def _rebuild_figures(self, files: Files, /, **_: Any) -> None:
        """A dirty build would skip a page whose figure alone has changed."""
        if not self.dirty:
            return
        sources, markdown = Sources(Path(self.mkdocs.docs_dir)), files.documentation_pages()
        # The menu of a skipped page would still link to Markdown that has become an input.
        every = any(sources.is_input(publication.candidate(file).path) for file in markdown)
        for file in markdown:
            if (
                every
                or ".toml" in file.content_string.lower()
                or FILLED.search(publication.built(file))
            ):
                file.is_modified = lambda: True  # type: ignore[method-assign]

    @FIRST
    def _include_host_files(self, files: Files, /, **_: Any) -> None:
        publication.include_host_files(files, self.mkdocs)

    on_files = CombinedEvent(_show_last_site, _include_host_files, _rebuild_figures)

    @LAST
    def on_nav(self, nav: Navigation, /, **_: Any) -> None:
        self.nav = nav

    def on_page_markdown(self, markdown: str, /, *, page: Page, **_: Any) -> None:
        self.reading = page.file.src_uri

    def _reading(self, md: Markdown) -> str:
        """The page that a converter is for. A blog converts its excerpts long after the pages."""
        files = (each.file for each in md.treeprocessors if hasattr(each, "file"))
        return next((file.src_uri for file in files if isinstance(file, File)), self.reading)

    @event_priority(100)
    def _fill_pages(self, env: Any, /, *, config: MkDocsConfig, files: Files) -> None:
        """Every page is HTML by now, and nothing is written yet."""
        read = [file.page for file in files if file.page and file.page.content is not None]
        order = {page.file.src_uri: index for index, page in enumerate(self.nav.pages)}
        read.sort(key=lambda page: order.get(page.file.src_uri, len(order)))

        @cache  # MkDocs parses the path each time
        def resolve(key: str) -> str:
            return file.src_uri if (file := files.get_file_from_path(key)) else key

        marked = [
            publication.page(each.file.src_uri, each.content or "", each.url) for each in read
        ]
        self.files, written = files, publication.settings(config)
        site = self.site = Site(
            self.root, Path(config.docs_dir), marked, resolve, *self._language(config)
        )
        env.globals |= words.for_theme(site.language)
        chosen = publication.Publication(site, files, config, written, self.cache, self.serving)
        try:
            chosen.choose()
        except BadInput as error:
            raise PluginError(f"evoreel: {error}") from None
        builder = partial(self.preview.plan, self._build) if self.preview else self._build
        site.build(builder, self.config.video)
        self.opened = {key: paths for key, paths in self.opened.items() if key in site.results}
        self.opened |= site.opened()
        self.aside, self.allowed = chosen.settle(self.nav, self.opened), chosen.allowed
        by_name = {page.file.src_uri: page for page in read}
        filled = {each: filling.pieces(site, each) for each in site.pages}
        for each, pieces in filled.items():
            page = by_name[each.name]
            page.content = "".join(pieces)
            self._fill_headings(page)
            if page.present_anchor_ids is not None:
                page.present_anchor_ids.update(id for _, id in site.places[each.name])
        self._report()
        for feed in self.feeds:
            feed.catch_up(site, config.site_url or "/", self.maths)
        if self.preview:
            self.preview.offer(site, filled)
        self._add_files(files, config)

    def _language(self, config: MkDocsConfig) -> tuple[Language, str]:
        """Of the pages now being built, and the `Site.edition` that they are."""
        i18n: Any = config.plugins.get("i18n")  # mkdocs-static-i18n builds one language at a time
        asked = language_file.code_of(getattr(i18n, "current_language", None) or "")
        try:
            language = style_file.language(self.root, asked, language_file.of_theme(config.theme))
        except BadInput as error:
            language = ENGLISH
            self.errors.append(str(error))
        return language, f"-{asked}" if asked and not i18n.is_default_language_build else ""

    @LAST
    def _divert_files(self, env: Any, /, *, files: Files, **_: Any) -> None:
        for file in files:
            spelt_alike = self.backup and self.backup.had(Path(file.abs_dest_path))
            unchanged = spelt_alike and isinstance(file, _Cached) and file.is_in_place()
            if not (unchanged or file.is_documentation_page()):
                self._divert(file)

    on_env = CombinedEvent(_fill_pages, _divert_files)

    @FIRST
    def on_page_context(self, context: Any, /, **_: Any) -> None:
        while self.backup and self.templates:
            self.backup.take_back(self.templates.pop())

    @event_priority(100)
    def _finish_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        output = self._fill_again(publication.page(page.file.src_uri, output, page.url))
        preview = self.site.preview(page.file.src_uri)
        if not preview or 'property="og:image"' in output:
            return output
        base = config.site_url
        url = urljoin(base, preview.url) if base else get_relative_url(preview.url, page.url)
        tags = embed.templates().get_template("preview.html").render(url=url, media=preview)
        return output.replace("</head>", f"{tags}\n</head>", 1)

    @LAST
    def _read_page(self, output: str, /, *, page: Page, **_: Any) -> None:
        self.allowed.read_page(page.url, output)
        self._divert(page.file)

    on_post_page = CombinedEvent(_finish_page, _read_page)

    def on_post_template(self, output: str, /, *, template_name: str, **_: Any) -> str:
        output = self._fill_again(publication.page(template_name, output, template_name))
        self.allowed.read_page(template_name, output)
        if output.strip():  # or MkDocs writes nothing
            self.templates.append(template_name)
            if template_name == "sitemap.xml":
                self.templates.append("sitemap.xml.gz")
        return output

    @FIRST
    def _complete_site(self, *, config: MkDocsConfig) -> None:
        """A theme's own links are known only now. Other plugins then find the site as it is."""
        for file, place in self.diverted:
            file.abs_dest_path = place
        if self.backup and self.depth == 1:
            listed = (file for file in self.files if file.inclusion.is_included())
            static = (file for file in listed if not file.is_documentation_page())
            self.backup.remove_stale(Path(file.abs_dest_path) for file in static)
        self._publish_reached()
        if self.backup:
            self.backup.admit()
        for file in self.aside if self.dirty else ():
            if file.src_uri not in self.published:
                Path(file.abs_dest_path).unlink(missing_ok=True)

    def _publish_reached(self) -> None:
        """The files that were set aside, but to which a theme or a plugin has since linked."""
        reached = [file for file in self.aside if file.dest_uri not in self.allowed.held]
        for file in reached:
            self.aside.remove(file)
            if file.is_documentation_page():  # as a blog shows the start of each post
                self.errors.append(
                    f"{file.src_uri}: A figure's `inputs` has this, but the theme or a plugin "
                    "shows it. List it under `exclude_docs`, or under evoreel's `publish`."
                )
            else:
                file.copy_file()
                self.files.append(file)
        self.published |= self.files.src_uris.keys()

    @LAST
    def _end(self, *, config: MkDocsConfig) -> None:
        for feed in Path(config.site_dir).glob("*.xml"):
            self.allowed.read_file(allow_list.Candidate(feed.name, feed, feed.name))
        self._publish_reached()
        self.held.update(self.allowed.held.values())
        self._report()
        self.depth -= 1
        if self.depth:
            return
        search.write_script(config)
        self.errors += filling.unfilled(Path(config.site_dir))
        self._report()
        if line := allow_list.summary(
            each for each in self.held if each.name not in self.published
        ):
            log.info(line)
        sitemap = Path(config.site_dir, "sitemap.xml.gz")
        if sitemap.exists():  # MkDocs stamps it with the day of the build
            sitemap.write_bytes(gzip.compress(gzip.decompress(sitemap.read_bytes()), mtime=0))
        # In strict mode MkDocs gives up over warnings only after this last event.
        handlers = logging.getLogger("mkdocs").handlers
        doomed = any(isinstance(each, CountHandler) and each.get_counts() for each in handlers)
        self._end_backup(restore=doomed)

    on_post_build = CombinedEvent(_complete_site, _end)

    def on_build_error(self, *, error: Exception) -> None:
        self.depth = 0
        self._end_backup(restore=True)
        if isinstance(error, OSError):
            raise click.ClickException(str(of_disk(error))) from None

    def on_serve(self, server: "LiveReloadServer", /, **_: Any) -> None:
        if self.preview:
            server.unwatch(self.mkdocs.docs_dir)
            self.preview.start(server)

    def on_shutdown(self) -> None:
        self._end_backup(restore=True)
        if self.preview:
            self.preview.close()

    def _divert(self, file: File) -> None:
        """Just before MkDocs writes it. Until the pages are done, it says where it really is."""
        if self.backup:
            self.diverted.append((file, file.abs_dest_path))
            file.abs_dest_path = str(self.backup.aside(Path(file.abs_dest_path)))

    def _end_backup(self, restore: bool) -> None:
        if backup := self.backup:
            self.backup = None
            try:
                if restore:
                    backup.restore()
            finally:
                backup.close()

    def _build(self, jobs: Sequence[Job]) -> list[Manifest | BadInput]:
        with Bar("evoreel: Building figures", log.info) as bar:
            try:
                return build_all(jobs, self.cache, self.config.workers or -1, bar, bar.naming)
            except BadInput as error:  # no one figure's fault: a worker died
                return [error] * len(jobs)

    def _bad_formula(self, error: BadInput) -> str:
        self.errors.append(f"{self.reading}: {error}")
        return embed.error(error, block=False)

    def _report(self) -> None:
        errors = list(dict.fromkeys([*self.errors, *self.site.errors]))
        if errors and not self.serving:
            raise PluginError("\n".join(errors))
        for error in errors:  # a warning would stall a strict server
            if error not in self.reported:
                log.log(logging.INFO if self.mkdocs.strict else logging.ERROR, error)
        self.reported.update(errors)

    def _fill_headings(self, page: Page) -> None:
        if self.figures.stand_ins:
            page.title = page.title and self._fill_text(page.title)
            for entry in _contents(page.toc):
                entry.title = self._fill_text(entry.title)

    def _fill_text(self, html: str) -> str:
        for claim, stand_in in self.figures.stand_ins.items():
            if stand_in in html:
                html = html.replace(stand_in, escape(filling.text(self.site, claim)))
        return html

    def _fill_again(self, page: pages.Page) -> str:
        """For Markdown that a theme or a plugin has converted anew, as for a blog's index."""
        marked = "<evoreel-" in page.html
        return self._fill_text(filling.fill(self.site, page) if marked else page.html)

    def _add_files(self, files: Files, config: MkDocsConfig) -> None:
        made = [
            File.generated(config, name, content=content)
            for name, content in self.site.shared_files().items()
        ]
        if not self.preview:  # which serves the figures' files itself
            made += [
                _Cached.generated(config, name, abs_src_path=str(path))
                for name, path in self.site.media_files().items()
            ]
        for file in made:
            file.inclusion = InclusionLevel.INCLUDED
            if file.src_uri not in files.src_uris:
                files.append(file)


def _contents(entries: Any) -> Iterator[Any]:
    for entry in entries:
        yield entry
        yield from _contents(entry.children)
