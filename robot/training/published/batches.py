"""Pairs as tensors. The sources of a batch have one length, so that none is padded."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import torch
from torch import Tensor

from robot.training.embeddings import WordVectors
from robot.training.published.sequences import SEPARATOR, START, SYMBOLS, UNKNOWN, Pair

BATCH_SIZE = 48
_KNOWN_WORDS = 4000
_LEAST_COUNT = 3


@dataclass(frozen=True)
class Batch:
    """Tokens are numbered within the batch. Targets are packed end to end, as `filled` lays them out."""

    vectors: Tensor  # pretrained, for each distinct token
    known: Tensor  # its number in the vocabulary
    source: Tensor  # (pairs, words)
    turns: Tensor  # how many utterances ago each word was said
    places: Tensor  # its place in that utterance
    previous: Tensor  # (steps,)
    target: Tensor  # (steps,)
    filled: Tensor  # (pairs, longest target)


class Vocabulary:
    """The tokens that have trained vectors. The first `output_count` of them can be generated."""

    def __init__(self, tokens: Sequence[str], output_count: int, vectors: WordVectors) -> None:
        self.tokens, self.output_count, self._vectors = list(tokens), output_count, vectors
        self._numbers = {token: i for i, token in enumerate(tokens)}

    @classmethod
    def count(
        cls, pairs: Sequence[Pair], outputs: Iterable[str], size: int, vectors: WordVectors
    ) -> "Vocabulary":
        def commonest(words: Iterable[str], limit: int) -> list[str]:
            return [word for word, count in Counter(words).most_common(limit) if count >= _LEAST_COUNT]

        generated = dict.fromkeys([*SYMBOLS, *commonest(outputs, size)])
        heard = commonest(chain.from_iterable(pair.source for pair in pairs), _KNOWN_WORDS)
        return cls(list(generated | dict.fromkeys(heard)), len(generated), vectors)

    def pretrained(self, tokens: Sequence[str]) -> Tensor:
        """Symbols are no words, and have none."""
        return self._vectors(tokens) * torch.from_numpy(np.array([[not t.isupper()] for t in tokens]))

    def collate(self, pairs: Sequence[Pair]) -> Batch:
        local: defaultdict[str, int] = defaultdict(lambda: len(local))

        def numbered(rows: Iterable[Iterable[str]]) -> Tensor:
            return torch.from_numpy(np.fromiter(map(local.__getitem__, chain.from_iterable(rows)), np.int64))

        source = numbered(pair.source for pair in pairs).view(len(pairs), -1)
        previous = numbered((START, *pair.target[:-1]) for pair in pairs)
        target = numbered(pair.target for pair in pairs)
        breaks, columns = source == local[SEPARATOR], torch.arange(source.shape[1])
        lengths = torch.tensor([len(pair.target) for pair in pairs])
        unknown = self._numbers[UNKNOWN]
        return Batch(
            vectors=self.pretrained(list(local)),
            known=torch.tensor([self._numbers.get(token, unknown) for token in local]),
            source=source,
            turns=breaks.sum(1, keepdim=True) - breaks.cumsum(1),
            places=columns - torch.where(breaks, columns, -1).cummax(1).values,
            previous=previous,
            target=target,
            filled=torch.arange(int(lengths.max())) < lengths[:, None],
        )


def batches(pairs: Sequence[Pair], vocabulary: Vocabulary, rng: random.Random) -> Iterator[Batch]:
    """Without end."""
    by_length: dict[int, list[Pair]] = defaultdict(list)
    while True:
        for pair in rng.sample(pairs, len(pairs)):
            group = by_length[len(pair.source)]
            group.append(pair)
            if len(group) == min(BATCH_SIZE, len(pairs)):
                yield vocabulary.collate(by_length.pop(len(pair.source)))
