"""Sets the heaters, and checks by the arm's own status that they did as they were told."""

import math
from collections.abc import Callable, Sequence

import firmware_bridge as bridge
from firmware_bridge import Result
from firmware_bridge.actions import Effect
from robot.kitchen.heaters import Change, Heater, Setting, declared_heaters
from robot.kitchen.news import ArmOrder, CannotLower, News, Progressed, SetHeat, StillLit
from robot.kitchen.steps import Heat, lowers
from robot.kitchen.stove import Stove

OFF = Change(Effect.SWITCHES_OFF)
RECALL_SECONDS = 20 * 60
CONFIRM_SECONDS = 3.0
_RETRY_SECONDS = (1.0, 2.0, 5.0)  # for less heat that the arm refused


class HeatControl:
    def __init__(
        self,
        names: Sequence[str],
        emit: Callable[[ArmOrder | News], None],
        on_off: Callable[[Heater], None],
        on_failed: Callable[[Heat, float | None], None],
    ) -> None:
        self.stove = Stove()
        self._names, self._emit, self._on_off, self._on_failed = names, emit, on_off, on_failed
        self._unconfirmed: dict[Heat, float] = {}  # and by when the status must show it

    def declare(self, specs: Sequence[bridge.HeaterSpec]) -> None:
        """The same arm, back again, finds its pans where they were."""
        if [h.spec for h in sorted(self.stove.heaters, key=lambda heater: heater.index)] != list(specs):
            self.stove.heaters, self.stove.loads = declared_heaters(specs, self._names), {}

    def is_unconfirmed(self, utterance: int | None = None) -> bool:
        return any(utterance in (None, heat.utterance) for heat in self._unconfirmed)

    def apply(self, heat: Heat, now_s: float) -> None:
        heat.begun, heat.was_cold = True, not any(heater.setting for heater in heat.heaters)
        self._unconfirmed[heat] = now_s + CONFIRM_SECONDS
        if heat.order and not (heat.implied or heat.attempts):
            self._emit(Progressed(heat, "sent"))
        for heater in [heater for heater in heat.heaters if heater in self.stove.heaters]:
            setting = heat.change.applied(heater, heater.setting)
            if setting or heat.change == OFF:
                light = bool(setting) and (not heater.setting or heat.renews)
                self._emit(SetHeat(heater.index, setting.level, setting.degrees, light))
                heater.recalled_s, heater.time_ended_s = now_s, -math.inf
                if setting:
                    self.stove.work_at(heater)
                self._take(heater, setting)

    def observe(self, state: bridge.ArmState) -> None:
        for heater in list(self.stove.heaters):
            shown = state.heaters[heater.index] if heater.index < len(state.heaters) else None
            heater.shown = Setting(shown.level, shown.degrees) if shown and shown.level else Setting()
            if not any(heater in heat.heaters for heat in self._unconfirmed):
                self._take(heater, heater.shown)

    def refused(self, index: int, reason: Result) -> None:
        for heat in list(self._unconfirmed):
            if any(heater.index == index for heater in heat.heaters):
                self._fail(heat, reason)

    def all_off(self) -> None:
        self._unconfirmed.clear()
        self.observe(bridge.ArmState())

    def watch(self, has_come: Callable[[float], bool], has_a_time: Callable[[Heater], bool]) -> None:
        for heat, by_s in list(self._unconfirmed.items()):
            if all(heater.shown == heater.setting for heater in heat.heaters):
                del self._unconfirmed[heat]
                if heat.order and not heat.implied:
                    self._emit(Progressed(heat, "done"))
            elif has_come(by_s):
                self._fail(heat, Result.FAULT)
        for heater in self.stove.lit:
            while not has_a_time(heater) and has_come(heater.recalled_s + RECALL_SECONDS):
                heater.recalled_s += RECALL_SECONDS
                if not has_come(heater.recalled_s + RECALL_SECONDS):
                    self._emit(StillLit(heater))

    def _take(self, heater: Heater, setting: Setting) -> None:
        went_off = heater.setting and not setting
        heater.setting, heater.last_lit = setting, setting or heater.last_lit
        if went_off:
            self._on_off(heater)

    def _fail(self, heat: Heat, reason: Result) -> None:
        del self._unconfirmed[heat]
        heat.attempts += 1
        retry = lowers(heat) and heat.attempts <= len(_RETRY_SECONDS)
        if not retry:
            self._emit(CannotLower(heat) if lowers(heat) else Progressed(heat, "failed", reason))
        self._on_failed(heat, _RETRY_SECONDS[heat.attempts - 1] if retry else None)
        for heater in heat.heaters:
            self._take(heater, heater.shown)
