"""The arm's heaters, and what an order does to the setting of one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from firmware_bridge import HeaterKind, HeaterSpec
from firmware_bridge.actions import Effect
from firmware_bridge.codes import MAX_HEAT_LEVEL

MEDIUM = 2
DEGREES_STEP = 20  # of a bare "alza il forno"


@dataclass(frozen=True)
class Setting:
    level: int = 0  # 0 is off
    degrees: int | None = None

    def __bool__(self) -> bool:
        return self.level > 0


@dataclass(eq=False)
class Heater:
    index: int
    name: str
    spec: HeaterSpec
    named_by_cook: bool
    setting: Setting = Setting()  # the last that was asked for, until the arm says otherwise
    shown: Setting = Setting()  # by the arm's own status
    last_lit: Setting = Setting()
    recalled_s: float = 0.0  # when the cook was last made aware that it is on
    time_ended_s: float = -math.inf  # when a cooking time switched it off, if that was the last thing

    @property
    def is_oven(self) -> bool:
        return self.spec.kind is HeaterKind.OVEN


def declared_heaters(specs: Sequence[HeaterSpec], names: Sequence[str]) -> list[Heater]:
    """Those that the settings do not name are "fuoco 1", "fuoco 2" and "forno"."""
    heaters = []
    for index, spec in enumerate(specs):
        alike = [i for i, other in enumerate(specs) if other.kind is spec.kind]
        name = "forno" if spec.kind is HeaterKind.OVEN else "fuoco"
        name += f" {alike.index(index) + 1}" if len(alike) > 1 else ""
        heaters.append(Heater(index, names[index] if index < len(names) else name, spec, index < len(names)))
    return heaters


@dataclass(frozen=True)
class Change:
    """It is applied when its turn comes, to the heater as it is then."""

    effect: Effect
    level: int | None = None
    degrees: int | None = None
    relative: bool = False  # the degrees are a difference
    as_before: bool = False

    @property
    def lights(self) -> bool:
        return self.effect in (Effect.COOKS, Effect.SWITCHES_ON)

    @property
    def lowers(self) -> bool:
        return self.effect in (Effect.SWITCHES_OFF, Effect.TURNS_DOWN)

    def applied(self, heater: Heater, now: Setting) -> Setting:
        """Only a lighting lights, turning up never lowers, and turning down never raises."""
        if self.lights:
            base = now or (heater.last_lit if self.as_before else None) or Setting(MEDIUM)
            return Setting(self.level or base.level, self.degrees or base.degrees)
        if self.effect is Effect.SWITCHES_OFF or not now:
            return Setting()
        sign, bound = (1, max) if self.effect is Effect.TURNS_UP else (-1, min)
        most = heater.spec.max_degrees
        if most and self.degrees and not self.relative:
            return Setting(now.level, min(bound(self.degrees, now.degrees or self.degrees), most))
        if most and now.degrees and (self.degrees or not self.level):
            return Setting(now.level, min(max(now.degrees + sign * (self.degrees or DEGREES_STEP), 1), most))
        level = bound(self.level or now.level + sign, now.level)
        return Setting(min(max(level, 1), MAX_HEAT_LEVEL), now.degrees)
