"""Parakeet in PyTorch, frozen, with the adapter's trainable parts."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional

from robot.asr.parakeet.format import (
    DECODER_WIDTH,
    DEPTH,
    HEAD_WIDTH,
    MAX_FRAMES,
    WIDTH,
    relative_positions,
    spectrogram,
)
from robot.training.speech.voices import Samples


def _heads(x: Tensor) -> Tensor:
    return torch.unflatten(x, -1, (-1, HEAD_WIDTH)).transpose(-3, -2)


class Parakeet:
    """`adapter` holds the parts that `robot.asr.parakeet.weights` describes."""

    def __init__(self, path: Path, dtype: torch.dtype) -> None:
        self.dtype = dtype
        with safe_open(path, "pt") as file:
            published = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        self.weights = {
            name: tensor.squeeze(-1).to(dtype)
            if tensor.ndim > 1 and "encoder." in name and "subsampling.layers" not in name
            else tensor.clone()
            for name, tensor in published.items()
        }
        distances = torch.from_numpy(relative_positions(MAX_FRAMES)).to(dtype)
        self._positions = [
            _heads(distances @ self.weights.pop(f"encoder.layers.{i}.self_attn.relative_k_proj.weight").T)
            for i in range(DEPTH)
        ]
        self._lstm = nn.LSTM(DECODER_WIDTH, DECODER_WIDTH, 2, batch_first=True).requires_grad_(False)
        self._lstm.load_state_dict(
            {name: self.weights[f"decoder.lstm.{name}"] for name in self._lstm.state_dict()}
        )
        self.adapter: dict[str, nn.Parameter] = {}
        self.kept: dict[str, Tensor] = {}  # of a pruned layer, its `.rows` or `.columns`
        self.seen: dict[str, Tensor] | None = None  # if set, collects each linear layer's input

    def linear(self, name: str, x: Tensor) -> Tensor:
        matrix = self.weights[f"{name}.weight"]
        x = x.to(matrix.dtype)
        if self.seen is not None:
            self.seen[name] = x
        bias = self.adapter.get(f"{name}.shift", self.weights.get(f"{name}.bias"))
        y = functional.linear(x, matrix, None if bias is None else bias.to(x.dtype))
        for update in (name, f"{name}.brief"):
            if f"{update}.down" in self.adapter:
                down, up = (self.adapter[f"{update}.{part}"].to(x.dtype) for part in ("down", "up"))
                y = torch.addmm(y.flatten(0, 1), x.flatten(0, 1) @ down.T, up.T).view_as(y)
        return y

    def _norm(self, name: str, x: Tensor) -> Tensor:
        return functional.layer_norm(
            x, (WIDTH,), self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        )

    def _subsample(self, mel: Tensor) -> Tensor:
        x = mel[:, None].to(self.dtype).contiguous(memory_format=torch.channels_last)
        for i in (0, 2, 3, 5, 6):
            kernel, bias = (
                self.weights[f"encoder.subsampling.layers.{i}.{part}"].to(self.dtype)
                for part in ("weight", "bias")
            )
            size = kernel.shape[-1]
            x = functional.conv2d(
                x, kernel, bias, 1 + size // 2, size // 2, groups=x.shape[1] // kernel.shape[1]
            )
            x = x if i in (2, 5) else x.relu_()
        return self.linear("encoder.subsampling.linear", x.transpose(1, 2).flatten(2)).float()

    def _feed_forward(self, layer: str, half: int, x: Tensor) -> Tensor:
        name = f"{layer}.feed_forward{half}"
        hidden = self.linear(f"{name}.linear1", self._norm(f"{layer}.norm_feed_forward{half}", x))
        return x.add(self.linear(f"{name}.linear2", functional.silu(hidden)), alpha=0.5)

    def _attention(self, name: str, x: Tensor, positions: Tensor) -> Tensor:
        x, count = x.to(self.dtype), x.shape[1]
        query, keys, values = (_heads(self.linear(f"{name}.{part}_proj", x)).float() for part in "qkv")
        near = positions[:, MAX_FRAMES - count : MAX_FRAMES + count - 1].float()
        by_distance = (query + self.weights[f"{name}.bias_v"][:, None]) @ near.mT
        columns = count - 1 - torch.arange(count)[:, None] + torch.arange(count)
        scores = (query + self.weights[f"{name}.bias_u"][:, None]) @ keys.mT
        scores = scores + by_distance.gather(-1, columns.expand_as(scores))
        mixed = (scores * HEAD_WIDTH**-0.5).softmax(-1) @ values
        return self.linear(f"{name}.o_proj", mixed.transpose(1, 2).flatten(2))

    def _convolution(self, name: str, x: Tensor) -> Tensor:
        x = functional.glu(self.linear(f"{name}.pointwise_conv1", x)).float()
        kernel = self.weights[f"{name}.depthwise_conv.weight"].float()
        x = functional.conv2d(x.mT[:, :, None], kernel[:, :, None], padding=(0, 4), groups=WIDTH)[:, :, 0].mT
        mean, variance, scale, shift = (
            self.weights[f"{name}.norm.{part}"] for part in ("running_mean", "running_var", "weight", "bias")
        )
        scale = scale / (variance + 1e-5).sqrt()
        return self.linear(
            f"{name}.pointwise_conv2", functional.silu(torch.addcmul(shift - mean * scale, x, scale))
        )

    def encode(self, clips: Sequence[Samples]) -> Tensor:
        """Of clips of one length."""
        x = self._subsample(torch.from_numpy(np.stack([spectrogram(clip) for clip in clips])))
        for i, positions in enumerate(self._positions):
            layer = f"encoder.layers.{i}"
            x = self._feed_forward(layer, 1, x)
            x = x + self._attention(f"{layer}.self_attn", self._norm(f"{layer}.norm_self_att", x), positions)
            x = x + self._convolution(f"{layer}.conv", self._norm(f"{layer}.norm_conv", x))
            x = self._norm(f"{layer}.norm_out", self._feed_forward(layer, 2, x))
        return self.linear("encoder_projector", x)

    @torch.no_grad()
    def predict(self, pieces: Tensor) -> Tensor:
        """What the decoder expects after each piece."""
        return self.linear(
            "decoder.decoder_projector", self._lstm(self.weights["decoder.embedding.weight"][pieces])[0]
        )
