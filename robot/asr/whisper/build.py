"""Build the runnable int8 Whisper from the published weights and the shipped adapter, without PyTorch."""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

from robot.asr.whisper.graph import Floats, Graph

_CROSS_PARTS = ("keys", "values", "bias")


def encoder_states(graph: Graph, depth: int) -> str:
    x = graph.op("Unsqueeze", graph.op("Transpose", graph.input("mel")), [0])
    for name, stride in (("encoder.conv1", 1), ("encoder.conv2", 2)):
        x = graph.op(
            "Conv",
            x,
            graph.weight(f"{name}.weight"),
            graph.weight(f"{name}.bias"),
            strides=[stride],
            pads=[1, 1],
        )
        x = graph.op("FastGelu", x)
    x = graph.op("Transpose", graph.op("Squeeze", x, [0]), perm=[1, 0])
    positions = graph.op(
        "Slice", graph.weight("encoder.embed_positions.weight"), [0], graph.op("Shape", x, end=1)
    )
    x = graph.op("Add", x, positions)
    for i in range(depth):
        layer = f"encoder.layers.{i}"
        attention = f"{layer}.self_attn"
        query, keys, values = graph.project(graph.norm(x, f"{attention}_layer_norm"), attention, "qkv")
        x = graph.attend(x, attention, query, *graph.with_stand_ins(attention, keys, values))
        x = graph.feed_forward(x, layer)
    return graph.norm(x, "encoder.layer_norm")


def _encoder(graph: Graph, depth: int) -> None:
    """The spectrogram in; out, what each decoder layer attends to."""
    x = encoder_states(graph, depth)
    for i in range(depth):
        attention = f"decoder.layers.{i}.encoder_attn"
        audio = graph.with_stand_ins(attention, *graph.project(x, attention, "kv"))
        for part, value in zip(_CROSS_PARTS, audio, strict=True):
            graph.output(f"audio_{part}_{i}", value)
    graph.save()


def _decoder(graph: Graph, depth: int, tokens: NDArray[np.int32]) -> None:
    """Scores the next token for each row. All beams share one cache, and `mask` says who sees what."""
    table = graph.weight("decoder.embed_tokens.weight")[tokens]
    x = graph.op("Cast", graph.op("Gather", table.astype(np.float16), graph.input("tokens", np.int64)), to=1)
    positions = graph.op(
        "Gather", graph.weight("decoder.embed_positions.weight"), graph.input("positions", np.int64)
    )
    x, mask = graph.op("Add", x, positions), graph.input("mask")
    for i in range(depth):
        layer = f"decoder.layers.{i}"
        attention = f"{layer}.self_attn"
        query, *new = graph.project(graph.norm(x, f"{attention}_layer_norm"), attention, "qkv")
        cache = []
        for part, rows in zip(("keys", "values"), new, strict=True):
            cache.append(graph.op("Concat", graph.input(f"past_{part}_{i}"), rows, axis=1))
            graph.output(f"next_{part}_{i}", cache[-1])
        x = graph.attend(x, attention, query, cache[0], cache[1], mask)
        attention = f"{layer}.encoder_attn"
        [query] = graph.project(graph.norm(x, f"{attention}_layer_norm"), attention, "q")
        x = graph.attend(x, attention, query, *(graph.input(f"audio_{part}_{i}") for part in _CROSS_PARTS))
        x = graph.feed_forward(x, layer)
    x = graph.norm(x, "decoder.layer_norm")
    scores = graph.product(x, table, np.zeros(len(table), np.float32), graph.adapted("decoder.output.peaks"))
    graph.output("log_probs", graph.op("LogSoftmax", scores))
    graph.save()


def _reader(path: Path) -> Callable[[str], Floats]:
    def weight(name: str) -> Floats:
        # Opened anew each time: pages of a mapping that stayed open would add up to the whole file.
        with safe_open(path, "numpy") as file:
            return np.asarray(file.get_tensor(f"model.{name}"), np.float32)

    return weight


def build(weights: Path, tokenizer: Path, adapter_file: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    adapter = dict(np.load(adapter_file))
    depth = sum(name.endswith("self_attn.keys") for name in adapter)
    _encoder(Graph(_reader(weights), adapter, folder / "encoder.onnx"), depth)
    _decoder(Graph(_reader(weights), adapter, folder / "decoder.onnx"), depth, adapter["tokens"])
    tokens = adapter["tokens"].tolist()
    texts = Tokenizer.from_file(str(tokenizer)).decode_batch([[token] for token in tokens])
    (folder / "tokens.json").write_text(json.dumps(list(zip(tokens, texts, strict=True))), "utf-8")
