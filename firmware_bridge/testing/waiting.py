"""Waiting for conditions instead of sleeping, so that tests hold on a busy machine."""

import time
from collections.abc import Callable
from typing import TypeVar

from ..events import LinkEvent, Outcome, Ticket

PATIENCE_SECONDS = 20.0

_T = TypeVar("_T")
_E = TypeVar("_E", bound=LinkEvent)


def wait_until(find: Callable[[], _T | None], what: str, timeout_seconds: float = PATIENCE_SECONDS) -> _T:
    deadline = time.monotonic() + timeout_seconds
    while not (found := find()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {timeout_seconds:g} s for {what}")
        time.sleep(0.005)
    return found


class EventLog(list[LinkEvent]):
    """Give its `append` to a Link as the callback."""

    def of(self, kind: type[_E], ticket: Ticket | None = None) -> list[_E]:
        events = [event for event in self if isinstance(event, kind)]
        return [event for event in events if ticket is None or getattr(event, "ticket", None) is ticket]

    def wait_for(self, kind: type[_E], ticket: Ticket | None = None, *, nth: int = 1) -> _E:
        return wait_until(lambda: self.of(kind, ticket)[nth - 1 :], kind.__name__)[0]

    def outcome(self, ticket: Ticket) -> Outcome:
        return self.wait_for(Outcome, ticket)
