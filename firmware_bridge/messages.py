"""The seven messages of docs/protocol.md. Fields stand in wire order; a `bytes` field takes the rest."""

import struct
from dataclasses import dataclass, fields
from typing import ClassVar

from .codes import Kind

HEATER_LAYOUT = struct.Struct("<BBH")  # level, whether its time limit turned it off, seconds left
WELCOME_LAYOUT = struct.Struct("<IIIIH")  # session, boot, actions, instant actions, heat limit; then a name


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
    KIND, LAYOUT, HAS_TAIL = Kind.ORDER, struct.Struct("<IIBB"), True
    session: int
    number: int
    action: int
    timer: int
    slots: bytes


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
class Status(Message):
    """The arm's whole state, so that any one of them makes up for all that were lost."""

    KIND, LAYOUT, HAS_TAIL = Kind.STATUS, struct.Struct("<IHIIBBIBBBBBH"), True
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
    timers_running: int
    timers_rung: int
    bad_frames: int
    heaters: bytes


_BY_KIND: dict[int, type[Message]] = {
    kind.KIND: kind for kind in (Hello, Ping, Order, Stop, Bye, Welcome, Status)
}


def decode_message(data: bytes) -> Message | None:
    """None for an unknown kind or a wrong length."""
    kind = _BY_KIND.get(data[0]) if data else None
    if kind is None or len(data) <= kind.LAYOUT.size:
        return None
    values, tail = kind.LAYOUT.unpack_from(data, 1), data[1 + kind.LAYOUT.size :]
    if kind.HAS_TAIL:
        return kind(*values, tail)  # type: ignore[call-arg]
    return None if tail else kind(*values)
