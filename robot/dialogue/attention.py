"""Whose words count. It cannot tell voices apart, so it goes by the name and the time since the cook spoke.

Nothing that is open to any voice gives the cook's standing, or a show on television could talk its way in.
"""

import math
from dataclasses import replace

from robot.dialogue import phrases, responding, timers
from robot.dialogue.effects import Ignored
from robot.dialogue.inputs import Speech
from robot.dialogue.situation import Situation
from robot.language.meaning import CancelTimer, Drop, Intent, MoreTime, Order, Query, Release, Reply, Signal

_JUST_NOW_SECONDS = 30.0
_HINT_SECONDS = 60.0  # with no refused order, before it says again that it needs its name


class Attention:
    def __init__(self, needs_name: bool) -> None:
        self._needs_name = needs_name
        self._exchange_s = -math.inf  # when the cook last spoke to it
        self._asked_s = -math.inf  # when it asked about words that it had invited
        self._talk_s = -math.inf  # when it last heard words that were not for it
        self._refused_s = -math.inf

    def is_the_cook(self, now: Situation, speech: Speech) -> bool:
        in_time = speech.start_s - self._exchange_s <= now.config.dialogue.follow_up_seconds
        return speech.called or in_time or not self._needs_name

    def note(self, now: Situation, speech: Speech, ignored: Ignored | None) -> None:
        """Once the utterance has been dealt with."""
        before = dict(vars(self))
        now.turn.undo.append(lambda: vars(self).update(before))  # "Robot…" may go on "…aspirapolvere".
        answered = ignored in (None, "cannot") or (speech.called and ignored not in ("asleep", "own voice"))
        if answered and self.is_the_cook(now, speech):
            self._exchange_s, self._refused_s = speech.end_s, -math.inf
        elif ignored in ("talk", "no name", "asleep"):
            self._talk_s = speech.end_s
            self._refused_s = speech.end_s if ignored == "no name" else self._refused_s

    def respond_to_anyone(self, now: Situation, speech: Speech) -> Ignored | None:
        """Takes what is harmless, and what it has asked to be told. Less heat has been seen to."""
        meaning = speech.meaning
        invited = [intent for intent in meaning.intents if self._is_invited(now, speech, intent)]
        allowed = tuple(i for i in meaning.intents if i in invited or _is_harmless(now, i))
        if allowed:
            question = now.asking.question
            ignored = responding.respond(now, replace(speech, meaning=replace(meaning, intents=allowed)))
            if now.asking.question is not question:
                self._asked_s = now.now_s if invited else -math.inf
            return ignored
        now.asking.talked_over = True
        if now.last:
            now.last.talked_over = True
        if not any(_asks_for_something(now, intent) for intent in meaning.intents):
            return "talk"
        if speech.start_s - self._refused_s > _HINT_SECONDS:
            now.out.say(phrases.CALL_ME)
        return "no name"

    def _is_invited(self, now: Situation, speech: Speech, intent: Intent) -> bool:
        """While others are talking, a word that anyone might say must not move or heat."""
        quiet = speech.start_s - self._talk_s > _JUST_NOW_SECONDS
        rung = now.kitchen.last_rung
        rang = bool(rung and rung.ends_s is not None and speech.start_s - rung.ends_s <= _JUST_NOW_SECONDS)
        match intent:
            case Release(condition) if condition:
                return bool(timers.conditions_like(now, condition))
            case Release() | Signal("resume"):
                return quiet and bool(timers.held(now)) and not now.kitchen.agenda.suspended()
            case MoreTime():
                return rang and (quiet or not (now.kitchen.stove.lit or (rung and rung.heater)))
            case CancelTimer() | Order(as_before=True):
                return rang and quiet
            case Reply() | Signal("yes"):
                asked = now.asking.question and speech.start_s - self._asked_s <= _JUST_NOW_SECONDS
                return quiet and bool(asked)
        return False


def _is_harmless(now: Situation, intent: Intent) -> bool:
    match intent:
        case Drop(verb):
            return bool(verb) or now.kitchen.busy
        case Signal("no" | "decline"):
            return now.asking.question is not None
    return isinstance(intent, Query)


def _asks_for_something(now: Situation, intent: Intent) -> bool:
    """A "sì" or a bare "la farina" is only talk, unless a question is open."""
    match intent:
        case Signal("yes") | Reply(corrects=False):
            return now.asking.question is not None
        case Release():
            return bool(timers.held(now))
        case Signal(kind):
            return kind in ("resume", "again", "sleep")
    return not (isinstance(intent, Order) and intent.lowers_heat)
