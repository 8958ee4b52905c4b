"""Cut a transcript into the words that the parser points at."""

import re
import unicodedata
from collections.abc import Sequence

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
_OPEN_ENDING = re.compile(
    r"\b(il|lo|la|i|gli|le|l'|un|uno|una|un'|di|d'|a|da|in|con|su|per|tra|fra|e|ed|poi|anzi|col|non|senza|"
    r"(de|a|da|ne|su)(l|i|gli|ll['oae]))[\s.,]*$",
    re.IGNORECASE,
)
_MARKS = frozenset(",.;:?!()-")


def split_words(text: str) -> list[str]:
    """Lower-case words, numbers and punctuation marks."""
    text = unicodedata.normalize("NFKC", text.translate(_TYPOGRAPHY)).translate(_TYPOGRAPHY).lower()
    text = re.sub(r"\.{2,}", ",", text)
    return ["q.b." if re.fullmatch(r"q\.? ?b\.?", word) else word for word in _WORD.findall(text)]


def is_mark(word: str) -> bool:
    return word in _MARKS


def is_unfinished(text: str) -> bool:
    """Whether it ends where no sentence can: "metti il sale nella…"."""
    return bool(_OPEN_ENDING.search(text))


def join_words(words: Sequence[str]) -> str:
    """The words as a name: no punctuation, and elisions closed up."""
    text = " ".join(word for word in words if not is_mark(word))
    return re.sub(r"(?<!\bpo)' ", "'", text).replace(" %", "%")
