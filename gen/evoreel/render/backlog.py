"""An encoder's work, done in order on a thread while the next frames are painted."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

MOST = 8  # calls that may wait, so that memory does not grow with a film's length


class Backlog:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._calls: deque[Future[None]] = deque()

    def add(self, work: Callable[..., None], *arguments: Any) -> None:
        if len(self._calls) == MOST:
            self._calls.popleft().result()
        self._calls.append(self._thread.submit(work, *arguments))

    def finish(self) -> None:
        for call in self._calls:
            call.result()

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
