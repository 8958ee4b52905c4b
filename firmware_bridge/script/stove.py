"""Turns a script's heat commands into numbers. It cooks on the first burner and in the first oven."""

import re
from collections import deque
from collections.abc import Sequence

from ..actions import Action
from ..codes import MAX_HEAT_LEVEL, HeaterKind, Result
from ..command import Command
from ..events import HEAT_ACTIONS, ArmInfo
from ..heat import Heater, HeatSetting

_USUAL_LEVEL = 2
_NO_CHANGE = HeatSetting((), 0)
_KINDS = {
    HeaterKind.OVEN: re.compile(r"\b(forno|grill|inforn\w*)\b"),
    HeaterKind.BURNER: re.compile(
        r"\b(fuoc|fiamm|gas|fornell|piastr|induzion|calore|temperatur|padell|pentol|tegam)"
    ),
}
_OTHER_APPLIANCE = re.compile(
    r"\b(frull|minipimer|mixer|robot|planetaria|impastatric|sbattitor|tritatutto|affettatric|cappa|luc[ei]\b"
    r"|microonde|friggitric|tostapane|bollitor|lavastoviglie|frigo|bilancia|radio\b|timer)"
)
_LOW, _HIGH = re.compile(r"bass|minim|dolce|lent"), re.compile(r"alt|massim|viv|forte")


class Stove:
    def __init__(self) -> None:
        self._switched_on: deque[str] = deque(maxlen=64)  # appliances that are no heater

    def settle(
        self, command: Command, arm: ArmInfo, heaters: Sequence[Heater]
    ) -> HeatSetting | Result | None:
        """The setting that carries it out, or why none can. None if it is the arm's own to do."""
        action = command.action
        if action is Action.ASPETTARE:
            return _NO_CHANGE if command.duration_seconds else Result.OUT_OF_RANGE
        if action not in HEAT_ACTIONS:
            return None
        names = " ".join(thing.name for thing in command.objects + command.places + command.tools).lower()
        kind = next((kind for kind, words in _KINDS.items() if words.search(f"{command.verb} {names}")), None)
        if self._is_appliance(action, names, kind):
            return None if action in arm.own_actions else Result.UNKNOWN_THING
        if action is Action.SPEGNERE:  # in doubt, everything
            return HeatSetting(tuple(n for n, spec in enumerate(arm.heaters) if kind in (None, spec.kind)), 0)
        kinds, kind = [spec.kind for spec in arm.heaters], kind or HeaterKind.BURNER
        if kind not in kinds:
            return Result.UNKNOWN_THING
        number = kinds.index(kind)
        if action in (Action.ALZARE, Action.ABBASSARE):
            setting = _adjust(command, number, heaters[number])
        elif (command.duration_seconds or 0) > arm.heat_limit_seconds:
            return Result.OUT_OF_RANGE
        else:
            setting = _light(command, number, heaters[number])
        return setting.fault(arm.heaters) or setting

    def _is_appliance(self, action: Action, names: str, kind: HeaterKind | None) -> bool:
        if kind:  # "forno a microonde" is no oven
            return kind is HeaterKind.OVEN and bool(_OTHER_APPLIANCE.search(names))
        if action is Action.ACCENDERE and names and names not in self._switched_on:
            self._switched_on.append(names)
        known = action is Action.SPEGNERE and names in self._switched_on
        return action is Action.ACCENDERE or known or bool(_OTHER_APPLIANCE.search(names))


def _asked_level(command: Command) -> int | None:
    return 1 if _LOW.search(command.manner) else MAX_HEAT_LEVEL if _HIGH.search(command.manner) else None


def _light(command: Command, number: int, heater: Heater) -> HeatSetting:
    degrees = heater.degrees if command.temperature_celsius is None else command.temperature_celsius
    return HeatSetting((number,), _asked_level(command) or heater.level or _USUAL_LEVEL, degrees, light=True)


def _adjust(command: Command, number: int, heater: Heater) -> HeatSetting:
    """Never the other way, and never lighting: the arm refuses to raise a cold heater."""
    step = 1 if command.action is Action.ALZARE else -1
    if not heater.level and step < 0:
        return _NO_CHANGE
    asked, degrees = _asked_level(command), command.temperature_celsius
    level = asked if asked and (asked - heater.level) * step > 0 else heater.level + step
    if degrees is None or (heater.degrees and (degrees - heater.degrees) * step < 0):
        degrees = heater.degrees
    return HeatSetting((number,), min(max(level, 1), MAX_HEAT_LEVEL), degrees)
