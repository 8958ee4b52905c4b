"""Expands the templates of phrases.txt into words, and marks the arguments among them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from random import Random

from num2words import num2words

from robot.training.grammar.frames import Target
from robot.training.grammar.kitchen import Kitchen, Mark, UnfitError
from robot.training.grammar.lexicon import Noun, articulate, indefinite, partitive, tagged
from robot.training.grammar.sections import read_sections

_TOKEN = re.compile(r"\[\w |[()|\]~]|<[^>]+>|\{[^}]+\}|[^()|\[\]<{~]+")
_RANGE = re.compile(r"(\d+)\.\.(\d+)(?:\.\.(\d+))?(#?)")


@dataclass(frozen=True)
class Node:
    kind: str  # "[" a mark, "(" a choice, "<" a phrase, "{" a directive, "~" an ending
    name: str = ""
    branches: tuple[tuple["Node | str", ...], ...] = ()


def _parse(tokens: Iterator[str]) -> tuple[tuple[Node | str, ...], ...]:
    branches: list[list[Node | str]] = [[]]
    for token in tokens:
        if token in ")]":
            break
        if token == "|":
            branches.append([])
        elif token[0] in "([":
            branches[-1].append(Node(token[0], token[1:].strip(), _parse(tokens)))
        else:
            branches[-1].append(Node(token[0], token[1:-1]) if token[0] in "<{~" else token)
    return tuple(map(tuple, branches))


PHRASES = {
    name: tuple(branch for line in lines for branch in _parse(iter(_TOKEN.findall(line))))
    for file in ("phrases.txt", "amounts.txt", "talk.txt")
    for name, lines in read_sections(file)
}
_target = cache(Target.parse)


@cache
def _in_words(number: int) -> str:
    return str(num2words(number, lang="it"))


@cache
def _measures(tags: frozenset[str]) -> list[str]:
    return sorted(f"amount.{tag}" for tag in tags if f"amount.{tag}" in PHRASES)


def tidy(*parts: str) -> str:
    text = " ".join(" ".join(parts).split())
    return text.replace(" ,", ",").replace(",,", ",").replace(" ?", "?").strip(", ")


@dataclass
class Speaker:
    """One cook. `topic` is the noun that `~` and `{è/sono}` agree with; marks pile up in `marks`."""

    rng: Random
    written: bool
    kitchen: Kitchen = field(default_factory=Kitchen)
    topic: Noun = Noun("tutto", False, False)
    marks: list[Mark] = field(default_factory=list)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def phrase(self, name: str, probability: float = 1.0) -> str:
        if probability < 1 and not self.chance(probability):
            return ""
        self.require(not (self.written and name == "oops"))
        return self._expand(self.rng.choice(PHRASES[name]))

    def take_marks(self) -> list[Mark]:
        marks, self.marks = self.marks, []
        return marks

    def _expand(self, nodes: tuple[Node | str, ...]) -> str:
        return "".join([node if isinstance(node, str) else self._node(node) for node in nodes])

    def _node(self, node: Node) -> str:
        if node.kind == "~":
            return self.topic.ending
        if node.kind == "<":
            return self.phrase(node.name)
        if node.kind == "{":
            return self._directive(node.name)
        text = self._expand(self.rng.choice(node.branches))
        if node.kind == "(":
            return text
        self.marks.append(Mark(node.name, tidy(text.lstrip("=").replace("+", " + "))))
        return "" if text[0] in "=*" else text.partition("+")[0]

    def _directive(self, name: str) -> str:
        if span := _RANGE.fullmatch(name):
            number = self.rng.randrange(int(span[1]), int(span[2]) + 1, int(span[3] or 1))
            return str(number) if span[4] or self.chance(0.8 if self.written else 0.3) else _in_words(number)
        if "/" in name:
            return name.split("/")[self.topic.plural]
        if name == "it":
            return self.topic.text
        if name == "of":
            return partitive(self.topic) if self.chance(0.5) else f"di {self.topic.text}"
        if " " not in name:
            return articulate(name.strip("-"), self.topic)
        return self.things(_target(name))

    def _draw(self, target: Target) -> Noun:
        known = self.kitchen.mentioned(target.tags) if self.chance(0.2) else []
        noun = self.rng.choice(known or tagged(target.tags))
        if noun.plural and "vessel" in noun.tags and self.chance(0.9):
            return self._draw(target)
        if noun.modifiers and self.chance(0.25 if self.written else 0.15):
            modifier = self.rng.choice(noun.modifiers)
            return noun if modifier[:5] in noun.text else noun.modified(modifier)
        return noun

    def things(self, target: Target) -> str:
        """One noun phrase or a list of them, some with a quantity."""
        count = self.rng.choice((2, 2, 2, 3, 3, 4)) if "list" in target.flags and self.chance(0.22) else 1
        nouns = [self._draw(target) for _ in range(count)]
        if len({noun.text.split()[0] for noun in nouns}) < count or (
            count > 1 and not all("food" in noun.tags or "part" in noun.tags for noun in nouns)
        ):
            nouns, count = nouns[:1], 1
        share = 0.55 if "amount" in target.flags else 0.2 if "number" in target.flags else 0.0
        measured = self.chance(share)
        bare = self.chance(0.3 if count > 1 else 0.06) and "amount" in target.flags and not measured
        topic, parts, group, was_measured = self.topic, [], 0, False
        for index, noun in enumerate(nouns):
            self.topic = noun
            start = len(self.marks)
            if measured and (count == 1 or self.chance(0.8)) and (amount := self._amount(noun)):
                parts.append(f"{target.preposition * (index == 0)} {amount}")
            elif bare and "food" in noun.tags and (noun.plural or "count" not in noun.tags):
                parts.append(f"{target.preposition * (index == 0)} {noun.text}")
            else:
                parts.append(self._determined(noun, target, first=index == 0))
            is_measured = len(self.marks) > start
            group += index > 0 and (is_measured or was_measured)
            was_measured = is_measured
            self.marks.append(Mark(target.role, noun.text, noun))
            if measured and count > 1:
                self.marks[start:] = [replace(mark, group=group) for mark in self.marks[start:]]
        if target.role != "o":
            self.topic = topic
        return parts[0] if count == 1 else f"{', '.join(parts[:-1])} e {parts[-1]}"

    def _amount(self, noun: Noun) -> str:
        if "vessel" in noun.tags:
            return self.phrase("amount.several") if noun.plural else ""
        if "count" in noun.tags and not noun.plural:
            if self.chance(0.3):
                return self.phrase("amount.one")
            words = indefinite(
                replace(noun, text=f"altr{noun.ending} {noun.text}") if self.chance(0.1) else noun
            )
            self.marks.append(Mark("q", re.split("(?<=')| ", words)[0]))
            return words
        if "count" in noun.tags and ("egg" in noun.tags or self.chance(0.7)):
            return self.phrase("amount.several")
        names = _measures(noun.tags)
        return self.phrase(self.rng.choice(names)) if names else ""

    def _determined(self, noun: Noun, target: Target, first: bool) -> str:
        preposition = "" if target.preposition == "con" and not first else target.preposition
        lead = preposition if preposition in ("", "con", "in", "su", "sopra", "dentro") else None
        draw = self.rng.random()
        if "bare" in target.flags:
            return f"{preposition} {noun.text}"
        if noun.text == "tutto":
            return f"{preposition} tutto" if draw < 0.6 else articulate(preposition, noun)
        if lead is not None and "the" not in target.flags:
            if noun.tags & {"vessel", "tool"} and not noun.plural and draw < 0.4:
                other = draw < 0.04 and "vessel" in noun.tags
                return f"{lead} " + indefinite(
                    replace(noun, text=f"altr{noun.ending} {noun.text}") if other else noun
                )
            if lead == "in" and draw > 0.6 and noun.tags & {"pan", "tin", "cold", "oven", "broth"}:
                return f"in {noun.text}" if not noun.plural else articulate(lead, noun)
            if "amount" in target.flags and "food" in noun.tags and 0.4 < draw < 0.5:
                if noun.plural or "count" not in noun.tags:
                    return f"{lead} {articulate('di', noun)}"
            if 0.5 < draw < 0.54 and not self.written and noun.tags & {"food", "vessel"}:
                return f"{lead} quest{noun.ending} {noun.text}"
            if 0.54 < draw < 0.57 and not lead and noun.tags & {"food", "whole"}:
                if noun.plural or "count" not in noun.tags:
                    return f"tutt{noun.ending} {articulate('', noun)}"
        if 0.57 < draw < 0.585 and noun.tags & {"food", "vessel"}:
            word = self.rng.choice(("nostr", "altr", "stess", "vostr" if self.written else "nostr"))
            noun = replace(noun, text=f"{word}{noun.ending} {noun.text}")
        words = articulate(preposition, noun)
        if lead == "con" and draw > 0.85 and words.startswith("con il "):
            return words.replace("con il ", "col ", 1)
        if 0.585 < draw < 0.63 and target.role in "op" and noun.tags & {"food", "vessel"}:
            return f"{words} {self.phrase('relative.food' if 'food' in noun.tags else 'relative.vessel')}"
        return words

    def require(self, condition: bool) -> None:
        if not condition:
            raise UnfitError
