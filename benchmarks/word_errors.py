"""Word error rate, blind to case, punctuation and how numbers, units and "ok" are written."""

import re
from collections.abc import Sequence

import jiwer
from num2words import num2words

from robot.italian.words import is_mark, split_words

_SPELLINGS = {
    "okay": "ok",
    "g": "grammi",
    "gr": "grammi",
    "kg": "chili",
    "ml": "millilitri",
    "l": "litri",
    "°": "gradi",
}


def normalise(text: str) -> str:
    words = [_SPELLINGS.get(word, word.rstrip("'")) for word in split_words(text) if not is_mark(word)]
    return re.sub(r"\d+", lambda digits: num2words(int(digits[0]), lang="it"), " ".join(words))


def word_error_percent(references: Sequence[str], heard: Sequence[str]) -> float:
    return 100 * float(jiwer.wer(list(map(normalise, references)), list(map(normalise, heard))))
