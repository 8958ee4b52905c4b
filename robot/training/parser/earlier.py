"""Take up training from an exported parser, whose symbols may be fewer than today's."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor

from robot.errors import UserError
from robot.language.history import HISTORY_TURNS, KINDS
from robot.language.symbols import FILE_NAME, SYMBOLS
from robot.training.parser.network import PointerNetwork


def _weights(path: Path) -> Iterator[tuple[str, Tensor]]:
    """Undoes `export`: int8 becomes float, and each layer takes its smoothing back in."""
    graph = onnx.load(path).graph
    stored = {item.name: torch.from_numpy(to_array(item).astype(np.float32)) for item in graph.initializer}
    # A product's matrix has lost its name, but its node is called after the layer.
    layers = {
        node.input[1]: ".".join(node.name.split("/")[1:-1]).removesuffix(".linear")
        for node in graph.node
        if node.op_type == "MatMulInteger"
    }
    for name, weight in stored.items():
        if (stem := name.removesuffix("_quantized")) != name:
            weight = (weight - stored[f"{stem}_zero_point"]) * stored[f"{stem}_scale"]
        if layer := layers.get(name):
            yield f"{layer}.weight", weight.T * stored.get(f"{layer}.scales", 1)
        else:
            yield stem.replace(".linear.", "."), weight


@torch.no_grad()
def load_earlier(network: PointerNetwork, folder: Path) -> None:
    """What that parser did not have keeps its fresh weights."""
    if not all((folder / name).is_file() for name in (FILE_NAME, "encoder.onnx", "decoder.onnx")):
        raise UserError(f"{folder} holds no int8 parser to start from")
    table = json.loads((folder / FILE_NAME).read_bytes())
    symbols = [SYMBOLS.id_of(name) for name in table["outputs"]]
    tags = [
        age * len(KINDS) + KINDS.index(kind)
        for age in range(HISTORY_TURNS + 1)
        for kind in table["word_kinds"]
    ]
    rows = {"symbol_inputs": symbols, "symbol_keys": symbols, "tags.weight": tags, "word_tags.weight": tags}
    for part in ("encoder", "decoder"):
        parameters = dict(getattr(network, part).named_parameters())
        for name, weight in _weights(folder / f"{part}.onnx"):
            if name in parameters:
                parameters[name][rows.get(name, slice(None))] = weight
