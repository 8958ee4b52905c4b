"""From a reading and the gate's verdict to a `Meaning`. Cries are found by rule as well as by the network."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from robot.config import GateConfig
from robot.italian.cries import find_cry, says_burning, without_cries
from robot.italian.greetings import THEN, opens_with_refusal
from robot.italian.manners import is_now_and_then
from robot.italian.nouns import has_words
from robot.italian.particles import ARTICLES, PREPOSITIONS
from robot.italian.words import join_words, split_words, without_marks
from robot.language.commands import Control, Phrase
from robot.language.meaning import (
    Afterwards,
    Asked,
    Drop,
    Every,
    Instead,
    Intent,
    Meaning,
    Order,
    Query,
    Reply,
    Signal,
    Unused,
)
from robot.language.understanding import Understanding

Reread = Callable[[str], Understanding]  # what the parser and the gate make of a part of the utterance

_SIGNALS: dict[Control | None, Signal] = {
    "sì": Signal("yes"),
    "no": Signal("no"),
    "riprendi": Signal("resume"),
    "ripeti": Signal("again"),
}
_BARE_NEGATION = re.compile(r"\b(non( devi| dovete| bisogna| serve)?|mai)$")
_RANKS = ("prim", "second", "terz", "quart")
_SURE_OF_NO_ORDER = 0.6  # Below this it does not butt in to say that it cannot.
_SURE_OF_A_REQUEST = 0.8  # The gate judges only orders and control words.


def meaning_of(heard: Understanding, asked: Asked | None, reread: Reread, gate: GateConfig) -> Meaning:
    words, reading = split_words(heard.text), heard.reading
    if any(part.reason == "too_long" for part in reading.left_out):
        return Meaning(unused=(Unused("too_long"),), cry="possible" if find_cry(words) else None, unsure=True)
    intents = list(_intents(heard, asked, words))
    if (
        intents
        and isinstance(first := intents[0], Order)
        and first.lowers_heat
        and THEN.match(join_words(words))
    ):
        intents[0] = replace(first, when=first.when or Afterwards())
    if says_burning(words):
        harmless = [i for i in intents if isinstance(i, Order) and not i.command.row.hazard]
        intents = [Signal("burning"), *(harmless if heard.verdict == "act" else ())]
    # Odd amounts are not carried over: the conversation looks for them once the commands are complete.
    unsure = heard.verdict == "ask" and (not heard.doubts or "unsure" in heard.doubts)
    if not reading.needs_leave:
        unsure = heard.confidence < (_SURE_OF_A_REQUEST if intents else _SURE_OF_NO_ORDER)
    unused = [Unused(part.reason, part.words) for part in reading.left_out]
    if not reading.commands and any(isinstance(intent, Drop) and intent.verb for intent in intents):
        unused.append(Unused("negation", join_words(words)))
    meaning = Meaning(
        tuple(intents),
        tuple(unused),
        addressee="other" if reading.to_other else None,
        unsure=unsure,
        sure_of_hazard=heard.confidence >= gate.act_on_heat_or_blade,
        garbled=heard.verdict == "garbled",
        unfinished=any(part.reason == "condition" for part in reading.left_out)
        or bool(_BARE_NEGATION.search(join_words(words))),
    )
    return _with_cry(meaning, words, reading.control == "stop", reread)


def _intents(heard: Understanding, asked: Asked | None, words: Sequence[str]) -> Iterator[Intent]:
    reading = heard.accepted
    if signal := _SIGNALS.get(reading.control):
        yield signal
    doubted = heard.confidence < _SURE_OF_A_REQUEST or bool(reading.left_out) or "?" in words
    repeats: list[Order] = []  # They come last, or the orders behind them would be repeated too.
    planned = False
    for intent in reading.intents or map(Order, reading.commands):
        planned |= isinstance(intent, Order) and intent.when is not None
        if isinstance(intent, Order) and not planned and (repeat := _as_a_repeat(intent)):
            repeats.append(repeat)
        elif isinstance(intent, Reply) and asked and reading.left_out:
            continue  # Half an answer is none.
        elif isinstance(intent, Reply) and asked and not set(asked.options).isdisjoint(intent.things):
            yield from (replace(intent, things=(name,)) for name in _fitting_option(asked.options, words))
        elif isinstance(intent, Reply | Instead):
            yield replace(intent, hedged=intent.hedged or doubted)
        else:
            yield intent
    yield from repeats
    # However little of a refusal was read, a later "va bene" must not confirm what it turned down.
    is_all_read = (
        reading.commands
        or reading.control
        or any(isinstance(i, Query) or i == Drop() for i in reading.intents)
    )
    if asked and not is_all_read and opens_with_refusal(words):
        yield Signal("decline")


def _fitting_option(options: Sequence[str], words: Sequence[str]) -> list[str]:
    """The network tells that an option was chosen, but hardly which: its own words or its rank must."""
    said = [word for word in without_marks(words) if word not in ARTICLES | PREPOSITIONS]
    has_article = not ARTICLES.isdisjoint(words)  # "la prima", and not "ma prima"
    scores = [
        sum(has_words(option, word) or (word[:-1] == rank and has_article) for word in said)
        for option, rank in zip(options, _RANKS, strict=False)
    ]
    best = [option for option, score in zip(options, scores, strict=False) if score == max(scores) > 0]
    return best if len(best) == 1 else []


def _as_a_repeat(order: Order) -> Order | None:
    """The notation has "ogni tanto" for a manner, and the agenda for a repeat."""
    command = order.command
    manners = command.manner.names if command.manner else ()
    others = tuple(manner for manner in manners if not is_now_and_then(manner))
    if others == manners or command.row.hazard:
        return None
    bound = command.duration.value if command.duration else None
    return Order(
        replace(command, manner=Phrase(others) if others else None, duration=None), Every(for_seconds=bound)
    )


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
    again = reread(" ".join(rest)).accepted.intents
    return replace(
        meaning, intents=(*(i for i in again if isinstance(i, Order) and i.lowers_heat), *meaning.intents)
    )
