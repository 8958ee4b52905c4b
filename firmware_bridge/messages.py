"""The eight messages of docs/protocol.md. Fields stand in wire order; a `bytes` field takes the rest."""

import struct
from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import ClassVar, Self

from .actions import Action
from .codes import MAX_HEATERS, MAX_NAME_BYTES, MAX_SLOT_BYTES, HeaterKind, Kind, Result
from .command import Command, decode_command, encode_slots
from .heat import Heater, HeaterSpec, HeatSetting

HEATER_LAYOUT = struct.Struct("<BBHH")  # level, whether its limit turned it off, seconds left, degrees
_SPEC_LAYOUT = struct.Struct("<BH")  # kind, most degrees
_DECLARATION_LAYOUT = struct.Struct("<IIHBB")  # session, boot, heat limit, heaters, bytes in a set of actions
_RESULTS = {int(result): result for result in Result if result}


@dataclass(frozen=True, slots=True)
class Message:
    KIND: ClassVar[Kind]
    LAYOUT: ClassVar[struct.Struct]
    HAS_TAIL: ClassVar[bool] = False

    def encode(self) -> bytes:
        values = [getattr(self, field.name) for field in fields(self)]
        tail: bytes = values.pop() if self.HAS_TAIL else b""
        return bytes((self.KIND,)) + self.LAYOUT.pack(*values) + tail


@dataclass(frozen=True, slots=True)
class Hello(Message):
    KIND, LAYOUT = Kind.HELLO, struct.Struct("<BI")
    version: int
    nonce: int


@dataclass(frozen=True, slots=True)
class Ping(Message):
    KIND, LAYOUT = Kind.PING, struct.Struct("<I")
    session: int


@dataclass(frozen=True, slots=True)
class Order(Message):
    KIND, LAYOUT, HAS_TAIL = Kind.ORDER, struct.Struct("<IIH"), True
    session: int
    number: int
    action: int
    slots: bytes


@dataclass(frozen=True, slots=True)
class Heat(Message):
    KIND, LAYOUT, HAS_TAIL = Kind.HEAT, struct.Struct("<IIBBHB"), True
    session: int
    number: int
    heaters: int  # one bit for each
    level: int
    degrees: int
    light: int
    command: bytes  # the action and slots of the command that this carries out, if any

    @classmethod
    def of(cls, session: int, number: int, setting: HeatSetting, command: Command | None = None) -> Self:
        tail = command.action.to_bytes(2, "little") + encode_slots(command) if command else b""
        heaters = _mask(setting.heaters)
        return cls(session, number, heaters, setting.level, setting.degrees or 0, setting.light, tail)

    def read_setting(self) -> HeatSetting:
        heaters = tuple(heater for heater in range(MAX_HEATERS) if self.heaters >> heater & 1)
        return HeatSetting(heaters, self.level, self.degrees or None, bool(self.light))

    def read_command(self) -> Command | None:
        action, slots = self.command[:2], self.command[2:]
        return decode_command(int.from_bytes(action, "little"), slots) if len(action) == 2 else None


@dataclass(frozen=True, slots=True)
class Stop(Message):
    KIND, LAYOUT = Kind.STOP, struct.Struct("<II")
    session: int
    number: int


@dataclass(frozen=True, slots=True)
class Bye(Message):
    KIND, LAYOUT = Kind.BYE, struct.Struct("<I")
    session: int


@dataclass(frozen=True, slots=True)
class Welcome(Message):
    """Only `version` and `nonce` keep their place in every version of the protocol."""

    KIND, LAYOUT, HAS_TAIL = Kind.WELCOME, struct.Struct("<BI"), True
    version: int
    nonce: int
    details: bytes


@dataclass(frozen=True, slots=True)
class Declaration:
    """A WELCOME's details in this version."""

    session: int
    boot: int
    heat_limit_seconds: int
    heaters: tuple[HeaterSpec, ...]
    actions: frozenset[Action]
    instant_actions: frozenset[Action]
    name: str

    def encode(self) -> bytes:
        size = max(Action) // 8 + 1
        return b"".join(
            [
                _DECLARATION_LAYOUT.pack(
                    self.session, self.boot, self.heat_limit_seconds, len(self.heaters), size
                ),
                *(_SPEC_LAYOUT.pack(spec.kind, spec.max_degrees or 0) for spec in self.heaters),
                *(
                    _mask(actions).to_bytes(size, "little")
                    for actions in (self.actions, self.instant_actions)
                ),
                self.name.encode()[:MAX_NAME_BYTES],
            ]
        )

    @classmethod
    def decode(cls, data: bytes) -> Self | None:
        """None if it is cut short or malformed. Actions that this program does not know are left out."""
        try:
            session, boot, limit, count, size = _DECLARATION_LAYOUT.unpack_from(data)
            layout = struct.Struct(f"<{_DECLARATION_LAYOUT.size}x{count * _SPEC_LAYOUT.size}s{size}s{size}s")
            specs, *masks = layout.unpack_from(data)
            heaters = [
                HeaterSpec(HeaterKind(kind), most or None) for kind, most in _SPEC_LAYOUT.iter_unpack(specs)
            ]
        except (struct.error, ValueError):
            return None
        actions, instant = (
            frozenset(action for action in Action if int.from_bytes(mask, "little") >> action & 1)
            for mask in masks
        )
        name = "".join(filter(str.isprintable, data[layout.size :].decode(errors="ignore")))
        return (
            cls(session, boot, limit, tuple(heaters), actions, instant, name)
            if count <= MAX_HEATERS
            else None
        )


@dataclass(frozen=True, slots=True)
class Status(Message):
    """The arm's whole state, so that any one of them makes up for all that were lost."""

    KIND, LAYOUT, HAS_TAIL = Kind.STATUS, struct.Struct("<IHIIBBIBBBIH"), True
    session: int
    count: int
    taken: int
    motion_number: int
    motion_result: int
    percent: int
    instant_number: int
    instant_result: int
    wired_stop: int
    trips: int
    clock_ms: int
    bad_frames: int
    heaters: bytes

    def result_of(self, number: int) -> Result | None:
        """None if that order never ran: a stop got there first."""
        code = {self.motion_number: self.motion_result, self.instant_number: self.instant_result}.get(number)
        return None if code is None else _RESULTS.get(code, Result.FAULT)

    def read_heaters(self) -> tuple[Heater, ...]:
        whole = self.heaters[: len(self.heaters) - len(self.heaters) % HEATER_LAYOUT.size]
        return tuple(
            Heater(level, bool(timed_out), seconds_left, degrees or None)
            for level, timed_out, seconds_left, degrees in HEATER_LAYOUT.iter_unpack(whole)
        )

    @staticmethod
    def write_heaters(heaters: Iterable[Heater]) -> bytes:
        return b"".join(
            HEATER_LAYOUT.pack(h.level, h.timed_out, h.seconds_left, h.degrees or 0) for h in heaters
        )


def _mask(bits: Iterable[int]) -> int:
    return sum(1 << bit for bit in bits)


_BY_KIND: dict[int, type[Message]] = {
    kind.KIND: kind for kind in (Hello, Ping, Order, Heat, Stop, Bye, Welcome, Status)
}


def decode_message(data: bytes) -> Message | None:
    """None for an unknown kind or a wrong length."""
    kind = _BY_KIND.get(data[0]) if data else None
    if kind is None or len(data) <= kind.LAYOUT.size:
        return None
    values, tail = kind.LAYOUT.unpack_from(data, 1), data[1 + kind.LAYOUT.size :]
    if kind is Order and len(tail) > MAX_SLOT_BYTES:
        return None
    if kind.HAS_TAIL:
        return kind(*values, tail)  # type: ignore[call-arg]
    return None if tail else kind(*values)
