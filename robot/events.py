"""What the assistant reports: the lines of `run --json`, and of the log."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field

_MAX_VALUE_CHARACTERS = 400
_SPEECH = frozenset({"text", "reading", "meaning"})


@dataclass(frozen=True)
class Event:
    name: str
    time_s: float  # since the first sample of input
    details: Mapping[str, object] = field(default_factory=dict)

    @property
    def private(self) -> bool:
        """It holds speech that was neither carried out nor said with the name."""
        return bool(self.details.get("private"))

    def without_private_speech(self) -> "Event":
        kept = {key: value for key, value in self.details.items() if not (self.private and key in _SPEECH)}
        return Event(self.name, self.time_s, kept)

    def to_json(self) -> str:
        fields = {"event": self.name, "time": round(self.time_s, 3), **self.details}
        return json.dumps(fields, ensure_ascii=False)

    def line(self) -> str:
        """One printable line. A private event's words are left out."""
        details = self.without_private_speech().details
        shown = (f"{key}={_show(value)}" for key, value in details.items() if key != "private")
        return " ".join([f"{self.time_s:.2f}", self.name, *shown])


@dataclass(frozen=True)
class LitHeater:
    heater: str
    level: int
    degrees: int | None
    holds: tuple[str, ...]


@dataclass(frozen=True)
class RunningTime:
    name: str
    seconds_left: float


@dataclass(frozen=True)
class Board:
    """The heaters, the timers and what is planned."""

    heat: tuple[LitHeater, ...] = ()
    times: tuple[RunningTime, ...] = ()
    plans: tuple[str, ...] = ()


@dataclass(frozen=True)
class Status:
    """How things stand at one moment."""

    state: str
    arm: str
    board: Board
    level_dbfs: float = 0.0
    speech: bool = False


def _show(value: object) -> str:
    # repr escapes line breaks and terminal controls, so speech cannot forge a line of the log.
    text = repr(value)
    return text if len(text) <= _MAX_VALUE_CHARACTERS else text[:_MAX_VALUE_CHARACTERS] + "…"
