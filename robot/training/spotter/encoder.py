"""The first layers of Whisper tiny's encoder in PyTorch, frozen, with the spotter's trainable parts.

Whisper was trained on 30 s windows, and on shorter ones it misses the padding that it
would attend to. Each attention therefore gets a few stored keys and values that stand in for it.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from robot.asr.stop_word import WINDOW_FRAMES, spectrogram
from robot.training.speech.voices import Samples

DEPTH = 3
HEAD_WIDTH = 64


def hub_weights() -> dict[str, Tensor]:
    weights = load_file(hf_hub_download("openai/whisper-tiny", "model.safetensors"))
    return {name.removeprefix("model."): tensor for name, tensor in weights.items()}


def mel_batch(clips: Sequence[Samples], frame_count: int = WINDOW_FRAMES) -> Tensor:
    return torch.from_numpy(np.stack([spectrogram(clip, frame_count) for clip in clips]))


def heads(x: Tensor) -> Tensor:
    return x.reshape(*x.shape[:2], -1, HEAD_WIDTH).transpose(1, 2)


class Encoder:
    """`adapter` holds, by the name of the part that they change: `.down` and `.up`, a low-rank update
    of a linear layer; `.keys`, `.values` and `.log_counts`, an attention's stand-ins for padding."""

    def __init__(self, weights: Mapping[str, Tensor], dtype: torch.dtype = torch.bfloat16) -> None:
        self.weights = {name: tensor.to(dtype) for name, tensor in weights.items()}
        self.dtype = dtype
        self.adapter: dict[str, nn.Parameter] = {}
        self.seen: dict[str, Tensor] | None = None  # if set, collects each linear layer's input and output

    def new_low_rank(self, rank: int) -> dict[str, nn.Parameter]:
        """An update for each linear layer of the encoder, which starts as no change."""
        parts = {}
        for key, weight in self.weights.items():
            if key.startswith(tuple(f"encoder.layers.{i}." for i in range(DEPTH))) and weight.ndim == 2:
                name, (outputs, inputs) = key.removesuffix(".weight"), weight.shape
                parts[f"{name}.down"] = nn.Parameter(torch.randn(rank, inputs) * inputs**-0.5)
                parts[f"{name}.up"] = nn.Parameter(torch.zeros(outputs, rank))
        return parts

    def linear(self, name: str, x: Tensor) -> Tensor:
        x = x.to(self.dtype)
        y = functional.linear(x, self.weights[f"{name}.weight"], self.weights.get(f"{name}.bias"))
        if f"{name}.down" in self.adapter:
            y = (
                y
                + x
                @ self.adapter[f"{name}.down"].to(self.dtype).T
                @ self.adapter[f"{name}.up"].to(self.dtype).T
            )
        if self.seen is not None:
            self.seen[f"{name}.input"], self.seen[name] = x, y
        return y

    def _norm(self, name: str, x: Tensor) -> Tensor:
        scale, shift = self.weights[f"{name}.weight"].float(), self.weights[f"{name}.bias"].float()
        return functional.layer_norm(x, x.shape[-1:], scale, shift)

    def _attention(self, name: str, x: Tensor) -> Tensor:
        query = heads(self.linear(f"{name}.q_proj", x))
        keys, values = (heads(self.linear(f"{name}.{part}_proj", x)) for part in "kv")
        if f"{name}.keys" in self.adapter:
            bias = functional.pad(self.adapter[f"{name}.log_counts"], (0, keys.shape[2]))[:, None]
            keys, values = (
                torch.cat([self.adapter[f"{name}.{part}"].to(self.dtype).expand(len(x), -1, -1, -1), own], 2)
                for part, own in (("keys", keys), ("values", values))
            )
            mixed = (query * HEAD_WIDTH**-0.5 @ keys.mT + bias.to(self.dtype)).softmax(-1) @ values
        else:
            mixed = functional.scaled_dot_product_attention(query, keys, values)
        return self.linear(f"{name}.out_proj", mixed.transpose(1, 2).flatten(2))

    def _layer(self, name: str, x: Tensor) -> Tensor:
        normed = self._norm(f"{name}.self_attn_layer_norm", x)
        x = x + self._attention(f"{name}.self_attn", normed)
        hidden = functional.gelu(self.linear(f"{name}.fc1", self._norm(f"{name}.final_layer_norm", x)))
        return x + self.linear(f"{name}.fc2", hidden)

    def encode(self, mel: Tensor) -> Tensor:
        x = mel.to(self.dtype).mT
        for name, stride in (("encoder.conv1", 1), ("encoder.conv2", 2)):
            x = functional.gelu(
                functional.conv1d(x, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"], stride, 1)
            )
        x = x.mT.float() + self.weights["encoder.embed_positions.weight"][: x.shape[2]]
        for i in range(DEPTH):
            x = self._layer(f"encoder.layers.{i}", x)
        return self._norm("encoder.layer_norm", x)
