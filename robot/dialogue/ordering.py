"""From an utterance's orders to a question, a refusal or the agenda."""

from collections.abc import Sequence
from dataclasses import replace

from firmware_bridge import Cause
from firmware_bridge.actions import Effect
from robot.dialogue import describing, phrases, questions
from robot.dialogue.questions import Draft, Question
from robot.dialogue.situation import LastOrder, Situation, TurnState
from robot.kitchen.heaters import Change, Heater
from robot.kitchen.planning import Proposal
from robot.kitchen.steps import Cue, Heat, Move, acts, lowers, raises
from robot.kitchen.trouble import Impossible
from robot.kitchen.wire import NoMixture
from robot.language.meaning import After, During, Every, Order, Upon, When

JUST_ENDED_SECONDS = 300.0


def take(now: Situation, draft: Draft) -> None:
    """Less heat that waits for nothing is done before anything is asked."""
    *others, final = draft.orders
    if others and final.command.row.effect is Effect.WAITS and not final.command.duration:
        draft = replace(draft, orders=tuple(others))  # "…e lasciala raffreddare" needs nothing of the arm.
    at_once = [] if draft.led_in else _less_heat_at_once(draft.orders)
    rest = tuple(order for index, order in enumerate(draft.orders) if index not in at_once)
    if at_once:
        orders = tuple(draft.orders[index] for index in at_once)
        advance(
            now,
            replace(
                draft, orders=orders, text="" if rest else draft.text, unused=() if rest else draft.unused
            ),
        )
    if rest:
        advance(now, replace(draft, orders=rest))


def _less_heat_at_once(orders: Sequence[Order]) -> list[int]:
    """It may pass the lighting of something else, which takes no time."""
    found: list[int] = []
    lit: set[str] = set()
    for index, order in enumerate(orders):
        command = order.command
        passes = not lit or (
            command.object and not command.object.implied and lit.isdisjoint(command.things())
        )
        if order.when or command.duration:
            break
        if order.lowers_heat and passes:
            found.append(index)
        elif command.row.effect in (Effect.COOKS, Effect.SWITCHES_ON, Effect.TURNS_UP):
            lit |= {"", *command.things()}
        else:
            break
    return found


def advance(now: Situation, draft: Draft, confirmed: bool = False) -> None:
    if question := questions.incomplete(draft, now.kitchen.inventory):
        return ask(now, question)
    try:
        proposal = Proposal(now.kitchen, draft.orders, now.turn.number, draft.by_name or now.turn.called)
        if not now.hearing and any(map(acts, proposal.steps)):
            raise Impossible(Cause.HELD)
    except NoMixture as gap:
        return ask(now, questions.ask_for(draft, gap.index, gap.slot))
    except Impossible as impossible:
        now.out.report("refused", commands=list(map(str, draft.commands)), reason=str(impossible))
        now.out.say(phrases.refusal(impossible))
        keep_less_heat(now, draft)
        now.last = _never_begun(now, draft)
        return None
    if not confirmed and (question := questions.read_back(draft, proposal, now.config.limits)):
        return ask(now, question)
    return _accept(now, draft, proposal, tell_unused=not confirmed)


def switch_off(now: Situation, heater: Heater) -> None:
    now.out.say(phrases.sentence(f"spengo {describing.heater_name(heater, now.kitchen.stove)}"))
    now.kitchen.switch_off(heater, now.turn.number)
    now.turn.carried_out = True


def ask(now: Situation, question: Question) -> None:
    abandon_question(now)
    now.asking.ask(question)


def abandon_question(now: Situation) -> None:
    draft = now.asking.draft
    now.asking.close()
    if draft:  # That is no doing of the utterance in hand.
        turn = now.turn
        now.turn = TurnState(turn.number - 1, accepted=turn.accepted)
        keep_less_heat(now, draft)
        now.turn, now.last = turn, replace(_never_begun(now, draft), talked_over=True)


def _never_begun(now: Situation, draft: Draft) -> LastOrder:
    """A second thought is about this now: not about the order before it, nor about its kept promise."""
    return LastOrder(-1, draft.orders, (), now.now_s, draft.given_before)


def keep_less_heat(now: Situation, draft: Draft) -> None:
    """The rest of the sentence will not be done. Its less heat is, no later than it would have been."""
    when: When | None = None
    seconds = 0.0
    for order in () if draft.led_in else draft.orders:
        if order.when:
            when, seconds = order.when, order.when.seconds if isinstance(order.when, After | Every) else 0.0
        if order.lowers_heat:
            timing = when if isinstance(when, Upon | During) else After(seconds) if seconds >= 1 else None
            bare = replace(order, when=timing, command=replace(order.command, duration=None))
            if not _promise(now, bare):
                _promise(now, replace(bare, when=None))
        seconds += (order.command.duration and order.command.duration.value) or 0


def _promise(now: Situation, order: Order) -> bool:
    """False if it cannot go on the agenda. What is cold needs no promise."""
    try:
        proposal = Proposal(now.kitchen, [order], now.turn.number)
    except Impossible:
        return False
    if any(heater.setting for step in proposal.steps if isinstance(step, Heat) for heater in step.heaters):
        _accept(now, Draft(orders=(order,)), proposal)
    return True


def _accept(now: Situation, draft: Draft, proposal: Proposal, tell_unused: bool = False) -> None:
    kitchen, steps = now.kitchen, proposal.steps
    for step in steps:
        if isinstance(step, Heat) and step.at_once and step.change.effect is Effect.TURNS_DOWN:
            _turn_down_only_once(now, step)
    if not all(order.lowers_heat for order in draft.orders):
        kitchen.forget_suspended()
        now.machine.fire("an order, or riprendi")
    left = [phrases.leaving_out(part) for part in draft.unused if tell_unused and part.reason != "talk"]
    now.out.say(" ".join([_acknowledgement(now, proposal), *_notes(now, proposal), *left]))
    proposal.accept()
    now.memory.keep(draft)
    now.memory.restore(draft.commands)
    now.last = LastOrder(now.turn.number, draft.orders, tuple(steps), now.now_s, draft.given_before)
    now.turn.accepted += draft.commands
    now.turn.carried_out = True
    kitchen.advance()


def _turn_down_only_once(now: Situation, step: Heat) -> None:
    """The first part of this very utterance may have done it."""
    for heater in step.heaters[:1]:
        if before := now.turn.turned_down_from.get(heater):
            wanted = step.change.applied(heater, before)
            step.change = Change(Effect.TURNS_DOWN, wanted.level, wanted.degrees)


def _acknowledgement(now: Situation, proposal: Proposal) -> str:
    heats = [step for step in proposal.steps if isinstance(step, Heat)]
    heaters = [(step, heater) for step in heats for heater in step.heaters]
    if len(heats) == len(proposal.steps) and not any(step.change.lights for step in heats):
        if not any(heater.setting or now.kitchen.agenda.will_light(heater) for _, heater in heaters):
            still = [
                describing.heater_is(heater, proposal.stove, "ancora acces") for heater in proposal.stove.lit
            ]
            return " ".join(["È già spento.", *map(phrases.sentence, still)])
        if all(h.setting and step.change.applied(h, h.setting) == h.setting for step, h in heaters):
            heater = heaters[0][1]
            level = describing.setting(heater, heater.setting) or "così"
            return phrases.sentence(f"{describing.heater_name(heater, proposal.stove)} è già {level}")
    first = next((step for step in proposal.plans[0].steps if not lowers(step)), None)
    queued = now.kitchen.busy and not proposal.plans[0].later and isinstance(first, Move) and not first.urgent
    return describing.plans(proposal.plans, proposal.stove, now.now_s, opening="poi" if queued else "")


def _notes(now: Situation, proposal: Proposal) -> list[str]:
    steps = proposal.steps
    relit = {heater for step in steps if isinstance(step, Heat) and raises(step) for heater in step.heaters}
    filled = [s.at for s in steps if isinstance(s, Move) and s.at and s.command.action.effect is Effect.PUTS]
    just_off = [h for h in filled if h not in relit and now.now_s - h.time_ended_s < JUST_ENDED_SECONDS]
    notes = [
        phrases.sentence(describing.heater_is(heater, proposal.stove, "spent")) for heater in just_off[:1]
    ]
    return notes + [phrases.TELL_ME_WHEN] * any(isinstance(step, Cue) for step in steps)
