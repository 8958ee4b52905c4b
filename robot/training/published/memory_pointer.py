"""A GRU encoder and decoder, a one-hop memory whose attention is the pointer, and a hard sentinel gate.

As in Mem2Seq (Madotto et al. 2018), which the paper follows, a memory also holds where its word stands.
"""

from collections.abc import Iterator

import torch
from torch import Tensor, nn
from torch.nn import functional

from robot.training.published.batches import Batch, Vocabulary
from robot.training.published.network import WIDTH, Network, Places, Words, unpack
from robot.training.published.sequences import SENTINEL, Pair, Tokens

_INPUT_GAIN = 6.0  # a GRU's weights expect inputs of about unit size


class MemoryPointer(Network):
    RATE = 3e-3
    OUTPUT_WORDS = 300

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__(vocabulary)
        self.words, self.memory_words, self.places = Words(vocabulary), Words(vocabulary), Places()
        self.encoder, self.decoder = (nn.GRU(WIDTH, WIDTH, batch_first=True) for _ in range(2))
        self.output = nn.Linear(WIDTH, vocabulary.output_count)

    @staticmethod
    def generated(pair: Pair) -> Iterator[str]:
        return (token for token in pair.target if token not in pair.source)

    def _inputs(self, batch: Batch, tokens: Tensor) -> Tensor:
        return self.drop(functional.embedding(tokens, self.words(batch.vectors, batch.known) * _INPUT_GAIN))

    def encode(self, batch: Batch) -> tuple[Tensor, ...]:
        memory = functional.embedding(batch.source, self.memory_words(batch.vectors, batch.known))
        return self.encoder(self._inputs(batch, batch.source))[1], memory + self.places(batch)

    def _decode(self, batch: Batch, state: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        """For each step, the scores of the source's words and of the vocabulary."""
        queries = self.decoder(unpack(self._inputs(batch, batch.previous), batch.filled), state)[0]
        return (queries @ memory.mT)[batch.filled].float(), self.output(self.drop(queries[batch.filled]))

    def loss(self, batch: Batch) -> Tensor:
        pointer, vocabulary = self._decode(batch, *self.encode(batch))
        right = batch.source[batch.filled.nonzero()[:, 0]] == batch.target[:, None]  # any mention will do
        right[:, -1] = generated = ~right.any(1)  # the sentinel ends every source
        pointing = pointer.logsumexp(1) - pointer.masked_fill(~right, -1e4).logsumexp(1)
        return (pointing + generated * self.vocabulary_losses(vocabulary, batch)).sum()

    def next_token(self, batch: Batch, encoded: tuple[Tensor, ...], source: Tokens) -> str:
        pointer, vocabulary = self._decode(batch, *encoded)
        mentions = (batch.source.T == batch.source).to(torch.float32)
        word = source[int((mentions @ pointer[-1].softmax(0)).argmax())]
        return self.vocabulary.tokens[int(vocabulary[-1].argmax())] if word == SENTINEL else word
