"""What was made of an utterance, and whether to act on it."""

from dataclasses import asdict, dataclass, field, replace
from itertools import takewhile
from typing import Literal, Protocol

from robot.language.commands import Command, Reading
from robot.language.history import History
from robot.language.meaning import Afterwards, Asked, Drop, Meaning, Order
from robot.language.meaning_notation import write_meaning, write_value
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

    @property
    def for_now(self) -> Reading:
        """Without what is planned for later, changes a setting by a difference, or is taken back."""
        reading, orders = self.accepted, list[Command]()
        if reading.control or not reading.intents:
            return Reading(control=reading.control) if reading.control else reading
        for intent in takewhile(lambda i: getattr(i, "when", None) in (None, Afterwards()), reading.intents):
            if intent == Drop():
                orders.clear()
            elif isinstance(intent, Order) and not intent.relative:
                orders.append(intent.command)
        return replace(reading, commands=tuple(orders))

    @property
    def notation(self) -> str:
        now = self.for_now
        return f"? {now}" if self.verdict == "ask" and (now.commands or now.control) else str(now)

    def __str__(self) -> str:
        """What is to be done now; then, after a tab, all the rest."""
        done = [Order(command, as_before=True) for command in self.for_now.commands]
        rest = [
            i
            for i in self.accepted.intents
            if not (isinstance(i, Order) and replace(i, as_before=True) in done)
        ]
        return "\t".join(filter(None, [self.notation, "; ".join(map(write_value, rest))]))

    def as_object(self) -> dict[str, object]:
        """For JSON."""
        commands = [
            {"action": c.action, "verb": c.verb, "action_implied": not c.verb, "missing": c.missing()}
            | {slot: asdict(value) for slot, value in c.arguments()}
            for c in self.reading.commands
        ]
        return {
            "text": self.text,
            "notation": self.notation,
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
