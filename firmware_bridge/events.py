"""What the link reports. Every ticket ends in exactly one Outcome: Done, Failed, Cancelled or Unknown."""

from dataclasses import dataclass, field

from .codes import Action, Result
from .command import Command
from .errors import Cause
from .messages import Message


@dataclass(frozen=True, slots=True)
class Ticket:
    """One submitted command. Numbers rise for as long as the link object lives."""

    number: int
    batch: int
    command: Command


@dataclass(frozen=True, slots=True)
class ArmInfo:
    name: str
    boot: int
    actions: frozenset[Action]
    instant_actions: frozenset[Action]  # they need no motion, so they can run beside one
    heat_limit_seconds: int


@dataclass(frozen=True, slots=True)
class Heater:
    level: int  # 0 is off
    timed_out: bool  # its time limit turned it off
    seconds_left: int = field(compare=False)  # until that limit


@dataclass(frozen=True, slots=True)
class ArmState:
    moving: bool = False
    wired_stop: bool = False
    heaters: tuple[Heater, ...] = ()
    timers: int = 0
    bad_frames: int = field(default=0, compare=False)  # as counted by the arm since it started

    @property
    def heat_on(self) -> bool:
        return any(heater.level for heater in self.heaters)


@dataclass(frozen=True, slots=True)
class Event:
    time: float  # time.monotonic()


@dataclass(frozen=True, slots=True)
class CommandEvent(Event):
    ticket: Ticket


@dataclass(frozen=True, slots=True)
class Sent(CommandEvent):
    """Stamped as the first byte is written. Retransmissions are not reported."""


@dataclass(frozen=True, slots=True)
class Accepted(CommandEvent):
    pass


@dataclass(frozen=True, slots=True)
class Progress(CommandEvent):
    percent: int


@dataclass(frozen=True, slots=True)
class Outcome(CommandEvent):
    pass


@dataclass(frozen=True, slots=True)
class Done(Outcome):
    timer_started: bool = False  # then TimerEnded follows, and the rest of the batch waits for it


@dataclass(frozen=True, slots=True)
class Failed(Outcome):
    reason: Result


@dataclass(frozen=True, slots=True)
class Cancelled(Outcome):
    cause: Cause
    started: bool = False  # it was halted part-way; otherwise it never began


@dataclass(frozen=True, slots=True)
class Unknown(Outcome):
    """It may have run in full, in part or not at all. It is never sent again."""

    cause: Cause


@dataclass(frozen=True, slots=True)
class TimerEnded(CommandEvent):
    rang: bool  # False if it was cut short: its heat was turned off, or the link was lost


@dataclass(frozen=True, slots=True)
class StopSent(Event):
    """Stamped as the first byte of a stop is written."""


@dataclass(frozen=True, slots=True)
class Stopped(Event):
    """The last word on a stop: what it interrupted, the running command first."""

    interrupted: tuple[Ticket, ...]
    confirmed: bool  # False if the link is down, in which case the arm turns itself off


@dataclass(frozen=True, slots=True)
class HeatTimedOut(Event):
    heater: int


@dataclass(frozen=True, slots=True)
class WiredStop(Event):
    engaged: bool


@dataclass(frozen=True, slots=True)
class StateChanged(Event):
    state: ArmState


@dataclass(frozen=True, slots=True)
class LinkUp(Event):
    arm: ArmInfo


@dataclass(frozen=True, slots=True)
class LinkDown(Event):
    """Once when the link is lost, and again only if reconnecting meets a new obstacle."""

    reason: str


@dataclass(frozen=True, slots=True)
class Restarted(Event):
    """The board booted since the link was last up. Comes just before LinkUp."""


@dataclass(frozen=True, slots=True)
class Frame:
    """One intact frame, for the `on_frame` hook."""

    time: float
    outgoing: bool
    data: bytes  # the message, without stuffing or CRC
    message: Message | None  # None if it is no message of this protocol
