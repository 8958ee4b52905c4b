"""Dialogues whose words can be changed in the utterance and its annotation at once."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from robot.italian.words import split_words, without_marks
from robot.language.annotation import Clause, read_annotation
from robot.training.alignment import Example, align_each

_OPERATORS = ("&", "+", "@", "#")


@dataclass(frozen=True)
class Line:
    """All text is words with one space between, so that a replacement never cuts a word."""

    text: str
    clauses: tuple[Clause, ...]

    @property
    def written(self) -> str:
        """With elisions and punctuation closed up again."""
        return re.sub(r"(?<=(?<!\bpo)') | (?=[,.;:?!)°])", "", self.text)

    def values(self, *roles: str) -> Iterator[str]:
        for clause in self.clauses:
            for role, value in clause.arguments:
                if role in roles:
                    yield from (name for name in value.lstrip("* ").split(" & ") if name not in _OPERATORS)

    def swap(self, old: str, new: str) -> "Line":
        def change(text: str) -> str:
            return f" {text} ".replace(f" {old} ", f" {new} ").strip()

        if f" {old} " not in f" {self.text} " and not any(
            old in name for name in self.values("object", "place", "tool")
        ):
            return self
        clauses = tuple(
            Clause(c.head, change(c.words), tuple((role, change(value)) for role, value in c.arguments))
            for c in self.clauses
        )
        return Line(change(self.text), clauses)

    def with_verb(self, old: str, new: str) -> "Line":
        return Line(self.text, tuple(replace(c, words=new) if c.words == old else c for c in self.clauses))


Dialogue = list[Line]


def spaced(text: str) -> str:
    return " ".join(without_marks(split_words(text)))


def _spaced_value(value: str) -> str:
    value = value.split(" / ")[0].strip()
    words = [
        word if word in _OPERATORS else spaced(word)
        for word in value.replace("*", "").replace("q. b", "q.b").split()
    ]
    return " ".join(["*"] * value.startswith("*") + words)


def read_line(utterance: str, annotation: str) -> Line:
    clauses = tuple(
        Clause(c.head, spaced(c.words), tuple((role, _spaced_value(value)) for role, value in c.arguments))
        for c in read_annotation(annotation)
    )
    return Line(" ".join(split_words(utterance)), clauses)


def examples(dialogue: Iterable[Line]) -> Iterator[Example]:
    """Lines that a rewrite has broken are passed over."""
    aligned = align_each((line.text, line.clauses) for line in dialogue)
    return (result for _, result in aligned if isinstance(result, Example))
