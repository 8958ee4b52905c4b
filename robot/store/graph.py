"""Write an ONNX graph node by node, quantizing each weight as it comes."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike, NDArray
from onnx import helper, numpy_helper

Floats = NDArray[np.float32]
# With 7-bit weights, sums of products cannot saturate on x86 without VNNI.
_WEIGHT_LIMIT = 63
_ORT_OPERATORS = ("DynamicQuantizeMatMul", "FastGelu", "QuickGelu")


def smoothing(matrix: Floats, peaks: Floats) -> Floats:
    """Dividing a product's input by this, and multiplying its matrix, evens out the outlying channels."""
    return np.asarray(np.sqrt(peaks / np.abs(matrix).max(0).clip(1e-5)))


class Graph:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._graph = helper.make_graph([], path.stem, [], [])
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
            # A cleared field's memory stays with its message, so the graph gets a copy.
            tensor.ClearField("raw_data")
        self._graph.initializer.append(tensor)
        return str(tensor.name)

    def op(self, kind: str, *inputs: str | ArrayLike, **attributes: Any) -> str:
        return self._node(kind, inputs, 1, attributes)[0]

    def split(self, x: str, count: int, axis: int = -1) -> list[str]:
        return self._node("Split", (x,), count, {"axis": axis})

    def _node(
        self, kind: str, inputs: tuple[str | ArrayLike, ...], output_count: int, attributes: dict[str, Any]
    ) -> list[str]:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        outputs = [f"v{len(self._graph.node)}_{i}" for i in range(output_count)]
        domain = "com.microsoft" if kind in _ORT_OPERATORS else None
        self._graph.node.append(helper.make_node(kind, names, outputs, domain=domain, **attributes))
        return outputs

    def product(self, x: str, matrix: Floats, bias: Floats | None = None, peaks: Floats | None = None) -> str:
        """x·matrixᵀ + bias in int8. `peaks` is how large each channel of x gets."""
        if peaks is not None:
            factors = smoothing(matrix, peaks)
            x, matrix = self.op("Mul", x, 1 / factors), matrix * factors
        scales = np.abs(matrix).max(1).clip(1e-8) / _WEIGHT_LIMIT
        quantized = np.rint(matrix / scales[:, None]).astype(np.int8).T
        return self.op("DynamicQuantizeMatMul", x, quantized, scales, *(() if bias is None else ("", bias)))

    def save(self) -> None:
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        self._path.write_bytes(
            helper.make_model(self._graph, opset_imports=opsets, ir_version=9).SerializeToString()
        )
