"""A stop, a cry of burning, "riprendi" and "ancora"."""

from collections.abc import Callable
from dataclasses import replace

from firmware_bridge.actions import Effect
from robot.dialogue import describing, ordering, phrases, timers
from robot.dialogue.inputs import Speech
from robot.dialogue.questions import Draft, Question
from robot.dialogue.situation import Situation
from robot.kitchen.agenda import LOWERING_RESERVE, MAX_STEPS
from robot.kitchen.news import Halt
from robot.kitchen.steps import Move, acts
from robot.language.meaning import Release

REPEAT_SECONDS = 60.0
# The recogniser's confidence. A lone word seldom gets much, so less will do for a sure order or reply.
_HEARD_WELL, _HEARD_ENOUGH = 0.7, 0.1


def may_be_a_cry(now: Situation, speech: Speech) -> bool:
    """A brief or shouted utterance stops a moving arm, unless it is confidently something else."""
    meaning = speech.meaning
    if not speech.outcry:
        return False
    if meaning.signal == "no" and len(meaning.intents) == 1 and not now.asking.question:
        return True
    sure = bool(meaning.intents) and not meaning.unsure
    if speech.outcry == "shouted":
        return not sure or speech.confidence < _HEARD_WELL
    fits = sure and not (meaning.reply and not now.asking.question)
    return speech.confidence < (_HEARD_ENOUGH if fits else _HEARD_WELL)


def halt(now: Situation) -> None:
    now.out.effects.append(Halt())
    now.turn.accepted.append("stop")


def pause(now: Situation, meanwhile: Callable[[], object] = bool, aloud: bool = True) -> None:
    """The arm has been told to stop. Table talk that says "basta" does not wake it."""
    kitchen = now.kitchen
    planned = any(p.waiting and not p.suspended and any(map(acts, p.steps)) for p in kitchen.agenda.plans)
    kitchen.suspend()
    ordering.abandon_question(now)
    news = now.machine.fire("a stop")
    meanwhile()  # less heat, before it tells what is still lit
    kitchen.advance()
    if aloud and (news or planned):
        parts = (
            phrases.PAUSED,
            planned and phrases.PLANS_SUSPENDED,
            kitchen.stove.lit and phrases.HEAT_STAYS,
        )
        now.out.say(" ".join(part for part in parts if part))


def put_out(now: Situation) -> bool:
    """ "Brucia!" is about the heater last worked at. False if nothing is lit."""
    if lit := now.kitchen.stove.lit:
        ordering.switch_off(now, lit[0])
    return bool(lit)


def resume(now: Situation, _: Speech) -> None:
    kitchen = now.kitchen
    plans = sorted(kitchen.agenda.suspended(), key=lambda plan: plan.waiting)
    if plans:
        begun = any(isinstance(plan.steps[0], Move) and plan.steps[0].begun for plan in plans)
        prompt = f"{phrases.HALF_DONE} " * begun + describing.plans(plans, kitchen.stove, now.now_s, "?")
        orders = tuple(step.order for plan in plans for step in plan.steps if step.order and acts(step))
        hazardous = Draft(orders=orders).hazardous
        ordering.ask(now, Question(Draft(), prompt, hazardous=hazardous, then=lambda _: _go_on(now)))
        return
    now.machine.fire("an order, or riprendi")
    now.turn.unsure = True  # "Vai" may be the word for what is held.
    if kitchen.busy or not timers.release(now, Release()):
        now.out.say(phrases.STILL_WORKING if kitchen.busy else phrases.NOTHING_TO_RESUME)


def _go_on(now: Situation) -> None:
    kitchen = now.kitchen
    plans = kitchen.agenda.suspended()
    if sum(1 for _ in kitchen.agenda.steps()) > MAX_STEPS + LOWERING_RESERVE:  # Each stop may leave promises.
        now.out.say(phrases.REFUSALS["full"])
        return
    commands = [step.order.command for plan in plans for step in plan.steps if step.order and acts(step)]
    now.out.say("Riprendo." if plans else phrases.NOTHING_TO_RESUME)
    kitchen.resume()
    now.memory.restore(commands)
    now.machine.fire("an order, or riprendi")
    now.turn.accepted += commands
    now.turn.carried_out = True
    now.turn.undo += [lambda: pause(now, aloud=False), lambda: halt(now)]  # done last to first


def again(now: Situation, speech: Speech) -> None:
    """Nothing is added twice and no heat is relit by a guess, and "ancora" is always a guess at how much."""
    kitchen = now.kitchen
    step, at_s = kitchen.finished or (None, 0.0)
    if kitchen.busy or not (step and step.order) or speech.start_s - at_s >= REPEAT_SECONDS:
        now.out.say(phrases.STILL_WORKING if kitchen.busy else phrases.NOTHING_TO_REPEAT)
        return
    command, effect = step.order.command, step.order.command.row.effect
    dose = command.quantity
    measured = dose.value is not None if dose else effect is Effect.PUTS
    heats = effect in (Effect.COOKS, Effect.SWITCHES_ON) or bool(
        command.duration and not isinstance(step, Move)
    )
    # The gate judged the word, not what it would redo.
    unsure = (
        now.turn.unsure or measured or heats or bool(command.row.hazard and not speech.meaning.sure_of_hazard)
    )
    ordering.advance(now, Draft(orders=(replace(step.order, when=None),), unsure=unsure))
