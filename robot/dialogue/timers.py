"""Setting, changing and cancelling timers, waits and cooking times; and the cook's word for what is held."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from firmware_bridge.actions import Effect
from robot.dialogue import describing, ordering, phrases
from robot.dialogue.ordering import JUST_ENDED_SECONDS
from robot.dialogue.questions import Draft, Question
from robot.dialogue.situation import LastOrder, Situation
from robot.italian.amounts import Amount
from robot.italian.nouns import definite, has_words
from robot.italian.speaking import listing, say_duration
from robot.italian.things import is_appliance, is_food, is_vessel
from robot.italian.words import split_words
from robot.kitchen.agenda import MAX_WAIT_SECONDS
from robot.kitchen.heaters import Change
from robot.kitchen.planning import times_called
from robot.kitchen.steps import Cue, Heat, Plan, Wait
from robot.language.meaning import CancelTimer, MoreTime, Release, Timer

_STEM_LETTERS = 4
_AUXILIARY_STEMS = frozenset("sono sarà sara stan dive iniz comi bell bene molt tutt".split())


def set_timer(now: Situation, timer: Timer) -> None:
    wait = Wait(kind="timer", seconds=timer.seconds, name=timer.name, utterance=now.turn.number)
    if not timer.seconds:
        now.out.say(phrases.NO_LENGTH)
    elif not 1 <= timer.seconds <= MAX_WAIT_SECONDS:
        now.out.say(phrases.REFUSALS["bad time"])
    elif _add(now, Plan([wait])):
        whose = f" {definite(timer.name, 'per')}" if timer.name else ""
        now.out.say(f"Timer di {say_duration(timer.seconds)}{whose}.")
        now.last = LastOrder(now.turn.number, (), (wait,), now.now_s)


def _add(now: Situation, plan: Plan) -> bool:
    if not now.kitchen.agenda.has_room(plan.steps):
        now.out.report("refused", commands=[], reason="full")
        now.out.say(phrases.REFUSALS["full"])
        return False
    now.kitchen.agenda.add(plan, now.now_s)
    now.kitchen.advance()
    now.turn.carried_out = True
    return True


def more_time(now: Situation, more: MoreTime) -> None:
    kitchen, rung = now.kitchen, now.kitchen.last_rung
    waits = kitchen.agenda.times()
    if not more.seconds:
        now.out.say(phrases.NO_LENGTH)
        return
    recent = rung and rung.ends_s is not None and now.now_s - rung.ends_s < JUST_ENDED_SECONDS
    named = times_called(more.name, waits, kitchen) if more.name else waits
    if rung and more.seconds > 0 and (recent or not named):
        waits = [rung, *waits]

    def extend(wait: Wait) -> None:
        if wait.done:
            _run_again(now, wait, more.seconds, sure=bool(recent) and not now.turn.unsure)
        else:
            change(now, wait, more.seconds)

    _choose(now, more.name, waits, extend)


def change(now: Situation, wait: Wait, by_seconds: float) -> None:
    kitchen = now.kitchen
    left = (wait.seconds if wait.ends_s is None else wait.ends_s - now.now_s) + by_seconds
    if not kitchen.agenda.plan_of(wait):
        now.out.say(phrases.NO_TIMERS)
    elif left > (kitchen.arm.heat_limit_seconds if wait.heater and kitchen.arm else MAX_WAIT_SECONDS):
        now.out.say(phrases.REFUSALS["too long on the heat" if wait.heater else "bad time"])
    else:
        kitchen.agenda.move_end(wait, by_seconds, now.now_s)
        now.turn.undo.append(lambda: kitchen.agenda.move_end(wait, -by_seconds, now.now_s))
        now.turn.carried_out = True
        if left > 0:
            now.out.say(time_left(wait, left))


def time_left(wait: Wait, seconds: float) -> str:
    time = describing.in_digits(seconds)
    verb = "manca" if time.startswith("1 ") and " e " not in time else "mancano"
    return phrases.sentence(f"per {describing.time_name(wait)} {verb} {time}")


def _run_again(now: Situation, old: Wait, seconds: float, sure: bool) -> None:
    """A cooking time relights its heater as it was, but never on a guess."""
    kitchen, heater = now.kitchen, old.heater
    if not (heater and old.order):
        return set_timer(now, Timer(seconds, old.name))
    order = replace(old.order, when=None, command=replace(old.order.command, duration=Amount(seconds, "s")))
    wait = Wait(
        kind="cooking", seconds=seconds, name=old.name, heater=heater, order=order, utterance=now.turn.number
    )
    change = Change(Effect.SWITCHES_ON, as_before=True)
    heat = Heat(heaters=(heater,), change=change, order=order, utterance=wait.utterance, ordered_s=now.now_s)
    what = describing.heat(replace(heat, order=None), kitchen.stove) + f" per {say_duration(seconds)}"
    if kitchen.obstacle or not kitchen.arm or not 1 <= seconds <= kitchen.arm.heat_limit_seconds:
        now.out.say(phrases.REFUSALS[kitchen.obstacle or "too long on the heat"])
    elif not (sure and (heater.setting or now.now_s - heater.time_ended_s < JUST_ENDED_SECONDS)):
        prompt = phrases.sentence(what, "?")
        ordering.ask(
            now, Question(Draft(), prompt, hazardous=True, then=lambda _: _relight(now, heat, wait, what))
        )
    else:
        _relight(now, heat, wait, what)
    return None


def _relight(now: Situation, heat: Heat, wait: Wait, what: str) -> None:
    heat.utterance = wait.utterance = now.turn.number
    heat.ordered_s = now.now_s
    if _add(now, Plan([heat, wait])):
        now.out.say(phrases.sentence(what))
        now.last = LastOrder(now.turn.number, (heat.order,) if heat.order else (), (heat, wait), now.now_s)
        rung, now.kitchen.last_rung = now.kitchen.last_rung, None
        now.turn.undo.append(lambda: setattr(now.kitchen, "last_rung", rung))


def cancel_timer(now: Situation, cancel: CancelTimer) -> None:
    """A cooking time promises a switch-off, so it goes only if no plain timer can be meant."""
    waits = now.kitchen.agenda.times()
    waits = times_called(cancel.name, waits, now.kitchen) if cancel.name else waits
    timers = [wait for wait in waits if wait.kind == "timer"]
    if cancel.every and timers:
        for wait in timers:
            _cancel(now, wait)
    else:
        _choose(now, "", timers or waits, lambda wait: _cancel(now, wait))


def _cancel(now: Situation, wait: Wait) -> None:
    if not now.kitchen.agenda.plan_of(wait):
        now.out.say(phrases.NO_TIMERS)
        return
    now.out.say(f"Annullo {describing.time_name(wait)}." + f" {phrases.HEAT_STAYS}" * bool(wait.heater))
    now.kitchen.cancel_time(wait)
    now.turn.carried_out = True


def _choose(now: Situation, name: str, waits: Sequence[Wait], then: Callable[[Wait], None]) -> None:
    """The one that is named, or the only one; or it asks which."""
    if name:
        waits = times_called(name, waits, now.kitchen)
        waits = [wait for wait in waits if not wait.done] or waits
    if len(waits) == 1:
        then(waits[0])
    elif not waits:
        now.out.say(f"Non c'è nessun timer {definite(name, 'per')}." if name else phrases.NO_TIMERS)
    else:
        labels = {_label(wait, waits): wait for wait in waits[:4]}
        prompt = f"Intendi {listing(list(labels), 'o')}?"
        question = Question(
            Draft(), prompt, slot="object", options=tuple(labels), then=lambda label: then(labels[label])
        )
        ordering.ask(now, question)


def _label(wait: Wait, among: Sequence[Wait]) -> str:
    name = describing.time_name(wait)
    alike = sum(describing.time_name(other) == name for other in among)
    return name if alike == 1 and wait.name else f"{name} di {describing.in_digits(wait.seconds)}"


def held(now: Situation) -> list[tuple[Plan, Cue]]:
    return [(plan, plan.steps[0]) for plan in now.kitchen.agenda.plans if isinstance(plan.steps[0], Cue)]


def conditions_like(now: Situation, said: str) -> list[str]:
    conditions = dict.fromkeys(cue.condition for _, cue in held(now))
    return [c for c in conditions if _tells(said, c)]


def _tells(said: str, condition: str) -> bool:
    """ "Sta bollendo" tells "l'acqua bolle", and "l'acqua è calda" and "il latte bolle" do not."""

    def parts(text: str) -> tuple[set[str], set[str]]:
        words = {word for word in split_words(text) if len(word) >= _STEM_LETTERS}
        things = {word for word in words if is_food(word) or is_vessel(word) or is_appliance(word)}
        return things, {word[:_STEM_LETTERS] for word in words - things} - _AUXILIARY_STEMS

    (things, states), (held_things, held_states) = parts(said), parts(condition)
    same_thing = not (things and held_things) or bool(things & held_things)
    return has_words(condition, said) or (same_thing and bool(states & held_states))


def release(now: Situation, word: Release) -> bool:
    """False if it is only talk, with nothing held."""
    conditions = list(dict.fromkeys(cue.condition for _, cue in held(now)))
    fitting = conditions_like(now, word.condition)
    options = {f"quando {condition or 'me lo dici'}": condition for condition in fitting or conditions}
    if len(options) > 1:
        prompt = f"Intendi {listing(list(options)[:4], 'o')}?"
        question = Question(
            Draft(),
            prompt,
            slot="object",
            options=tuple(options),
            then=lambda label: _release(now, options[label], True),
        )
        ordering.ask(now, question)
    elif options:
        [condition] = options.values()
        _release(
            now, condition, sure=not now.turn.unsure and bool(fitting or not (word.condition and condition))
        )
    return bool(options)


def _release(now: Situation, condition: str, sure: bool, confirmed: bool = False) -> None:
    kitchen = now.kitchen
    found = [(plan, cue) for plan, cue in held(now) if cue.condition == condition]
    rest = [Plan(plan.steps[1:]) for plan, _ in found]
    cools = all(isinstance(step, Heat) and step.change.lowers for plan in rest for step in plan.steps)
    if not found:
        now.out.say(phrases.NOTHING_HELD)
    elif not (confirmed or cools) and (not sure or any(plan.suspended for plan, _ in found)):
        prompt = describing.plans(rest, kitchen.stove, now.now_s, "?")
        ordering.ask(now, Question(Draft(), prompt, then=lambda _: _release(now, condition, True, True)))
    else:
        now.out.say(describing.plans(rest, kitchen.stove, now.now_s))
        for plan, cue in found:
            now.memory.restore([step.order.command for step in plan.steps if step.order])
            kitchen.release(plan)
            now.turn.undo.append(lambda plan=plan, cue=cue: kitchen.hold_again(plan, cue))  # type: ignore[misc]
        now.turn.carried_out = True
        if not cools:
            now.machine.fire("an order, or riprendi")
