"""The three augmentations of Magnolini et al. (2018). A replaced argument changes in the label too."""

import random
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from robot.italian.nouns import Noun
from robot.italian.verbs import CONTAINED
from robot.language.commands import ACTIONS
from robot.training.grammar.frames import verb_synonyms
from robot.training.grammar.nouns import FOODS, TOOLS, VESSELS
from robot.training.rewriting import Dialogue, Line, spaced

_NEIGHBOUR_CHANCE = 0.3
_VERB_CHANCE = 0.3
_INGREDIENT_CHANCE = 0.55
_INVENTED_CHANCE = 0.12


def _form(noun: Noun) -> tuple[str, bool, bool]:
    """Nouns of one form take the same articles and pronouns, so one can stand for another."""
    return noun.article, noun.feminine, noun.elides


def _replacements() -> dict[str, list[str]]:
    """For the first word of each known thing, the things of its kind and form."""
    by_head: dict[str, list[str]] = {}
    for nouns in (FOODS, TOOLS, VESSELS):
        groups: dict[tuple[str, bool, bool], list[str]] = defaultdict(list)
        for noun in dict.fromkeys(nouns):
            groups[_form(noun)].append(spaced(noun.text))
            by_head[spaced(noun.text).split()[0]] = groups[_form(noun)]
    # What these are decides the action, or a verb may contain them.
    return {
        head: names
        for head, names in by_head.items()
        if head not in (*CONTAINED, "coperchio", "fuoco", "acqua")
    }


_REPLACEMENTS = _replacements()


def _invent(names: Sequence[str], rng: random.Random) -> str:
    """A word that no list has, from the start of one name and the end of another."""
    first, second = (rng.choice(names).split()[0] for _ in range(2))
    start, end = re.match(r".{1,4}[aeiou]", first), re.search(r"[^aeiou].{2,5}$", second)
    return start[0] + end[0] if start and end else first


def swap_ingredients(dialogue: Dialogue, rng: random.Random) -> Dialogue:
    names = {name for line in dialogue for name in line.values("object", "place", "tool")}
    for name in sorted(names, key=lambda name: (-len(name), name)):
        if (others := _REPLACEMENTS.get(name.split()[0])) and rng.random() < _INGREDIENT_CHANCE:
            new = _invent(others, rng) if rng.random() < _INVENTED_CHANCE else rng.choice(others)
            if not any(f" {name} " in f" {other} " for other in names - {name}) and new not in names:
                dialogue = [line.swap(name, new) for line in dialogue]
                names = names - {name} | {new}
    return dialogue


def swap_verbs(line: Line, rng: random.Random) -> Line:
    for clause in line.clauses:
        if clause.head in ACTIONS and clause.words and rng.random() < _VERB_CHANCE:
            synonyms = [verb for verb in verb_synonyms(clause.head, clause.words) if " " not in spaced(verb)]
            if synonyms:
                line = line.swap(clause.words, rng.choice(synonyms))
    return line


def swap_neighbours(
    dialogue: Dialogue, neighbours: Mapping[str, Sequence[str]], rng: random.Random
) -> Dialogue:
    """A word changes throughout its dialogue, so that later lines can still imply it."""
    for word in sorted({word for line in dialogue for word in line.text.split()}):
        if word in neighbours and word not in CONTAINED and rng.random() < _NEIGHBOUR_CHANCE:
            new = rng.choice(neighbours[word])
            dialogue = [line.swap(word, new) for line in dialogue]
    return dialogue


@dataclass(frozen=True)
class Augmentation:
    verbs: bool = False
    ingredients: bool = False
    neighbours: Mapping[str, Sequence[str]] | None = None  # each word's five nearest

    def __call__(self, dialogue: Dialogue, rng: random.Random) -> Dialogue:
        if self.ingredients:
            dialogue = swap_ingredients(dialogue, rng)
        if self.verbs:
            dialogue = [swap_verbs(line, rng) for line in dialogue]
        return swap_neighbours(dialogue, self.neighbours, rng) if self.neighbours else dialogue
