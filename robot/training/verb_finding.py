"""Which word of an utterance names an action, judged by how the corpus uses each word."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from robot.evaluation.labelled import read_dialogues
from robot.italian.words import split_words
from robot.language.commands import ACTIONS

_VERB_FORM = re.compile(
    r"(\w{3,}?)(?:isci|[aei](?:re?|te|ndo)|iamo|at[aoi]|[aei])(?:[cmv][ie])?(?:l[aeio]|ne)?"
)


@dataclass(frozen=True)
class _Usage:
    words: Counter[str]  # in orders
    verbs: Counter[tuple[str, str]]  # word and action, or "" for any
    stems: frozenset[tuple[str, str]]


def _stem(word: str) -> str:
    return form[1] if (form := _VERB_FORM.fullmatch(word)) else ""


@cache
def _usage() -> _Usage:
    words: Counter[str] = Counter()
    verbs: Counter[tuple[str, str]] = Counter((action, action) for action in ACTIONS)
    for path in sorted((Path(__file__).parent / "corpus").glob("*.tsv")):
        for row in (row for rows in read_dialogues(path) for row in rows):
            if found := set(re.findall(r"(\w+):(\w*)\(", row.label.lower())):
                words.update(split_words(row.utterance))
                verbs.update((verb, key) for action, verb in found for key in (action, ""))
    return _Usage(words, verbs, frozenset((_stem(verb), action) for verb, action in verbs))


def verb_likelihood(word: str, action: str) -> float:
    """About 1 for a known verb of the action; an unknown word counts for more if it ends like a verb."""
    usage, stem = _usage(), _stem(word)
    if not stem:
        prior = 0.0
    else:
        prior = 0.8 if (stem, action) in usage.stems else 0.2 if (stem, "") in usage.stems else 0.1
    # One verb can serve several actions, so a verb of any other action counts a little.
    return (usage.verbs[word, action] + 0.25 * usage.verbs[word, ""] + prior) / (usage.words[word] + 1)
