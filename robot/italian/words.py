"""Cut a transcript into words, join them again, and compare them by sound."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from robot.italian.particles import ARTICLES, PREPOSITIONS

_WORD = re.compile(
    r"""
      q\.?\ ?b\b\.?             # quanto basta
    | \d+(?:[.,/]\d+)*          # 250, 1,5, 1/2; "30g" is two words
    | [^\W\d_]+(?:-[^\W\d_]+)*'?  # an elided word keeps its apostrophe: "d'", "olio"
    | [,.;:?!()°%-]
    """,
    re.VERBOSE,
)
_TYPOGRAPHY = str.maketrans(
    {"’": "'", "‘": "'", "`": "'", "´": "'", "º": "°", "–": "-", "—": "-", "⁄": "/"}
    | {fraction: f" {fraction}" for fraction in "½¼¾⅓⅔"}
)
_OPEN_ENDINGS = ARTICLES | PREPOSITIONS | {"e", "ed", "poi", "anzi", "non", "senza"}
_MARKS = frozenset(",.;:?!()-")


def split_words(text: str) -> list[str]:
    """Lower-case words, numbers and punctuation marks."""
    text = unicodedata.normalize("NFKC", text.translate(_TYPOGRAPHY)).translate(_TYPOGRAPHY).lower()
    text = re.sub(r"\.{2,}", ",", text)
    return ["q.b." if re.fullmatch(r"q\.? ?b\.?", word) else word for word in _WORD.findall(text)]


@dataclass(frozen=True)
class Sentence:
    """Text that is split into words once, however many stages read it."""

    text: str

    @cached_property
    def words(self) -> tuple[str, ...]:
        return tuple(split_words(self.text))


def is_mark(word: str) -> bool:
    return word in _MARKS


def without_marks(words: Sequence[str]) -> list[str]:
    return [word for word in words if not is_mark(word)]


def is_unfinished(text: str) -> bool:
    """Whether it ends where no sentence can: "metti il sale nella…"."""
    words = [word for word in split_words(text) if word not in ",."]
    return bool(words) and words[-1] in _OPEN_ENDINGS


def join_words(words: Sequence[str]) -> str:
    """The words as a name: no punctuation, and elisions closed up."""
    text = " ".join(without_marks(words))
    return re.sub(r"(?<!\bpo)' ", "'", text).replace(" %", "%")


def sound(name: str) -> str:
    """Spelling less what a recogniser cannot hear well: accents, spaces and doubled letters."""
    letters = re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFD", name.lower()))
    return re.sub(r"([a-z])\1", r"\1", re.sub(r"(?<![cg])h", "", letters))


def likeness(one: str, other: str) -> float:
    """From 0 to 1, by sound."""
    return SequenceMatcher(None, sound(one), sound(other)).ratio()
