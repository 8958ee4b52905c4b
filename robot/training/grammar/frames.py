"""What each verb takes: the table in frames.txt."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, product
from pathlib import Path
from random import Random

from robot.italian.sections import read_sections
from robot.italian.verbs import SHAPES, inflect


@dataclass(frozen=True)
class Verb:
    """`tirare_fuori` is named by its first word, `fare+cuocere` by its last, and `-` is no verb."""

    lemma: str
    tail: str
    named_by_tail: bool

    @classmethod
    def parse(cls, entry: str) -> "Verb":
        lemma, _, tail = entry.replace("+", " ").replace("_", " ").partition(" ")
        return cls("" if lemma == "-" else lemma, tail, "+" in entry)

    def say(self, form: str, clitic: str = "") -> tuple[str, str]:
        """All the words, and the one that names the action."""
        if not self.lemma:
            return "", ""
        head = inflect(self.lemma, form, clitic)
        return f"{head} {self.tail}".strip(), re.split("[ ']", self.tail if self.named_by_tail else head)[-1]


@dataclass(frozen=True)
class Target:
    """A noun phrase to be drawn: `o con food,vessel +list`. The preposition "-" is none."""

    role: str
    preposition: str
    tags: str
    flags: frozenset[str]

    @classmethod
    def parse(cls, entry: str) -> "Target":
        role, preposition, tags, *flags = entry.split()
        return cls(role, preposition.strip("-"), tags, frozenset(flag[1:] for flag in flags))


@dataclass(frozen=True)
class VerbFrame:
    action: str
    weight: float
    verbs: tuple[Verb, ...]
    verb_weights: tuple[float, ...]
    target: Target
    slots: tuple[tuple[str, float], ...]  # a phrase and its probability

    def verb(self, rng: Random) -> Verb:
        return rng.choices(self.verbs, cum_weights=self.verb_weights)[0]


def _read_frames() -> Iterator[VerbFrame]:
    for action, lines in read_sections(Path(__file__).with_name("frames.txt")):
        for line in lines:
            weight, names, target, phrases = (cell.strip() for cell in line.split("|"))
            verbs = tuple(map(Verb.parse, names.split()))
            ranks = tuple(accumulate((rank + 1) ** -0.7 for rank in range(len(verbs))))
            pairs = (phrase.partition("?") for phrase in phrases.split())
            slots = tuple((name, int(percent or 100) / 100) for name, _, percent in pairs)
            yield VerbFrame(action, float(weight), verbs, ranks, Target.parse(target), slots)


FRAMES = tuple(_read_frames())


@cache
def _synonyms(action: str) -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for frame in (frame for frame in FRAMES if frame.action == action):
        # Verbs can change places only if the words around the one that names the action stay.
        families: dict[str, list[Verb]] = {}
        for verb in frame.verbs:
            around = f"{verb.lemma}+{verb.tail.rpartition(' ')[0]}" if verb.named_by_tail else verb.tail
            families.setdefault(around, []).append(verb)
        for family, (form, clitic) in product(families.values(), SHAPES):
            words = list(dict.fromkeys(verb.say(form, clitic)[1] for verb in family))
            for word in filter(None, words):
                table.setdefault(word, words)
    return table


def verb_synonyms(action: str, verb_as_said: str) -> list[str]:
    """Other verbs of the action, in the same form and with the same clitic, that fit its first frame."""
    word = verb_as_said.lower()
    return [other for other in _synonyms(action).get(word, ()) if other != word]
