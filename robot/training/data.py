"""The training data: written dialogues split by recipe, mixed with generated ones."""

import random
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from robot.evaluation.labelled import read_dialogues
from robot.language.annotation import Clause
from robot.language.clauses import REQUESTS
from robot.training.alignment import Example
from robot.training.grafting import Grafter
from robot.training.grammar import generate
from robot.training.noise import add_noise
from robot.training.rewriting import Dialogue, Line, examples, read_line, spaced

CORPUS = Path(__file__).parent / "corpus"
_HELD_OUT_ONE_IN = 12
_GENERATED_SHARE = 0.3
_STRAY_TALK_CHANCE = 0.06
_COLD_START_CHANCE = 0.08


@dataclass(frozen=True)
class Split:
    training: list[Dialogue]
    held_out: list[Dialogue]


def read_corpus(extra: Sequence[Dialogue] = ()) -> Split:
    """A recipe's side depends on its own words alone, so it stays there as the corpus grows."""
    recipes = [rows for path in sorted(CORPUS.glob("*.tsv")) for rows in read_dialogues(path)]
    distinct = {tuple(read_line(row.utterance, row.label) for row in rows): None for rows in recipes}
    split = Split(list(extra), [])
    for dialogue in distinct:
        held_out = zlib.crc32(" ".join(line.text for line in dialogue[:3]).encode()) % _HELD_OUT_ONE_IN == 0
        (split.held_out if held_out else split.training).append(list(dialogue))
    return split


def generated(rng: random.Random) -> Dialogue:
    return [read_line(*line) for line in generate(rng)]


def _utterance(example: Example) -> str:
    return spaced(" ".join(example.context.words[: example.context.utterance_length]))


def held_out_examples(split: Split) -> list[Example]:
    """Without the utterances that training has too."""
    seen = {spaced(line.text) for dialogue in split.training for line in dialogue}
    found = {_utterance(e): e for d in split.held_out for e in examples(d)}
    return [example for text, example in found.items() if text not in seen]


def _cold(line: Line) -> Line:
    """The line with no history: what it implied from there is missing."""

    def supplied(value: str) -> bool:
        return not value.startswith("*") or f"{value[1:]} " in f" {line.text} " or value == "* forno"

    clauses = [replace(c, arguments=tuple(a for a in c.arguments if supplied(a[1]))) for c in line.clauses]
    # A later clause would take its argument from the first, so only single commands are sure.
    return replace(line, clauses=tuple(clauses)) if len(clauses) == 1 else line


def _stands_alone(clause: Clause) -> bool:
    """The history may lack the timer that these are about."""
    return bool(clause.words) or clause.head in ("fix", "more", "less")


def dialogues(
    split: Split,
    augment: Callable[[Dialogue, random.Random], Dialogue],
    rng: random.Random,
    graft: Grafter | None = None,
) -> Iterator[Dialogue]:
    """Without end. Talk falls between the orders, as in a real kitchen."""
    talk = [line for dialogue in split.training for line in dialogue if line.clauses[0].head == "talk"]
    # Requests and qualifiers have far fewer written lines than plain orders, so those dialogues count twice.
    rarer = (*REQUESTS, "left")
    pool = split.training + [
        d for d in split.training if sum(c.head in rarer for x in d for c in x.clauses) > 1
    ]
    while True:
        for written in rng.sample(pool, len(pool)):
            batch = [augment(written, rng)]
            if rng.random() < _GENERATED_SHARE / (1 - _GENERATED_SHARE):
                batch.append(generated(rng))
            batch += [
                [_cold(line)]
                for line in batch[0]
                if rng.random() < _COLD_START_CHANCE and all(map(_stands_alone, line.clauses))
            ]
            for dialogue in batch:
                mixed = []
                for line in dialogue:
                    mixed += [rng.choice(talk), line] if rng.random() < _STRAY_TALK_CHANCE else [line]
                yield add_noise(graft(mixed) if graft else mixed, rng)


def distinct_examples(source: Iterable[Dialogue], held_out: Iterable[Example]) -> Iterator[Example]:
    """No held-out utterance, and no generated repeat of a recent example."""
    banned = {_utterance(e) for e in held_out}
    recent: set[tuple[str, ...]] = set()
    for dialogue in source:
        if len(recent) > 5000:
            recent.clear()
        for example in examples(dialogue):
            words = example.context.words
            if words not in recent and _utterance(example) not in banned:
                recent.add(words)
                yield example
