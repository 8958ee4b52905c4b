"""Frozen sentence embeddings: the mean of the vectors of a sentence's word pieces."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from robot.italian.words import Sentence, without_marks


@dataclass(frozen=True, eq=False)
class SentenceVectors:
    tokenizer: Tokenizer
    table: NDArray[np.float16]

    @staticmethod
    def load(folder: Path) -> "SentenceVectors":
        return SentenceVectors(
            Tokenizer.from_file(str(folder / "tokenizer.json")), np.load(folder / "vectors.npy")
        )

    def save(self, folder: Path) -> None:
        self.tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
        np.save(folder / "vectors.npy", self.table)

    def __call__(self, sentence: Sentence) -> NDArray[np.float32]:
        pieces = self.tokenizer.encode(" ".join(without_marks(sentence.words))).ids
        mean: NDArray[np.float32] = self.table[pieces or [0]].mean(0, dtype=np.float32)
        return mean
