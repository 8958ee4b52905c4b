"""The one thread that enters the conversation. It sleeps until something comes, or something is due."""

import math
import queue
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from robot.dialogue.inputs import Input, Tick

T = TypeVar("T")


class Inbox:
    """Whoever brings much, as recognition does, uses `call` and so waits for its turn."""

    def __init__(self) -> None:
        self.busy_since: float | None = None
        self._items: queue.SimpleQueue[Input | tuple[Callable[[], Any], Future[Any]] | None] = (
            queue.SimpleQueue()
        )

    def post(self, item: Input) -> None:
        self._items.put(item)

    def call(self, job: Callable[[], T]) -> T:
        """Runs it on the inbox's thread, after all that was posted before."""
        result: Future[T] = Future()
        self._items.put((job, result))
        return result.result()

    def close(self) -> None:
        self._items.put(None)

    def work(self, take: Callable[[Input], object], publish: Callable[[], float]) -> None:
        """`publish` follows each item, and gives the seconds until a tick is due."""
        wait_seconds = publish()
        while True:
            try:
                item = self._items.get(timeout=None if math.isinf(wait_seconds) else max(wait_seconds, 0))
            except queue.Empty:
                item = Tick()
            if item is None:
                return
            self.busy_since = time.monotonic()
            answer = item[0]() if isinstance(item, tuple) else take(item)
            wait_seconds, self.busy_since = publish(), None
            if isinstance(item, tuple):
                item[1].set_result(answer)
