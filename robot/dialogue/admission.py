"""Which speech gets through: a cry and less heat always, the rest if it is the cook's, whole and for it."""

import math
from collections import deque
from dataclasses import replace

from robot.dialogue import ordering, phrases, queries, responding, stopping
from robot.dialogue.attention import Attention
from robot.dialogue.effects import Ignored
from robot.dialogue.inputs import Speech
from robot.dialogue.situation import Situation
from robot.language.meaning import Order, Query

_SAME_START_SECONDS = 0.05
_LEAD_IN_SECONDS = 2.0
_MAX_OVERLAPS = 3  # in a row that it reacts to


class Admission:
    def __init__(self, needs_name: bool) -> None:
        self._attention = Attention(needs_name)
        self.stops_s: deque[float] = deque(maxlen=16)  # where those in which a stop was spotted began
        self._lead_in_s = -math.inf, -math.inf  # the start and end of the last half sentence
        self._overlaps = 0

    def admit(self, now: Situation, speech: Speech) -> Ignored | None:
        ignored = self._admit(now, speech)
        self._attention.note(now, speech, ignored)
        return ignored

    def _admit(self, now: Situation, speech: Speech) -> Ignored | None:
        meaning, turn, overlap = speech.meaning, now.turn, speech.overlap
        spotted = any(speech.start_s - _SAME_START_SECONDS <= at < speech.end_s for at in self.stops_s)
        began_s, ended_s = self._lead_in_s
        turn.led_in = began_s + _SAME_START_SECONDS < speech.start_s <= ended_s + _LEAD_IN_SECONDS
        turn.unsure = meaning.unsure or spotted or turn.led_in or turn.doubted or overlap is not None
        if meaning.unfinished:
            self._lead_in_s = speech.start_s, speech.end_s

        cries = meaning.cry == "certain" or (meaning.cry and (spotted or now.kitchen.busy))
        if cries or stopping.may_be_a_cry(now, speech):
            if spotted:
                turn.accepted.append("stop")  # It has been sent.
            else:
                stopping.halt(now)
            stopping.pause(now, lambda: _cool(now, speech))
            return None
        may_be_its_own = overlap is not None and not overlap.outside
        if now.machine.state == "asleep" and (may_be_its_own or not speech.called):
            served = not may_be_its_own and (_cool(now, speech, only_if_lit=True) or _tell_time(now, speech))
            return None if served else "asleep"
        if now.machine.fire("its name") or not speech.text:
            now.out.ring("wake")
        if not speech.text:
            return None
        if meaning.addressee == "other":
            now.asking.talked_over = True
            return None if _cool(now, speech, only_if_lit=True) else "talk"
        if any(at >= speech.end_s for at in self.stops_s):
            return None if _cool(now, speech) else "before the stop"
        if not self._attention.is_the_cook(now, speech):
            return self._from_anyone(now, speech)
        if speech.flaw:
            if speech.flaw == "too long" and not (speech.called or meaning.orders):
                return "talk"
            if not (meaning.intents or speech.called or now.asking.question):
                return "talk"
            now.asking.apologise(phrases.TOO_LONG if speech.flaw == "too long" else phrases.NOT_UNDERSTOOD)
            return speech.flaw
        has_verb = any(order.command.verb for order in meaning.orders)
        if overlap and not (now.asking.question and overlap.after and not has_verb):
            return self._overlapped(now, speech, spotted)
        self._overlaps = 0
        return responding.respond(now, speech)

    def _from_anyone(self, now: Situation, speech: Speech) -> Ignored | None:
        overlap = speech.overlap
        if overlap and not overlap.outside and not speech.meaning.intents:
            return "own voice"
        if _cool(now, speech, only_if_lit=True):
            return None
        if speech.flaw:
            return "talk"
        if overlap and not overlap.after:
            return "overlapped"
        return self._attention.respond_to_anyone(now, speech)

    def _overlapped(self, now: Situation, speech: Speech, spotted: bool) -> Ignored | None:
        """Words heard over its own may be its own, misheard: unasked, they can only lower the heat."""
        meaning, asking = speech.meaning, now.asking.question is not None
        outside = bool(speech.overlap and speech.overlap.outside)
        credible = bool(meaning.orders) or meaning.signal not in (None, "decline")
        if outside and ((asking and meaning.signal == "no") or meaning.signal == "burning"):
            return responding.respond(now, speech)
        if not (credible or outside):
            return "own voice"
        if not (asking or meaning.orders) and (spotted or meaning.signal in ("yes", "no")):
            return "overlapped"
        if not (asking or meaning.intents or meaning.garbled):
            return "talk"
        # A misheard echo of each reaction must not set off the next.
        self._overlaps += 1
        if self._overlaps > (_MAX_OVERLAPS if outside else 1):
            return None if outside and _cool(now, speech, only_if_lit=True) else "overlapped"
        draft = now.asking.draft  # The echo of "Spengo il forno?" must not answer it.
        cools = all(order.lowers_heat for order in meaning.orders)
        cools &= not (draft and any(order.lowers_heat for order in draft.orders))
        if meaning.signal == "burning" or (meaning.orders and (cools or outside or not asking)):
            intents = tuple(i for i in meaning.intents if isinstance(i, Order) or meaning.signal == "burning")
            return responding.respond(now, replace(speech, meaning=replace(meaning, intents=intents)))
        now.asking.apologise(phrases.OVERLAPPED if asking else phrases.AGAIN_AFTER_OVERLAP)
        return "overlapped"


def _tell_time(now: Situation, speech: Speech) -> bool:
    """Anyone may ask about a running time, and that does not wake it."""
    asked = [i for i in speech.meaning.intents if isinstance(i, Query) and i.topic == "time"]
    return bool(asked and now.kitchen.agenda.times()) and queries.answer(now, asked[0])


def _cool(now: Situation, speech: Speech, only_if_lit: bool = False) -> bool:
    """Does the utterance's less heat and nothing else of it. With lost audio, a "non" may be missing."""
    draft = responding.draft_of(now, speech)
    if speech.flaw or draft.led_in:
        return False
    if not any(order.lowers_heat for order in draft.orders):
        return speech.meaning.signal == "burning" and stopping.put_out(now)
    if only_if_lit or not all(order.lowers_heat for order in draft.orders):
        ordering.keep_less_heat(now, draft)
    else:
        ordering.take(now, replace(draft, unused=()))
    return now.turn.carried_out
