"""Write the trained spotter as an int8 graph: a spectrogram in, the log-odds of a stop out."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from robot.asr.stop_word import WINDOW_FRAMES
from robot.store.graph import Floats, Graph
from robot.training.spotter.encoder import DEPTH, HEAD_WIDTH


class _Spotter(Graph):
    def __init__(self, arrays: Mapping[str, Floats], head: Sequence[Floats], path: Path) -> None:
        super().__init__(path)
        self._arrays = arrays
        x = self.op("Unsqueeze", self.op("Transpose", self.input("mel")), [0])
        for name, stride in (("encoder.conv1", 1), ("encoder.conv2", 2)):
            x = self.op(
                "FastGelu", self.op("Conv", x, *self._parameters(name), strides=[stride], pads=[1, 1])
            )
        x = self.op("Transpose", self.op("Squeeze", x, [0]))
        x = self.op("Add", x, arrays["encoder.embed_positions.weight"][: WINDOW_FRAMES // 2])
        for layer in (f"encoder.layers.{i}" for i in range(DEPTH)):
            x = self.op(
                "Add",
                x,
                self._attention(self._norm(x, f"{layer}.self_attn_layer_norm"), f"{layer}.self_attn"),
            )
            hidden = self.op(
                "FastGelu", self._linear(self._norm(x, f"{layer}.final_layer_norm"), f"{layer}.fc1")
            )
            x = self.op("Add", x, self._linear(hidden, f"{layer}.fc2"))
        hidden = self.op("Relu", self.op("Gemm", self._norm(x, "encoder.layer_norm"), *head[:2]))
        self.output("log_odds", self.op("ReduceMax", self.op("Gemm", hidden, *head[2:])))

    def _parameters(self, name: str) -> tuple[Floats, Floats]:
        return self._arrays[f"{name}.weight"], self._arrays[f"{name}.bias"]

    def _norm(self, x: str, name: str) -> str:
        return self.op("LayerNormalization", x, *self._parameters(name))

    def _linear(self, x: str, name: str) -> str:
        weight, up, down, peaks = (
            self._arrays[f"{name}.{part}"] for part in ("weight", "up", "down", "peaks")
        )
        return self.product(x, weight + up @ down, self._arrays.get(f"{name}.bias"), peaks)

    def _attention(self, x: str, name: str) -> str:
        query, keys, values = (
            self.op(
                "Transpose",
                self.op("Reshape", self._linear(x, f"{name}.{part}_proj"), [0, -1, HEAD_WIDTH]),
                perm=[1, 0, 2],
            )
            for part in "qkv"
        )
        keys = self.op(
            "Transpose", self.op("Concat", self._arrays[f"{name}.keys"], keys, axis=1), perm=[0, 2, 1]
        )
        values = self.op("Concat", self._arrays[f"{name}.values"], values, axis=1)
        counts = np.pad(self._arrays[f"{name}.log_counts"], ((0, 0), (0, WINDOW_FRAMES // 2)))[:, None]
        scores = self.op("Mul", self.op("MatMul", query, keys), np.float32(HEAD_WIDTH**-0.5))
        mixed = self.op("MatMul", self.op("Softmax", self.op("Add", scores, counts)), values)
        return self._linear(
            self.op("Flatten", self.op("Transpose", mixed, perm=[1, 0, 2])), f"{name}.out_proj"
        )


def write_spotter(arrays: Mapping[str, Floats], head: Sequence[Floats], path: Path) -> None:
    """`arrays` are the published weights, the adapter's parts and the peaks."""
    path.parent.mkdir(parents=True, exist_ok=True)
    _Spotter(arrays, head, path).save()
