"""Second thoughts about the last order. What comes of one depends on how far that order has got."""

from collections.abc import Sequence
from dataclasses import replace

from firmware_bridge.actions import Effect
from robot.dialogue import amending, describing, ordering, phrases, timers
from robot.dialogue.questions import Draft, Question, order_doubts
from robot.dialogue.situation import FRESH_SECONDS, LastOrder, Situation
from robot.italian.amounts import Amount
from robot.italian.manners import heat_level
from robot.italian.nouns import same_name
from robot.italian.speaking import say_dose
from robot.kitchen.heaters import Change
from robot.kitchen.steps import Cue, Heat, Mark, Move, Plan, Step, Wait
from robot.kitchen.wire import whole
from robot.language.commands import Command, Phrase
from robot.language.meaning import After, Afterwards, During, Instead, Order, Reply, Upon, When

# Doing one of these again spoils nothing.
_REPEATABLE = (Effect.TAKES, Effect.SETS_DOWN, Effect.WORKS_IN, Effect.WASHES)


def by_reply(now: Situation, reply: Reply) -> bool:
    """ "No, cento grammi". False if that corrects nothing."""
    last = _correctable(now)
    if not (last and reply.corrects):
        return False
    if not last.orders:
        return _timer(now, last, reply)
    new = amending.correct(Draft(orders=last.orders), reply, now.kitchen.inventory)
    if new:
        _revise(now, last, replace(new, unsure=new.unsure or last.is_stale(now.now_s)))
    return new is not None


def by_orders(now: Situation, draft: Draft, instead: Instead) -> bool:
    """ "No, cuocila trenta minuti". False if they are to be taken as new orders."""
    last, (order, *others) = _correctable(now), draft.orders
    if not last or last.is_stale(now.now_s):
        return False
    alike = [i for i, old in enumerate(last.orders) if old.command.action == order.command.action]
    same = [i for i in alike if _same_object(last.orders[i].command, order.command)]
    if same and not others and not (order.lowers_heat and not order.when):
        old = last.orders[same[-1]]
        said = {s: v for s, v in order.command.arguments() if not (isinstance(v, Phrase) and v.implied)}
        merged = replace(old, command=replace(old.command, **said), when=order.when or old.when)  # type: ignore[arg-type]
        if merged != old or not instead.hedged:
            new = Draft(orders=last.orders, unsure=draft.unsure or instead.hedged, unused=draft.unused)
            _revise(now, last, new.with_order(same[-1], merged))
            return True
    if instead.hedged or order.lowers_heat:
        return False
    running = any(move in now.kitchen.moving for move in last.steps)
    for plan in last.plans(now.kitchen.agenda):
        if plan.steps[0] in now.kitchen.moving:
            now.kitchen.take_back(plan, plan.steps[:1])
        if plan.steps:
            now.kitchen.give_up(plan)
    ordering.take(now, replace(draft, unsure=draft.unsure or running, preface=phrases.HALF_DONE * running))
    return True


def _correctable(now: Situation) -> LastOrder | None:
    last = now.last
    return (
        last if last and (last.plans(now.kitchen.agenda) or now.now_s - last.at_s < FRESH_SECONDS) else None
    )


def _same_object(old: Command, new: Command) -> bool:
    if not (old.object and new.object) or new.object.implied:
        return True
    return any(same_name(one, other) for one in old.object.names for other in new.object.names)


def _timer(now: Situation, last: LastOrder, reply: Reply) -> bool:
    wait = last.steps[0]
    assert isinstance(wait, Wait)
    time = reply.amount and amending.in_slot("duration", reply.amount, Amount(wait.seconds, "s"))
    if (
        not (seconds := reply.delay_seconds or (time and time.value))
        or wait not in now.kitchen.agenda.times()
    ):
        return False
    if reply.hedged or last.is_stale(now.now_s):
        prompt = f"Porto {describing.time_name(wait)} a {describing.in_digits(seconds)}?"
        ordering.ask(
            now, Question(Draft(), prompt, then=lambda _: timers.change(now, wait, seconds - wait.seconds))
        )
    else:
        timers.change(now, wait, seconds - wait.seconds)
    return True


def _revise(now: Situation, last: LastOrder, new: Draft, confirmed: bool = False) -> None:
    index = next((i for i, order in enumerate(new.orders) if order != last.orders[i]), None)
    if index is None:
        now.out.say("Va bene così.")
        return
    order = new.orders[index]
    if last.given_before and (dose := order.command.quantity) and dose != last.orders[index].command.quantity:
        order = _with(order, quantity=replace(dose, value=(dose.value or 0) - last.given_before))
    steps = [step for step in last.steps if step.index == index and step.order]
    pending = [
        s for plan in last.plans(now.kitchen.agenda) for s in plan.steps if s.index == index and s.order
    ]
    move = next((step for step in (*pending, *steps) if isinstance(step, Move)), None)
    heat = next((step for step in steps if isinstance(step, Heat) and not step.implied), None)
    revised = replace(new.with_order(index, order), given_before=last.given_before)
    dose = order.command.quantity
    if dose and dose.value is not None and dose.value <= 0:
        now.out.say(phrases.CANNOT_UNDO)
    elif not last.steps:
        ordering.take(now, revised)
    elif move in pending and move and move.begun:
        _replace(now, last, replace(revised, unsure=True, preface=phrases.HALF_DONE), index)
    elif (
        move and move.done and move not in pending and not _changes_only_the_rest(last, order, index, pending)
    ):
        _after_the_motion(now, last, revised, index)
    elif not confirmed and (new.unsure or order_doubts(order, now.config.limits)):
        prompt = phrases.sentence(_in_full(order), "?")
        ordering.ask(
            now,
            Question(Draft(), prompt, hazardous=new.hazardous, then=lambda _: _revise(now, last, new, True)),
        )
    elif pending and not any(step.begun for step in (*pending, *([heat] if heat else []))):
        _replace(now, last, replace(revised, unsure=False), index, confirmed)
    elif not _adjust(now, last, revised, index, heat, pending):
        if heat and heat.was_cold and heat.change.lights and heat.heaters[0].setting:
            ordering.switch_off(now, heat.heaters[0])
        ordering.advance(now, Draft(orders=(order,), unsure=not confirmed))


def _with(order: Order, **slots: Amount | Phrase | None) -> Order:
    return replace(order, command=replace(order.command, **slots))  # type: ignore[arg-type]


def _in_full(order: Order) -> str:
    delay = f"fra {describing.in_digits(order.when.seconds)} " if isinstance(order.when, After) else ""
    return delay + describing.command_in_full(order.command)


def _changes_only_the_rest(last: LastOrder, order: Order, index: int, pending: Sequence[Step]) -> bool:
    """The time after a motion: "metti in frigo per un'ora", "no, due"."""
    return bool(pending) and _with(order, duration=None) == _with(last.orders[index], duration=None)


def _replace(now: Situation, last: LastOrder, new: Draft, index: int, confirmed: bool = False) -> None:
    """Takes back the rest of that order's plan, and orders it anew for the same moment."""
    plan = next(
        plan
        for plan in last.plans(now.kitchen.agenda)
        if any(s.index == index and s.order for s in plan.steps)
    )
    head = plan.steps[0]
    goes_on = head.begun and head.index < index
    taken = [step for step in plan.steps if not (goes_on and step.index == head.index)]
    indices = sorted({step.index for step in taken if step.order})
    orders = [new.orders[i] for i in indices]
    if orders[0].when == last.orders[indices[0]].when and not plan.repeat:
        orders[0] = replace(orders[0], when=_same_moment(now, head, goes_on))
    unsure, plan.repeat = new.unsure or plan.suspended, None
    now.kitchen.take_back(plan, taken)
    now.turn.carried_out = True
    ordering.advance(now, replace(new, orders=tuple(orders), unsure=unsure), confirmed and not unsure)


def _same_moment(now: Situation, head: Step, goes_on: bool) -> When | None:
    match head:
        case Wait(kind="delay") if head.ends_s is not None:
            return After(max(head.ends_s - now.now_s, 1))
        case Wait() if goes_on:
            return During(1, head.name)
        case Mark():
            return During(head.share, head.wait.name)
        case Cue():
            return Upon(head.condition)
    return Afterwards() if goes_on else None


def _after_the_motion(now: Situation, last: LastOrder, new: Draft, index: int) -> None:
    old, order = last.orders[index], replace(new.orders[index], when=None)
    for slot in ("quantity", "duration"):
        before, wanted = getattr(old.command, slot), getattr(order.command, slot)
        only_this = _with(order, **{slot: before}) == replace(old, when=None)
        if only_this and before and wanted and before.value and wanted.value and before.unit == wanted.unit:
            if wanted.value > before.value:
                more = _with(order, **{slot: replace(wanted, value=round(wanted.value - before.value, 3))})
                given = last.given_before + before.value if slot == "quantity" else 0
                ordering.advance(now, replace(new, orders=(more,), given_before=given))
            elif slot == "quantity" and old.command.row.effect is Effect.PUTS and old.command.object:
                given = say_dose(
                    replace(before, value=before.value + last.given_before), old.command.object.names[0]
                )
                now.out.say(f"Ho già messo {given}, e non posso tornare indietro.")
            else:
                now.out.say(phrases.CANNOT_UNDO)
            return
    if order.command.row.effect in _REPEATABLE:
        ordering.advance(now, Draft(orders=(order,), unsure=True))
    else:
        now.out.say(phrases.CANNOT_UNDO)


def _adjust(
    now: Situation, last: LastOrder, new: Draft, index: int, heat: Heat | None, pending: Sequence[Step]
) -> bool:
    """A time, a temperature or a level that it set is changed. False if the correction is about more."""
    old, order = last.orders[index], new.orders[index]
    before, command = old.command, order.command
    wait = next((step for step in pending if isinstance(step, Wait)), None)
    if _with(order, duration=before.duration, temperature=before.temperature, manner=before.manner) != old:
        return False
    resets = (command.temperature, command.manner) != (before.temperature, before.manner)
    heater = heat.heaters[0] if heat and heat.heaters else None
    if (resets and not (heater and heater.setting)) or (command.duration != before.duration and not wait):
        return False
    if resets and heater:
        degrees = whole(command.temperature) if command.temperature != before.temperature else None
        if degrees and order.relative:
            difference = degrees - (whole(before.temperature) or 0)
            degrees = (heater.setting.degrees or 0) + (-difference if order.lowers_heat else difference)
        if degrees is not None and not 0 < degrees <= (heater.spec.max_degrees or 0):
            now.out.say(phrases.REFUSALS["too hot"])
            return True
        level = heat_level(" ".join(command.manner.names)) if command.manner else None
        change = Change(Effect.SWITCHES_ON, level, degrees)
        step = Heat(
            heaters=(heater,), change=change, order=_with(order, duration=None), utterance=now.turn.number
        )
        step.ordered_s = now.now_s
        now.out.say(phrases.sentence(describing.heat(replace(step, order=None), now.kitchen.stove)))
        now.kitchen.agenda.add(Plan([step]), now.now_s)
    if wait and command.duration != before.duration:
        timers.change(now, wait, (whole(command.duration) or 0) - (whole(before.duration) or 0))
    now.last = replace(last, orders=new.orders, at_s=now.now_s, talked_over=False)
    now.turn.accepted.append(command)
    now.turn.carried_out = True
    return True
