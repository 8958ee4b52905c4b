"""What the agenda is made of. A plan is a row of steps, and only its first is under way."""

import math
from dataclasses import dataclass, field
from typing import Literal, TypedDict

import firmware_bridge as bridge
from robot.kitchen.heaters import Change, Heater
from robot.language.meaning import Order


@dataclass(eq=False, kw_only=True)
class Step:
    order: Order | None = None  # that it comes from
    utterance: int = 0  # they are numbered as they come
    index: int = 0  # of the order in its utterance
    ordered_s: float = -math.inf
    begun: bool = False
    done: bool = False


class Origin(TypedDict):
    """The fields that the steps of one order share."""

    order: Order | None
    utterance: int
    index: int
    ordered_s: float


@dataclass(eq=False, kw_only=True)
class Move(Step):
    """A command for the arm: a motion, or switching an appliance that is no heater."""

    command: bridge.Command
    at: Heater | None = None  # where it works
    leaves: Heater | None = None  # the heater that its object comes off or out of
    instant: bool = False  # it can run beside a motion
    urgent: bool = False  # it takes something off or out, so it goes ahead of the queue
    notice: bool = False  # the cook may have forgotten it, so it is announced
    not_before_s: float = -math.inf


@dataclass(eq=False, kw_only=True)
class Heat(Step):
    heaters: tuple[Heater, ...]
    change: Change
    command: bridge.Command | None = None  # with the things that it heats
    renews: bool = False  # the firmware's limit
    implied: bool = False  # by the order's motion, as taking a pan off turns its burner off
    guessed: bool = False  # which heater or which number, so it is read back
    promised_s: float | None = None  # of less heat: when it is due if all goes as planned
    at_once: bool = False  # nothing before it takes time
    was_cold: bool = False
    attempts: int = 0


@dataclass(eq=False, kw_only=True)
class Wait(Step):
    """All but a delay ring. A cooking time has a heater, which then goes off."""

    kind: Literal["timer", "wait", "cooking", "delay"]
    seconds: float
    name: str = ""
    heater: Heater | None = None
    ends_s: float | None = None  # once it runs
    takes_turn: bool = False  # it starts when the arm has done what was ordered before
    dropped: bool = False

    @property
    def rings(self) -> bool:
        return self.kind != "delay"


@dataclass(eq=False, kw_only=True)
class Mark(Step):
    """Waits for a point of another plan's time."""

    wait: Wait
    share: float = 1.0

    @property
    def at_s(self) -> float | None:
        ends_s = self.wait.ends_s
        return None if ends_s is None else ends_s - (1 - self.share) * self.wait.seconds


@dataclass(eq=False, kw_only=True)
class Cue(Step):
    """Waits for the cook's word."""

    condition: str
    lapses_s: float


@dataclass
class Repeat:
    steps: tuple[Step, ...]  # copied for each round
    every_seconds: float
    next_s: float
    until_s: float
    bounded: bool  # by the cook
    heater: Heater | None  # it ends when this goes off


@dataclass(eq=False)
class Plan:
    steps: list[Step] = field(default_factory=list)
    later: bool = False  # it began with a time or a cue
    repeat: Repeat | None = None
    suspended_s: float | None = None  # since when, or since when it is overdue

    @property
    def suspended(self) -> bool:
        return self.suspended_s is not None

    @property
    def waiting(self) -> bool:
        """For a time or a cue, and so not for the arm."""
        head = self.steps[0]
        return isinstance(head, Mark | Cue) or (isinstance(head, Wait) and head.ends_s is not None)


def is_gate(step: Step) -> bool:
    return isinstance(step, Wait | Mark | Cue)


def lowers(step: Step) -> bool:
    return isinstance(step, Heat) and step.change.lowers


def raises(step: Step) -> bool:
    return isinstance(step, Heat) and not step.change.lowers


def is_promise(step: Step) -> bool:
    """Less heat, or the cooking time of a heater that is lit."""
    return lowers(step) or (isinstance(step, Wait) and bool(step.heater and step.heater.setting))


def acts(step: Step) -> bool:
    """Whether it moves or heats, which is what a stop suspends."""
    return isinstance(step, Move) or raises(step)
