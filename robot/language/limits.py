"""What is read back however sure the gate is: half an order, an odd amount, heat that was only implied."""

import re

from robot.config import LimitsConfig
from robot.language.amounts import Amount, has_number
from robot.language.commands import HEAT_ACTIONS, Command, Phrase, Reading
from robot.language.understanding import Doubt
from robot.language.words import split_words

_SEASONING = re.compile(
    r"(sale|pepe|peroncino|peperoncino|lievito|bicarbonato|cannella|noce moscata|zafferano|curry|paprika)\b"
    r"(?! (madre|grosso))"
)
_STAPLE = re.compile(r"(farina|pasta|riso|latte|acqua|brodo|patate|carne|spaghetti|ricotta|panna)\b")
_MIN_STAPLE = 5  # g or ml; less is likely "etti" or "cento" gone missing
_LARGE_MEASURE = re.compile(r"bicchier[ei]|tazz[ae]|mestol[oi]|pacc(o|hi)")
_SPOON_GRAMS = {"cucchiaio": 15, "cucchiai": 15, "cucchiaino": 5, "cucchiaini": 5}
# Stems, with their plurals and diminutives. Any other noun after a number may be a misheard unit.
_MEASURE = re.compile(
    r"g|ml|brick|(bacc|baccell|barattol|baston?cin|bicchier|bott?igli|branc|bust|calic|cartocc|caspi?|cesp|cest"
    r"|chicc|ciotol|cim|ciuff|confezion|copp|cost|cub|cucchia[ir]?|cuciar|cuppin|dad|disc|dit|dos|fasci?"
    r"|fett|fial|fiasc|fil|fiocc|fogli|frust|gamb|gherigli|gir|gocci?|gott?|gran|grappol|gratt|lacrim|lattin"
    r"|macin|manci|mazz|mestol|misurin|nid|noc|nocciol|pacc|palett|pallin|panett|part|pezz|pizzic|porzion"
    r"|pres|pugn|punt|quadr|quadrat|ramaiol|ramett|rondell|rotol|sacc|scagli|scatol|schizz|scodell|scorz|sors"
    r"|spicchi|spolver|spruzz|stecc|strat|strisci?|tagli|tavolett|tazz|test|tocc|tranci?|trecci?|tubett|vasc"
    r"|vasett|zest|zollett|inter|medi|grand|mezz)(h?(in|ett|on|ott|at|ol))*h?[aeio]?"
)
_LOST_NUMBER = re.compile(r"\d|cent[oi]|mila|mille|[a-z]{3}anta\b|dici|^vent|^trent")
_BARE_UNIT = re.compile(r"\b(grammi|etti|chili|litri|millilitri|centilitri|decilitri)\b")
_FEW = re.compile(r"(qualche|poch[ie]|alcun[ie])\b")
_COLD_APPLIANCE = re.compile(
    r"frull|blender|impastatrice|planetaria|mixer|minipimer|robot|cappa|luce|frust|sbattitore|trita|timer"
    r"|bilancia|gelatiera|centrifuga|affettatrice"
)
_HEAT = re.compile(
    r"fu?oc|fiamm|gas|forn|grill|piastr|induzion|calor|temperatur|termostat|potenza|microonde|friggitric"
    r"|padell|pentol|tegam|casseruol"
)
# With an oven for its object, the parser takes almost any verb for one of these: "apri il forno".
_SWITCHES_ON = re.compile(
    r"(pre)?(ri)?(acce[ns]|scald|avvi|azion|attiv|attacc|partir|impost|port|mett|regol|appicc|add[uù]m|impi[sz])"
)
_OVEN = re.compile(r"forno|grill")


def doubts(reading: Reading, limits: LimitsConfig) -> tuple[Doubt, ...]:
    partial = bool(reading.commands) and any(part.reason != "talk" for part in reading.left_out)
    found: list[Doubt] = ["partial"] if partial else []
    for command in reading.commands:
        found += command_doubts(command, limits)
    return tuple(dict.fromkeys(found))


def command_doubts(command: Command, limits: LimitsConfig) -> list[Doubt]:
    checks: dict[Doubt, bool] = {
        "quantity": _odd_quantity(command, limits),
        "temperature": _odd_temperature(command, limits),
        "duration": _odd_duration(command, limits),
        "implied_heat": _implies_heat(command),
    }
    return [doubt for doubt, found in checks.items() if found]


def _names(phrase: Phrase | None) -> tuple[str, ...]:
    return phrase.names if phrase else ()


def _odd_quantity(command: Command, limits: LimitsConfig) -> bool:
    if command.quantity is None:
        return False
    value, unit = command.quantity.value, command.quantity.unit
    if value is None:
        unread = _LOST_NUMBER.search(unit) or (unit != "un po'" and has_number(split_words(unit)))
        return bool(unread or (_BARE_UNIT.search(unit) and not _FEW.match(unit)))
    if value <= 0 or (unit and not _MEASURE.fullmatch(unit)):
        return True
    foods = _names(command.object)
    if any(map(_SEASONING.match, foods)) and _too_much_seasoning(command.quantity, limits):
        return True
    if unit in ("g", "ml"):
        most = limits.max_grams if unit == "g" else limits.max_millilitres
        return value > most or (value < _MIN_STAPLE and any(map(_STAPLE.match, foods)))
    return value > (limits.max_measures if unit else limits.max_count)


def _too_much_seasoning(quantity: Amount, limits: LimitsConfig) -> bool:
    grams_each = 1 if quantity.unit in ("g", "ml") else _SPOON_GRAMS.get(quantity.unit, 0)
    grams = (quantity.value or 0) * grams_each
    return grams > limits.max_seasoning_grams or bool(_LARGE_MEASURE.fullmatch(quantity.unit))


def _odd_temperature(command: Command, limits: LimitsConfig) -> bool:
    if command.temperature is None:
        return False
    degrees = command.temperature.value
    heats = command.action in HEAT_ACTIONS or any(map(_OVEN.search, _names(command.place)))
    return degrees is None or degrees > limits.max_degrees or (heats and degrees < limits.min_degrees)


def _odd_duration(command: Command, limits: LimitsConfig) -> bool:
    if command.duration is None:
        return False
    if command.action in HEAT_ACTIONS or any(map(_OVEN.search, _names(command.place))):
        minutes = limits.max_heat_minutes
    elif command.action in ("aspettare", "mettere", "aggiungere", "coprire"):  # resting, chilling, soaking
        minutes = limits.max_wait_minutes
    else:
        minutes = limits.max_motion_minutes
    return not 1 <= (command.duration.value or 0) <= minutes * 60


def _implies_heat(command: Command) -> bool:
    """No verb asked for heat, "accendi" did not say what, or "alza" named no heat.

    "Falle cuocere" says enough.
    """
    if command.action == "alzare":  # An arm that knows no such thing turns up the hob.
        return not all(map(_HEAT.search, _names(command.object)))
    if command.action == "accendere" and command.object:
        cold = all(map(_COLD_APPLIANCE.search, command.object.names))
        return not cold and (command.object.implied or not _SWITCHES_ON.match(command.verb))
    return command.action in ("accendere", "cuocere") and not command.verb
