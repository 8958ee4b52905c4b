"""Convolutional sequence to sequence (Gehring et al. 2017), sized as Fairseq's `fconv_iwslt_de_en`.

The paper used Fairseq's default of 20 + 20 layers, 512 wide, which one CPU core cannot train. To make
up for a short training, this one has what Fairseq offers as options: pretrained embeddings, shared
with the output layer, and an unknown word replaced by the word most attended to. It trains with Adam.
"""

from collections.abc import Iterator

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.parametrizations import weight_norm

from robot.training.published.batches import Batch, Vocabulary
from robot.training.published.network import (
    DROPOUT,
    MAX_TOKENS,
    WIDTH,
    Network,
    Places,
    Words,
    normal_embedding,
    unpack,
)
from robot.training.published.sequences import UNKNOWN, Pair, Tokens

_ENCODER_LAYERS, _DECODER_LAYERS = 4, 3
_KERNEL = 3
_HALF = 0.5**0.5  # keeps the variance of a sum of two


def _linear(inputs: int = WIDTH, outputs: int = WIDTH, gain: float = 1.0) -> nn.Module:
    layer = nn.Linear(inputs, outputs)
    nn.init.normal_(layer.weight, std=(gain / inputs) ** 0.5)
    nn.init.zeros_(layer.bias)
    normalised: nn.Module = weight_norm(layer)
    return normalised


def _convolutions(count: int) -> nn.ModuleList:
    """As products with a window of inputs. A gated linear unit quarters the variance, hence the 4."""
    return nn.ModuleList(_linear(_KERNEL * WIDTH, 2 * WIDTH, 4 * (1 - DROPOUT)) for _ in range(count))


class Convolutional(Network):
    RATE = 3e-3
    OUTPUT_WORDS = 2500

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__(vocabulary)
        self.words, self.places, self.steps = Words(vocabulary), Places(), normal_embedding(MAX_TOKENS)
        self.encoder, self.decoder = _convolutions(_ENCODER_LAYERS), _convolutions(_DECODER_LAYERS)
        self.encoder_in, self.decoder_in = _linear(gain=1 - DROPOUT), _linear(gain=1 - DROPOUT)
        self.encoder_out, self.decoder_out = _linear(), _linear()
        self.queries = nn.ModuleList(_linear() for _ in self.decoder)
        self.answers = nn.ModuleList(_linear() for _ in self.decoder)
        self._output_vectors = vocabulary.pretrained(vocabulary.tokens[: vocabulary.output_count])

    @staticmethod
    def generated(pair: Pair) -> Iterator[str]:
        return iter(pair.target)

    def _embed(self, batch: Batch, tokens: Tensor, positions: Tensor) -> Tensor:
        return self.drop(functional.embedding(tokens, self.words(batch.vectors, batch.known)) + positions)

    def encode(self, batch: Batch) -> tuple[Tensor, ...]:
        """The attention's keys and values, and the output layer."""
        embedded = self._embed(batch, batch.source, self.places(batch))
        x = self.encoder_in(embedded)
        for convolution in self.encoder:
            y = self.drop(x)
            before, after = functional.pad(y, (0, 0, 1, -1)), functional.pad(y, (0, 0, -1, 1))
            x = (x + functional.glu(convolution(torch.cat([before, y, after], 2)))) * _HALF
        keys = self.encoder_out(x)
        output = self.words(self._output_vectors, torch.arange(self.vocabulary.output_count))
        return keys, (keys + embedded.to(keys.dtype)) * _HALF, output

    def _decode(self, batch: Batch, keys: Tensor, values: Tensor, output: Tensor) -> tuple[Tensor, Tensor]:
        """The vocabulary's scores for the packed steps, and the attention summed over the layers."""
        steps = batch.filled.nonzero()[:, 1]
        packed = batch.filled.flatten().nonzero()[:, 0]
        embedded = self._embed(batch, batch.previous, self.steps(steps.clamp(max=MAX_TOKENS - 1)))
        x = self.decoder_in(embedded)
        embedded, attended = embedded.to(x.dtype), torch.zeros(())
        for convolution, query, answer in zip(self.decoder, self.queries, self.answers, strict=True):
            y = self.drop(x)
            past = [y.roll(back, 0) * (steps >= back)[:, None].to(y.dtype) for back in range(1, _KERNEL)]
            y = functional.glu(convolution(torch.cat([y, *past], 1)))
            attention = (unpack((query(y) + embedded) * _HALF, batch.filled) @ keys.mT).softmax(2)
            seen = (attention @ values).flatten(0, 1).index_select(0, packed) * keys.shape[1] ** 0.5
            x = (x + (y + answer(seen)) * _HALF) * _HALF
            attended = attended + attention.detach()
        return self.drop(self.decoder_out(x)) @ output.T, attended

    def loss(self, batch: Batch) -> Tensor:
        return self.vocabulary_losses(self._decode(batch, *self.encode(batch))[0], batch).sum()

    def next_token(self, batch: Batch, encoded: tuple[Tensor, ...], source: Tokens) -> str:
        scores, attention = self._decode(batch, *encoded)
        token = self.vocabulary.tokens[int(scores[-1].argmax())]
        if token != UNKNOWN:
            return token
        is_word = torch.tensor([word[0].isalnum() for word in source])
        return source[int((attention[0, -1] * is_word).argmax())] if is_word.any() else token
