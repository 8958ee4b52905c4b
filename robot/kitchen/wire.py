"""From commands as they were said to commands that the arm can take."""

from collections.abc import Iterator, Sequence

import firmware_bridge as bridge
from robot.italian.amounts import Amount
from robot.kitchen.contents import MOVES_FOOD, Contents
from robot.language.commands import MIXTURE, THING_SLOTS, Command


class NoMixture(Exception):
    """A command means the mixture, and nothing has been worked on."""

    def __init__(self, index: int, slot: str) -> None:
        self.index, self.slot = index, slot


def names(command: Command) -> Iterator[tuple[str, str]]:
    """The slot and name of each thing, the mixture aside."""
    for slot in THING_SLOTS:
        if phrase := getattr(command, slot):
            yield from ((slot, name) for name in phrase.names if name != MIXTURE)


def for_the_arm(commands: Sequence[Command], contents: Contents) -> list[bridge.Command]:
    """Raises NoMixture, or InvalidCommand."""
    sent: list[bridge.Command] = []
    for index, command in enumerate(commands):
        sent.append(arm_command(command, contents.after(sent), index))
    return sent


def arm_command(command: Command, contents: Contents, index: int) -> bridge.Command:
    """It is tagged with the command that it came from."""
    things, quantity = _things(command, contents, index), command.quantity
    return bridge.Command(
        command.row,
        things["object"],
        verb=command.verb,
        quantity=bridge.Quantity(quantity.value, quantity.unit) if quantity else None,
        checked=", ".join(command.property.names) if command.property else "",
        places=things["place"],
        tools=things["tool"],
        manner=", ".join(command.manner.names) if command.manner else "",
        temperature_celsius=whole(command.temperature),
        duration_seconds=whole(command.duration),
        tag=command,
    )


def _things(command: Command, contents: Contents, index: int) -> dict[str, tuple[bridge.Thing, ...]]:
    things: dict[str, tuple[bridge.Thing, ...]] = dict.fromkeys(THING_SLOTS, ())
    for slot, name in names(command):
        things[slot] += (contents.inventory.thing(name, slot),)
    for slot in THING_SLOTS:
        if (phrase := getattr(command, slot)) and MIXTURE in phrase.names:
            # Nothing is poured into itself, but a mixture may well be stirred or cooked where it is.
            if command.row.effect not in MOVES_FOOD:
                mixture = contents.mixture()
            elif slot == "object":
                mixture = contents.source(things["place"])
            else:
                mixture = contents.mixture(things["object"])
            if not mixture:
                raise NoMixture(index, slot)
            things[slot] += mixture
    return things


def whole(amount: Amount | None) -> int | None:
    return None if amount is None or amount.value is None else round(amount.value)
