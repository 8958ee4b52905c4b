"""The shipped parser: a pretrained transformer encoder, and a GRU decoder that points at its words."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from robot.language.features import MAX_POSITIONS, TAG_COUNT
from robot.language.symbols import SYMBOLS, Use

WIDTH = 384
_HEADS = 12
_DECODER_HEADS = 6
_HOPS = 2
_REACH = 16  # distances in words are told apart up to here
_DROPOUT = 0.1
PAD = 1


def _heads(x: Tensor, count: int) -> Tensor:
    return x.reshape(x.shape[0], -1, count, WIDTH // count).transpose(1, 2)


def _attend(query: Tensor, key: Tensor, value: Tensor, bias: Tensor, count: int) -> Tensor:
    scores: Tensor = (
        _heads(query, count) @ _heads(key, count).transpose(2, 3) * (WIDTH // count) ** -0.5 + bias
    )
    return (scores.softmax(-1) @ _heads(value, count)).transpose(1, 2).flatten(2)


def _drop(x: Tensor, training: bool) -> Tensor:
    """One mask for a whole sentence: drawing random numbers is slow on a CPU."""
    return x * functional.dropout(x.new_ones(x.shape[0], 1, x.shape[2]), _DROPOUT) if training else x


class EncoderLayer(nn.Module):
    """BERT's layer, with query, key and value in one product."""

    def __init__(self) -> None:
        super().__init__()
        self.qkv, self.mix = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.up, self.down = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.norm1, self.norm2 = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)

    def forward(self, x: Tensor, bias: Tensor) -> Tensor:
        query, key, value = self.qkv(x).split(WIDTH, -1)
        x = self.norm1(x + _drop(self.mix(_attend(query, key, value, bias, _HEADS)), self.training))
        output: Tensor = self.norm2(x + _drop(self.down(functional.gelu(self.up(x))), self.training))
        return output


class Transformer(nn.Module):
    def __init__(self, vocabulary_size: int, layer_count: int) -> None:
        super().__init__()
        self.pieces = nn.Embedding(vocabulary_size, WIDTH)
        self.positions = nn.Embedding(MAX_POSITIONS, WIDTH)
        self.norm = nn.LayerNorm(WIDTH)
        self.layers = nn.ModuleList(EncoderLayer() for _ in range(layer_count))

    def forward(self, pieces: Tensor, extra: Tensor) -> Tensor:
        positions = torch.arange(pieces.shape[1]).clamp(max=MAX_POSITIONS - 1)
        x: Tensor = self.norm(self.pieces(pieces) + self.positions(positions) + extra)
        bias = (pieces == PAD)[:, None, None].to(x.dtype) * -1e4
        for layer in self.layers:
            x = layer(x, bias)
        return x

    def load_pretrained(self, weights: Mapping[str, Tensor], kept_pieces: Sequence[int]) -> None:
        state = {
            "pieces.weight": weights["embeddings.word_embeddings.weight"][list(kept_pieces)],
            "positions.weight": weights["embeddings.position_embeddings.weight"][:MAX_POSITIONS]
            + weights["embeddings.token_type_embeddings.weight"][0],
        }
        names = {
            "qkv": [f"attention.self.{part}" for part in ("query", "key", "value")],
            "mix": ["attention.output.dense"],
            "norm1": ["attention.output.LayerNorm"],
            "up": ["intermediate.dense"],
            "down": ["output.dense"],
            "norm2": ["output.LayerNorm"],
        }
        for kind in ("weight", "bias"):
            state[f"norm.{kind}"] = weights[f"embeddings.LayerNorm.{kind}"]
            for i in range(len(self.layers)):
                for ours, theirs in names.items():
                    parts = [weights[f"encoder.layer.{i}.{name}.{kind}"] for name in theirs]
                    state[f"layers.{i}.{ours}.{kind}"] = torch.cat(parts)
        self.load_state_dict(state)


class Encoder(nn.Module):
    """Runs once an utterance, and prepares all that the decoder's steps need."""

    def __init__(self, vocabulary_size: int, layer_count: int) -> None:
        super().__init__()
        self.transformer = Transformer(vocabulary_size, layer_count)
        self.tags = nn.Embedding(TAG_COUNT, WIDTH)
        self.word_tags = nn.Embedding(TAG_COUNT, WIDTH)
        nn.init.zeros_(self.tags.weight)
        nn.init.normal_(self.word_tags.weight, std=0.1)
        self.word, self.norm = nn.Linear(2 * WIDTH, WIDTH), nn.LayerNorm(WIDTH)
        self.memory, self.key = nn.Linear(WIDTH, 2 * _HOPS * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.symbol_inputs = nn.Parameter(torch.randn(len(SYMBOLS), WIDTH))
        self.symbol_keys = nn.Parameter(torch.randn(len(SYMBOLS), WIDTH) * 0.5)
        self.start, self.use = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, len(Use))

    def forward(self, pieces: Tensor, tags: Tensor, first: Tensor, last: Tensor) -> tuple[Tensor, ...]:
        x = self.transformer(pieces, self.tags(tags))
        edges = [x.gather(1, at[..., None].expand(-1, -1, WIDTH)) for at in (first, last)]
        words = self.norm(self.word(torch.cat(edges, -1)) + self.word_tags(tags.gather(1, first)))
        batch = pieces.shape[0]
        inputs = torch.cat([self.symbol_inputs.expand(batch, -1, -1), words], 1)
        keys = torch.cat([self.symbol_keys.expand(batch, -1, -1), self.key(words)], 1)
        return inputs, self.memory(words), keys, self.start(x[:, 0]).tanh(), self.use(words)


class _Hop(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm1, self.norm2 = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.query, self.mix = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.up, self.down = nn.Linear(WIDTH, 2 * WIDTH), nn.Linear(2 * WIDTH, WIDTH)

    def forward(self, x: Tensor, key: Tensor, value: Tensor, bias: Tensor) -> Tensor:
        seen = _attend(self.query(self.norm1(x)), key, value, bias, _DECODER_HEADS)
        x = x + _drop(self.mix(seen), self.training)
        return x + _drop(self.down(functional.gelu(self.up(self.norm2(x)))), self.training)


class Decoder(nn.Module):
    """Scores every symbol and word as the next step: all steps at once in training, one at run time."""

    def __init__(self) -> None:
        super().__init__()
        self.from_input, self.from_state = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, 3 * WIDTH)
        self.hops = nn.ModuleList(_Hop() for _ in range(_HOPS))
        self.norm = nn.LayerNorm(WIDTH)
        distances = 2 * (2 * _REACH + 1)
        self.attention_bias = nn.Embedding(distances, _DECODER_HEADS)
        self.pointer_bias = nn.Linear(WIDTH, distances)

    def forward(
        self,
        previous: Tensor,
        anchors: Tensor,
        memory: Tensor,
        keys: Tensor,
        state: Tensor,
        padding: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        states = []
        for gates in self.from_input(previous).unbind(1):
            reset, update, new = gates.split(WIDTH, -1)
            old_reset, old_update, old_new = self.from_state(state).split(WIDTH, -1)
            new = (new + (reset + old_reset).sigmoid() * old_new).tanh()
            state = new + (update + old_update).sigmoid() * (state - new)
            states.append(state)
        x = torch.stack(states, 1) + previous
        offsets = torch.arange(memory.shape[1]) - anchors[..., None]
        distance = offsets.clamp(-_REACH, _REACH) + torch.tensor([[_REACH], [3 * _REACH + 1]])
        bias = self.attention_bias(distance).sum(2).permute(0, 3, 1, 2)
        if padding is not None:
            bias = bias - 1e4 * padding[:, None, None]
        parts = torch.split(memory, WIDTH, -1)
        for i, hop in enumerate(self.hops):
            x = hop(x, parts[2 * i], parts[2 * i + 1], bias)
        x = self.norm(x)
        by_distance = self.pointer_bias(x).gather(2, distance.flatten(2)).reshape(distance.shape).sum(2)
        scores = x @ keys.transpose(1, 2) * WIDTH**-0.5
        symbols = len(SYMBOLS)
        return torch.cat([scores[..., :symbols], scores[..., symbols:] + by_distance], -1), state


class PointerNetwork(nn.Module):
    def __init__(self, vocabulary_size: int, layer_count: int) -> None:
        super().__init__()
        self.encoder, self.decoder = Encoder(vocabulary_size, layer_count), Decoder()

    def forward(self, batch: Mapping[str, Tensor]) -> tuple[Tensor, Tensor]:
        """The scores of each step, given the true steps before it, and those of each word's use."""
        inputs, memory, keys, state, uses = self.encoder(
            *(batch[name] for name in ("pieces", "tags", "first", "last"))
        )
        previous = inputs.gather(1, batch["previous"][..., None].expand(-1, -1, WIDTH))
        scores: Tensor = self.decoder(previous, batch["anchors"], memory, keys, state, batch["first"] == 0)[0]
        return scores, uses
