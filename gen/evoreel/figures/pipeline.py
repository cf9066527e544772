"""Figure file -> run -> scene -> frames -> files and a manifest."""

import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

from evoreel.errors import BadInput
from evoreel.figures import animations, claims, moments, parallel, pictures, playback, spending
from evoreel.figures.cache import Cache, Missing
from evoreel.figures.figure import FigureFile
from evoreel.figures.measurement import Measurement
from evoreel.figures.moments import Found
from evoreel.figures.pictures import Media, Order
from evoreel.figures.runner import Choice, Runner, runner_for
from evoreel.language import speaking, tr, tr_later
from evoreel.layout.beats import GAPLESS
from evoreel.worker import authored
from evoreel.worker.seeds import same
from evoreel.worker.seen import Seen

Progress = Callable[[float], None]
_SLOW = 3  # seconds, after which an author is told how their code could be quicker
_UNREPEATABLE = tr_later(
    "Its code gives another run each time, so the seed does not decide what is shown."
)


class Job(NamedTuple):
    figure: FigureFile
    orders: Sequence[Order] = ()
    check: bool = False
    thorough: bool = False  # even a long run is run twice, to see that its seed decides it
    only: Sequence[Order] | None = None  # paint just these, and merely lay out the other orders


class Manifest(NamedTuple):
    """All that a page needs to know of a figure."""

    figure: FigureFile
    choice: Choice
    measurements: list[Measurement]
    media: list[Media]  # one for each order, once `playback` has decided them
    modules: frozenset[Path] = frozenset()  # the author's, wherever they lie, that its code ran
    opened: frozenset[Path] = frozenset()  # the other files that its code was seen to open
    libraries: frozenset[str] = frozenset()  # that its code was seen to import
    spent: Sequence[spending.Spent] = ()  # by each side of a comparison, if all of them count
    moments: Sequence[Found] = ()
    draft: bool = False  # its claims are still to be measured, and some media may lack files

    @property
    def checked(self) -> list[Measurement | Found]:
        """All that must hold."""
        return [*self.measurements, *self.moments]


class _Shown(NamedTuple):
    """All that comes from the runs on show, so that the prose and the pictures tell of the same."""

    choice: Choice
    values: Mapping[str, Measurement] = {}
    media: Sequence[Media] = ()
    spent: Sequence[spending.Spent] = ()
    moments: Sequence[Found] = ()


def build(job: Job, cache: Cache, workers: int = -1, progress: Progress | None = None) -> Manifest:
    figure, started = job.figure, time.monotonic()
    with speaking(figure.language), runner_for(figure, cache, workers) as runner:
        # Claims go first, as their sweep also picks a typical seed.
        found = claims.over_seeds(runner) if job.check else {}
        shown = _Shown(runner.choice)
        of_run = found.keys() != figure.spec.claims.keys() or figure.spec.all_moments()
        if job.orders or (job.check and of_run) or (job.thorough and figure.code):
            shown = runner.work(_show, job, progress=progress)
        _advise(runner, shown.choice, time.monotonic() - started)
    return _manifest(runner, shown, found)


def build_in_drafts(
    job: Job, cache: Cache, workers: int, first: Order, told: Callable[[Manifest], None]
) -> Manifest:
    """`build` for an author who waits. It tells of the `first` picture, and then of all of them."""
    figure, started = job.figure, time.monotonic()
    with speaking(figure.language), runner_for(figure, cache, workers) as runner:

        def tell(shown: _Shown, seen: Seen) -> None:
            runner.seen |= seen
            told(_manifest(runner, shown, {})._replace(measurements=[], draft=True))

        runner.choice  # noqa: B018 (picked here, where a sweep can be spread over workers)
        shown = runner.work(_show_first, job, first, progress=lambda early: tell(*early))
        tell(shown, {})
        found = claims.over_seeds(runner)
        _advise(runner, shown.choice, time.monotonic() - started)
    return _manifest(runner, shown, found)


def _manifest(runner: Runner, shown: _Shown, over_seeds: Mapping[str, Measurement]) -> Manifest:
    figure, found = runner.figure, {**over_seeds, **shown.values}
    measurements = [found[name] for name in figure.spec.claims if name in found]
    seen = runner.modules(), runner.opened(), runner.libraries()
    return Manifest(
        figure, shown.choice, measurements, list(shown.media), *seen, shown.spent, shown.moments
    )


def _advise(runner: Runner, choice: Choice, seconds: float) -> None:
    figure = runner.figure
    slow = figure.code and not runner.cache.read_only and seconds > _SLOW
    if slow and (advice := runner.work(lambda runner: runner.figure.spec.advice())):
        _say_once(advice)
    if choice.reason == tr(_UNREPEATABLE):
        _say_once(f"{figure.path}: {_UNREPEATABLE} Take random numbers from `draws`.")
    for pattern in figure.unmatched():
        _say_once(f'{figure.path}: inputs: "{pattern}" matches no file, so no run is kept.')


def _show(runner: Runner, job: Job, progress: Progress | None = None) -> _Shown:
    return _painted(runner, job, _run(runner, job), progress)


def _show_first(runner: Runner, job: Job, first: Order, send: Callable[[Any], None]) -> _Shown:
    choice = _run(runner, job)
    if animations.has_scene(runner):  # or else nothing is known until it is filmed
        early = _painted(runner, job._replace(check=False, only=[first]), choice)
        if any(media.files for media in early.media):
            send((early, runner.seen | authored.files_seen()))
    return _painted(runner, job, choice)


def _run(runner: Runner, job: Job) -> Choice:
    """Get the runs on show ready. The reason for their seed says if it does not decide them."""
    figure = runner.figure
    for _, spec in chain(figure.sides, *figure.turnings.values()):
        spec.expect_stills(step for order in job.orders for step in (order.step, *order.strip))
    # A chart of many runs tries one of them twice itself, and is refused if they differ.
    if figure.code and figure.spec.seeded and not _repeats(runner, job.thorough):
        runner.stamp = uuid4().hex  # what an earlier build kept is of another run
        return runner.choice._replace(reason=tr(_UNREPEATABLE))
    return runner.choice


def _painted(runner: Runner, job: Job, choice: Choice, progress: Progress | None = None) -> _Shown:
    values = claims.of_shown_run(runner) if job.check else {}
    came = moments.of_shown_run(runner)
    if came and not (job.orders or animations.has_scene(runner)):
        pictures.paint(runner, playback.LAYOUT)  # only filming tells how many frames there are
    if job.only is None:
        orders = wanted = playback.decided(runner, job.orders)
        media = {}
    else:
        media = playback.laid_out(runner, job.orders)
        orders, wanted = list(media), [order for order in job.only if order in media]
    for order in sorted(wanted, key=lambda order: order.knobs):  # one combination at a time
        media[order] = pictures.paint(runner.turned(order.knobs), order, progress, orders)
    spent = spending.of_sides(runner) if orders else []
    return _Shown(choice, values, [media[order] for order in orders], spent, came)


def _repeats(runner: Runner, thorough: bool) -> bool:
    """Whether the seed gives the same run again. One too long to film whole is run only once."""

    def attempt(_: object) -> bool:
        pairs = (
            (spec.facts(run), spec.facts(spec.afresh(seed)))
            for (_, spec), (_, _, seed, run) in zip(runner.figure.sides, runner.sides, strict=True)
            if thorough or len(spec.clock_readings(run)) <= GAPLESS
        )
        return all(all(map(same, one.values(), two.values())) for one, two in pairs)

    key = ["repeats", thorough, runner.runs_key()]
    return bool((runner.recall(key) or runner.store(key, attempt)).data)


@cache
def _say_once(words: str) -> None:
    print(f"\nnote: {words}", file=sys.stderr)


def cached(job: Job, cache: Cache) -> Manifest | BadInput | None:
    """The job's manifest or its error, if that takes no new work."""
    try:
        return attempt(job, replace(cache, read_only=True), 1)
    except Missing:
        return None


def build_all(
    jobs: Sequence[Job],
    cache: Cache,
    workers: int = -1,
    progress: Progress = lambda _: None,
    naming: Callable[[str], None] = lambda _: None,
) -> list[Manifest | BadInput]:
    """Each job's manifest, or its error. What the cache lacks is built in parallel processes.

    `naming` is told which figure is being waited for.
    """
    results = {index: found for index, job in enumerate(jobs) if (found := cached(job, cache))}

    def turn(index: int) -> tuple[int, ...]:
        # What may take longest starts first: charts of many runs, and films with knobs or several
        # panels. Plain films and stills even out the ends.
        figure, spec = jobs[index].figure, jobs[index].figure.spec
        runs = len(figure.sides) * max(1, len(figure.turnings))
        return bool(figure.code), spec.seeded, not spec.film, -runs

    missing = sorted((index for index in range(len(jobs)) if index not in results), key=turn)
    if not missing:
        return [results[index] for index in range(len(jobs))]
    naming(jobs[missing[0]].figure.name)
    progress(0)

    # A figure is one piece of work, as its orders share its runs. But a few figures would leave
    # cores idle, so then their seeds and claims are settled first, and each order is a piece.
    # Not so for a still: its pictures cost less than starting a process, or than its runs again.
    few = workers != 1 and len(missing) < 2 * parallel.cores(workers)
    pieces = []
    for index in missing:
        job = jobs[index]
        several = len(job.orders) > 1 and job.only is None
        if job.figure.code or not (few and several and job.figure.spec.film):
            pieces.append((index, job))
            continue
        settled = attempt(job._replace(orders=()), cache, workers)
        whole = settled if isinstance(settled, BadInput) else cached(job, cache)
        results[index] = whole or settled
        if not whole:
            pieces += [(index, Job(job.figure, [order])) for order in job.orders]

    alone = progress if len(pieces) == 1 else None
    calls = [(job, cache, workers, alone) for _, job in pieces]
    ours = sum(not job.figure.code for _, job in pieces)  # the rest have workers of their own
    built = chain(
        parallel.spread(attempt, calls[:ours], workers),
        parallel.spread(attempt, calls[ours:], workers, threads=True),
    )
    for done, ((index, _), piece) in enumerate(zip(pieces, built, strict=True), 1):
        results[index] = _joined(results[index], piece) if index in results else piece
        naming(pieces[min(done, len(pieces) - 1)][1].figure.name)
        progress(done / len(pieces))
    progress(1)
    cache.prune()
    return [results[index] for index in range(len(jobs))]


def _joined(first: Manifest | BadInput, second: Manifest | BadInput) -> Manifest | BadInput:
    if isinstance(first, BadInput):
        return first
    if isinstance(second, BadInput):
        return second
    return first._replace(
        media=first.media + second.media, spent=second.spent, moments=second.moments
    )


def attempt(
    job: Job, cache: Cache, workers: int, progress: Progress | None = None
) -> Manifest | BadInput:
    try:
        return build(job, cache, workers, progress)
    except BadInput as error:
        return error
