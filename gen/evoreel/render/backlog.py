"""An encoder's work, done in order on a thread while the next frames are painted."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any

# Calls are handed over in batches, as threads that often take turns spoil each other's caches.
BATCH_CALLS, BATCH_BYTES = 16, 2_000_000
MOST_BATCHES = 4  # that may wait, so that memory does not grow with a film's length


class Backlog:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._batches: deque[Future[None]] = deque()
        self._calls: list[Callable[[], None]] = []
        self._bytes = 0

    def add(self, size: int, work: Callable[..., None], *arguments: Any) -> None:
        """A call, whose arguments hold so many bytes."""
        self._calls.append(partial(work, *arguments))
        self._bytes += size
        if len(self._calls) == BATCH_CALLS or self._bytes > BATCH_BYTES:
            self._hand_over()

    def _hand_over(self) -> None:
        if len(self._batches) == MOST_BATCHES:
            self._batches.popleft().result()
        before = self._batches[-1] if self._batches else None
        self._batches.append(self._thread.submit(_after, before, self._calls))
        self._calls, self._bytes = [], 0

    def finish(self) -> None:
        self._hand_over()
        self._batches[-1].result()

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)


def _after(before: Future[None] | None, calls: list[Callable[[], None]]) -> None:
    """A failure fails all later calls: FFmpeg crashes if it is fed again after a full disk."""
    if before:
        before.result()
    for call in calls:
        call()
