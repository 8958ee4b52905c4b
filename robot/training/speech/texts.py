"""Italian to speak and to count: sentences from plain text files, and utterances of a word or two."""

import re
from collections.abc import Iterable
from pathlib import Path

from robot.italian.words import is_unfinished
from robot.language.commands import CONTROLS
from robot.training.grammar.phrases import TEMPLATES

_BRIEF_WORDS = 2
_CONTROLS_AN_OPENING = 0.45


def general_text() -> list[str]:
    """Prose on subjects other than cooking."""
    return Path(__file__).with_name("general.txt").read_text("utf-8").splitlines()


def read_sentences(path: Path) -> list[str]:
    """Of prose, whose lines may be wrapped, or of a list with one utterance a line and no empty ones."""
    text = path.read_text("utf-8-sig").strip().replace("’", "'")
    passages = re.split(r"\n\s*\n" if re.search(r"\n\s*\n", text) else r"\n", text)
    sentences = (part for passage in passages for part in re.split(r"(?<=[.;:?!])\s", passage))
    return [" ".join(sentence.split()) for sentence in sentences if re.search(r"[a-z]{2}", sentence)]


def _control_words() -> list[str]:
    sections = TEMPLATES
    listed = (text for kind in CONTROLS for line in sections[kind] for text in line.split("|"))
    return [text for text in listed if len(text.split()) <= _BRIEF_WORDS]


def brief(texts: Iterable[str]) -> list[str]:
    """The first word or two of each text, and among them many answers and stops."""
    openings = (
        " ".join(words[: 1 + len(words) % _BRIEF_WORDS]).rstrip(",;:") for words in map(str.split, texts)
    )
    found = [
        text for text in dict.fromkeys(openings) if not (is_unfinished(text) or re.search(r"\d|'$", text))
    ]
    controls = _control_words()
    return found + controls * max(1, round(_CONTROLS_AN_OPENING * len(found) / len(controls)))
