"""Italian to speak and to count: sentences from plain text files, and utterances of a word or two."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from robot.italian.words import is_unfinished
from robot.language.commands import CONTROLS
from robot.training.grammar.phrases import TEMPLATES
from robot.training.rewriting import Line

_BRIEF_WORDS = 2
_CONTROLS_AN_OPENING = 0.45
_CONTROL_REPEATS = 30
_VERB_ALONE_ONE_IN = 10


def general_text() -> list[str]:
    """Prose on subjects other than cooking."""
    return Path(__file__).with_name("general.txt").read_text("utf-8").splitlines()


def read_sentences(path: Path) -> list[str]:
    """Of prose, whose lines may be wrapped, or of a list with one utterance a line and no empty ones."""
    text = path.read_text("utf-8-sig").strip().replace("’", "'")
    passages = re.split(r"\n\s*\n" if re.search(r"\n\s*\n", text) else r"\n", text)
    sentences = (part for passage in passages for part in re.split(r"(?<=[.;:?!])\s", passage))
    return [" ".join(sentence.split()) for sentence in sentences if re.search(r"[a-z]{2}", sentence)]


def is_brief(text: str) -> bool:
    return len(text.split()) <= _BRIEF_WORDS


def control_words() -> list[str]:
    listed = (text for kind in CONTROLS for line in TEMPLATES[kind] for text in line.split("|"))
    return list(filter(is_brief, listed))


def brief_as_often_as_said(lines: Sequence[Line]) -> list[str]:
    """The short lines with their repeats, some verbs on their own, and many answers and stops."""
    verbs = [clause.words for line in lines for clause in line.clauses if clause.arguments and clause.words]
    said = [line.written for line in lines] + verbs[::_VERB_ALONE_ONE_IN]
    return [*filter(is_brief, said), *control_words() * _CONTROL_REPEATS]


def brief(texts: Iterable[str]) -> list[str]:
    """The first word or two of each text, and among them many answers and stops."""
    openings = (
        " ".join(words[: 1 + len(words) % _BRIEF_WORDS]).rstrip(",;:") for words in map(str.split, texts)
    )
    found = [
        text for text in dict.fromkeys(openings) if not (is_unfinished(text) or re.search(r"\d|'$", text))
    ]
    controls = control_words()
    return found + controls * max(1, round(_CONTROLS_AN_OPENING * len(found) / len(controls)))
