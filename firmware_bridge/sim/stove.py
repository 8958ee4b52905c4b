"""The simulated arm's heat and timers, with the rules of `firmware/src/ac_heat.c`."""

import math
import re

from ..codes import MAX_HEAT_LEVEL, TIMER_COUNT, Action, Result
from ..command import Command
from ..messages import HEATER_LAYOUT

HOB, OVEN = HEATERS = range(2)
_OVEN = re.compile(r"\b(forno|grill|inforn\w*)\b")
_HOB = re.compile(r"\b(fuoc|fiamm|gas|fornell|piastr|induzion|calore|temperatur|padell|pentol|tegam)")
_LOW, _HIGH = re.compile(r"bass|minim|dolce|lent"), re.compile(r"alt|massim|viv|forte")


class Stove:
    ACTIONS = frozenset(
        {Action.ACCENDERE, Action.SPEGNERE, Action.ALZARE, Action.ABBASSARE, Action.CUOCERE, Action.ASPETTARE}
    )

    def __init__(self, limit_seconds: int) -> None:
        self.limit_seconds = limit_seconds
        self.levels = [0 for _ in HEATERS]
        self.rung = 0
        self._now = 0.0
        self._off_at = [0.0 for _ in HEATERS]
        self._timed_out = [False for _ in HEATERS]
        self._timers: dict[int, tuple[float, int | None]] = {}  # when each ends, and its heater

    @property
    def running(self) -> int:
        return sum(1 << timer for timer in self._timers)

    def report(self) -> bytes:
        return b"".join(
            HEATER_LAYOUT.pack(level, timed_out, math.floor(off_at - self._now) if level else 0)
            for level, timed_out, off_at in zip(self.levels, self._timed_out, self._off_at, strict=True)
        )

    def advance(self, now: float) -> None:
        self._now = now
        for timer, (ends_at, heater) in list(self._timers.items()):
            if now >= ends_at:
                del self._timers[timer]
                self.rung |= 1 << timer
                if heater is not None and all(other != heater for _, other in self._timers.values()):
                    self._off(heater)
        for heater in HEATERS:
            if self.levels[heater] and now >= self._off_at[heater]:
                self._off(heater)
                self._timed_out[heater] = True

    def all_off(self) -> None:
        self.levels = [0 for _ in HEATERS]
        self._timers.clear()

    def run(self, command: Command, timer: int) -> Result:
        action, seconds = command.action, command.duration_seconds
        if action is Action.ASPETTARE:
            return self._start_timer(timer, seconds, None) if seconds else Result.OUT_OF_RANGE
        words = " ".join([command.verb, *(t.name for t in command.objects + command.places + command.tools)])
        named = OVEN if _OVEN.search(words) else HOB if _HOB.search(words) else None
        heater = HOB if named is None else named
        asked = 1 if _LOW.search(command.manner) else MAX_HEAT_LEVEL if _HIGH.search(command.manner) else 0
        if action is Action.SPEGNERE:
            for each in HEATERS if named is None else (named,):  # in doubt, everything
                self._off(each)
        elif action in (Action.ALZARE, Action.ABBASSARE):
            return self._adjust(heater, 1 if action is Action.ALZARE else -1, asked)
        elif action is Action.CUOCERE or named is not None:  # a blender or a light is no heat
            return self._on(heater, asked or self.levels[heater] or 2, seconds, timer)
        return Result.DONE

    def _on(self, heater: int, level: int, seconds: int | None, timer: int) -> Result:
        if seconds and seconds > self.limit_seconds:
            return Result.OUT_OF_RANGE
        result = self._start_timer(timer, seconds, heater) if seconds else Result.DONE
        if result is Result.DONE:
            self.levels[heater], self._timed_out[heater] = level, False
            self._off_at[heater] = self._now + self.limit_seconds
        return result

    def _adjust(self, heater: int, step: int, asked: int) -> Result:
        level = self.levels[heater]
        if not level:
            return Result.HEAT_IS_OFF if step > 0 else Result.DONE
        wanted = asked if (asked - level) * step > 0 and asked else level + step
        self.levels[heater] = min(max(wanted, 1), MAX_HEAT_LEVEL)
        return Result.DONE

    def _off(self, heater: int) -> None:
        self.levels[heater] = 0
        self._timers = {timer: entry for timer, entry in self._timers.items() if entry[1] != heater}

    def _start_timer(self, timer: int, seconds: int, heater: int | None) -> Result:
        if timer >= TIMER_COUNT or timer in self._timers:
            return Result.NO_TIMER_FREE
        self._timers[timer] = (self._now + seconds, heater)
        return Result.DONE
