"""The command language as typed values. `str()` of each gives its notation."""

import builtins
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, get_args

from firmware_bridge.actions import Action, Effect
from robot.italian.amounts import Amount
from robot.italian.things import is_vessel
from robot.italian.verbs import DRESSING, lemma_of

if TYPE_CHECKING:
    from robot.language.meaning import Intent

ACTIONS = {action.word: action for action in Action}  # each row of the table, by its name in the notation
_HEATING = (Effect.COOKS, Effect.SWITCHES_ON, Effect.TURNS_UP, Effect.TURNS_DOWN)
HEAT_ACTIONS = frozenset(action.word for action in Action if action.effect in _HEATING)  # heat is on after it
HAZARDOUS_ACTIONS = frozenset(action.word for action in Action if action.hazard)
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

    @builtins.property
    def row(self) -> Action:
        return ACTIONS[self.action]

    @builtins.property
    def lemma(self) -> str:
        """The verb to answer in: the cook's own as an infinitive, or else the action's first."""
        row, place = self.row, self.place
        # "Condisco la ciotola" is no Italian, so these need a place that the cook named, or a food.
        dressed = row is Action.AGGIUNGERE and place and not (place.implied and is_vessel(place.names[0]))
        return lemma_of(self.verb, (*row.verbs, *(DRESSING if dressed else ()))) or row.verbs[0]

    def missing(self) -> tuple[str, ...]:
        """The required slots that nothing supplied."""
        return tuple(slot for slot in self.row.slots.required if getattr(self, slot) is None)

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
    reason: Reason | Literal["too_long", "unread"]
    words: str


@dataclass(frozen=True)
class Reading:
    """What the parser makes of one utterance."""

    commands: tuple[Command, ...] = ()  # those for later too
    control: Control | None = None
    left_out: tuple[LeftOut, ...] = ()
    confidence: float = 1.0
    said_confidence: float = 1.0  # without the choice of what is implied, where several may be right
    intents: tuple["Intent", ...] = ()  # the commands with their timing, and all that is no command
    to_other: bool = False  # it was said to a person

    @property
    def hazardous(self) -> bool:
        return any_hazardous(self.commands)

    @property
    def needs_leave(self) -> bool:
        """Whether the gate has a say. Stopping is always safe, and so is doing nothing."""
        return self.control != "stop" and bool(self.commands or self.control)

    def __str__(self) -> str:
        if len(self.commands) > 1:
            return f"[{', '.join(map(str, self.commands))}]"
        return str(self.commands[0]) if self.commands else self.control or "-"
