"""Stop words and cries of pain or alarm. They are found by rule, so that no network stands in their way.

A needless stop costs a moment and a missed one may cost a finger, so a stop word counts wherever it
stands, unless the words around it make it something else beyond doubt.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, product
from typing import Literal, NamedTuple

from robot.italian.amounts import guess_slot, read_duration
from robot.italian.greetings import is_lead_in
from robot.italian.particles import ARTICLES, CLITICS, DEMONSTRATIVES, PREPOSITIONS
from robot.italian.verbs import inflect, word_forms
from robot.italian.words import is_mark, split_words, without_marks

Cry = Literal["stop", "alarm"]

STOP_WORDS = ("stop", "fermo", "fermati", "basta", "alt")  # those that are most often said alone


def _orders(*lemmas: str, forms: Sequence[str] = ("tu", "voi", "lei", "infinitive")) -> frozenset[str]:
    shapes = product(lemmas, forms, ("", "ti", "vi", "lo", "la", "li", "le"))
    return frozenset(inflect(*shape).split()[-1] for shape in shapes)


_STOP_VERBS = ("fermare", "smettere", "bloccare", "interrompere", "arrestare", "stoppare", "annullare")
_WAIT = _orders("aspettare") | {"attendi", "aspè", "aspe", "aspe'"}
_INFINITIVES = _orders(*_STOP_VERBS, "aspettare", forms=("infinitive",))
# These are never anything but an order to stop.
_UNMISTAKABLE = frozenset("stop alt fermati fermatevi fermarti smettila bloccati piantala finiscila".split())
_REGIONAL = frozenset("fermu fermete abbasta avasta avaste".split())
_STOPS = _orders(*_STOP_VERBS) | _WAIT | _UNMISTAKABLE | _REGIONAL | {*STOP_WORDS, "fermiamoci", "frena"}
_MOVE = frozenset("muovere muoverti muovete muovetevi".split())
_TIMERS = frozenset("timer sveglia sveglie promemoria contaminuti cronometro".split())
_DETERMINERS = ARTICLES | DEMONSTRATIVES | {"tutti", "tutte", "anche", "pure", "al"}
_PADDING = _STOPS | set("no tutto tutti così subito lì un attimo momento secondo".split())
_REACH_WORDS = 8
_HOLD_ON_SECONDS = 2  # "aspetta un secondo" names no time to wait

_OUCH = re.compile(r"[ao]+h+i+[ao]*|ai+a+|ahimè|oddio")
_WARNINGS = frozenset("attento attenta attenti attenzione occhio aiuto pericolo".split())
_HURTING = frozenset().union(
    *map(word_forms, "tagliare scottare bruciare schiacciare pizzicare ustionare ferire colpire".split())
)
_BODY = frozenset("mano mani dito dita braccio polso pollice occhi".split())
_BURNS = frozenset("brucia bruciano bruciando".split())
_SUPPOSING = frozenset("senza se sennò altrimenti quando".split())
# They sound enough like a stop word for the spotter, which listens while the assistant speaks.
_SOUND_ALIKE = re.compile(r"(con)?ferm[aeio]|aspett[eo]")


class _Place(NamedTuple):
    """A word, with what stands before and after it up to the nearest punctuation."""

    before: tuple[str, ...]
    word: str
    after: tuple[str, ...]


def _ends_clause(word: str) -> bool:
    return is_mark(word) and word != "-"  # "dieci - dodici minuti"


def _places(words: Sequence[str]) -> Iterator[_Place]:
    for clause in (tuple(run) for marks, run in groupby(words, _ends_clause) if not marks):
        for i, word in enumerate(clause):
            yield _Place(clause[max(i - _REACH_WORDS, 0) : i], word, clause[i + 1 : i + 1 + _REACH_WORDS])


def _governor(before: Sequence[str]) -> str:
    """The word before, passing over pronouns and small adverbs: the "non" of "non ti fermare"."""
    passed = (*CLITICS, "si", "mai", "ben", "bene", "molto", "molta", "bella")
    return next((word for word in reversed(before) if word not in passed), "")


def _is_a_time(words: Sequence[str]) -> bool:
    """It starts with a duration, or does so after one word: "ancora due minuti"."""
    starts = [start for start in (0, 1) if words[start : start + 1] != ("ora",)]  # that one is "now"
    spans = (words[start:end] for start in starts for end in range(start + 1, len(words) + 1))
    times = [read_duration(span).value for span in spans if guess_slot(span) == "duration"]
    known = [seconds for seconds in times if seconds is not None]
    return max(known) > _HOLD_ON_SECONDS if known else bool(times)


def _is_stop(place: _Place) -> bool:
    before, word, after = place
    governor = _governor(before)
    if word in _MOVE:
        return governor == "non"
    if word not in _STOPS or next((w for w in after if w not in _DETERMINERS), "") in _TIMERS:
        return False
    if word in _INFINITIVES and governor in ("non", "senza"):
        return False
    if word in _WAIT:
        return not _is_a_time(after)
    if word == "basta":
        return governor != "quanto" and before[-2:] not in (("quel", "che"), ("tanto", "che"))
    return not (word == "ferma" and governor == "neve")


def _is_alarm(place: _Place) -> bool:
    before, word, after = place
    previous = before[-1] if before else ""
    if word in _WARNINGS:  # not "con attenzione", "a occhio", "stando attenti", "ti aiuto", "aiuto cuoco"
        governor = _governor(before)
        in_phrase = governor in PREPOSITIONS | ARTICLES or governor.endswith("ndo") or previous in CLITICS
        return not in_phrase and after[:1] not in (("cuoco",), ("di",))
    if word == "male":
        return previous == "che" or (previous in word_forms("fare") and "non" not in before)
    if word in _HURTING and "mi" in before[-2:]:  # "mi tagli la cipolla?" is a request
        oneself = previous == "sono" or (previous == "mi" and word.endswith("o"))
        return not _BODY.isdisjoint(after[:3]) or not after or (oneself and after[0] not in ARTICLES)
    return bool(_OUCH.fullmatch(word))


def _stands_alone(place: _Place) -> bool:
    """Nothing makes it part of a statement, as in "si ferma a cena" or "basta un pizzico"."""
    before, after = ([word for word in side if word not in _PADDING] for side in (place.before, place.after))
    return place.word in _UNMISTAKABLE | _MOVE or (is_lead_in(before) and is_lead_in(after))


def find_cry(words: Sequence[str], moving: bool = True) -> Cry | None:
    """At rest there is less at stake, so a word that talk also uses must stand alone, and "aiuto" asks."""
    places = [p for p in _places(words) if moving or (_stands_alone(p) and p.word != "aiuto")]
    if any(map(_is_stop, places)):
        return "stop"
    refusals = (len(list(run)) for word, run in groupby(without_marks(words)) if word == "no")
    return "alarm" if any(map(_is_alarm, places)) or max(refusals, default=0) >= 3 else None


def without_cries(words: Sequence[str]) -> list[str]:
    """What else was said: "ferma tutto e spegni il forno" leaves "spegni il forno"."""
    cries = iter([_is_stop(place) or _is_alarm(place) for place in _places(words)])
    kept: list[str] = []
    trailing = False
    for word in words:
        is_cry = not _ends_clause(word) and next(cries)
        trailing = is_cry or (trailing and (word in _PADDING or word == "e" or is_mark(word)))
        if not trailing:
            kept.append(word)
    while kept and (kept[0] == "no" or is_mark(kept[0])):
        del kept[0]
    return kept


def has_stop_word(text: str) -> bool:
    """For a recogniser's hypothesis, which nobody has split yet."""
    return find_cry(split_words(text)) == "stop"


def says_burning(words: Sequence[str]) -> bool:
    """ "Brucia!", "si sta bruciando", "sa di bruciato"; not "gira, sennò brucia" or "mi brucio"."""
    for before, word, after in _places(words):
        burnt = (
            word[:-1] == "bruciat" and before[-1:] in (("è",), ("sono",), ("di",)) and "mi" not in before[-2:]
        )
        ablaze = word == "fuoco" and " ".join(before).endswith(("va a", "andando a", "prende", "preso"))
        denied = _governor([w for w in before if w not in ("sta", "stanno", "è", "sono")]) == "non"
        meant = not denied and _SUPPOSING.isdisjoint(before) and _BODY.isdisjoint(after[:2])
        if (word in _BURNS or burnt or ablaze) and meant:
            return True
    return False


def without_stop_words(sentence: str) -> str:
    """What the assistant says must not stop it, but the cook's own words may hold one: "a neve ferma"."""

    def kept(found: re.Match[str]) -> str:
        word = found[1].lower()
        return "" if word in _STOPS or _SOUND_ALIKE.fullmatch(word) else found[0]

    return re.sub(r" ?\b(\w+)", kept, sentence.replace("quanto basta", "a piacere")).strip()
