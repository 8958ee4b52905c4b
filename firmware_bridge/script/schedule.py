"""The commands that have not been sent yet, and whose turn it is."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from ..actions import Action
from ..errors import Cause, Refused
from ..events import Ticket

_HEATING = frozenset({Action.ACCENDERE, Action.ALZARE, Action.CUOCERE})
# The actions that overtake, and the earlier ones that would undo each if they ran after it. Names are
# not compared: "gas", "fuoco" and "fiamma" may be one burner, and a wrong guess would leave it lit.
UNDONE_BY = {
    Action.SPEGNERE: _HEATING,
    Action.ABBASSARE: _HEATING,
    Action.TOGLIERE: frozenset({Action.METTERE, Action.CUOCERE}),
}
URGENT_RESERVE = 8  # a full queue must not refuse "spegni"


@dataclass(slots=True)
class _Batch:
    waiting: deque[Ticket]
    blocked: bool = False  # behind its own previous command, or that command's timer


class Schedule:
    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._batches: dict[int, _Batch] = {}  # in order of service; never empty ones

    def add(self, tickets: Sequence[Ticket]) -> None:
        limit = self._limit + (URGENT_RESERVE if is_urgent(tickets[0]) else 0)
        if sum(len(batch.waiting) for batch in self._batches.values()) + len(tickets) > limit:
            raise Refused(Cause.QUEUE_FULL, f"at most {self._limit}")
        self._batches[tickets[0].batch] = _Batch(deque(tickets))

    def ready(self) -> list[Ticket]:
        """The next command of each batch that could go on."""
        return [batch.waiting[0] for batch in self._batches.values() if not batch.blocked]

    def take(self, ticket: Ticket) -> None:
        batch = self._batches[ticket.batch]
        batch.waiting.popleft()
        batch.blocked = True
        if not batch.waiting:
            del self._batches[ticket.batch]

    def resume(self, batch: int, *, at_back: bool = False) -> None:
        if batch in self._batches:
            self._batches[batch].blocked = False
            if at_back:
                self._batches[batch] = self._batches.pop(batch)

    def drop(self, batch: int) -> list[Ticket]:
        return list(self._batches.pop(batch).waiting) if batch in self._batches else []

    def drop_all(self) -> list[Ticket]:
        return [ticket for batch in list(self._batches) for ticket in self.drop(batch)]

    def drop_undoing(self, urgent: Ticket) -> list[Ticket]:
        """Removes each earlier command that would undo `urgent`, and what follows it in its batch."""
        dropped: list[Ticket] = []
        for number, batch in list(self._batches.items()):
            waiting = list(batch.waiting)
            cut = next((index for index, ticket in enumerate(waiting) if undoes(ticket, urgent)), None)
            if cut is not None:
                dropped += waiting[cut:]
                batch.waiting = deque(waiting[:cut])
                if not batch.waiting:
                    del self._batches[number]
        return dropped


def is_urgent(ticket: Ticket) -> bool:
    return ticket.command.action in UNDONE_BY


def undoes(ticket: Ticket, urgent: Ticket) -> bool:
    return ticket.batch < urgent.batch and ticket.command.action in UNDONE_BY.get(urgent.command.action, ())
