"""What comes out of the kitchen: orders for the arm, and news for the cook."""

from dataclasses import dataclass
from typing import Literal

from firmware_bridge import Cause, Command, Result
from robot.kitchen.heaters import Heater
from robot.kitchen.steps import Heat, Step, Wait


@dataclass(frozen=True)
class Send:
    command: Command  # tagged with its step


@dataclass(frozen=True)
class SetHeat:
    heater: int
    level: int
    degrees: int | None
    light: bool  # it may light a cold heater, and restarts the firmware's limit


@dataclass(frozen=True)
class Halt:
    pass


ArmOrder = Send | SetHeat | Halt


@dataclass(frozen=True)
class Progressed:
    """What became of a step. With no cause, a cancelled one was taken back by the cook."""

    step: Step
    how: Literal["sent", "done", "failed", "cancelled", "unknown"]
    cause: Cause | Result | None = None


@dataclass(frozen=True)
class Starting:
    """Something that was ordered a while ago: a motion about to begin, or heat that has just changed."""

    step: Step
    heaters: tuple[Heater, ...] = ()


@dataclass(frozen=True)
class TimeEnded:
    wait: Wait
    rang: bool
    switched_off: bool = False


@dataclass(frozen=True)
class GivenUp:
    steps: tuple[Step, ...]
    cause: Cause | None = None


@dataclass(frozen=True)
class Overdue:
    """Its time has come while it is suspended."""

    step: Step


@dataclass(frozen=True)
class StillLit:
    heater: Heater


@dataclass(frozen=True)
class CannotLower:
    step: Heat


News = Progressed | Starting | TimeEnded | GivenUp | Overdue | StillLit | CannotLower
