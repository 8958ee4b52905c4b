"""What a typed line does: it is said, or it lets time pass. `chat` and `evaluate` both go through here."""

import re
from dataclasses import asdict
from typing import Protocol

from firmware_bridge import ArmLink
from robot.app.listener import Heard
from robot.errors import UserError
from robot.events import Board, Event
from robot.language.meaning_notation import read_meaning
from robot.language.transcript import Transcript

MAX_PAUSE_SECONDS = 7 * 24 * 3600
NEW_KITCHEN = "---"


class TypedTo(Protocol):
    """The assistant as a typist meets it, in virtual time or in real time."""

    @property
    def link(self) -> ArmLink: ...

    @property
    def state(self) -> str: ...

    def clock(self) -> float: ...

    def board(self) -> Board: ...

    def hear(self, heard: Heard) -> object: ...

    def let_pass(self, seconds: float) -> None: ...

    def let_the_arm_finish(self) -> None: ...


def pause_seconds(line: str) -> float | None:
    """Of a line that starts with `@`. None is for as long as the arm needs."""
    if not (seconds := line[1:].strip()):
        return None
    if not re.fullmatch(r"\d{1,9}(\.\d{1,9})?", seconds) or float(seconds) > MAX_PAUSE_SECONDS:
        raise UserError(f"after @ comes a number of seconds, up to {MAX_PAUSE_SECONDS}, or nothing")
    return float(seconds)


def type_line(assistant: TypedTo, line: str) -> None:
    """Raises UserError for a pause or a meaning that is not well formed."""
    if line.startswith("@"):
        seconds = pause_seconds(line)
        return assistant.let_the_arm_finish() if seconds is None else assistant.let_pass(seconds)
    if line:
        meaning = read_meaning(line[1:]) if line.startswith("=") else None
        assistant.hear(
            Heard(Transcript.typed(line), assistant.clock(), assistant.clock(), typed=True, meaning=meaning)
        )
    return None


def ready(assistant: TypedTo) -> Event:
    heat = [asdict(lit) for lit in assistant.board().heat]
    return Event(
        "ready",
        assistant.clock(),
        {"state": assistant.state, "moving": assistant.link.state.moving, "heat": heat},
    )
