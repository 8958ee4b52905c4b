"""What the arm is asked to do, and its slots as bytes. A Command that exists can be sent whole."""

import struct
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from .actions import Action
from .codes import MAX_DURATION_SECONDS, MAX_SLOT_BYTES, Slot, Unit
from .errors import InvalidCommand

MAX_AMOUNT = 1_000_000

_UNITS = {unit.name.lower(): unit for unit in Unit if Unit.G <= unit <= Unit.NOCE} | {
    "": Unit.COUNT,
    "cucchiai": Unit.CUCCHIAIO,
    "cucchiaini": Unit.CUCCHIAINO,
    "bicchieri": Unit.BICCHIERE,
    "tazze": Unit.TAZZA,
    "mestoli": Unit.MESTOLO,
    "spicchi": Unit.SPICCHIO,
    "fette": Unit.FETTA,
    "pizzichi": Unit.PIZZICO,
    "manciate": Unit.MANCIATA,
    "noci": Unit.NOCE,
    "un po'": Unit.UN_PO,
    "q.b.": Unit.QUANTO_BASTA,
}


def _check_text(what: str, text: str) -> None:
    if not text.isprintable():
        raise InvalidCommand(f"the {what} {text[:40]!r} holds a character that cannot be printed")


def _check_whole(what: str, value: int | None, low: int, high: int) -> None:
    if value is not None and not (isinstance(value, int) and low <= value <= high):
        raise InvalidCommand(f"the {what} must be a whole number from {low} to {high}, not {value!r}")


@dataclass(frozen=True, slots=True)
class Thing:
    """A food, vessel, tool or appliance, with the number the firmware knows it by if it has one."""

    name: str
    number: int | None = None

    def __post_init__(self) -> None:
        if not self.name:
            raise InvalidCommand("a thing needs a name")
        _check_text("name", self.name)
        _check_whole("kitchen number", self.number, 1, 0xFFFF)


@dataclass(frozen=True, slots=True)
class Quantity:
    """`Quantity(30, "g")`, `Quantity(0.5, "bicchiere")`, `Quantity(2)`, `Quantity(None, "pizzico")`."""

    amount: float | None  # travels in thousandths
    unit: str = ""

    def __post_init__(self) -> None:
        _check_text("unit", self.unit)
        if self.amount is None and not self.unit:
            raise InvalidCommand("a quantity needs an amount or a unit")
        if self.amount is not None and not 0.001 <= self.amount <= MAX_AMOUNT:
            raise InvalidCommand(f"the amount must be from 0.001 to {MAX_AMOUNT}, not {self.amount}")

    @property
    def code(self) -> Unit:
        return _UNITS.get(self.unit, Unit.OTHER)


@dataclass(frozen=True, slots=True)
class Command:
    action: Action
    objects: tuple[Thing, ...] = ()
    _: KW_ONLY
    verb: str = ""  # as said: "trita" and "affetta" are both TAGLIARE
    quantity: Quantity | None = None
    checked: str = ""  # the property that CONTROLLARE looks at
    places: tuple[Thing, ...] = ()
    tools: tuple[Thing, ...] = ()
    manner: str = ""
    temperature_celsius: int | None = None
    duration_seconds: int | None = None
    tag: Any = field(default=None, compare=False, repr=False)  # the caller's own; never sent

    def __post_init__(self) -> None:
        if not isinstance(self.action, Action):
            raise InvalidCommand(f"{self.action!r} is not an Action")
        for what, text in (("verb", self.verb), ("property", self.checked), ("manner", self.manner)):
            _check_text(what, text)
        _check_whole("temperature in degrees", self.temperature_celsius, -100, 1000)
        _check_whole("duration in seconds", self.duration_seconds, 1, MAX_DURATION_SECONDS)
        size = sum(2 + len(value) for _, value in _slots(self))
        if size > MAX_SLOT_BYTES:
            name = self.action.word
            raise InvalidCommand(f"{name} is too long for the arm: {size} bytes, at most {MAX_SLOT_BYTES}")


_TEXTS = {Slot.VERB: "verb", Slot.PROPERTY: "checked", Slot.MANNER: "manner"}
_THINGS = {Slot.OBJECT: "objects", Slot.PLACE: "places", Slot.TOOL: "tools"}
_NUMBERS = {Slot.TEMPERATURE: ("temperature_celsius", "<h"), Slot.DURATION: ("duration_seconds", "<I")}


def _slots(command: Command) -> Iterator[tuple[Slot, bytes]]:
    for slot, name in _TEXTS.items():
        if text := getattr(command, name):
            yield slot, text.encode()
    if quantity := command.quantity:
        thousandths = round((quantity.amount or 0) * 1000)
        yield Slot.QUANTITY, struct.pack("<IB", thousandths, quantity.code) + quantity.unit.encode()
    for slot, name in _THINGS.items():
        for thing in getattr(command, name):
            yield slot, struct.pack("<H", thing.number or 0) + thing.name.encode()
    for slot, (name, layout) in _NUMBERS.items():
        if (number := getattr(command, name)) is not None:
            yield slot, struct.pack(layout, number)


def encode_slots(command: Command) -> bytes:
    return b"".join(bytes((slot, len(value))) + value for slot, value in _slots(command))


def decode_command(action: int, slots: bytes) -> Command:
    """Raises InvalidCommand for an unknown slot too: half a command must not be obeyed."""
    values: dict[str, Any] = {}
    try:
        while slots:
            slot, size = Slot(slots[0]), slots[1]
            value, slots = slots[2 : 2 + size], slots[2 + size :]
            if len(value) != size:
                raise ValueError("a slot runs past the end")
            if slot in _THINGS:
                thing = Thing(value[2:].decode(), struct.unpack_from("<H", value)[0] or None)
                values[_THINGS[slot]] = (*values.get(_THINGS[slot], ()), thing)
            elif slot in _TEXTS:
                values[_TEXTS[slot]] = value.decode()
            elif slot in _NUMBERS:
                name, layout = _NUMBERS[slot]
                (values[name],) = struct.unpack(layout, value)
            else:
                thousandths, _ = struct.unpack_from("<IB", value)
                values["quantity"] = Quantity(thousandths / 1000 or None, value[5:].decode())
        return Command(Action(action), **values)
    except (ValueError, IndexError, struct.error) as error:
        raise InvalidCommand(f"malformed command: {error}") from error
