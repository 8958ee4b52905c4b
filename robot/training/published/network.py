"""What the two networks share: embeddings, dropout, training and greedy decoding."""

import random
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cache
from typing import ClassVar

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import parametrize

from robot.language.history import HISTORY_TURNS, MAX_WORDS
from robot.training.embeddings import DIMENSIONS as WIDTH
from robot.training.optimising import fast_dtype, optimise
from robot.training.published.batches import BATCH_SIZE, Batch, Vocabulary, batches
from robot.training.published.sequences import END, SYMBOLS, UNKNOWN, Pair, Tokens

__all__ = ["DROPOUT", "MAX_TOKENS", "WIDTH", "Network", "Places", "Words", "normal_embedding", "unpack"]

DROPOUT = 0.1
MAX_TOKENS = 80
_EMBEDDING_DEVIATION = 0.1


@cache
def _masks(size: int, dtype: torch.dtype) -> Tensor:
    kept = torch.rand(size, generator=torch.Generator().manual_seed(size)) >= DROPOUT
    return (kept / (1 - DROPOUT)).to(dtype)


def normal_embedding(count: int) -> nn.Embedding:
    embedding = nn.Embedding(count, WIDTH)
    nn.init.normal_(embedding.weight, std=_EMBEDDING_DEVIATION)
    return embedding


def unpack(steps: Tensor, filled: Tensor) -> Tensor:
    """Packed steps as a padded row for each pair."""
    rows = steps.new_zeros(filled.numel(), steps.shape[1])
    return rows.index_copy(0, filled.flatten().nonzero()[:, 0], steps).view(*filled.shape, -1)


class Words(nn.Module):
    """Pretrained vectors, which common words are free to move away from."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.trained = normal_embedding(len(vocabulary.tokens))
        nn.init.zeros_(self.trained.weight[len(SYMBOLS) :])

    def forward(self, vectors: Tensor, known: Tensor) -> Tensor:
        trained: Tensor = self.trained(known)
        return trained.add(vectors, alpha=_EMBEDDING_DEVIATION * WIDTH**0.5)


class Places(nn.Module):
    """Where a word stands: its utterance, and its place in it."""

    def __init__(self) -> None:
        super().__init__()
        self.turns, self.places = normal_embedding(HISTORY_TURNS + 1), normal_embedding(MAX_WORDS + 2)

    def forward(self, batch: Batch) -> Tensor:
        both: Tensor = self.turns(batch.turns) + self.places(batch.places)
        return both


class Network(nn.Module, ABC):
    RATE: ClassVar[float]
    OUTPUT_WORDS: ClassVar[int]

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.vocabulary = vocabulary

    @staticmethod
    @abstractmethod
    def generated(pair: Pair) -> Iterator[str]:
        """The tokens of the target that must come from the vocabulary."""

    @abstractmethod
    def encode(self, batch: Batch) -> tuple[Tensor, ...]: ...

    @abstractmethod
    def loss(self, batch: Batch) -> Tensor:
        """Summed over the steps."""

    @abstractmethod
    def next_token(self, batch: Batch, encoded: tuple[Tensor, ...], source: Tokens) -> str:
        """The last step's choice, in a batch of one."""

    def drop(self, x: Tensor) -> Tensor:
        """A random slice of masks drawn once: drawing them anew is slow on a CPU."""
        if not self.training:
            return x
        masks = _masks(2 << x.numel().bit_length(), x.dtype)
        start = int(torch.randint(len(masks) - x.numel(), ()))
        return x * masks[start : start + x.numel()].view(x.shape)

    def vocabulary_losses(self, scores: Tensor, batch: Batch) -> Tensor:
        numbers = batch.known[batch.target]
        numbers = numbers.where(numbers < self.vocabulary.output_count, SYMBOLS.index(UNKNOWN))
        return functional.cross_entropy(scores.float(), numbers, reduction="none")

    def fit(self, pairs: Sequence[Pair], steps: int, rng: random.Random, name: str, rate: float) -> None:
        def loss_of(batch: Batch) -> Tensor:
            with torch.autocast("cpu", torch.bfloat16, enabled=fast_dtype() == torch.bfloat16):
                return self.loss(batch) / BATCH_SIZE

        self.train()
        optimise([(self.parameters(), rate)], loss_of, batches(pairs, self.vocabulary, rng), steps, name)

    @torch.no_grad()
    def translate(self, source: Tokens) -> Tokens:
        self.eval()
        tokens: Tokens = ()
        with parametrize.cached():
            encoded = self.encode(self.vocabulary.collate([Pair(source, (END,))]))
            while END not in tokens and len(tokens) < MAX_TOKENS:
                batch = self.vocabulary.collate([Pair(source, (*tokens, END))])
                tokens += (self.next_token(batch, encoded, source),)
        return tokens
