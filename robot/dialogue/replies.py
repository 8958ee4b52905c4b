"""Reads the short replies that only make sense after a question: "nella ciotola", "no, trecento"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from robot.dialogue.kitchen import has_words
from robot.dialogue.nouns import is_appliance, is_vessel
from robot.italian.amounts import AMOUNT_READERS, guess_slot
from robot.italian.words import is_mark, join_words, split_words

_MAX_WORDS = 10
_MAX_NAME_WORDS = 4
_CORRECTING = frozenset(
    "no anzi cioè scusa meglio piuttosto ma però ho detto volevo dire intendevo facciamo".split()
)
_OPENING = _CORRECTING | {"sì", "si", "ok", "pure"}
_ARTICLE = re.compile(r"il|lo|la|l'|i|gli|le|un|uno|una|un'|quest[oaie']|quel|quell[oaie']|quei|quegli")
_PLACE = re.compile(r"in|su|dentro|sopra|a|da|(ne|su|a|da)(l|llo|lla|ll'|i|gli|lle)")
_INTO = re.compile(r"su|dentro|sopra|(ne|su)(l|llo|lla|ll'|i|gli|lle)")
_FROM = re.compile(r"da(l|llo|lla|ll'|i|gli|lle)?")
_WITH = re.compile(r"con|col|coi")
_OF = re.compile(r"di|d'|de(l|llo|lla|ll'|i|gli|lle)")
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


@dataclass(frozen=True)
class Reply:
    """What a short reply holds. `slot` is the one that its first word points to, if any."""

    slot: str = ""
    things: tuple[str, ...] = ()
    amount: tuple[str, ...] = ()
    marked: bool = False  # by an article or a preposition, as an answer would be
    source: bool = False  # "dalla padella"


def asked_vessel(text: str) -> str | None:
    """The vessel in "cosa c'è nella ciotola?"; empty for a bare "cosa c'è dentro?"."""
    words = [word for word in split_words(text) if word not in _SO_FAR and not is_mark(word)]
    match = _CONTENTS.fullmatch(join_words(words))
    return (match[1] or match[2] or "") if match else None


def _opening(text: str) -> set[str]:
    return set(join_words(split_words(text)).split()[:2])


def is_correction(text: str) -> bool:
    """Beyond doubt: "ma" and "scusa" open talk just as often."""
    return bool(_opening(text) & {"no", "anzi"})


def may_be_correction(text: str) -> bool:
    return bool(_opening(text) & _CORRECTING)


def declines(text: str) -> bool:
    """Like "non accenderlo" or "no, non così"."""
    return bool(re.match(r"((ma|eh|ah|oh|però),? )?(no|non|anzi)\b", join_words(split_words(text))))


def missed_the_question(text: str) -> bool:
    return bool(re.search(r"\bnon (ti )?ho (capito|sentito)\b", join_words(split_words(text))))


def is_hedged(text: str) -> bool:
    """Like "ma il forno?" or "scusa, un minuto"."""
    return "?" in text or (may_be_correction(text) and not is_correction(text))


def reply_words(text: str) -> list[str]:
    """What follows "no", "anzi" and the like. Empty if this cannot be a reply."""
    words = [word for word in split_words(text) if word == "," or not is_mark(word)]
    while words and (words[0] in _OPENING or words[0] == ","):
        words = words[1:]
    # "E un pizzico di sale" is a new order, and "un secondo" asks for patience.
    return [] if len(words) > _MAX_WORDS or words[:1] == ["e"] or words[:2] == ["un", "secondo"] else words


def choice(options: Sequence[str], words: Sequence[str]) -> str | None:
    """ "Quella grande", "la seconda"."""
    said = " ".join(w for w in words if not (_ARTICLE.fullmatch(w) or _PLACE.fullmatch(w) or w == ","))
    fitting = [option for option in options if has_words(option, said)]
    fitting += [option for option, stem in zip(options, _ORDINALS, strict=False) if said[:-1] == stem]
    return fitting[0] if len(fitting) == 1 else None


def read_reply(words: list[str]) -> Reply | None:
    if (slot := guess_slot(words)) and (
        slot != "quantity" or not _ARTICLE.fullmatch(words[0]) or _dosed(words)
    ):
        return _read_amount(slot, words)
    slot = "place" if _PLACE.fullmatch(words[0]) else "tool" if _WITH.fullmatch(words[0]) else ""
    marked = bool(slot or _ARTICLE.fullmatch(words[0]))
    things = _read_things(words)
    return Reply(slot, things, marked=marked, source=bool(_FROM.fullmatch(words[0]))) if things else None


def _dosed(words: list[str]) -> bool:
    """ "Un etto" and "un po' di sale" are amounts, "una ciotola" is not."""
    amount = AMOUNT_READERS["quantity"](words)
    return amount.value != 1 or amount.unit in ("g", "ml", "") or any(map(_OF.fullmatch, words))


def _read_amount(slot: str, words: list[str]) -> Reply | None:
    if words[0] == "ora" or set(words) & (_NOT_IN_NAMES - {"ora", "quanto", "sei"} | _CORRECTING):
        return None
    if slot != "quantity" and not all(map(_belongs_to_amount, words)):
        return None
    cut = next((i for i, word in enumerate(words) if i and _OF.fullmatch(word)), None)
    if slot != "quantity" or cut is None or guess_slot(words[cut:]):
        return Reply(slot, amount=tuple(words))
    things = _read_things(words[cut + 1 :])
    return (
        Reply(slot, things, tuple(words[:cut]), marked=True) if things and is_one_dose(words[:cut]) else None
    )


def is_one_dose(words: Sequence[str]) -> bool:
    """The reader of quantities would pass over the end of "trecento grammi nella padella"."""
    read = AMOUNT_READERS["quantity"]
    end = next(count for count in range(1, len(words) + 1) if read(words[:count]) == read(words))
    return all(map(_AROUND_AMOUNT.fullmatch, words[end:]))


def _belongs_to_amount(word: str) -> bool:
    """A number, a unit of time or heat, or a small word between them."""
    return bool(_AROUND_AMOUNT.fullmatch(word) or guess_slot([word]) or guess_slot(["2", word]) != "quantity")


def _read_things(words: list[str]) -> tuple[str, ...]:
    things = []
    for part in filter(None, map(str.split, re.split(r"(?:^| )(?:,|ed?)(?= |$)", " ".join(words)))):
        while part and any(lead.fullmatch(part[0]) for lead in (_PLACE, _WITH, _OF)):
            part = part[1:]
        if part and _ARTICLE.fullmatch(part[0]):
            part = part[1:]
        if (
            not 0 < len(part) <= _MAX_NAME_WORDS
            or set(part) & (_NOT_IN_NAMES | _CORRECTING)
            or any(map(_ARTICLE.fullmatch, part))
        ):
            return ()
        last = part[-1]
        if any(map(_INTO.fullmatch, part)) or ("in" in part and (is_vessel(last) or is_appliance(last))):
            return ()  # "padella sul fuoco" is an order
        if last.isalpha() and AMOUNT_READERS["quantity"]([last]).value is not None:  # "alle otto"
            return ()
        things.append(join_words(part))
    return tuple(things)
