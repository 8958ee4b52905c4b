"""The heaters and their time limit, as `firmware/src/ac_heat.c` has them."""

import math
from dataclasses import replace

from ..codes import Result
from ..heat import Heater, HeatSetting
from .base import Arm


class Heaters:
    def __init__(self, arm: Arm) -> None:
        self._arm = arm
        self._heaters = [Heater() for _ in arm.heaters]
        self._off_at: dict[int, float] = {}  # of the lit ones

    @property
    def due(self) -> float:
        """When the next limit runs out: never, if all are off."""
        return min(self._off_at.values(), default=math.inf)

    def report(self, now: float) -> list[Heater]:
        return [
            replace(heater, seconds_left=math.floor(self._off_at.get(number, now) - now))
            for number, heater in enumerate(self._heaters)
        ]

    def obey(self, setting: HeatSetting, now: float) -> Result:
        if fault := setting.fault(self._arm.heaters):
            return fault
        if setting.level and not setting.light and not self._off_at.keys() >= set(setting.heaters):
            return Result.HEAT_IS_OFF
        for number in setting.heaters:
            if not setting.level:
                self._turn_off(number)
                continue
            if setting.light:
                self._off_at[number] = now + self._arm.heat_limit_seconds
            self._heaters[number] = Heater(setting.level, degrees=setting.degrees)
            self._arm.set_heat(number, setting.level, setting.degrees)
        return Result.DONE

    def enforce_limit(self, now: float) -> bool:
        """Whether it turned any off."""
        expired = [number for number, off_at in sorted(self._off_at.items()) if now >= off_at]
        for number in expired:
            self._heaters[number] = Heater(timed_out=True)
            self._turn_off(number)
        return bool(expired)

    def all_off(self) -> None:
        for number in range(len(self._heaters)):
            self._turn_off(number)

    def _turn_off(self, number: int) -> None:
        self._off_at.pop(number, None)
        self._heaters[number] = Heater(timed_out=self._heaters[number].timed_out)
        self._arm.set_heat(number, 0, None)
