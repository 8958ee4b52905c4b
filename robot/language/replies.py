"""Reads short replies, which the network does not: "nella ciotola", "no, trecento", "cosa c'è dentro?"."""

import re
from collections.abc import Sequence
from dataclasses import replace

from robot.italian.amounts import AMOUNT_READERS, Amount, guess_slot
from robot.italian.manners import heat_level, is_flame_size
from robot.italian.nouns import has_words
from robot.italian.particles import ARTICLES, DEMONSTRATIVES, forms
from robot.italian.things import is_appliance, is_vessel
from robot.italian.words import is_mark, join_words, without_marks
from robot.language.meaning import Asked, Instead, Query, Reply

Words = Sequence[str]

_MAX_WORDS = 10
_MAX_NAME_WORDS = 4
_CORRECTING = frozenset(
    "no anzi cioè scusa meglio piuttosto ma però ho detto volevo dire intendevo facciamo".split()
)
_OPENING = _CORRECTING | {"sì", "si", "ok", "pure"}
_DETERMINERS = ARTICLES | DEMONSTRATIVES
_PLACE = forms("in", "su", "a", "da") | {"dentro", "sopra"}
_INTO = forms("in", "su") - {"in"} | {"dentro", "sopra"}
_FROM, _WITH, _OF = forms("da"), forms("con"), forms("di")
# No name holds one of these, so a reply that does is talk.
_NOT_IN_NAMES = frozenset(
    "è era sono sei ho hai ha hanno abbiamo c' che chi cosa come dove quando quanto perché non no sì "
    "si mi ti ci vi ne me te io tu lui lei noi voi mio mia tuo tua so sai boh mah ciao grazie niente "
    "nulla attimo momento lì là qui qua così sempre mai già poi dopo prima ora oggi ieri domani va "
    "bene ok ma però anche se vuoi più meno metà doppio tra fra".split()
)
_AROUND_AMOUNT = re.compile(
    r"[,aeo]|per|di|d'|circa|almeno|solo|soltanto|altr[aei']|buon[aei]|diciamo|direi|qualche"
)
_ORDINALS = ("prim", "second", "terz", "quart")
_IN = r"(?:dentro )?(?:in |(?:ne|su|a)(?:l |llo |lla |ll'))"
_WHAT = r"(?:che cosa|cosa|cos'|che) ?"
_IS_THERE = r"(?:c'è|c'e|ce|ci sta|(?:hai|ho|abbiamo) (?:messo|aggiunto))"
_CONTENTS = re.compile(
    # From the start: "togli la torta che ho messo nel forno" is an order.
    r"(?:(?:e|ma|ok|scusa|senti|dimmi|dirmi|dire|mi|ti|dici|sai|puoi|ricordi|ricordami) )*"
    rf"(?:{_WHAT}(?:{_IS_THERE}|contiene) (?:dentro|(?:{_IN}|(?:dentro )?(?:il |la |lo |l'))(.{{1,60}}))"
    rf"|{_IN}(.{{1,60}}?) {_WHAT}{_IS_THERE})"
)
_SO_FAR = frozenset("ora adesso finora già ormai".split())


def read_query(words: Words) -> Query | None:
    """ "Cosa c'è nella ciotola?", and "non ho capito"."""
    if match := _CONTENTS.fullmatch(join_words([word for word in words if word not in _SO_FAR])):
        return Query("contents", match[1] or match[2] or "")
    return Query("sentence") if re.search(r"\bnon (ti )?ho (capito|sentito)\b", join_words(words)) else None


def read_opening(words: Words) -> Instead | None:
    opening = set(without_marks(words)[:2])
    return Instead(hedged=not opening & {"no", "anzi"}) if opening & _CORRECTING else None


def is_opening(word: str) -> bool:
    """Of an answer or a correction."""
    return word in _OPENING


def declines(words: Words) -> bool:
    """Like "non accenderlo" or "no, non così"."""
    return bool(re.match(r"((ma|eh|ah|oh|però) )?(no|non|anzi)\b", join_words(words)))


def read_reply(said: Words, asked: Asked | None) -> Reply | None:
    """With no question open, only a correction is a reply."""
    opening, words = read_opening(said), _after_the_opening(said)
    if not words or not (asked or opening):
        return None
    chosen = _choice(asked.options, words) if asked else None
    reply = Reply((chosen,), marked=True) if chosen else _read_arguments(words, asked or Asked())
    if reply is None:
        return None
    hedged = reply.hedged or "?" in said or bool(opening and opening.hedged)
    return replace(reply, corrects=bool(opening), hedged=hedged)


def _after_the_opening(said: Words) -> list[str]:
    words = [word for word in said if word == "," or not is_mark(word)]
    while words and (words[0] in _OPENING or words[0] == ","):
        words = words[1:]
    # "E un pizzico di sale" is a new order, and "un secondo" asks for patience.
    return [] if len(words) > _MAX_WORDS or words[:1] == ["e"] or words[:2] == ["un", "secondo"] else words


def _choice(options: Sequence[str], words: Words) -> str | None:
    """ "Quella grande", "la seconda"."""
    said = " ".join(word for word in without_marks(words) if word not in _DETERMINERS | _PLACE)
    fitting = [option for option in options if has_words(option, said)]
    fitting += [option for option, stem in zip(options, _ORDINALS, strict=False) if said[:-1] == stem]
    return fitting[0] if len(fitting) == 1 else None


def _read_arguments(words: Words, asked: Asked) -> Reply | None:
    if (slot := guess_slot(words)) and (slot != "quantity" or words[0] not in _DETERMINERS or _dosed(words)):
        return _read_amount(slot, words, asked)
    if not (things := _read_things(words)):
        return None
    if len(things) == 1 and heat_level(things[0]) and (is_flame_size(things[0]) or " " not in things[0]):
        return (
            Reply(manner=things[0]) if words[0] in forms("a") or is_flame_size(things[0]) else Reply(things)
        )
    slot = "place" if words[0] in _PLACE else "tool" if words[0] in _WITH else ""
    return Reply(things, slot, marked=bool(slot) or words[0] in _DETERMINERS, source=words[0] in _FROM)


def _dosed(words: Words) -> bool:
    """ "Un etto" and "un po' di sale" are amounts, "una ciotola" is not."""
    amount = AMOUNT_READERS["quantity"](words)
    return amount.value != 1 or amount.unit in ("g", "ml", "") or not _OF.isdisjoint(words)


def _read_amount(slot: str, words: Words, asked: Asked) -> Reply | None:
    if words[0] == "ora" or set(words) & (_NOT_IN_NAMES - {"ora", "quanto", "sei"} | _CORRECTING):
        return None
    amount = AMOUNT_READERS[slot](words)
    if slot != "quantity":
        whole = amount.value is not None and all(map(_belongs_to_amount, words))
        return Reply(amount=amount) if whole else None
    cut = next((i for i, word in enumerate(words) if i and word in _OF), None)
    if cut is not None and not guess_slot(words[cut:]):
        things, amount = _read_things(words[cut + 1 :]), AMOUNT_READERS[slot](words[:cut])
        return Reply(things, amount=amount, marked=True) if things and _is_one_dose(words[:cut]) else None
    if asked.slot == "object" and amount.value and amount.unit in words and amount.unit not in ("g", "ml"):
        food = join_words(words[words.index(amount.unit) :])  # "due uova": what follows the number
        return Reply((food,), amount=Amount(amount.value), hedged=True, marked=True)
    return Reply(amount=amount) if _is_one_dose(words) else None


def _is_one_dose(words: Words) -> bool:
    """The reader of quantities would pass over the end of "trecento grammi nella padella"."""
    read = AMOUNT_READERS["quantity"]
    end = next(count for count in range(1, len(words) + 1) if read(words[:count]) == read(words))
    return all(map(_AROUND_AMOUNT.fullmatch, words[end:]))


def _belongs_to_amount(word: str) -> bool:
    """A number, a unit of time or heat, or a small word between them."""
    return bool(_AROUND_AMOUNT.fullmatch(word) or guess_slot([word]) or guess_slot(["2", word]) != "quantity")


def _read_things(words: Words) -> tuple[str, ...]:
    things = []
    for part in filter(None, map(str.split, re.split(r"(?:^| )(?:,|ed?)(?= |$)", " ".join(words)))):
        while part and part[0] in _PLACE | _WITH | _OF:
            part = part[1:]
        if part and part[0] in _DETERMINERS:
            part = part[1:]
        if not 0 < len(part) <= _MAX_NAME_WORDS or set(part) & (_NOT_IN_NAMES | _CORRECTING | _DETERMINERS):
            return ()
        last = part[-1]
        if set(part) & _INTO or ("in" in part and (is_vessel(last) or is_appliance(last))):
            return ()  # "padella sul fuoco" is an order
        if last.isalpha() and AMOUNT_READERS["quantity"]([last]).value is not None:  # "alle otto"
            return ()
        things.append(join_words(part))
    return tuple(things)
