""" "Lascia perdere", "niente più latte", "non girare più": one thing goes, and nothing else is touched."""

from collections.abc import Callable, Sequence

from firmware_bridge.actions import Effect
from robot.dialogue import describing, ordering, phrases
from robot.dialogue.questions import Draft, Question
from robot.dialogue.situation import FRESH_SECONDS, Situation
from robot.italian.things import heat_source
from robot.kitchen.contents import is_called
from robot.kitchen.steps import Heat, Move, Plan, Step, Wait, lowers, raises
from robot.language.meaning import Drop


def drop_the_last(now: Situation, confirmed: bool = False) -> None:
    kitchen, last = now.kitchen, now.last
    plans = last.plans(kitchen.agenda) if last else []
    if not (last and plans):
        now.out.say(
            phrases.ALREADY_DONE if last and any(step.done for step in last.steps) else phrases.DROPPED
        )
        return
    promises = [step for plan in plans for step in plan.steps if lowers(step)]
    if promises and not confirmed and (now.turn.unsure or last.is_stale(now.now_s)):
        _ask_before_dropping(now, promises, lambda: drop_the_last(now, confirmed=True))
        return
    # A cooking time goes with the flame that was lit for it.
    timed = {step.heater for plan in plans for step in plan.steps if isinstance(step, Wait) and step.begun}
    lit = [s.heaters[0] for s in last.steps if isinstance(s, Heat) and s.was_cold and timed & {*s.heaters}]
    _take_back(now, [(plan, list(plan.steps)) for plan in plans])
    for heater in filter(lambda heater: heater.setting, lit):
        ordering.switch_off(now, heater)


def undo_lighting(now: Situation, drop: Drop) -> bool:
    """ "No, non accenderlo" comes too late to prevent what the last order lit, so that goes off again."""
    last = now.last
    steps = last.steps if last and now.now_s - last.at_s < FRESH_SECONDS else ()
    heats = [s for s in steps if isinstance(s, Heat) and s.was_cold and _is_meant(now, s, drop)]
    lit = [heater for heat in heats for heater in heat.heaters if heater.setting]
    for heater in lit:
        ordering.switch_off(now, heater)
    return bool(lit)


def _ask_before_dropping(now: Situation, promises: Sequence[Step], drop: Callable[[], None]) -> None:
    """Talk must not take away a promise of less heat."""
    prompt = f"Rinuncio {describing.to([describing.task(step, now.kitchen.stove) for step in promises])}?"
    ordering.ask(now, Question(Draft(), prompt, then=lambda _: drop()))


def named_steps(now: Situation, drop: Drop) -> list[tuple[Plan, list[Step]]]:
    found = []
    for plan in now.kitchen.agenda.plans:
        repeated = plan.repeat.steps if plan.repeat else ()
        steps = [step for step in plan.steps if _is_meant(now, step, drop)]
        if any(_is_meant(now, step, drop) for step in repeated):
            found.append((plan, list(plan.steps)))
        elif steps:
            found.append((plan, steps))
    return found


def drop_named(now: Situation, drop: Drop, confirmed: bool = False) -> None:
    found = named_steps(now, drop)
    promises = [step for _, steps in found for step in steps if lowers(step)]
    if promises and not confirmed:
        _ask_before_dropping(now, promises, lambda: drop_named(now, drop, confirmed=True))
    elif found:
        _take_back(now, found)
    else:
        now.out.say(phrases.NOTHING_PLANNED)


def _was_said(step: Step) -> bool:
    return isinstance(step, Move) or (isinstance(step, Heat) and not step.implied)


def _is_meant(now: Situation, step: Step, drop: Drop) -> bool:
    if not (step.order and _was_said(step)):
        return False
    command = step.order.command
    if drop.verb and drop.verb not in (command.action, command.lemma, *command.row.verbs):
        return False
    names = command.object.names if command.object else ()
    if not drop.name or any(is_called(name, drop.name) or is_called(drop.name, name) for name in names):
        return True
    # With its verb, it may be named by where it is: "non girare più il sugo", "non spegnere il forno".
    stove = now.kitchen.stove
    heaters = (
        step.heaters if isinstance(step, Heat) else [step.at] if isinstance(step, Move) and step.at else []
    )
    source = {"oven": stove.ovens, "hob": stove.burners}.get(heat_source(drop.name) or "", [])
    there = [stove.named(drop.name), stove.under(drop.name, now.kitchen.contents), *source]
    return (
        bool(drop.verb)
        and command.row.effect is not Effect.PUTS
        and any(heater in there for heater in heaters)
    )


def _take_back(now: Situation, found: Sequence[tuple[Plan, list[Step]]]) -> None:
    kitchen, tasks = now.kitchen, []
    for plan, steps in found:
        whole = len(steps) == len(plan.steps)
        tasks += [describing.task(step, kitchen.stove) for step in steps if _was_said(step)]
        plan.repeat = None if whole else plan.repeat
        if not whole and (lighting := next(filter(raises, steps), None)):  # What follows counted on the heat.
            timed = [s for s in plan.steps if isinstance(s, Wait) and s.index == lighting.index and s.order]
            if timed:
                kitchen.give_up(plan, start=plan.steps.index(lighting), aloud=False)
        if steps := [step for step in steps if step in plan.steps]:
            kitchen.take_back(plan, steps)
    now.out.say(f"Rinuncio {describing.to(tasks)}." if tasks else phrases.DROPPED)
    now.turn.carried_out = True
