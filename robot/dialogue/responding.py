"""What is done about speech that is the cook's, whole, and meant to be heard. The policy is two tables."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from robot.dialogue import (
    amending,
    corrections,
    describing,
    dropping,
    ordering,
    phrases,
    queries,
    stopping,
    timers,
)
from robot.dialogue.effects import Ignored
from robot.dialogue.inputs import Speech
from robot.dialogue.questions import Draft, Question
from robot.dialogue.situation import Situation
from robot.italian.things import is_appliance, is_table
from robot.language.commands import HEAT_ACTIONS
from robot.language.meaning import CancelTimer, Drop, Meaning, MoreTime, Order, Query, Release, Timer


def respond(now: Situation, speech: Speech) -> Ignored | None:
    meaning = _less_what_is_dropped(now, speech.meaning)
    if meaning is None:
        return None
    speech = replace(speech, meaning=meaning)
    served = [_REQUESTS[type(i)](now, i) is not False for i in meaning.intents if type(i) in _REQUESTS]
    if meaning.reply and _take_reply(now, speech):
        return None
    kind = "order" if meaning.orders else meaning.signal or "other"
    if kind == "other" and any(served):
        return None
    asking = now.asking.question is not None
    if asking and kind not in ("order", "no") and not now.asking.was_audible(speech.last_audible):
        kind = "other"
    return _REACTIONS[kind][asking](now, speech)


def _less_what_is_dropped(now: Situation, meaning: Meaning) -> Meaning | None:
    """ "Un pizzico di sale, anzi no, lascia stare". None if nothing is left."""
    intents = meaning.intents
    at = next((i for i in reversed(range(len(intents))) if intents[i] == Drop()), 0)
    if not any(isinstance(intent, Order | Timer) for intent in intents[:at]):
        return meaning
    if at + 1 == len(intents):
        now.out.say(phrases.DROPPED)
        return None
    return replace(meaning, intents=intents[at + 1 :])


def draft_of(now: Situation, speech: Speech) -> Draft:
    turn, meaning = now.turn, speech.meaning
    return Draft(
        speech.text, meaning.orders, turn.unsure, meaning.unused, led_in=turn.led_in, by_name=turn.called
    )


def _order(now: Situation, speech: Speech) -> None:
    # "No, trecento grammi", with nothing left to correct, is no sure order for three hundred more.
    now.turn.unsure |= bool(speech.meaning.reply and speech.meaning.reply.corrects)
    draft, instead = draft_of(now, speech), speech.meaning.instead
    if speech.meaning.signal == "burning" and not any(order.lowers_heat for order in draft.orders):
        stopping.put_out(now)
    if not (instead and corrections.by_orders(now, draft, instead)):
        ordering.take(now, draft)


def _order_instead_of_answer(now: Situation, speech: Speech) -> None:
    replaced, commands = now.asking.draft, [order.command for order in speech.meaning.orders]
    if replaced and speech.meaning.instead and any(order.lowers_heat for order in speech.meaning.orders):
        now.asking.close()  # The cook has changed its less heat too.
    ordering.abandon_question(now)
    if replaced and not speech.meaning.instead:
        now.memory.keep(replaced)  # The cook goes on as if it had been done.
        # Unless the new order lights something too, the cook may count on an oven that was never lit.
        lost = [
            order.command
            for order in replaced.orders
            if order.command.action in HEAT_ACTIONS and not order.lowers_heat
        ]
        if lost and not any(command.action in HEAT_ACTIONS for command in commands):
            now.out.say(f"Rinuncio {describing.to([*map(describing.command_task, lost)])}.")
    # With neither a verb nor a thing of its own, it was more likely a reply that could not be read.
    now.turn.unsure |= not any(c.verb or (c.object and not c.object.implied) for c in commands)
    ordering.take(now, draft_of(now, speech))


def _take_reply(now: Situation, speech: Speech) -> bool:
    question, reply = now.asking.question, speech.meaning.reply
    assert reply
    heard_well = speech.confidence >= now.config.dialogue.answer_confidence
    if not question:
        return corrections.by_reply(
            now, replace(reply, hedged=reply.hedged or not heard_well or now.turn.doubted)
        )
    if not now.asking.was_audible(speech.last_audible):
        return False
    if question.then:
        chosen = next((thing for thing in reply.things if thing in question.options), None)
        if chosen or (reply.corrects and not question.options):
            now.asking.close()
        if chosen:
            question.then(chosen)
        return bool(chosen) or (reply.corrects and not question.options and corrections.by_reply(now, reply))
    strict = bool(speech.meaning.orders) or speech.meaning.signal not in (None, "decline")
    draft = amending.answer(
        question, reply, now.kitchen.inventory, lambda name: _is_familiar(now, name), strict
    )
    if draft:
        now.asking.close()
        # Some of it may be in already, and that warning holds for any dose.
        unsure = draft.unsure or not heard_well or bool(draft.preface) or now.turn.doubted
        unused = draft.unused if question.slot else ()  # A read-back has told of them.
        ordering.advance(now, replace(draft, unsure=unsure, unused=unused, led_in=draft.led_in and unsure))
    return draft is not None


def _is_familiar(now: Situation, name: str) -> bool:
    inventory = now.kitchen.inventory
    equipment = (inventory.is_vessel(name) or is_appliance(name)) and amending.is_plain_name(name, 1)
    return not is_table(name) and (equipment or inventory.knows(name) or name in now.memory.things())


def _open_question(now: Situation) -> Question:
    assert now.asking.question
    return now.asking.question


def _yes(now: Situation, speech: Speech) -> None:
    question = _open_question(now)
    hazardous = question.hazardous or question.draft.hazardous
    if now.turn.doubted or (hazardous and now.asking.talked_over and not speech.called):
        now.asking.repeat()
    elif speech.meaning.unsure or (question.slot and len(question.options) != 1):
        now.asking.apologise()
    else:
        now.asking.close()
        now.turn.unsure = False
        if question.then:
            question.then(next(iter(question.options), ""))
        elif question.slot:
            ordering.advance(now, amending.rename(question, question.options[0]))
        else:
            ordering.advance(now, question.draft, confirmed=True)


def _no(now: Situation, _: object = None) -> None:
    question = _open_question(now)
    if question.name and len(question.options) == 1:
        now.asking.ask(replace(question, prompt=phrases.ask_which(question.name, ()), options=()))
    else:
        now.out.say(phrases.DROPPED)
        ordering.abandon_question(now)


def _decline(now: Situation, _: Speech) -> Ignored:
    """However it goes on, a later "va bene" must not confirm what was turned down."""
    question = _open_question(now)
    if question.slot and len(question.options) != 1:
        now.asking.apologise()
    else:
        _no(now)
    return "talk"


def _drop(now: Situation, drop: Drop) -> bool:
    if now.asking.question and drop == Drop():
        _no(now)
    elif drop == Drop():
        dropping.drop_the_last(now)
    elif not (found := dropping.named_steps(now, drop)) and drop.verb:
        return dropping.undo_lighting(now, drop)  # "non salare" may be said to anyone
    else:
        running = any(
            step in now.kitchen.moving and not plan.repeat for plan, steps in found for step in steps
        )
        dropping.drop_named(now, drop)
        if running:  # What was to follow may count on it.
            stopping.pause(now)
    return True


def _pass_over(now: Situation, speech: Speech) -> Ignored:
    meaning = speech.meaning
    if now.last:
        now.last.talked_over = True
    if meaning.garbled:
        now.asking.apologise()
        return "garbled"
    reason = meaning.unused[0].reason if meaning.unused else ""
    if reason in phrases.UNUSED and (speech.called or not meaning.unsure):
        now.out.say(phrases.UNUSED[reason])
        now.last = None  # A second thought would be about this order.
        return "cannot"
    now.asking.talked_over = True
    if speech.called and (reason == "negation" or meaning.signal == "no") and not now.asking.question:
        now.out.say(phrases.STILL_WORKING if now.kitchen.busy else phrases.DROPPED)
    elif speech.called:
        now.asking.apologise()
    elif (
        reason == "talk"
        and not now.asking.question
        and speech.confidence >= now.config.dialogue.answer_confidence
    ):
        now.memory.keep(Draft(speech.text))  # "La panna è in frigo", then "prendila".
    return "talk"


def _burning(now: Situation, speech: Speech) -> Ignored | None:
    return None if stopping.put_out(now) else _pass_over(now, speech)


def _sleep(now: Situation, _: Speech) -> None:
    ordering.abandon_question(now)
    now.machine.fire("idle, or told to sleep")
    now.out.ring("doze")


def _thanks(now: Situation, speech: Speech) -> Ignored | None:
    """With no name it is as likely meant for someone else, and needs no answer."""
    if not speech.called:
        return "talk"
    now.out.say(phrases.WELCOME)
    return None


# These are served whatever else is said, and leave a question open. False means that one was only talk.
_REQUESTS: dict[type, Callable[[Situation, Any], bool | None]] = {
    Query: queries.answer,
    Timer: timers.set_timer,
    MoreTime: timers.more_time,
    CancelTimer: timers.cancel_timer,
    Release: timers.release,
    Drop: _drop,
}

Reaction = Callable[[Situation, Speech], Ignored | None]
# To each kind of utterance that is no reply: with no question open, and with one.
_REACTIONS: dict[str, tuple[Reaction, Reaction]] = {
    "order": (_order, _order_instead_of_answer),
    "yes": (_pass_over, _yes),
    "no": (_pass_over, _no),
    "decline": (_pass_over, _decline),
    "resume": (stopping.resume, lambda now, _: now.asking.apologise()),
    "again": (stopping.again, lambda now, _: now.asking.repeat()),
    "burning": (_burning, _burning),
    "sleep": (_sleep, _sleep),
    "thanks": (_thanks, _thanks),
    "other": (_pass_over, _pass_over),
}
