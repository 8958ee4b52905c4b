"""Build the runnable int8 Parakeet from the published weights and the shipped adapter, without PyTorch."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from robot.asr.parakeet.encoder import write_encoder
from robot.asr.parakeet.format import BLANK, DURATIONS
from robot.asr.parakeet.weights import Weights
from robot.store.graph import Graph

_LSTM_LAYERS = 2


def _write_predictor(weights: Weights, pieces: NDArray[np.intp], path: Path) -> None:
    """One step of the LSTM for each row: its last piece and its state in, what it expects next out."""
    graph = Graph(path)
    table = weights.published("decoder.embedding.weight")[pieces].astype(np.float16)
    x = graph.op("Cast", graph.op("Gather", table, graph.input("pieces", np.int64)), to=1)
    before, after = graph.split(graph.input("state"), 2 * _LSTM_LAYERS), []
    for i in range(_LSTM_LAYERS):
        sums = [
            graph.product(
                source,
                *(weights.published(f"decoder.lstm.{kind}_{part}_l{i}") for kind in ("weight", "bias")),
            )
            for source, part in ((x, "ih"), (before[2 * i], "hh"))
        ]
        enter, forget, new, leave = graph.split(graph.op("Add", *sums), 4)
        cell = graph.op(
            "Add",
            graph.op("Mul", graph.op("Sigmoid", forget), before[2 * i + 1]),
            graph.op("Mul", graph.op("Sigmoid", enter), graph.op("Tanh", new)),
        )
        x = graph.op("Mul", graph.op("Sigmoid", leave), graph.op("Tanh", cell))
        after += [x, cell]
    graph.output("expected", graph.product(x, *weights.linear("decoder.decoder_projector")))
    graph.output("next_state", graph.op("Concat", *after, axis=1))
    graph.save()


def _write_joint(weights: Weights, pieces: NDArray[np.intp], path: Path) -> None:
    """From sums of a frame and an expectation, the chance of each piece and of each duration."""
    graph = Graph(path)
    hidden = graph.op("Relu", graph.input("sums"))
    matrix, bias, _ = weights.linear("joint.head")
    graph.output("pieces", graph.op("Softmax", graph.product(hidden, matrix[pieces], bias[pieces])))
    durations = graph.op("Add", graph.op("MatMul", hidden, matrix[-DURATIONS:].T), bias[-DURATIONS:])
    graph.output("durations", graph.op("Softmax", durations))
    graph.save()


def build(published: Path, tokenizer: Path, adapter: Path | None, folder: Path) -> None:
    """With no adapter, the model is as published, in all its languages. The blank is the last piece."""
    folder.mkdir(parents=True, exist_ok=True)
    weights = Weights(published, dict(np.load(adapter)) if adapter else {})
    pieces = np.append(np.arange(BLANK)[weights.kept("pieces")], BLANK)
    write_encoder(weights, folder / "encoder.onnx")
    _write_predictor(weights, pieces, folder / "predictor.onnx")
    _write_joint(weights, pieces, folder / "joint.onnx")
    vocabulary = Tokenizer.from_file(str(tokenizer))
    texts = [str(vocabulary.id_to_token(piece)).replace("▁", " ") for piece in pieces[:-1].tolist()]
    (folder / "pieces.json").write_text(json.dumps([*texts, ""]), "utf-8")
