"""Expands the templates of phrases.txt into words, and marks the arguments among them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from random import Random

from num2words import num2words

from robot.italian.nouns import Noun
from robot.italian.sections import read_sections
from robot.training.grammar.discourse import Discourse, Mark, UnfitError
from robot.training.grammar.frames import Target
from robot.training.grammar.nouns import look_up, tagged

_TOKEN = re.compile(r"\[\w+ |[()|\]~]|<[^>]+>|\{[^}]+\}|[^()|\[\]<{~]+")
_EVERYTHING = Noun("tutto", feminine=False, plural=False)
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


TEMPLATES = {
    name: lines
    for file in ("phrases.txt", "amounts.txt", "talk.txt", "requests.txt")
    for name, lines in read_sections(Path(__file__).with_name(file))
}
PHRASES = {
    name: tuple(branch for line in lines for branch in _parse(iter(_TOKEN.findall(line))))
    for name, lines in TEMPLATES.items()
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
class Cook:
    """One cook. `topic` is the noun that `~` and `{è/sono}` agree with; marks pile up in `marks`."""

    rng: Random
    written: bool
    discourse: Discourse = field(default_factory=Discourse)
    topic: Noun = _EVERYTHING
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
        value = tidy(text.lstrip("=").replace("+", " + "))
        # The salt of "sala" is no antecedent, but the oven of "inforna" is.
        named = node.name == "p" or (node.name == "o" and text[0] != "=")
        self.marks.append(Mark(node.name, value, look_up(value) if named else None))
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
            return self.topic.partitive() if self.chance(0.5) else f"di {self.topic.text}"
        if " " not in name:
            return self.topic.definite(name.strip("-"))
        return self.things(_target(name))

    def _draw(self, target: Target) -> Noun:
        known = self.discourse.mentioned(target.tags) if self.chance(0.2) else []
        noun = self.rng.choice(known or tagged(target.tags))
        if noun.plural and "vessel" in noun.tags and self.chance(0.9):
            return self._draw(target)
        if noun.modifiers and self.chance(0.25 if self.written else 0.15):
            modifier = self.rng.choice(noun.modifiers)
            return noun if modifier[:5] in noun.text else noun.modified(modifier)
        return noun

    def things(self, target: Target) -> str:
        """One noun phrase or a list of them, some with a quantity."""
        listed = "with" in target.flags or ("list" in target.flags and self.chance(0.22))
        count = self.rng.choice((2, 2, 2, 3, 3, 4)) if listed else 1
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
            elif bare and "food" in noun.tags and not noun.is_one:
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
        if count > 1 and "with" in target.flags and self.chance(0.6):
            first, *parts = parts
            parts[0] = f"{first} con {parts[0]}"
        return parts[0] if len(parts) == 1 else f"{', '.join(parts[:-1])} e {parts[-1]}"

    def _amount(self, noun: Noun) -> str:
        if "vessel" in noun.tags:
            return self.phrase("amount.several") if noun.plural else ""
        if noun.is_one:
            if self.chance(0.3):
                return self.phrase("amount.one")
            words = (noun.after("altr") if self.chance(0.1) else noun).indefinite()
            self.marks.append(Mark("q", re.split("(?<=')| ", words)[0]))
            return words
        if "count" in noun.tags and ("egg" in noun.tags or self.chance(0.7)):
            return self.phrase("amount.several")
        names = _measures(noun.tags)
        return self.phrase(self.rng.choice(names)) if names else ""

    def _determined(self, noun: Noun, target: Target, first: bool) -> str:
        preposition = "" if target.preposition == "con" and not first else target.preposition
        if "bare" in target.flags or (noun.text == "tutto" and self.chance(0.6)):
            return f"{preposition} {noun.text}"
        may_vary = preposition not in ("a", "da", "di") and "the" not in target.flags
        if may_vary and (words := self._not_definite(noun, preposition, "amount" in target.flags)):
            return f"{preposition} {words}"
        if not noun.tags & {"food", "vessel"}:
            words = noun.definite(preposition)
            return words.replace("con il ", "col ") if self.chance(0.2) else words
        if self.chance(0.015):
            noun = noun.after(self.rng.choice(("nostr", "vostr", "altr", "stess")))
        relative = self.phrase("relative.food" if "food" in noun.tags else "relative.vessel", 0.04)
        return f"{noun.definite(preposition)} {relative}"

    def _not_definite(self, noun: Noun, preposition: str, measurable: bool) -> str:
        """Words other than the definite article that leave no trace, or "" to use that article."""
        stuff = "food" in noun.tags and not noun.is_one
        if noun.tags & {"vessel", "tool"} and not noun.plural and self.chance(0.4):
            return (noun.after("altr") if "vessel" in noun.tags and self.chance(0.1) else noun).indefinite()
        if preposition == "in" and noun.tags & {"pan", "tin", "broth"} and self.chance(0.3):
            return noun.text
        if stuff and measurable and self.chance(0.12):
            pours = noun.tags & {"powder", "liquid", "topping"} and self.chance(0.4)
            return self.phrase("portion") if pours else noun.definite("di")
        if noun.tags & {"food", "vessel"} and not self.written and self.chance(0.04):
            return noun.after("quest").text
        if not preposition and (
            self.chance(0.03) if stuff else noun.text == "ingredienti" and self.chance(0.4)
        ):
            return f"tutt{noun.ending} {noun.definite()}"
        return ""

    def require(self, condition: bool) -> None:
        if not condition:
            raise UnfitError
