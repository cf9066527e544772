"""Under `serve`, the author is looking at one picture on one page, so that comes first.

A save of code or of a figure file changes no Markdown. So the open page's figures are made and
written into it before MkDocs builds the rest of the site, and their claims follow. A figure's other
files are painted afterwards or, if it has no code, when a browser asks for them.
"""

import mimetypes
import os
import re
import signal
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from functools import partial
from importlib import import_module
from itertools import chain
from multiprocessing import get_context, parent_process
from pathlib import Path
from threading import Lock, Thread
from typing import Any

from evoreel.errors import BadInput
from evoreel.figures.cache import Cache
from evoreel.figures.figure import FigureFile
from evoreel.figures.pictures import SCENE, Media, Order
from evoreel.figures.pipeline import Job, Manifest, attempt, build, cached
from evoreel.site.html import filling
from evoreel.site.html.pages import Builder, Page, Site, load
from evoreel.site.serving.background import Background
from evoreel.site.serving.browsers import App, Browsers, file_of
from evoreel.site.serving.watcher import Watcher
from evoreel.worker import launch


class Preview:
    def __init__(
        self, cache: Cache, workers: int, watcher: Watcher, report: Callable[[str], None]
    ) -> None:
        self.cache, self.workers, self.watcher, self.report = cache, workers, watcher, report
        self.background, self.browsers = Background(cache, workers, watcher), Browsers()
        self._built: dict[str, tuple[Site, Page, list[str]]] = {}  # by file, with `Site.pieces`
        # By path in the site: a figure, the media that has or will have the file, and its format.
        self._files: dict[str, tuple[FigureFile, Media, str]] = {}
        self._paintings: dict[str, Future[Manifest]] = {}  # likewise
        self._playing: dict[Path, Order] = {}  # by figure, the scene that was last asked for
        self._planned: dict[Path, tuple[Job, Manifest]] = {}
        self._lock = Lock()
        self._painters = _painters()

    def start(self, server: Any) -> None:
        """Take over from MkDocs' server its watch on the docs, and its reloading of browsers."""
        server.builder = partial(self._rebuild, server.builder, Path(server.root))
        server.set_app(self._wrap(self.browsers.start(server), server.mount_path))
        self.watcher.start(server)

    def _rebuild(self, build_site: Callable[[], None], folder: Path) -> None:
        changed, edited = self.watcher.take()
        sources = set(filter(self.watcher.is_source, changed))
        # An editor keeps files of its own beside the one that it saves.
        others = [p for p in changed - sources if not re.fullmatch(r"\..*|.*~", p.name)]
        self.browsers.outdate(figures=bool(sources), rest=bool(others))
        if edited:
            self.background.forget({*sources, *others})
        if sources:
            refilled = [name for name in self.browsers.pages() if self._refill(folder, name)]
            if refilled and not self.watcher.edited.is_set():
                self.browsers.show_early(refilled)
        if not self.watcher.edited.is_set():  # or else another build is due already
            self._built = {}
            build_site()
            if edited:
                self.background.again()  # as nothing can tell all that code reads
        if not self.watcher.edited.is_set():
            self.browsers.show()

    def _refill(self, folder: Path, name: str) -> bool:
        """Write a built page's figures and claims anew, unless a plugin has rewritten them."""
        if name not in self._built or not (path := folder / name).is_file():
            return False
        site, page, old = self._built[name]
        around, rest = [], path.read_bytes().decode()
        for piece in old[1::2]:
            if (start := rest.find(piece)) < 0:
                return False
            around.append(rest[:start])
            rest = rest[start + len(piece) :]
        if not around:
            return False
        site.rebuild(page, self._drafts)
        new = filling.pieces(site, page)
        path.write_bytes("".join([*chain(*zip(around, new[1::2], strict=True)), rest]).encode())
        self.offer(site, {page: new})
        return True

    def plan(self, builder: Builder, jobs: Sequence[Job]) -> list[Manifest | BadInput]:
        """Manifests for the jobs, in which media that the cache lacks have no files yet."""
        results = [self._unchanged(job) or cached(job, self.cache) for job in jobs]
        self.watcher.follow({job.figure.path.resolve(): job.figure for job in jobs})
        # Code is run once for the numbers and all the pictures, so that they tell of one run.
        theirs = [i for i, job in enumerate(jobs) if job.figure.code and results[i] is None]
        built = self.background.build([(jobs[i], self._first(jobs[i])) for i in theirs])
        ours = [index for index, job in enumerate(jobs) if not (job.figure.code or results[index])]
        built += builder([jobs[index]._replace(only=()) for index in ours])
        if theirs:
            launch.warm()  # for the next edit
        for index, result in zip([*theirs, *ours], built, strict=True):
            results[index] = result
        for job, found in zip(jobs, results, strict=True):
            if isinstance(found, Manifest) and not (found.draft or job.figure.files):
                self._planned[job.figure.path] = job, found
        return [result for result in results if result is not None]

    def _drafts(self, jobs: Sequence[Job]) -> list[Manifest | BadInput]:
        """`plan`, without waiting for any claim."""

        def draft(job: Job) -> Manifest | BadInput:
            if measured := cached(job, self.cache):
                return measured
            job = job._replace(check=False, only=[self._first(job)])
            made = attempt(job, self.cache, self.workers)
            return made._replace(draft=True) if isinstance(made, Manifest) else made

        return self.plan(lambda ours: list(map(draft, ours)), jobs)

    def _first(self, job: Job) -> Order:
        return self._playing.get(job.figure.path, Order((SCENE,)))

    def _unchanged(self, job: Job) -> Manifest | None:
        """Last time's manifest, which saves reading every film to check it at each edit."""
        before, manifest = self._planned.get(job.figure.path, (None, None))
        if manifest is None or before != job:
            return None
        files = (path for media in manifest.media for path in media.files.values())
        return manifest if all(path.exists() for path in files) else None

    def offer(self, site: Site, filled: Mapping[Page, list[str]]) -> None:
        """Answer for these figures' files from now on. `filled` has pages' `Site.pieces`."""
        broken = (site.path(key) for key in site.results.keys() - site.manifests().keys())
        self.watcher.follow({p.resolve(): None for p in broken if isinstance(load(p), BadInput)})
        self._built |= {file_of(page.url): (site, page, cut) for page, cut in filled.items()}
        with self._lock:
            self._paintings = {}
            self._files |= {
                site.media(key, media.order.filename(manifest.figure.name, format)): (
                    manifest.figure,
                    media,
                    format,
                )
                for key, manifest in site.manifests().items()
                for media in manifest.media
                for format in media.order.formats
            }

    def _wrap(self, app: App, mount: str) -> App:
        """A WSGI application that serves the figures' files, and leaves the rest to `app`."""

        def serve(request: dict[str, Any], respond: Callable[..., Any]) -> Iterable[bytes]:
            name = request["PATH_INFO"].encode("latin-1").decode(errors="replace")
            if (name := name.removeprefix(mount)) not in self._files:
                return app(request, respond)
            headers = {"Content-Type": "text/plain; charset=utf-8"}
            status, body = "503 Service Unavailable", b"This figure has changed meanwhile."
            try:
                if path := self._file(name):
                    status, headers, body = _part(path.read_bytes(), request.get("HTTP_RANGE", ""))
                    # Python 3.11 may not know WebP.
                    headers["Content-Type"] = mimetypes.guess_type(name)[0] or "image/webp"
            except (BadInput, OSError, BrokenExecutor) as error:
                self.report(str(error))
                status, body = "500 Internal Server Error", str(error).encode()
            headers |= {"Content-Length": str(len(body)), "Cache-Control": "no-cache"}
            respond(status, list(headers.items()))
            return [body]

        return serve

    def _file(self, name: str) -> Path | None:
        figure, media, format = self._files[name]
        if format == SCENE:
            self._playing[figure.path] = media.order
        if media.files:
            return media.files[format]
        if figure.code:
            return self.background.file(figure, media.order, format)
        with self._lock:
            if not (painting := self._paintings.get(name)):
                figure, media, format = self._files[name]  # a build may have ended just now
                job = Job(figure, [media.order._replace(formats=(format,))])
                try:
                    painting = self._painters.submit(build, job, self.cache, 1)
                except BrokenExecutor:  # one was killed, perhaps for want of memory
                    self._painters = _painters()
                    painting = self._painters.submit(build, job, self.cache, 1)
                self._paintings[name] = painting
        return painting.result().media[0].files[format]

    def close(self) -> None:
        self.background.close()
        self._painters.shutdown(wait=False, cancel_futures=True)


def _painters() -> ProcessPoolExecutor:
    """They start before any edit, so that their imports are done."""
    pool = ProcessPoolExecutor(2, get_context("spawn"), _get_ready)
    for _ in range(2):
        pool.submit(int)
    return pool


def _get_ready() -> None:
    def leave_with_server() -> None:
        if server := parent_process():
            server.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=leave_with_server, daemon=True).start()
    for name in ("files", "scene_data", "mp4", "gif"):
        import_module(f"evoreel.render.{name}")


def _part(body: bytes, wanted: str) -> tuple[str, dict[str, str], bytes]:
    """The answer to a Range header, without which Chrome cannot seek and Safari will not play."""
    headers = {"Accept-Ranges": "bytes"}
    match = re.fullmatch(r"bytes=(\d{1,18})-(\d{0,18})", wanted)
    start, end = (int(match[1]), int(match[2] or len(body)) + 1) if match else (0, 0)
    if not (part := body[start:end]):
        return "200 OK", headers, body
    headers["Content-Range"] = f"bytes {start}-{start + len(part) - 1}/{len(body)}"
    return "206 Partial Content", headers, part
