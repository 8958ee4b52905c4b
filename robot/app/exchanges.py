"""All that became of one utterance, for the log and the recorder."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from firmware_bridge import Command, Link, Ticket
from firmware_bridge import LinkEvent as ArmEvent
from robot.asr.transcriber import Recognised
from robot.events import Event
from robot.language.commands import Command as Order
from robot.language.understanding import Understanding


@dataclass(frozen=True)
class Exchange:
    recognised: Recognised
    understanding: Understanding | None
    events: tuple[Event, ...]  # what the conversation reported about it
    sent: tuple[Order | Literal["stop"], ...]  # handed to the link, which sends each when the arm is free
    understanding_seconds: float
    decided_s: float
    during_question: bool

    @property
    def commands_sent(self) -> list[Order]:
        return [command for command in self.sent if command != "stop"]

    def details(self, event_name: str, key: str) -> list[str]:
        return [str(event.details[key]) for event in self.events if event.name == event_name]

    @property
    def text(self) -> str | None:
        """None while it is asleep, and for its own voice."""
        heard = self.details("heard", "text")
        return heard[0] if heard and "own voice" not in self.details("ignored", "reason") else None

    @property
    def private(self) -> bool:
        return self.text is None or any(event.private for event in self.events)


class NotingLink(Link):
    """Notes what it is handed. Its events would tell only later, and not for which utterance."""

    def __init__(self, port: str, on_event: Callable[[ArmEvent], object]) -> None:
        super().__init__(port, on_event)
        self._notes: deque[Order | Literal["stop"]] = deque(maxlen=64)

    def submit(self, commands: Iterable[Command]) -> tuple[Ticket, ...]:
        tickets = super().submit(commands)
        self._notes.extend(ticket.command.tag for ticket in tickets)
        return tickets

    def stop(self) -> tuple[Ticket, ...]:
        interrupted = super().stop()
        self._notes.append("stop")
        return interrupted

    def take_notes(self) -> tuple[Order | Literal["stop"], ...]:
        return tuple(self._notes.popleft() for _ in range(len(self._notes)))
