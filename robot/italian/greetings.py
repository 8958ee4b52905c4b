"""Greetings, courtesies and the words that open a turn."""

import re
from collections.abc import Sequence

from robot.italian.words import without_marks

GREETINGS = ("ehi", "ok", "ciao", "senti", "allora")  # the commonest before a name
PLEASE = ("per favore", "per piacere", "per cortesia", "perfavore", "cortesemente", "ti prego")
THEN = re.compile(r"(?:e )?(poi|dopo|dopodiché|infine)\b(?! aver)")  # it goes on from the last order
# Interjections, greetings and turn openers. An article is none: "il robot" is talk about it.
_LEAD_INS = (
    *GREETINGS,
    *PLEASE,
    *"hey ei e eh ehm o oh ah uè okay salve pronto grazie dunque quindi insomma ora adesso mo poi".split(),
    *"intanto dai su forza coraggio avanti presto vabbè benissimo perfetto bravo sveglia caro".split(),
    "ehi ?là",
    "buon ?(giorno|dì|pomeriggio)",
    "buona ?sera",
    "(senti|ascolta|guarda)( ?mi| un po'?| qua| qui)?",
    "scusa( ?mi)?",
    "ecco(mi|ci)?",
    "(va )?bene",
)
_LEAD_IN = re.compile(rf"(({'|'.join(_LEAD_INS)}) ){{0,2}}")
_THANKS = re.compile(rf"{_LEAD_IN.pattern}((tante |mille )?grazie( mille| tante)?|(ti|la) ringrazio) ")


def _spaced(words: Sequence[str]) -> str:
    return "".join(f"{word} " for word in without_marks(words))


def is_lead_in(words: Sequence[str]) -> bool:
    """Whether these may come before a name that is being called: "ehi", "ok, senti", or no words."""
    return bool(_LEAD_IN.fullmatch(_spaced(words)))


def opens_with_refusal(words: Sequence[str]) -> bool:
    """ "Ma no, non così", "non accenderlo"."""
    return bool(re.match(r"((ma|eh|ah|oh|però) )?(no|non|anzi) ", _spaced(words)))


def is_thanks(words: Sequence[str]) -> bool:
    """Thanks, and nothing more."""
    return bool(_THANKS.fullmatch(_spaced(words)))
