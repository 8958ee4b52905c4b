"""All that the conversation asks the world to do, and the outbox in which it gathers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from robot.italian.cries import without_stop_words
from robot.kitchen.news import ArmOrder
from robot.language.commands import Command
from robot.voice.voice import Chime

# Why an utterance changed nothing.
Ignored = Literal[
    "asleep", "no name", "talk", "own voice", "overlapped", "before the stop", "damaged", "too long",
    "garbled", "cannot",
]  # fmt: skip


@dataclass(frozen=True)
class Say:
    number: int
    text: str


@dataclass(frozen=True)
class Ring:
    kind: Chime


@dataclass(frozen=True)
class Hush:
    number: int


@dataclass(frozen=True)
class Report:
    name: str
    details: Mapping[str, object]
    stamp: float | None = None  # the link's own, for its events


@dataclass(frozen=True)
class Decided:
    """What became of an utterance."""

    ignored: Ignored | None
    awake: bool
    during_question: bool
    accepted: tuple[Command | Literal["stop"], ...]
    carried_out: bool  # it put something on the agenda, or changed something there


Outgoing = ArmOrder | Say | Ring | Hush | Report | Decided


class Outbox:
    def __init__(self) -> None:
        self.effects: list[Outgoing] = []
        self.sentences = 0
        self.last_sentence = ""

    def say(self, sentence: str) -> int:
        """Gives the sentence's number."""
        self.sentences += 1
        self.last_sentence = without_stop_words(sentence)  # The stop spotter listens while it speaks.
        self.effects.append(Say(self.sentences, self.last_sentence))
        return self.sentences

    def ring(self, kind: Chime) -> None:
        self.effects.append(Ring(kind))

    def report(self, name: str, stamp: float | None = None, /, **details: object) -> None:
        self.effects.append(Report(name, details, stamp))

    def take(self) -> list[Outgoing]:
        effects, self.effects = self.effects, []
        return effects
