"""An encoder's work, done in order on a thread while the next frames are painted."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

# What may wait, so that memory does not grow with a film's length. Threads that seldom wait for
# each other lose less to taking turns.
MOST_BYTES, CALL_BYTES = 12_000_000, 20_000


class Backlog:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._calls: deque[tuple[Future[None], int]] = deque()
        self._bytes = 0

    def add(self, size: int, work: Callable[..., None], *arguments: Any) -> None:
        """A call, whose arguments hold so many bytes."""
        while self._calls and (self._bytes > MOST_BYTES or self._calls[0][0].done()):
            self._wait()
        before = self._calls[-1][0] if self._calls else None
        self._calls.append(
            (self._thread.submit(_after, before, work, arguments), size + CALL_BYTES)
        )
        self._bytes += size + CALL_BYTES

    def _wait(self) -> None:
        call, size = self._calls.popleft()
        self._bytes -= size
        call.result()

    def finish(self) -> None:
        while self._calls:
            self._wait()

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)


def _after(before: Future[None] | None, work: Callable[..., None], arguments: Any) -> None:
    """A failure fails all later calls: FFmpeg crashes if it is fed again after a full disk."""
    if before:
        before.result()
    work(*arguments)
