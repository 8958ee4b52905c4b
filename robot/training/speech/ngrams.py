"""Estimate the kitchen's character n-gram model, with interpolated Kneser-Ney smoothing."""

import math
from collections import Counter
from collections.abc import Iterable
from functools import reduce
from pathlib import Path

import numpy as np

from robot.language.kitchen_model import ALPHABET, ORDER, extend, spell

_DISCOUNT = 0.85
_MIN_GAIN = 1.0  # count × log-ratio to the shorter n-gram, below which a long n-gram is not kept


def _count(sentences: Iterable[str]) -> list[Counter[str]]:
    """By length. Shorter n-grams count their distinct predecessors, except where none can exist."""
    counts: list[Counter[str]] = [Counter() for _ in range(ORDER + 1)]
    for sentence in sentences:
        text = f"^ {' '.join(spell(sentence).split())} $"
        for end in range(2, len(text) + 1):
            counts[min(end, ORDER)][text[max(0, end - ORDER) : end]] += 1
    for length in range(ORDER, 1, -1):
        counts[length - 1].update(ngram[1:] for ngram in counts[length])
    return counts


def estimate(sentences: Iterable[str], path: Path) -> None:
    probs: dict[str, float] = {"": 1 / len(ALPHABET)}
    kept: dict[str, float] = {}
    backoffs: dict[str, float] = {}
    for length, counts in enumerate(_count(sentences)):
        totals: Counter[str] = Counter()
        kinds: Counter[str] = Counter()
        for ngram, count in counts.items():
            totals[ngram[:-1]] += count
            kinds[ngram[:-1]] += 1
        left: dict[str, list[float]] = {}
        for ngram, count in counts.items():
            context, shorter = ngram[:-1], probs[ngram[1:]]
            probs[ngram] = (count - _DISCOUNT + _DISCOUNT * kinds[context] * shorter) / totals[context]
            if length < 5 or count * math.log(probs[ngram] / shorter) > _MIN_GAIN * (length - 4) / 8:
                kept[ngram] = probs[ngram]
                mass = left.setdefault(context, [1.0, 1.0])
                mass[0], mass[1] = mass[0] - probs[ngram], mass[1] - shorter
        backoffs |= {
            context: max(own, 1e-6) / max(lower, 1e-6) for context, (own, lower) in left.items() if context
        }
    rows = sorted(
        (reduce(extend, ngram, 0), probs.get(ngram, 1e-9), backoffs.get(ngram, 1.0))
        for ngram in kept.keys() | backoffs.keys()
    )
    keys, chances, weights = zip(*rows, strict=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(
        path,
        key_steps=np.diff(np.array((0, *keys), np.uint64)),
        log_probs=(np.rint(np.log(chances) * 16) / 16).astype(np.float16),
        backoffs=(np.rint(np.log(weights) * 16) / 16).astype(np.float16),
    )
