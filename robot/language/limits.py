"""What is read back however sure the gate is: half an order, an odd amount, heat that was only implied."""

from firmware_bridge.actions import Effect
from robot.config import LimitsConfig
from robot.italian import measures, things
from robot.italian.amounts import Amount, has_lost_number
from robot.italian.nouns import noun
from robot.italian.verbs import says_switch_on
from robot.language.commands import HEAT_ACTIONS, Command, Phrase, Reading
from robot.language.understanding import Doubt

_MIN_STAPLE = 5  # g or ml; less is likely "etti" or "cento" gone missing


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


def _heats(command: Command) -> bool:
    return command.action in HEAT_ACTIONS or any(map(things.gives_heat, _names(command.place)))


def _odd_quantity(command: Command, limits: LimitsConfig) -> bool:
    if command.quantity is None:
        return False
    value, unit = command.quantity.value, command.quantity.unit
    if value is None:
        return has_lost_number(command.quantity)
    if value <= 0 or (unit and not measures.is_measure(unit)):
        return True
    foods = _names(command.object)
    if any(map(things.is_seasoning, foods)) and _too_much_seasoning(command.quantity, limits):
        return True
    if unit in ("g", "ml"):
        most = limits.max_grams if unit == "g" else limits.max_millilitres
        return value > most or (value < _MIN_STAPLE and any(map(things.is_staple, foods)))
    return value > (limits.max_measures if unit else limits.max_count)


def _too_much_seasoning(quantity: Amount, limits: LimitsConfig) -> bool:
    grams_each = 1 if quantity.unit in ("g", "ml") else measures.SPOON_GRAMS.get(quantity.unit, 0)
    grams = (quantity.value or 0) * grams_each
    return grams > limits.max_seasoning_grams or quantity.unit in measures.LARGE


def _odd_temperature(command: Command, limits: LimitsConfig) -> bool:
    if command.temperature is None:
        return False
    degrees = command.temperature.value
    return (
        degrees is None or degrees > limits.max_degrees or (_heats(command) and degrees < limits.min_degrees)
    )


def _odd_duration(command: Command, limits: LimitsConfig) -> bool:
    if command.duration is None:
        return False
    if _heats(command):
        minutes = limits.max_heat_minutes
    elif command.row.slots.rests:
        minutes = limits.max_wait_minutes
    else:
        minutes = limits.max_motion_minutes
    return not 1 <= (command.duration.value or 0) <= minutes * 60


def _implies_heat(command: Command) -> bool:
    """No verb asked for heat, "accendi" named nothing of the kitchen, or "alza" named no heat.

    "Falle cuocere" says enough.
    """
    effect, objects = command.row.effect, _names(command.object)
    if effect is Effect.TURNS_UP:  # "alza il coperchio" must not turn up the hob
        return not all(things.gives_heat(name) or things.is_pan(name) for name in objects)
    if effect is Effect.SWITCHES_ON and command.object:
        # With an oven for its object, the parser takes almost any verb for this: "apri il forno".
        cold = all(map(things.is_cold_appliance, objects))
        unknown = not all(noun(name).tags for name in objects)  # "i faretti" may be anyone's to switch
        return not cold and (unknown or command.object.implied or not says_switch_on(command.verb))
    return effect in (Effect.SWITCHES_ON, Effect.COOKS) and not command.verb
