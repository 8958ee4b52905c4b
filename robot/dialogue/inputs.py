"""All that the conversation can be told."""

from dataclasses import dataclass
from typing import Literal

from firmware_bridge import Cause, LinkEvent
from robot.asr.outcry import Outcry
from robot.kitchen.news import ArmOrder
from robot.language.meaning import Meaning
from robot.voice.echo import Overlap

Flaw = Literal["damaged", "too long"]  # audio was lost or came late; it was cut at the length limit


@dataclass(frozen=True)
class Speech:
    meaning: Meaning
    text: str  # only for the parser's history; empty if it held nothing but the name
    start_s: float
    end_s: float
    confidence: float = 1.0  # the recogniser's
    flaw: Flaw | None = None
    overlap: Overlap | None = None  # the assistant was speaking
    last_audible: float = float("inf")  # the number of its last sentence that had begun by the end
    outcry: Outcry | None = None  # it sounded like a cry, and the arm is moving

    @property
    def called(self) -> bool:
        return self.meaning.addressee == "assistant"


@dataclass(frozen=True)
class Continued:
    """The last utterance was not over. It is taken back, and comes again whole."""


@dataclass(frozen=True)
class StopSpotted:
    """The arm has already been stopped, on a word of the utterance that began at `start_s`."""

    start_s: float


@dataclass(frozen=True)
class Missed:
    """An utterance was dropped unrecognised. It may have been a stop."""


@dataclass(frozen=True)
class MicrophoneChanged:
    hearing: bool


@dataclass(frozen=True)
class Spoken:
    """That sentence has been played to its end, or never will be."""

    number: int


@dataclass(frozen=True)
class NotTaken:
    """The link refused this, for a cause that the conversation has yet to hear of."""

    order: ArmOrder
    cause: Cause


@dataclass(frozen=True)
class KeptTimer:
    name: str
    seconds: float
    ends_s: float


@dataclass(frozen=True)
class Kept:
    """What outlasts a restart. As an input, it is what the last run left."""

    timers: tuple[KeptTimer, ...] = ()
    unfinished: tuple[str, ...] = ()  # as they are said: "mescolare il sugo"
    heat_was_on: bool = False


@dataclass(frozen=True)
class Tick:
    """Only time has passed."""


Input = (
    Speech
    | Continued
    | StopSpotted
    | Missed
    | MicrophoneChanged
    | Spoken
    | NotTaken
    | Kept
    | Tick
    | LinkEvent
)
