"""What was made of an utterance, and whether to act on it."""

from dataclasses import asdict, dataclass, field
from typing import Literal, Protocol

from robot.language.commands import Reading
from robot.language.history import History
from robot.language.meaning import Asked, Meaning
from robot.language.meaning_notation import write_meaning
from robot.language.transcript import Transcript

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
    confidence: float = 1.0  # the gate's: that the reading is what the cook meant
    meaning: Meaning = field(default_factory=Meaning)  # all that the conversation is told

    @property
    def accepted(self) -> Reading:
        """What is to be done, at once or after asking."""
        return self.reading if self.verdict in ("act", "ask") else Reading()

    def __str__(self) -> str:
        return f"? {self.reading}" if self.verdict == "ask" else str(self.accepted)

    def as_object(self) -> dict[str, object]:
        """For JSON."""
        commands = [
            {"action": c.action, "verb": c.verb, "action_implied": not c.verb, "missing": c.missing()}
            | {slot: asdict(value) for slot, value in c.arguments()}
            for c in self.reading.commands
        ]
        return {
            "text": self.text,
            "notation": str(self),
            "verdict": self.verdict,
            "confidence": round(self.confidence, 3),
            "doubts": self.doubts,
            "commands": commands,
            "control": self.reading.control,
            "meaning": write_meaning(self.meaning),
            "left_out": [asdict(part) for part in self.reading.left_out],
        }


class Understander(Protocol):
    def understand(
        self, transcript: Transcript, history: History, asked: Asked | None = None
    ) -> Understanding: ...
