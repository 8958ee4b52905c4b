"""As much of a `Meaning` as this parser can give: its orders and control words, short replies, and cries."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise, product, takewhile

from firmware_bridge.actions import Effect
from robot.config import GateConfig
from robot.italian.amounts import guess_slot, read_duration
from robot.italian.cries import find_cry, says_burning, without_cries
from robot.italian.greetings import is_lead_in, is_thanks
from robot.italian.words import is_mark, join_words, split_words, without_marks
from robot.language.commands import Command, Control, Reading
from robot.language.meaning import After, Asked, Drop, Every, Intent, Meaning, Order, Query, Signal, Unused
from robot.language.replies import declines, is_opening, read_opening, read_query, read_reply
from robot.language.understanding import Understanding

Reread = Callable[[str], Understanding]  # what the parser and the gate make of a part of the utterance

_SIGNALS: dict[Control | None, Signal] = {
    "sì": Signal("yes"),
    "no": Signal("no"),
    "riprendi": Signal("resume"),
    "ripeti": Signal("again"),
}
_BEFORE_A_TIME = ("tra", "fra", "dopo", "ogni", "per")
_BARE_NEGATION = re.compile(r"\b(non( devi| dovete| bisogna| serve)?|mai)$")
_SURE_OF_NO_ORDER = 0.6  # Below this it does not butt in to say that it cannot.


def meaning_of(heard: Understanding, asked: Asked | None, reread: Reread, gate: GateConfig) -> Meaning:
    words, reading = split_words(heard.text), heard.reading
    if any(part.reason == "too_long" for part in reading.left_out):
        return Meaning(unused=(Unused("too_long"),), cry="possible" if find_cry(words) else None, unsure=True)
    timings = list(_timings(words))
    intents = list(_intents(heard, words, timings, asked, reread))
    mistimed = _has_lost_a_time([intent for intent in intents if isinstance(intent, Order)], timings)
    # Odd amounts are not carried over: the conversation looks for them once the commands are complete.
    unsure = heard.verdict == "ask" and (not heard.doubts or "unsure" in heard.doubts)
    meaning = Meaning(
        tuple(intents),
        (*(Unused(part.reason, part.words) for part in reading.left_out), *_set_apart(words, heard.accepted)),
        unsure=unsure
        or mistimed
        or _stutters(reading)
        or (not intents and reading.confidence < _SURE_OF_NO_ORDER),
        sure_of_hazard=heard.confidence >= gate.act_on_heat_or_blade,
        garbled=heard.verdict == "garbled",
        unfinished=any(part.reason == "condition" for part in reading.left_out)
        or bool(_BARE_NEGATION.search(join_words(words))),
    )
    return _with_cry(meaning, words, reading.control == "stop", reread)


def _set_apart(words: Sequence[str], reading: Reading) -> Iterator[Unused]:
    """A lone word before or after an order, which no command used, may be someone's name."""
    clauses = [list(clause) for marks, clause in groupby(words, is_mark) if not marks]
    if reading.commands and len(clauses) > 1:
        used = {*split_words(str(reading)), *(command.verb for command in reading.commands)}
        for word, *more in (clauses[0], clauses[-1]):
            if not (more or word in used or is_lead_in([word]) or is_opening(word) or guess_slot([word])):
                yield Unused("unread", word)


def _stutters(reading: Reading) -> bool:
    """On words that it cannot place, the network may give one command over and over."""
    return any(len(list(run)) > 2 for _, run in groupby(reading.commands))


def _intents(
    heard: Understanding,
    words: Sequence[str],
    timings: Sequence[After | Every],
    asked: Asked | None,
    reread: Reread,
) -> Iterator[Intent]:
    commands, signal = heard.accepted.commands, _SIGNALS.get(heard.accepted.control)
    if says_burning(words):
        yield Signal("burning")
        yield from (Order(c) for c in commands if not c.row.hazard and heard.verdict == "act")
        return
    if (query := read_query(words)) and not (commands and query.topic == "sentence"):
        yield query
        return
    has_verb = any(command.verb for command in commands)
    if not has_verb and (reply := read_reply(words, asked)):
        yield reply
    if commands:
        yield from filter(None, [read_opening(words)])
        yield from (_order(command, timings) for command in commands)
    elif signal:
        yield Query("sentence") if signal.kind == "again" and "?" in words else signal
    elif is_thanks(words):
        yield Signal("thanks")
    elif asked:
        yield from [Signal("decline")] if not heard.reading.control and declines(words) else []
    else:
        for part in heard.reading.left_out:
            yield from _forbidden(split_words(part.words), reread) if part.reason == "negation" else ()


def _timings(words: Sequence[str]) -> Iterator[After | Every]:
    """The parser knows only durations, so it takes "fra dieci minuti" and "ogni dieci minuti" for one."""
    times = [(word, seconds) for at, word in enumerate(words) if (seconds := _time_after(words, at))]
    for (word, seconds), (following, bound) in pairwise([*times, ("", 0)]):
        if word == "ogni":
            yield Every(seconds, bound if following == "per" else None)
        elif word != "per":
            yield After(seconds)


def _time_after(words: Sequence[str], at: int) -> float | None:
    if words[at] not in _BEFORE_A_TIME:
        return None
    time = list(takewhile(lambda w: not is_mark(w) and w not in _BEFORE_A_TIME, words[at + 1 : at + 7]))
    starts_one = guess_slot(time[:2]) == "duration" or (
        guess_slot(time[:1]) and guess_slot(time[:4]) == "duration"
    )
    return read_duration(time).value if starts_one else None


def _order(command: Command, timings: Sequence[After | Every]) -> Order:
    effect, duration = command.row.effect, command.duration
    order = Order(command, as_before=effect is Effect.SWITCHES_ON and command.lemma == "riaccendere")
    for timing, slot in product(() if effect is Effect.WAITS else timings, ("duration", "manner")):
        copied = _timings(split_words(str(getattr(command, slot))))
        if timing in copied or (slot == "duration" and duration and duration.value == timing.seconds):
            return replace(order, command=replace(command, **{slot: None}), when=timing)  # type: ignore[arg-type]
    return order


def _has_lost_a_time(orders: Sequence[Order], timings: Sequence[After | Every]) -> bool:
    waits = [order.command.duration for order in orders if order.command.row.effect is Effect.WAITS]
    kept = [*(order.when for order in orders), *(After(wait.value or 0) for wait in waits if wait)]
    return bool(orders) and any(timing not in kept for timing in timings)


def _forbidden(words: Sequence[str], reread: Reread) -> Iterator[Drop]:
    """A negated order is read again without its "non"."""
    words = without_marks(words)
    rest = [word for word in words[words.index("non") + 1 :] if word != "più"] if "non" in words else []
    for command in reread(join_words(rest)).reading.commands[:1] if rest else ():
        thing = command.object
        yield Drop(command.lemma, thing.names[0] if thing and not thing.implied else "")


def _with_cry(meaning: Meaning, words: Sequence[str], read_as_stop: bool, reread: Reread) -> Meaning:
    """A cry hides the rest of its sentence from the parser, so that is read again for less heat."""
    if not (read_as_stop or find_cry(words)):
        return meaning
    certain = read_as_stop or (find_cry(words, moving=False) and not meaning.orders)
    meaning = replace(meaning, cry="certain" if certain else "possible")
    rest = without_cries(words)
    if (
        any(order.lowers_heat for order in meaning.orders)
        or not without_marks(rest)
        or len(rest) == len(words)
    ):
        return meaning
    timings = list(_timings(rest))
    orders = (_order(command, timings) for command in reread(" ".join(rest)).accepted.commands)
    return replace(meaning, intents=(*(order for order in orders if order.lowers_heat), *meaning.intents))
