"""Commands, steps and plans in words: in the cook's own verb, and naming what a mistake would change."""

import math
from collections.abc import Iterator, Sequence

from firmware_bridge.actions import Effect
from robot.dialogue.phrases import sentence
from robot.italian.amounts import Amount
from robot.italian.nouns import definite, noun
from robot.italian.speaking import listing, say_dose, say_duration, say_manner
from robot.italian.things import is_surface, is_vessel
from robot.italian.verbs import contains, first_person, takes_place
from robot.kitchen.heat_control import OFF
from robot.kitchen.heaters import Heater, Setting
from robot.kitchen.steps import Cue, Heat, Mark, Move, Plan, Step, Wait
from robot.kitchen.stove import Stove
from robot.language.commands import MIXTURE, Command, Phrase

LEVELS = {1: "a fiamma bassa", 2: "a fiamma media", 3: "a fiamma alta"}
_ASKING_FOR = {
    "place": "Dove",
    "tool": "Con che cosa",
    "temperature": "A quanti gradi",
    "duration": "Per quanto tempo",
}
_EXACT_SECONDS = 300  # beyond this, the time left is told to the minute


def _joined(*parts: str | None) -> str:
    return " ".join(filter(None, parts))


def _names(phrase: Phrase) -> list[str]:
    return ["composto" if name == MIXTURE else name for name in phrase.names]


def _things(phrase: Phrase | None, preposition: str = "") -> str:
    return listing([definite(name, preposition) for name in _names(phrase)]) if phrase else ""


def _object(command: Command) -> str:
    thing = command.object
    if thing and command.quantity and str(command.quantity):
        return say_dose(command.quantity, listing(_names(thing)))
    if command.property:
        return _joined(_things(command.property), _things(thing, "di"))
    # One kneads or fries what is in a vessel, and covers or heats the vessel itself.
    within = command.action in ("mescolare", "impastare", "cuocere") and not command.lemma.endswith(
        "scaldare"
    )
    return _things(thing, "in" if thing and within and all(map(is_vessel, thing.names)) else "")


def _place(command: Command) -> str:
    if command.place is None or contains(command.verb, command.place.names[0]):
        return ""
    preposition = command.row.slots.preposition
    return _things(
        command.place, "su" if preposition == "in" and is_surface(command.place.names[0]) else preposition
    )


def _for(duration: Amount | None) -> str:
    return (
        f"per {duration.unit if duration.value is None else say_duration(duration.value)}" if duration else ""
    )


def command_in_full(command: Command, where: str = "") -> str:
    """ "verso 30 grammi di latte nella ciotola"."""
    verb, thing = first_person(command.lemma), _object(command)
    if command.action == "scoprire" and command.tool:
        return _joined("tolgo", _things(command.tool), _things(command.object, "da"))
    if command.row.effect is Effect.WAITS:
        parts = [f"lascio riposare {thing}" if thing else verb, _place(command)]
    elif takes_place(command.lemma) and command.place:
        own = command.object and contains(command.verb, command.object.names[0]) and not command.quantity
        parts = [verb, _things(command.place), "" if own else f"con {thing}"]
    else:
        parts = [verb, thing, _place(command) or where]
    manners = map(say_manner, command.manner.names if command.manner else ())
    degrees = f"a {command.temperature}" if command.temperature else ""
    return _joined(*parts, _things(command.tool, "con"), *manners, degrees, _for(command.duration))


def ask_for(command: Command, slot: str, several: bool) -> str:
    """With several commands in the utterance, it also says which is meant."""
    verb = first_person(command.row.verbs[0] if takes_place(command.lemma) else command.lemma)
    verb = "lascio riposare" if command.row.effect is Effect.WAITS and command.object else verb
    if slot == "object":
        return f"Che cosa {verb}?"
    return _joined(_ASKING_FOR[slot], *((verb, _things(command.object)) if several else ())) + "?"


def heater_name(heater: Heater, stove: Stove) -> str:
    """ "il forno", "il fuoco sotto la padella"."""
    if heater.is_oven or heater.named_by_cook:
        return definite(heater.name)
    return _joined("il fuoco", *(f"sotto {definite(load)}" for load in stove.loads.get(heater, ())))


def heater_names(heaters: Sequence[Heater], stove: Stove) -> str:
    burners = [heater for heater in heaters if not heater.is_oven]
    if len(burners) > 2:
        return listing(["i fuochi", *(heater_name(heater, stove) for heater in heaters if heater.is_oven)])
    return listing(list(dict.fromkeys(heater_name(heater, stove) for heater in heaters))) or "il fuoco"


def heater_is(heater: Heater, stove: Stove, stem: str) -> str:
    """With "acces", "la piastra è accesa"."""
    return f"{heater_name(heater, stove)} è {stem}{noun(heater.name).ending}"


def setting(heater: Heater, value: Setting) -> str:
    if value.degrees:
        return f"a {value.degrees} gradi"
    return "" if heater.is_oven else LEVELS[value.level]


def heat(step: Heat, stove: Stove, heaters: Sequence[Heater] = ()) -> str:
    change, command = step.change, step.order.command if step.order and not step.implied else None
    if command and command.row.effect is Effect.COOKS:
        in_oven = step.heaters[0].is_oven and not command.place and not contains(command.verb, "forno")
        return command_in_full(command, "in forno" if in_oven else "")
    heaters = heaters or [h for h in step.heaters if h.setting or change.lights] or step.heaters
    what = heater_names(heaters, stove)
    if change == OFF:
        return f"spengo {what}"
    how = LEVELS[change.level] if change.level and not heaters[0].is_oven else ""
    if change.degrees:
        how = f"{'di' if change.relative else 'a'} {change.degrees} gradi"
    elif heaters and heaters[0].setting.degrees and not (change.lights or change.level):
        how = setting(heaters[0], change.applied(heaters[0], heaters[0].setting)) if not step.begun else ""
    # "Alzo" would sound like "alt" to the stop spotter.
    verb = (
        "abbasso"
        if change.lowers
        else "riaccendo"
        if change.as_before
        else "accendo"
        if change.lights
        else "aumento"
    )
    verb = "regolo" if change.lights and heaters[0].setting and how and not step.begun else verb
    return _joined(verb, what, how, _for(command.duration if command else None))


def action(step: Step, stove: Stove) -> str:
    """Empty for a step that only waits, or whose time its command has told."""
    if isinstance(step, Heat):
        return heat(step, stove)
    told = isinstance(step, Move) or (step.order and step.order.command.row.effect is Effect.WAITS)
    return command_in_full(step.order.command) if told and step.order and not _is_delay(step) else ""


def _is_delay(step: Step) -> bool:
    return isinstance(step, Wait) and not step.rings


def task(step: Step, stove: Stove) -> str:
    """ "mescolare il sugo"."""
    if isinstance(step, Heat) and (step.implied or not step.order or step.change.lowers):
        verb = "spegnere" if step.change == OFF else "abbassare" if step.change.lowers else "accendere"
        return f"{verb} {heater_names([h for h in step.heaters if h.setting] or step.heaters, stove)}"
    return command_task(step.order.command) if step.order else "attendere"


def command_task(command: Command) -> str:
    if command.row.effect is Effect.WAITS:
        return command.lemma
    return _joined(
        command.row.verbs[0] if takes_place(command.lemma) else command.lemma, _things(command.object)
    )


def to(tasks: Sequence[str]) -> str:
    text = listing(list(dict.fromkeys(tasks))[:4])
    return f"{'ad' if text.startswith('a') else 'a'} {text}"


def in_digits(seconds: float) -> str:
    """ "1 ora e 5 minuti", "2 minuti e 30 secondi"."""
    whole = math.ceil(seconds) if seconds <= _EXACT_SECONDS else 60 * round(seconds / 60)
    counts = ((whole // 3600, "or", "ae"), (whole % 3600 // 60, "minut", "oi"), (whole % 60, "second", "oi"))
    return listing([f"{n} {stem}{endings[n > 1]}" for n, stem, endings in counts if n]) or "0 secondi"


def time_name(wait: Wait) -> str:
    """ "il timer del riso", "la cottura della pasta"."""
    kind = {"timer": "il timer", "cooking": "la cottura", "wait": "il riposo" if wait.name else "l'attesa"}
    preposition = "in" if wait.kind == "cooking" and is_vessel(wait.name) else "di"
    return _joined(kind.get(wait.kind, "l'attesa"), wait.name and definite(wait.name, preposition))


def _gate(step: Step, plan: Plan, now_s: float) -> str:
    match step:
        case Wait(kind="delay") if plan.repeat:
            repeat = plan.repeat
            bound = f"per {in_digits(repeat.until_s - now_s)}" if repeat.bounded else ""
            return _joined(f"ogni {say_duration(repeat.every_seconds).removeprefix('un ')}", bound)
        case Wait() if step.seconds and (step.ends_s is not None or not step.rings):
            return f"fra {in_digits(step.seconds if step.ends_s is None else step.ends_s - now_s)}"
        case Mark():
            return (
                "quando suona"
                if step.share == 1
                else "a metà del tempo"
                if step.share == 0.5
                else "più tardi"
            )
        case Cue():
            return f"quando {step.condition}" if step.condition else "al tuo via"
    return ""


def _clauses(plan: Plan, stove: Stove, now_s: float) -> Iterator[str]:
    when = ""
    for step in plan.steps:
        if gate := _gate(step, plan, now_s):
            when = _joined(when and f"{when} e", gate)
        elif text := action(step, stove):
            yield _joined(when, text)
            when = ""


def plan_in_full(plan: Plan, stove: Stove, now_s: float) -> str:
    """Empty for one that is only a running time."""
    return ", poi ".join(_clauses(plan, stove, now_s))


def plans(some: Sequence[Plan], stove: Stove, now_s: float, mark: str = ".", opening: str = "") -> str:
    texts = filter(None, (plan_in_full(plan, stove, now_s) for plan in some))
    between = ", e " if any(plan.later for plan in some) else ", poi "
    return sentence(_joined(opening, between.join(texts)), mark)
