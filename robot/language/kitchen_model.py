"""A character n-gram model of kitchen Italian, which helps the beam search spell what cooks say."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, reduce
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from robot.paths import SHIPPED_MODELS

ORDER = 12
ALPHABET = " 'abcdefghijklmnopqrstuvwxyz0^$"  # ^ and $ are the ends of a sentence
_BITS = 5
_CODES = {character: code for code, character in enumerate(ALPHABET, 1)}
_LENGTHS = np.arange(1, ORDER + 1)
_MASKS = np.array([(1 << _BITS * length) - 1 for length in range(1, ORDER + 1)], np.uint64)
_UNSEEN_LOG_PROB = -12.0


def spell(text: str) -> str:
    """As the model sees text: lower case, with no accents or punctuation, and every digit alike."""
    return re.sub(r"[^ 'a-z0]", "", re.sub(r"\d", "0", unicodedata.normalize("NFD", text.lower())))


def extend(key: int, character: str) -> int:
    """An n-gram is an integer, five bits a character, its last character lowest."""
    return (key << _BITS | _CODES[character]) & (1 << _BITS * ORDER) - 1


class KitchenModel:
    def __init__(self, path: Path = SHIPPED_MODELS / "kitchen/ngrams.npz") -> None:
        with np.load(path) as arrays:
            self._keys = np.cumsum(arrays["key_steps"], dtype=np.uint64)
            self._log_probs = arrays["log_probs"].astype(np.float32)
            self._backoffs = arrays["backoffs"].astype(np.float32)

    def _find(self, keys: NDArray[np.uint64]) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
        """Where each key is, and whether it is there. Rivals share most keys, and in order they are near."""
        distinct, inverse = np.unique(keys, return_inverse=True)
        at = np.minimum(np.searchsorted(self._keys, distinct), len(self._keys) - 1)[inverse]
        return at, self._keys[at] == keys

    def log_probs(self, keys: Sequence[int]) -> NDArray[np.float32]:
        """Of the last character of each n-gram, backing off to its longest known ending."""
        endings = np.array(keys, np.uint64)[:, None] & _MASKS
        (at, context_at), (known, context_known) = self._find(
            np.stack([endings, endings >> np.uint64(_BITS)])
        )
        context_known[:, 1:] &= endings[:, 1:] != endings[:, :-1]  # or the sentence is shorter than that
        longest = (known * _LENGTHS).argmax(1)
        skipped = (self._backoffs[context_at] * (context_known & (_LENGTHS > longest[:, None] + 1))).sum(1)
        rows = np.arange(len(keys))
        found = np.where(known[rows, longest], self._log_probs[at[rows, longest]], _UNSEEN_LOG_PROB)
        return np.asarray(found + skipped)

    def end_chance(self, text: str) -> float:
        """That a sentence which has got this far is over."""
        return float(np.exp(self.log_probs([reduce(extend, f"^ {' '.join(spell(text).split())} $", 0)])[0]))

    def word_surprises(self, words: Sequence[str]) -> list[float]:
        """In nats, each word after those before it. A misheard word is seldom a likely one."""
        spelt = [f"{spell(word)} ".replace("' ", "'") for word in words]
        keys = list(accumulate("".join(spelt), extend, initial=reduce(extend, "^ ", 0)))[1:]
        totals = [0.0, *np.cumsum(-self.log_probs(keys)).tolist()]
        return [
            totals[end] - totals[start] for start, end in pairwise(accumulate(map(len, spelt), initial=0))
        ]


shipped_kitchen_model = cache(KitchenModel)  # Several stages use it, and it takes 16 MB.
