"""The words of an order that its reading did not use, and that are not known to change nothing.

The network judges each word apart from the reading. It learns from every order which words may be idle, and
that all others matter, so wording that it has never met is more likely to be left than passed over.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from robot.italian.amounts import continues_number, has_number
from robot.italian.particles import ARTICLES, PREPOSITIONS
from robot.italian.words import is_mark, join_words
from robot.language.symbols import Use

_SMALL = (ARTICLES | PREPOSITIONS | {"e", "ed"}) - {"tra", "fra"}
_CORRECTING = frozenset("anzi no cioè facciamo scusa scusi".split())
_SURELY_IDLE = 0.6
_LIKE_A_QUALIFIER = 0.2


def leftovers(words: Sequence[str], used: Collection[int], scores: NDArray[np.float32]) -> Iterator[str]:
    """`scores` has a row for each word and a column for each `Use`."""
    chances = np.exp(scores - scores.max(1, keepdims=True))
    chances /= chances.sum(1, keepdims=True)

    def is_left(i: int) -> bool:
        if i in used:
            return bool(chances[i, Use.LEFT] > _LIKE_A_QUALIFIER)
        taken_back = any(words[j] in _CORRECTING and j not in used for j in range(i + 1, len(words))[:6])
        if taken_back and has_number([words[i]]):  # "duecento grammi, anzi trecento"
            return bool(chances[i, Use.LEFT] > _LIKE_A_QUALIFIER)
        return bool(chances[i, Use.IDLE] < _SURELY_IDLE) or _is_cut_from_a_number(words, used, i)

    left = {i for i, word in enumerate(words) if not is_mark(word) and is_left(i)}
    free = [i in left or not (i in used or is_mark(word)) for i, word in enumerate(words)]
    for _, group in groupby(range(len(words)), free.__getitem__):
        if found := [i for i in group if i in left]:
            start, end = found[0], found[-1] + 1
            # By itself a small word tells something only of a number: the "di" of "alza di trenta gradi".
            if not _SMALL.issuperset(words[start:end]) or has_number(words[end : end + 1]):
                yield join_words(words[start:end])


def _is_cut_from_a_number(words: Sequence[str], used: Collection[int], i: int) -> bool:
    """Whatever the network thinks, a number is read whole: not the "duecento" of "mille e duecento"."""
    spans = [(first, i) for first in range(max(i - 2, 0), i) if first in used]
    spans += [(i, last) for last in range(i + 1, min(i + 3, len(words))) if last in used]
    return any(continues_number(words[first : last + 1]) for first, last in spans)
