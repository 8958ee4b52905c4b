"""Pair the commands of a gold label with those of a prediction."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence

from robot.language.notation import Call, split_list

Same = Callable[[str, str], bool]  # a gold argument and a predicted one

_SPELLINGS = (
    (r"^a ", ""),
    (r"^(un )?(po'|poco)$", "un po'"),
    (r" min$", " minuti"),
    (r"(?<=\d) ?gr?$", " g"),
    (r"^un[oa]?$", "1"),
    (r"^due$", "2"),
    (r"^tre$", "3"),
)


def _respell(argument: str) -> str:
    text = "".join(filter(str.isascii, unicodedata.normalize("NFD", argument.strip("{}"))))
    for pattern, replacement in _SPELLINGS:
        text = re.sub(pattern, replacement, text)
    return text


def _equal(gold: str, predicted: str, sugar: bool) -> bool:
    if gold[:1] == predicted[:1] == "[":
        golds, predictions = (sorted(split_list(text[1:-1])) for text in (gold, predicted))
        pairs = zip(golds, predictions, strict=False)
        return len(golds) == len(predictions) and all(_equal(g, p, sugar) for g, p in pairs)
    return f"{_respell(predicted)} ".startswith(f"{_respell(gold)} ") if sugar else gold == predicted


def same_argument(gold: str, predicted: str, sugar: bool = False) -> bool:
    """Lists are equal in any order. `sugar` forgives spellings, and words after the gold's own."""
    return any(_equal(option, predicted, sugar) for option in split_list(gold, "/"))


def edit_distance(gold: Sequence[str], predicted: Sequence[str], same: Same) -> int:
    """A whole argument is one symbol."""
    above = list(range(len(gold) + 1))
    for argument in predicted:
        row = [above[0] + 1]
        for i, wanted in enumerate(gold):
            row.append(min(above[i] + (not same(wanted, argument)), above[i + 1] + 1, row[i] + 1))
        above = row
    return above[-1]


def pair_calls(
    gold: Sequence[Call], predicted: Sequence[Call], same: Same
) -> Iterator[tuple[int, int] | None]:
    """For each gold call, the distance and index of the closest call of its action after the last pair."""
    start = 0
    for wanted in gold:
        candidates = (
            (edit_distance(wanted.arguments, call.arguments, same), i)
            for i, call in enumerate(predicted[start:], start)
            if call.action == wanted.action
        )
        pair = min(candidates, default=None)
        start = pair[1] + 1 if pair else start
        yield pair
