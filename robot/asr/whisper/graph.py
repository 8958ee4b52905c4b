"""Write Whisper's layers as ONNX nodes, quantizing each weight as it is read."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike, NDArray
from onnx import helper, numpy_helper

from robot.asr.whisper.format import HEAD_WIDTH

Floats = NDArray[np.float32]
# With 7-bit weights, sums of products cannot saturate on x86 without VNNI.
_WEIGHT_LIMIT = 63
_ORT_OPERATORS = ("DynamicQuantizeMatMul", "FastGelu")


class Graph:
    """Values are rows of tokens or frames; attention splits them into [head, row, 64]."""

    def __init__(
        self, weight: Callable[[str], Floats], adapter: Mapping[str, NDArray[Any]], path: Path
    ) -> None:
        self.weight, self._adapter, self._path = weight, adapter, path
        self.width = len(weight("encoder.layer_norm.bias"))
        self.heads = self.width // HEAD_WIDTH
        self._graph = helper.make_graph([], "whisper", [], [])
        # Weights go straight to a file beside the graph, so they are never all in memory.
        self._data = path.with_suffix(".weights")
        self._data.write_bytes(b"")

    def input(self, name: str, dtype: type[np.generic] = np.float32) -> str:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._graph.input.append(helper.make_tensor_value_info(name, kind, None))
        return name

    def output(self, name: str, value: str) -> None:
        self._graph.node.append(helper.make_node("Identity", [value], [name]))
        self._graph.output.append(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None))

    def constant(self, value: ArrayLike) -> str:
        tensor = numpy_helper.from_array(np.asarray(value), f"c{len(self._graph.initializer)}")
        if len(tensor.raw_data) > 1 << 16:
            with self._data.open("ab") as file:
                onnx.external_data_helper.set_external_data(
                    tensor, self._data.name, file.tell(), len(tensor.raw_data)
                )
                file.write(tensor.raw_data + bytes(-len(tensor.raw_data) % 4096))
            tensor.ClearField("raw_data")
        self._graph.initializer.append(tensor)
        return str(tensor.name)

    def op(self, kind: str, *inputs: str | ArrayLike, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        output = f"v{len(self._graph.node)}"
        domain = "com.microsoft" if kind in _ORT_OPERATORS else None
        self._graph.node.append(helper.make_node(kind, names, [output], domain=domain, **attributes))
        return output

    def adapted(self, name: str) -> Floats:
        return self._adapter[name].astype(np.float32)

    def product(self, x: str, matrix: Floats, bias: Floats, peaks: Floats) -> str:
        """x·matrixᵀ + bias in int8. Outlier channels of x are scaled down, and the matrix up to match."""
        smoothing = np.sqrt(peaks / np.abs(matrix).max(0).clip(1e-5))
        matrix = matrix * smoothing
        scales = np.abs(matrix).max(1).clip(1e-8) / _WEIGHT_LIMIT
        quantized = np.rint(matrix.T / scales).astype(np.int8)
        return self.op("DynamicQuantizeMatMul", self.op("Mul", x, 1 / smoothing), quantized, scales, "", bias)

    def linear(self, x: str, *names: str) -> str:
        """Several layers on one input become one product, their outputs side by side."""
        matrices, biases = [], []
        for name in names:
            matrix = self.weight(f"{name}.weight")
            if f"{name}.down" in self._adapter:
                matrix = matrix + self.adapted(f"{name}.up") @ self.adapted(f"{name}.down")
            scale = np.float32(HEAD_WIDTH**-0.5 if name.endswith("q_proj") else 1)
            matrices.append(matrix * scale)
            biases.append(
                np.zeros(len(matrix), np.float32)
                if name.endswith("k_proj")
                else self.weight(f"{name}.bias") * scale
            )
        return self.product(
            x, np.concatenate(matrices), np.concatenate(biases), self.adapted(f"{names[0]}.peaks")
        )

    def norm(self, x: str, name: str) -> str:
        return self.op("LayerNormalization", x, self.weight(f"{name}.weight"), self.weight(f"{name}.bias"))

    def project(self, x: str, attention: str, parts: str) -> Sequence[str]:
        """Any of query, key and value ("qkv"), split into heads."""
        rows = self.linear(x, *(f"{attention}.{part}_proj" for part in parts))
        rows = self.op("Transpose", self.op("Reshape", rows, [0, -1, HEAD_WIDTH]), perm=[1, 0, 2])
        return [
            self.op("Slice", rows, [i * self.heads], [(i + 1) * self.heads], [0]) for i in range(len(parts))
        ]

    def with_stand_ins(self, attention: str, keys: str, values: str) -> tuple[str, str, str]:
        """Keys, values and score bias, with the adapter's stand-ins for the padding of a 30 s window."""
        ends = self.op("Concat", [0] * 5, self.op("Shape", keys, start=1, end=2), axis=0)
        return (
            self.op("Concat", self.adapted(f"{attention}.keys"), keys, axis=1),
            self.op("Concat", self.adapted(f"{attention}.values"), values, axis=1),
            self.op("Pad", self.adapted(f"{attention}.log_counts")[:, None], ends),
        )

    def attend(self, x: str, attention: str, query: str, keys: str, values: str, bias: str) -> str:
        scores = self.op("Add", self.op("MatMul", query, self.op("Transpose", keys, perm=[0, 2, 1])), bias)
        mixed = self.op("Transpose", self.op("MatMul", self.op("Softmax", scores), values), perm=[1, 0, 2])
        return self.op("Add", x, self.linear(self.op("Reshape", mixed, [0, -1]), f"{attention}.out_proj"))

    def feed_forward(self, x: str, layer: str) -> str:
        hidden = self.op("FastGelu", self.linear(self.norm(x, f"{layer}.final_layer_norm"), f"{layer}.fc1"))
        return self.op("Add", x, self.linear(hidden, f"{layer}.fc2"))

    def save(self) -> None:
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        self._path.write_bytes(
            helper.make_model(self._graph, opset_imports=opsets, ir_version=9).SerializeToString()
        )
