"""Heaters as both ends of the link know them: by number, with no words."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from .codes import MAX_HEAT_LEVEL, HeaterKind, Result


@dataclass(frozen=True, slots=True)
class HeaterSpec:
    """A heater as the arm declares it."""

    kind: HeaterKind
    max_degrees: int | None = None  # None if it has no thermostat


@dataclass(frozen=True, slots=True)
class Heater:
    """A heater as it stands."""

    level: int = 0  # 0 is off
    timed_out: bool = False  # its time limit turned it off
    seconds_left: int = field(default=0, compare=False)  # until that limit
    degrees: int | None = None  # its thermostat's set point


@dataclass(frozen=True, slots=True)
class HeatSetting:
    heaters: tuple[int, ...]
    level: int
    degrees: int | None = None
    light: bool = False  # it may light a cold heater, and starts the limit anew

    def fault(self, specs: Sequence[HeaterSpec]) -> Result | None:
        """Why an arm with those heaters could never obey it."""
        if not all(0 <= heater < len(specs) for heater in self.heaters):
            return Result.UNKNOWN_THING
        if not 0 <= self.level <= MAX_HEAT_LEVEL:
            return Result.OUT_OF_RANGE
        if self.level and self.degrees is not None:
            for highest in (specs[heater].max_degrees for heater in self.heaters):
                if not highest:
                    return Result.CANNOT_MEASURE
                if not 1 <= self.degrees <= highest:
                    return Result.OUT_OF_RANGE
        return None
