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

    def _find(
        self, keys: NDArray[np.uint64], table: NDArray[np.float32], default: float
    ) -> NDArray[np.float32]:
        at = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        return np.where(self._keys[at] == keys, table[at], np.float32(default))

    def log_probs(self, keys: Sequence[int]) -> NDArray[np.float32]:
        """Of the last character of each n-gram, backing off to its longest known ending."""
        endings = np.array(keys, np.uint64)[:, None] & _MASKS
        known = self._find(endings, self._log_probs, np.nan)
        known[:, 0] = np.nan_to_num(known[:, 0], nan=_UNSEEN_LOG_PROB)
        backoffs = self._find(endings >> np.uint64(_BITS), self._backoffs, 0)
        backoffs[:, 1:][endings[:, 1:] == endings[:, :-1]] = 0  # the sentence is shorter than that
        longest = ORDER - 1 - np.isnan(known)[:, ::-1].argmin(1)
        skipped = (backoffs * (np.arange(ORDER) > longest[:, None])).sum(1)
        result: NDArray[np.float32] = known[np.arange(len(keys)), longest] + skipped
        return result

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
