"""Write the network as ONNX, in float and in int8."""

import logging
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from tokenizers import Tokenizer
from torch import Tensor, nn

from robot.language.symbols import SYMBOLS
from robot.training.parser.batches import Batch
from robot.training.parser.network import PointerNetwork


def export_onnx(
    module: torch.nn.Module,
    inputs: Mapping[str, torch.Tensor],
    outputs: Sequence[str],
    varying: Mapping[str, Mapping[int, str]],
    path: Path,
) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            path,
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes=varying,
            opset_version=17,
            dynamo=False,
        )


def quantize(source: Path, target: Path) -> None:
    """Weights keep to 7 bits, so that sums cannot saturate on x86 without VNNI."""
    target.parent.mkdir(parents=True, exist_ok=True)
    logging.disable(logging.WARNING)
    quantize_dynamic(
        source, target, ["MatMul", "Gather"], per_channel=True, reduce_range=True, weight_type=QuantType.QInt8
    )
    logging.disable(logging.NOTSET)


class _Smoothed(nn.Module):
    """The same layer, with its input's outlier channels scaled down and its weights scaled up to match."""

    def __init__(self, linear: nn.Linear, peaks: Tensor) -> None:
        super().__init__()
        self.linear, self.scales = linear, nn.Parameter((linear.weight.abs().amax(0) / peaks).sqrt())
        linear.weight /= self.scales

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = self.linear(x * self.scales)
        return y


@torch.no_grad()
def _smooth(network: PointerNetwork, samples: Sequence[Batch]) -> None:
    """Activations are quantized with one scale for all channels, which a few large ones would spoil."""
    peaks: dict[nn.Module, Tensor] = {}

    def note(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        peaks[layer] = inputs[0].abs().amax((0, 1)).maximum(peaks.get(layer, torch.tensor(1e-2)))

    blocks = (*network.encoder.transformer.layers, network.encoder)
    layers = [
        (block, name, layer)
        for block in blocks
        for name, layer in block.named_children()
        if isinstance(layer, nn.Linear) and name != "start"
    ]
    hooks = [layer.register_forward_pre_hook(note) for _, _, layer in layers]
    for batch in samples:
        network.eval()(batch)
    for hook, (block, name, layer) in zip(hooks, layers, strict=True):
        hook.remove()
        setattr(block, name, _Smoothed(layer, peaks[layer]))


def export(network: PointerNetwork, tokenizer: Tokenizer, samples: Sequence[Batch], folder: Path) -> None:
    """Fills `folder/float` and `folder/int8`. The samples show how large activations get."""
    _smooth(network, samples)
    row = torch.zeros(1, 7, dtype=torch.long)
    sample = {"pieces": row, "tags": row.clone(), "first": row[:, :4], "last": row[:, :4]}
    lengths = {"pieces": {1: "pieces"}, "tags": {1: "pieces"}, "first": {1: "words"}, "last": {1: "words"}}
    export_onnx(
        network.encoder,
        sample,
        ("inputs", "memory", "keys", "state", "uses"),
        lengths,
        folder / "float/encoder.onnx",
    )
    with torch.no_grad():
        inputs, memory, keys, state, _ = network.encoder(*sample.values())
    anchors = torch.zeros(1, 1, 2, dtype=torch.long)
    sample = {"previous": inputs[:, :1], "anchors": anchors, "memory": memory, "keys": keys, "state": state}
    lengths = {"memory": {1: "words"}, "keys": {1: "choices"}}
    export_onnx(network.decoder, sample, ("scores", "next_state"), lengths, folder / "float/decoder.onnx")
    for name in ("encoder.onnx", "decoder.onnx"):
        quantize(folder / "float" / name, folder / "int8" / name)
    for precision in ("float", "int8"):
        tokenizer.save(str(folder / precision / "tokenizer.json"), pretty=False)
        SYMBOLS.save(folder / precision)
