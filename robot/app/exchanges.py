"""All that became of one utterance, for the log and the recorder."""

from dataclasses import dataclass
from typing import Literal

from robot.asr.transcriber import Recognised
from robot.events import Event
from robot.language.commands import Command
from robot.language.understanding import Understanding


@dataclass(frozen=True)
class Response:
    understanding: Understanding | None  # None if it had no words, or none but the assistant's own
    events: tuple[Event, ...]  # what was reported about it
    sent: tuple[Command | Literal["stop"], ...]  # put on the agenda, which sends each when its turn comes
    understanding_seconds: float
    decided_s: float
    during_question: bool


@dataclass(frozen=True)
class Exchange(Response):
    recognised: Recognised

    @property
    def commands_sent(self) -> list[Command]:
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
