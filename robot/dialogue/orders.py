"""From commands as they were said to commands that the arm can take."""

import re
from collections.abc import Iterator, Sequence

import firmware_bridge as bridge
from robot.dialogue.contents import MOVES_FOOD, Contents
from robot.dialogue.kitchen import has_words
from robot.italian.amounts import Amount
from robot.language.commands import MIXTURE, THING_SLOTS, Command

_FORBIDDING = re.compile(r"\bnon (?:l[oaie] )?(?P<stem>\w{3,}?)[aei]r(?:e|l[oaie]|ci)\b(?P<rest>.*)")
_NO_THING = re.compile(r"(\W|più|ancora|adesso|ora|subito)*")


class NoMixture(Exception):
    """A command means the mixture, and nothing has been worked on."""

    def __init__(self, index: int, slot: str) -> None:
        self.index, self.slot = index, slot


def names(command: Command) -> Iterator[tuple[str, str]]:
    """The slot and name of each thing, the mixture aside."""
    for slot in THING_SLOTS:
        if phrase := getattr(command, slot):
            yield from ((slot, name) for name in phrase.names if name != MIXTURE)


def lowers_heat(command: Command) -> bool:
    return command.action in ("spegnere", "abbassare")


def forbids(text: str, command: Command) -> bool:
    """Whether a negated order, such as "non accendere il forno", is about this very command."""
    said = _FORBIDDING.search(text.lower())
    if not (said and (command.action[:-3] == said["stem"] or command.verb.startswith(said["stem"]))):
        return False
    objects = command.object.names if command.object else ()
    return bool(_NO_THING.fullmatch(said["rest"])) or any(has_words(said["rest"], name) for name in objects)


def for_the_arm(commands: Sequence[Command], contents: Contents) -> list[bridge.Command]:
    """Each is tagged with the command it came from. Raises NoMixture, or InvalidCommand."""
    orders: list[bridge.Command] = []
    for index, command in enumerate(commands):
        things = _things(command, contents.after(orders), index)
        quantity = command.quantity
        orders.append(
            bridge.Command(
                bridge.Action[command.action.upper()],
                things["object"],
                verb=command.verb,
                quantity=bridge.Quantity(quantity.value, quantity.unit) if quantity else None,
                checked=", ".join(command.property.names) if command.property else "",
                places=things["place"],
                tools=things["tool"],
                manner=", ".join(command.manner.names) if command.manner else "",
                temperature_celsius=_whole(command.temperature),
                duration_seconds=_whole(command.duration),
                tag=command,
            )
        )
    return orders


def _things(command: Command, contents: Contents, index: int) -> dict[str, tuple[bridge.Thing, ...]]:
    things: dict[str, tuple[bridge.Thing, ...]] = dict.fromkeys(THING_SLOTS, ())
    for slot, name in names(command):
        things[slot] += (contents.kitchen.thing(name, slot),)
    for slot in THING_SLOTS:
        if (phrase := getattr(command, slot)) and MIXTURE in phrase.names:
            # Nothing is poured into itself, but a mixture may well be stirred or cooked where it is.
            if bridge.Action[command.action.upper()] not in MOVES_FOOD:
                mixture = contents.mixture()
            elif slot == "object":
                mixture = contents.source(things["place"])
            else:
                mixture = contents.mixture(things["object"])
            if not mixture:
                raise NoMixture(index, slot)
            things[slot] += mixture
    return things


def _whole(amount: Amount | None) -> int | None:
    return None if amount is None or amount.value is None else round(amount.value)
