"""The command language as typed values. `str()` of each gives its notation."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, get_args

from robot.language.amounts import Amount

ACTIONS = tuple(
    "prendere aprire mettere aggiungere sbucciare schiacciare passare grattare girare togliere mescolare "
    "impastare separare coprire scoprire controllare cuocere tagliare lavare stendere spremere accendere "
    "spegnere alzare abbassare aspettare".split()
)
HEAT_ACTIONS = frozenset({"cuocere", "accendere", "alzare", "abbassare"})
HAZARDOUS_ACTIONS = frozenset({"cuocere", "accendere", "alzare", "tagliare"})  # they heat or cut
SLOTS = ("quantity", "property", "object", "place", "tool", "manner", "temperature", "duration")
THING_SLOTS = ("object", "place", "tool")
MIXTURE = "[ingredienti]"

Control = Literal["stop", "riprendi", "ripeti", "sì", "no"]
Reason = Literal["talk", "negation", "condition", "unsupported"]
CONTROLS: tuple[Control, ...] = get_args(Control)
REASONS: tuple[Reason, ...] = get_args(Reason)


@dataclass(frozen=True)
class Phrase:
    """Words copied from the cook: one or more things, or manners."""

    names: tuple[str, ...]
    implied: bool = False

    def __str__(self) -> str:
        text = self.names[0] if len(self.names) == 1 else f"[{', '.join(self.names)}]"
        return f"*{text}*" if self.implied else text


@dataclass(frozen=True)
class Command:
    action: str
    verb: str = ""  # as said; empty where the action is implied
    quantity: Amount | None = None
    property: Phrase | None = None
    object: Phrase | None = None
    place: Phrase | None = None
    tool: Phrase | None = None
    manner: Phrase | None = None
    temperature: Amount | None = None
    duration: Amount | None = None

    def missing(self) -> tuple[str, ...]:
        """The required slots that nothing supplied."""
        required = {
            "aspettare": ("duration",),
            "aggiungere": ("object", "place"),
            "mettere": ("object", "place"),
        }
        return tuple(slot for slot in required.get(self.action, ("object",)) if getattr(self, slot) is None)

    def things(self) -> list[str]:
        return [name for slot in THING_SLOTS if (phrase := getattr(self, slot)) for name in phrase.names]

    def arguments(self) -> Iterator[tuple[str, Amount | Phrase]]:
        """The filled slots, in slot order."""
        return ((slot, value) for slot in SLOTS if (value := getattr(self, slot)) is not None)

    def __str__(self) -> str:
        shown = {slot: str(value) for slot, value in self.arguments()} | dict.fromkeys(self.missing(), "#")
        action = self.action if self.verb else f"*{self.action}*"
        return f"{action}({', '.join(shown[slot] for slot in SLOTS if slot in shown)})"


def any_hazardous(commands: Iterable[Command]) -> bool:
    return any(command.action in HAZARDOUS_ACTIONS for command in commands)


@dataclass(frozen=True)
class LeftOut:
    reason: Reason | Literal["too_long"]
    words: str


@dataclass(frozen=True)
class Reading:
    """What the parser makes of one utterance."""

    commands: tuple[Command, ...] = ()
    control: Control | None = None
    left_out: tuple[LeftOut, ...] = ()
    confidence: float = 1.0
    said_confidence: float = 1.0  # without the choice of what is implied, where several may be right

    @property
    def hazardous(self) -> bool:
        return any_hazardous(self.commands)

    @property
    def needs_leave(self) -> bool:
        """Whether the gate has a say. Stopping is always safe, and so is doing nothing."""
        return bool(self.commands) or self.control not in (None, "stop")

    def __str__(self) -> str:
        if len(self.commands) > 1:
            return f"[{', '.join(map(str, self.commands))}]"
        return str(self.commands[0]) if self.commands else self.control or "-"
