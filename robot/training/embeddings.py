"""Word vectors from the multilingual encoder's pieces. Like fastText's, they exist for any word."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from robot.training.pretrained import cut_vocabulary, encoder_weights, italian_words

DIMENSIONS = 256
_PIECES = 30_000  # more than Italian uses
_NEIGHBOURS = 5


def piece_vectors(kept_pieces: Sequence[int], dimensions: int) -> Tensor:
    """A row for each piece that `cut_vocabulary` kept: its principal components, of mean square 1."""
    vectors = encoder_weights()["embeddings.word_embeddings.weight"][list(kept_pieces)]
    vectors = vectors - vectors.mean(0)
    axes: Tensor = torch.linalg.eigh(vectors.T @ vectors).eigenvectors.flip(1)[:, :dimensions]
    axes = axes * axes.sum(0).sign()  # an eigenvector's sign is arbitrary, and saved models depend on it
    reduced = vectors @ axes
    return reduced / reduced.square().mean().sqrt()


class WordVectors:
    """A word is the sum of its pieces, weighted by their length so that the stem outweighs the ending."""

    def __init__(self, tokenizer: Tokenizer, pieces: Tensor) -> None:
        self._tokenizer, self._pieces = tokenizer, pieces
        self._vector = lru_cache(maxsize=100_000)(self._compose)

    def _compose(self, word: str) -> Tensor:
        cut = self._tokenizer.encode(word, add_special_tokens=False)
        weights = torch.tensor([float(len(piece)) for piece in cut.tokens])
        return functional.normalize(weights @ self._pieces[cut.ids], dim=0)

    def __call__(self, words: Iterable[str]) -> Tensor:
        """A row of length 1 for each word."""
        return torch.stack([self._vector(word) for word in words])


@cache
def word_vectors() -> WordVectors:
    """Cut by the dictionary alone, so that a word's vector does not change as the corpus grows."""
    tokenizer, kept = cut_vocabulary((), italian_words(), _PIECES)
    return WordVectors(tokenizer, piece_vectors(kept, DIMENSIONS))


def nearest_neighbours(words: Iterable[str], vectors: WordVectors | None = None) -> dict[str, list[str]]:
    """For each word, the five closest of the others by cosine. Numbers and marks are left out."""
    distinct = sorted({word for word in words if word.isalpha()})
    if len(distinct) < 2:
        return {}
    table = (vectors or word_vectors())(distinct)
    count = min(_NEIGHBOURS + 1, len(distinct))
    nearest = torch.cat([(block @ table.T).topk(count).indices for block in torch.split(table, 1000)])
    return {
        word: [distinct[i] for i in row if distinct[i] != word][:_NEIGHBOURS]
        for word, row in zip(distinct, nearest.tolist(), strict=True)
    }
