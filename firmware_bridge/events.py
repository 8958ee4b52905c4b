"""What the link reports. Every ticket ends in exactly one Outcome: Done, Failed, Cancelled or Unknown."""

from dataclasses import dataclass, field
from typing import Self

from .actions import Action
from .codes import Result
from .command import Command
from .errors import Cause
from .heat import Heater, HeaterSpec
from .messages import Declaration, Message

# No arm has a handler for these: the host makes them of heat settings and of time.
HOST_ACTIONS = frozenset({Action.CUOCERE, Action.ALZARE, Action.ABBASSARE, Action.ASPETTARE})
HEAT_ACTIONS = HOST_ACTIONS - {Action.ASPETTARE} | {Action.ACCENDERE, Action.SPEGNERE}


@dataclass(frozen=True, slots=True)
class Ticket:
    """One command. Numbers rise for as long as the link object lives."""

    number: int
    batch: int
    command: Command


@dataclass(frozen=True, slots=True)
class ArmInfo:
    name: str
    boot: int
    actions: frozenset[Action]  # its own, and those that the host makes of its heaters and of time
    instant_actions: frozenset[Action]  # they need no motion, so they can run beside one
    heat_limit_seconds: int
    heaters: tuple[HeaterSpec, ...] = ()
    own_actions: frozenset[Action] = frozenset()  # those that its firmware has a handler for

    @classmethod
    def of(cls, arm: Declaration) -> Self:
        made = {Action.ASPETTARE, *(HEAT_ACTIONS if arm.heaters else ())} - arm.actions
        actions, instant = arm.actions | made, arm.instant_actions | made
        return cls(arm.name, arm.boot, actions, instant, arm.heat_limit_seconds, arm.heaters, arm.actions)


@dataclass(frozen=True, slots=True)
class ArmState:
    moving: bool = False
    wired_stop: bool = False
    heaters: tuple[Heater, ...] = ()
    timers: int = 0  # those that `submit` started
    bad_frames: int = field(default=0, compare=False)  # as counted by the arm since it started

    @property
    def heat_on(self) -> bool:
        return any(heater.level for heater in self.heaters)


@dataclass(frozen=True, slots=True)
class LinkEvent:
    time: float  # time.monotonic()


@dataclass(frozen=True, slots=True)
class CommandEvent(LinkEvent):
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
class StopSent(LinkEvent):
    """Stamped as the first byte of a stop is written."""


@dataclass(frozen=True, slots=True)
class Stopped(LinkEvent):
    """The last word on a stop: what it interrupted, the running command first."""

    interrupted: tuple[Ticket, ...]
    confirmed: bool  # False if the link is down, in which case the arm turns itself off


@dataclass(frozen=True, slots=True)
class HeatFailed(LinkEvent):
    """The arm refused a `set_heat`, or a stop came before its lighting did."""

    heater: int
    reason: Result


@dataclass(frozen=True, slots=True)
class HeatTimedOut(LinkEvent):
    heater: int


@dataclass(frozen=True, slots=True)
class WiredStop(LinkEvent):
    engaged: bool


@dataclass(frozen=True, slots=True)
class StateChanged(LinkEvent):
    state: ArmState


@dataclass(frozen=True, slots=True)
class LinkUp(LinkEvent):
    arm: ArmInfo


@dataclass(frozen=True, slots=True)
class LinkDown(LinkEvent):
    """Once when the link is lost, and again only if reconnecting meets a new obstacle."""

    reason: str


@dataclass(frozen=True, slots=True)
class Restarted(LinkEvent):
    """The board booted since the link was last up. Comes just before LinkUp."""


@dataclass(frozen=True, slots=True)
class WireFrame:
    """One intact frame, for the `on_frame` hook."""

    time: float
    outgoing: bool
    data: bytes  # the message, without stuffing or CRC
    message: Message | None  # None if it is no message of this protocol
