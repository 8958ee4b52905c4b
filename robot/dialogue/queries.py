"""The questions that it answers."""

from collections.abc import Callable

from firmware_bridge import Thing
from robot.dialogue import describing, phrases
from robot.dialogue.phrases import sentence
from robot.dialogue.situation import Situation
from robot.dialogue.timers import time_left
from robot.italian.nouns import definite
from robot.italian.speaking import listing
from robot.italian.things import heat_source, is_appliance, is_mixture
from robot.kitchen.contents import is_called
from robot.kitchen.planning import times_called
from robot.language.meaning import Query, Topic

_MAX_TOLD = 6


def answer(now: Situation, query: Query) -> bool:
    """False if it is about nothing in the kitchen, and so is talk: "cosa c'è in tv?"."""
    if query.topic == "sentence" and now.asking.question:
        now.asking.repeat()
    elif text := _ANSWERS[query.topic](now, query.name):
        now.out.say(text)
    else:
        return False
    return True


def _time(now: Situation, name: str) -> str:
    kitchen = now.kitchen
    waits = kitchen.agenda.times()
    waits = (times_called(name, waits, kitchen) if name else []) or waits  # Each is told with its own name.
    told = [time_left(wait, (wait.ends_s or 0) - now.now_s) for wait in waits[:_MAX_TOLD]]
    later = [plan for plan in kitchen.agenda.plans if plan.later and not plan.suspended]
    if not told and later:
        return describing.plans(later[:_MAX_TOLD], kitchen.stove, now.now_s)
    return " ".join(told) or phrases.NO_TIMERS


def _abilities(now: Situation, _: str) -> str:
    if not (arm := now.kitchen.arm):
        return "Il braccio è scollegato: posso solo tenere i timer."
    motions = [action.verbs[0] for action in sorted(arm.own_actions - arm.instant_actions)]
    more = len(motions) - _MAX_TOLD
    verbs = motions if more < 2 else [*motions[:_MAX_TOLD], f"fare altre {more} cose"]
    heat = "Regolo il calore e tengo i timer." if arm.heaters else "Tengo i timer."
    return f"So {listing(verbs)}. {heat}" if verbs else heat


def _activity(now: Situation, _: str) -> str:
    kitchen = now.kitchen
    plans = kitchen.agenda.plans
    going = [*kitchen.agenda.queue(), *(plan for plan in plans if plan.waiting and not plan.suspended)]
    told = [
        sentence(text)
        for p in going[:_MAX_TOLD]
        if (text := describing.plan_in_full(p, kitchen.stove, now.now_s))
    ]
    told += [_time(now, "")] if kitchen.agenda.times() else []
    told += [phrases.SOMETHING_SUSPENDED] if kitchen.agenda.suspended() else []
    return " ".join([*(told or [phrases.NOTHING_TO_DO]), *([_heat(now, "")] if kitchen.stove.lit else [])])


def _contents(now: Situation, name: str) -> str:
    kitchen = now.kitchen
    contents = kitchen.contents
    if heaters := {"oven": kitchen.stove.ovens, "hob": kitchen.stove.burners}.get(heat_source(name) or ""):
        loads = [load for heater in heaters for load in kitchen.stove.holds(heater, contents)]
        return phrases.contents(name, dict.fromkeys(loads, True))
    if is_appliance(name):
        return f"Non so che cosa c'è {definite(name, 'in')}." if " " not in name else ""
    if not name or is_mixture(name):
        vessel = next(iter(contents.mixture()), Thing(name) if name else None)
    else:
        vessel = kitchen.inventory.thing(name, "place")
    if vessel is None:
        return ""
    inside = contents.inside(vessel.name)
    return (
        phrases.contents(vessel.name, inside)
        if inside or not name or kitchen.inventory.is_vessel(vessel.name)
        else ""
    )


def _added(now: Situation, name: str) -> str:
    """It never says "sì", which its own echo could turn into an answer."""
    if not name:
        return _contents(now, "")
    contents = now.kitchen.contents
    name = now.kitchen.inventory.thing(name, "object").name
    vessels = contents.holding(name)
    sure = [
        v
        for v in vessels
        if any(is_called(food, name) and whole for food, whole in contents.vessels[v].items())
    ]
    if sure or vessels:
        where = listing([definite(vessel.name, "in") for vessel in sure or vessels])
        return f"{'Ho già messo' if sure else 'Avevo cominciato a mettere'} {definite(name)} {where}."
    return f"No, non ho messo {definite(name)}."


def _heat(now: Situation, name: str) -> str:
    stove = now.kitchen.stove
    one = stove.named(name) or stove.under(name, now.kitchen.contents) if name else None
    meant = (
        [one]
        if one
        else {"oven": stove.ovens, "hob": stove.burners}.get(heat_source(name) or "", stove.heaters)
    )
    told = [
        f"{describing.heater_is(heater, stove, 'acces')} {describing.setting(heater, heater.setting)}".strip()
        for heater in meant
        if heater.setting
    ]
    if not told and len(meant) == 1:
        return sentence(f"no, {describing.heater_is(meant[0], stove, 'spent')}")
    return " ".join(map(sentence, told)) or ("I fuochi sono spenti." if stove.lit else phrases.NOTHING_LIT)


_ANSWERS: dict[Topic, Callable[[Situation, str], str]] = {
    "time": _time,
    "abilities": _abilities,
    "activity": _activity,
    "contents": _contents,
    "added": _added,
    "heat": _heat,
    "sentence": lambda now, _: now.out.last_sentence or phrases.NOTHING_SAID,
}
