"""A context as the arrays that the encoder takes, in training and at run time alike."""

from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from robot.language.history import HISTORY_TURNS, KINDS, Context

Ids = NDArray[np.int64]
MAX_POSITIONS = 256
TAG_COUNT = len(KINDS) * (HISTORY_TURNS + 1)
_MAX_WORD_PIECES = 6
_BEGIN, _SEPARATOR = 0, 2


class Featuriser:
    def __init__(self, tokenizer_path: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer_path))
        self._pieces = lru_cache(maxsize=20_000)(self._cut)

    def _cut(self, word: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(word, add_special_tokens=False).ids or [_SEPARATOR]
        # The ending carries gender, number and clitics, so an over-long word loses its middle.
        return ids if len(ids) <= _MAX_WORD_PIECES else ids[: _MAX_WORD_PIECES - 2] + ids[-2:]

    def __call__(self, context: Context) -> dict[str, Ids]:
        pieces, tags, first, last = [_BEGIN], [0], [], []
        for i, (word, kind, age) in enumerate(zip(context.words, context.kinds, context.ages, strict=True)):
            cut = self._pieces(word)
            first.append(len(pieces))
            pieces += cut
            last.append(len(pieces) - 1)
            if i == context.utterance_length - 1:
                pieces.append(_SEPARATOR)
            tags += [age * len(KINDS) + KINDS.index(kind)] * (len(pieces) - len(tags))
        rows = {"pieces": pieces, "tags": tags, "first": first, "last": last}
        return {name: np.array(row, np.int64) for name, row in rows.items()}
