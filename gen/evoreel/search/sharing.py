"""How a sweep's seeds are shared among cores. No result depends on it."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any, cast

import numpy as np

from evoreel.search.formula import Formula
from evoreel.search.generation import Objective
from evoreel.search.plan import Plan
from evoreel.search.population import Breeding

# The numbers in a chunk's population: enough that a thread spends its time inside NumPy, without
# the interpreter's lock, and few enough to stay in a processor's cache.
SMALLEST, LARGEST = 5_000, 100_000


def cores() -> int:
    from joblib.parallel import effective_n_jobs, get_active_backend

    return effective_n_jobs(get_active_backend()[1] or -1)


def chunks(plan: Plan, objective: Objective, seeds: np.ndarray, cores: int) -> list[np.ndarray]:
    """Every core gets as many, so that none sits idle while another does the last.

    A formula costs less than its draws, so while those fit a chunk, a second core only deals them.
    """
    members, dimensions = len(seeds) * plan.largest_population, len(plan.bounds)
    draws = members * cast(Breeding, plan.algorithm.evolve).draws(plan.params, dimensions)
    if isinstance(objective, Formula) and draws <= LARGEST:
        return [seeds]
    size = members * dimensions
    busy = max(1, min(cores, size // SMALLEST))
    each = math.ceil(size / busy / LARGEST)
    return np.array_split(seeds, min(len(seeds), busy * each))


def results(
    work: Callable[[Any], Any], chunks: list[Any], threads: bool = False, apart: bool = False
) -> Iterable[Any]:
    """The result of each chunk, in order: as it is ready, where joblib can do that.

    `threads`: the work gains from them. `apart`: it draws from generators that they would share.
    """
    if len(chunks) == 1:
        return [work(chunks[0])]

    from joblib import Parallel, delayed
    from joblib.parallel import LokyBackend, get_active_backend

    backend, configured = get_active_backend()
    workers = configured or (-1 if threads else 1)
    if apart and getattr(backend, "uses_threads", False):
        workers = 1
    if threads and not configured and type(backend) is LokyBackend:  # nothing was asked for
        return _on_threads(work, chunks, cores())
    form = "generator" if backend.supports_return_generator else "list"
    parallel = Parallel(workers, prefer="threads" if threads else None, return_as=form)
    return parallel(delayed(work)(chunk) for chunk in chunks)


def _on_threads(work: Callable[[Any], Any], chunks: list[Any], count: int) -> Iterator[Any]:
    """joblib's threads are polled, which takes the interpreter's lock from those that work."""
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(count)
    try:
        yield from pool.map(work, chunks)
    finally:
        pool.shutdown(wait=False)
