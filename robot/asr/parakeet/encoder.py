"""Parakeet's FastConformer as an int8 graph: a spectrogram in, a row for every 80 ms out."""

from pathlib import Path

import numpy as np

from robot.asr.parakeet.format import BRIEF_FRAMES, DEPTH, HEAD_WIDTH, MAX_FRAMES, WIDTH, relative_positions
from robot.asr.parakeet.weights import Linear, Weights
from robot.store.graph import Graph, smoothing

_KERNEL_FRAMES = 9


class _Encoder(Graph):
    def __init__(self, weights: Weights, path: Path) -> None:
        super().__init__(path)
        self._weights = weights
        self._distances = relative_positions(MAX_FRAMES)
        x = self._subsample(self.input("mel"))
        count = self.op("Shape", x, end=1)
        # For a longer utterance the brief update is cut to rank 0, which costs next to nothing.
        self._brief_rank = self.op("Where", self.op("LessOrEqual", count, BRIEF_FRAMES), WIDTH, 0)
        self._near = self.op("Sub", [MAX_FRAMES], count), self.op("Add", [MAX_FRAMES - 1], count)
        frames = self.op("Range", 0, self.op("Squeeze", count), 1)
        rows = self.op("Unsqueeze", frames, [1])
        # Where the score of each pair of frames lies, among those of every frame and every distance.
        row_starts = self.op("Mul", rows, self.op("Sub", self.op("Add", count, count), 2))
        self._pairs = self.op("Add", self.op("Add", row_starts, frames), self.op("Sub", count, 1))
        for i in range(DEPTH):
            layer = f"encoder.layers.{i}"
            x = self._feed_forward(x, layer, 1)
            x = self._convolution(self._attention(x, layer), layer)
            x = self._norm(self._feed_forward(x, layer, 2), f"{layer}.norm_out")
        self.output("frames", self._linear(x, "encoder_projector"))

    def _linear(self, x: str, name: str, scale: float = 1) -> str:
        layer, share = self._weights.linear(name), np.float32(scale)
        y = self.product(x, share * layer.matrix, share * layer.bias, layer.peaks)
        if update := self._weights.update(f"{name}.brief"):
            down, up = (
                self.op("Slice", part, [0], self._brief_rank) for part in (update[0], share * update[1].T)
            )
            y = self.op("Gemm", self.op("Gemm", x, down, transB=1), up, y)
        return y

    def _subsample(self, mel: str) -> str:
        x = self.op("Unsqueeze", mel, [0, 1])
        for i in (0, 2, 3, 5, 6):
            name, depthwise = f"encoder.subsampling.layers.{i}", i in (2, 5)
            kernel, bias = (self._weights.published(f"{name}.{part}") for part in ("weight", "bias"))
            reach, groups = kernel.shape[-1] // 2, len(kernel) if depthwise else 1
            x = self.op("Conv", x, kernel, bias, strides=[1 + reach] * 2, pads=[reach] * 4, group=groups)
            x = x if depthwise else self.op("Relu", x)
        x = self.op("Flatten", self.op("Transpose", x, perm=[0, 2, 1, 3]), axis=2)
        return self._linear(x, "encoder.subsampling.linear")

    def _norm(self, x: str, name: str, divisors: np.ndarray | int = 1) -> str:
        scale, shift = (self._weights.published(f"{name}.{part}") / divisors for part in ("weight", "bias"))
        return self.op("LayerNormalization", x, scale, shift)

    def _normed_product(self, x: str, norm: str, layer: Linear) -> str:
        """The smoothing costs nothing here, as part of the norm."""
        factors = 1 if layer.peaks is None else smoothing(layer.matrix, layer.peaks)
        return self.product(self._norm(x, norm, factors), layer.matrix * factors, layer.bias)

    def _feed_forward(self, x: str, layer: str, half: int) -> str:
        name = f"{layer}.feed_forward{half}"
        opened = self._normed_product(
            x, f"{layer}.norm_feed_forward{half}", self._weights.linear(f"{name}.linear1")
        )
        return self.op(
            "Add", x, self._linear(self.op("QuickGelu", opened, alpha=1.0), f"{name}.linear2", 0.5)
        )

    def _attention(self, x: str, layer: str) -> str:
        name, weights, scale = f"{layer}.self_attn", self._weights, np.float32(HEAD_WIDTH**-0.5)
        query, keys, values = (weights.linear(f"{name}.{part}_proj") for part in "qkv")
        by_content, by_distance = (weights.published(f"{name}.bias_{part}").ravel() for part in "uv")
        joint = Linear(
            np.concatenate([query.matrix * scale, keys.matrix, values.matrix]),
            np.concatenate([(query.bias + by_content) * scale, keys.bias, values.bias]),
            query.peaks,
        )
        rows = self.op(
            "Reshape", self._normed_product(x, f"{layer}.norm_self_att", joint), [0, -1, HEAD_WIDTH]
        )
        q, k, v = self.split(self.op("Transpose", rows, perm=[1, 0, 2]), 3, axis=0)
        table = self._distances @ weights.published(f"{name}.relative_k_proj.weight").T
        table = table.reshape(len(table), -1, HEAD_WIDTH).transpose(1, 0, 2).astype(np.float16)
        near = self.op(
            "Transpose", self.op("Cast", self.op("Slice", table, *self._near, [1]), to=1), perm=[0, 2, 1]
        )
        moved = self.op("Add", q, ((by_distance - by_content) * scale).reshape(-1, 1, HEAD_WIDTH))
        scores = self.op(
            "Add",
            self.op("MatMul", q, self.op("Transpose", k, perm=[0, 2, 1])),
            self.op("Gather", self.op("Flatten", self.op("MatMul", moved, near)), self._pairs, axis=1),
        )
        mixed = self.op("Transpose", self.op("MatMul", self.op("Softmax", scores), v), perm=[1, 0, 2])
        return self.op("Add", x, self._linear(self.op("Flatten", mixed), f"{name}.o_proj"))

    def _convolution(self, x: str, layer: str) -> str:
        name, weights = f"{layer}.conv", self._weights
        opening = weights.linear(f"{name}.pointwise_conv1")
        signal, gate = self.split(self._normed_product(x, f"{layer}.norm_conv", opening), 2)
        mean, variance, scale, shift = (
            weights.published(f"{name}.norm.{part}")
            for part in ("running_mean", "running_var", "weight", "bias")
        )
        scale = scale / np.sqrt(variance + np.float32(1e-5))
        kernel = weights.published(f"{name}.depthwise_conv.weight") * scale[:, None, None]
        # As an image one row high: onnxruntime's fast depthwise kernels are for two dimensions.
        image = self.op(
            "Unsqueeze", self.op("Transpose", self.op("Mul", signal, self.op("Sigmoid", gate))), [0, 2]
        )
        pads = [0, _KERNEL_FRAMES // 2] * 2
        image = self.op("Conv", image, kernel[:, :, None], shift - mean * scale, pads=pads, group=len(kernel))
        hidden = self.op("QuickGelu", self.op("Transpose", self.op("Squeeze", image, [0, 2])), alpha=1.0)
        return self.op("Add", x, self._linear(hidden, f"{name}.pointwise_conv2"))


def write_encoder(weights: Weights, path: Path) -> None:
    _Encoder(weights, path).save()
