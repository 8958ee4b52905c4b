"""From a transcript to a verdict: clean-up, parser and gate in a row."""

from dataclasses import dataclass
from typing import Literal, Protocol

from robot.asr.engine import Transcript
from robot.language.commands import Reading
from robot.language.history import History

# "garbled" is speech that may have been an order but cannot be read: the cook is asked to say it again.
Verdict = Literal["act", "ask", "garbled", "ignore"]
# Why commands are read back first.
Doubt = Literal["unsure", "partial", "quantity", "temperature", "duration", "implied_heat"]


@dataclass(frozen=True)
class Understanding:
    text: str  # cleaned up; this is what enters the history
    reading: Reading
    verdict: Verdict
    doubts: tuple[Doubt, ...] = ()

    def __str__(self) -> str:
        if self.verdict in ("garbled", "ignore"):
            return "-"
        return f"? {self.reading}" if self.verdict == "ask" else str(self.reading)


class Understander(Protocol):
    def understand(self, transcript: Transcript, history: History) -> Understanding: ...
