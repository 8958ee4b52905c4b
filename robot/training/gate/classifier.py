"""The classifier of the embedding-based CALL v3 system, for any table of prompts and responses."""

import copy
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from robot.language.gate import gate_inputs
from robot.language.sentence_vectors import SentenceVectors
from robot.language.words import split_words
from robot.training.embeddings import piece_vectors
from robot.training.parser.export import export_onnx
from robot.training.pretrained import cut_vocabulary

_DIMENSIONS = 50
_HIDDEN = 128
_FOLDS = 5
_SEEDS = 2
_MAX_EPOCHS = 60
_MIN_EPOCHS = 8
_PATIENCE = 12
_GROSS_WEIGHT = 3


class Label(IntEnum):
    CORRECT = 0
    WRONG_LANGUAGE = 1
    WRONG_MEANING = 2


@dataclass(frozen=True)
class Item:
    prompt: str
    response: str
    label: Label
    group: int  # items of one group are never on both sides of a fold
    measures: tuple[float, ...] = ()


def d_scores(accepted: NDArray[np.bool_], labels: Sequence[int] | NDArray[np.int64]) -> tuple[float, float]:
    """D and D_full. Half an item is added to each count, so that an empty cell does not give infinity."""
    kinds = np.asarray(labels)
    correct = kinds == Label.CORRECT
    weights = np.where(kinds == Label.WRONG_MEANING, _GROSS_WEIGHT, 1)
    ca, fr = (accepted & correct).sum() + 0.5, (~accepted & correct).sum() + 0.5
    cr, fa = (~accepted & ~correct).sum() + 0.5, weights[accepted & ~correct].sum() + 0.5
    return float(cr / (cr + fa) / (fr / (fr + ca))), math.sqrt(ca * cr / (fa * fr))


def unambiguous(items: Iterable[Item]) -> list[Item]:
    """Without duplicates, and without items that occur under two labels."""
    seen: dict[tuple[str, str, tuple[float, ...]], list[Item]] = defaultdict(list)
    for item in items:
        seen[item.prompt, item.response, item.measures].append(item)
    return [same[0] for same in seen.values() if len({item.label for item in same}) == 1]


class Ensemble(nn.Module):
    """Rows of inputs in; out, the mean of the members' chances for each label."""

    mean: Tensor
    scale: Tensor

    def __init__(self, inputs: Tensor) -> None:
        super().__init__()
        self.register_buffer("mean", inputs.mean(0))
        self.register_buffer("scale", 1 / inputs.std(0).clamp(min=1e-3))
        if inputs.shape[1] > 2 * _DIMENSIONS:  # or a hundred embedding values would drown the few measures
            self.scale[: 2 * _DIMENSIONS] *= 0.2
        self.members = nn.ModuleList()

    def standardise(self, inputs: Tensor) -> Tensor:
        return (inputs - self.mean) * self.scale

    def forward(self, inputs: Tensor) -> Tensor:
        standard = self.standardise(inputs)
        return torch.stack([member(standard).softmax(-1) for member in self.members]).mean(0)


def _train_member(inputs: Tensor, labels: Tensor, checked: Tensor, threshold: float) -> nn.Module:
    """Stops early on D_full of the `checked` rows, not on the loss."""
    network = nn.Sequential(
        nn.Linear(inputs.shape[1], _HIDDEN), nn.ReLU(), nn.Dropout(0.4), nn.Linear(_HIDDEN, len(Label))
    )
    optimiser = torch.optim.AdamW(network.parameters(), 1.5e-3, weight_decay=0.1)
    best, best_score, best_epoch = network, 0.0, _MIN_EPOCHS
    rows = (~checked).nonzero()[:, 0]
    for epoch in range(_MAX_EPOCHS):
        network.train()
        for batch in torch.split(rows[torch.randperm(len(rows))], 128):
            optimiser.zero_grad()
            torch.autograd.backward(functional.cross_entropy(network(inputs[batch]), labels[batch]))
            optimiser.step()
        accepted = network.eval()(inputs[checked]).softmax(-1)[:, Label.CORRECT] >= threshold
        score = d_scores(accepted.numpy(), labels[checked].numpy())[1]
        if epoch >= _MIN_EPOCHS and score > best_score:
            best, best_score, best_epoch = copy.deepcopy(network), score, epoch
        if epoch > best_epoch + _PATIENCE:
            break
    return best


def vectors_for(items: Iterable[Item]) -> SentenceVectors:
    """The multilingual encoder's vectors for the pieces that this table needs."""
    words = (word for item in items for word in split_words(f"{item.prompt} {item.response}"))
    tokenizer, pieces = cut_vocabulary(words, 6000)
    return SentenceVectors(tokenizer, piece_vectors(pieces, _DIMENSIONS).half().numpy())


class Classifier:
    def __init__(
        self, items: Iterable[Item], vectors: SentenceVectors, threshold: float, seed: int = 0
    ) -> None:
        """`threshold` is the chance of being correct at which a response will be accepted."""
        torch.manual_seed(seed)
        kept = unambiguous(items)
        self.vectors = vectors
        inputs, labels = self._inputs(kept), torch.tensor([item.label for item in kept])
        folds = torch.tensor([item.group % _FOLDS for item in kept])
        self.ensemble = Ensemble(inputs)
        standard = self.ensemble.standardise(inputs)
        for fold in list(range(_FOLDS)) * _SEEDS:
            self.ensemble.members.append(_train_member(standard, labels, folds == fold, threshold))

    def _inputs(self, items: Sequence[Item]) -> Tensor:
        rows = [gate_inputs(self.vectors, item.prompt, item.response, list(item.measures)) for item in items]
        return torch.from_numpy(np.stack(rows))

    @torch.no_grad()
    def chance_correct(self, items: Sequence[Item]) -> NDArray[np.float32]:
        return np.asarray(self.ensemble.eval()(self._inputs(items))[:, Label.CORRECT])

    def save(self, folder: Path) -> None:
        sample = {"inputs": self.ensemble.mean[None]}
        export_onnx(self.ensemble, sample, ["odds"], {}, folder / "gate.onnx")
        self.vectors.save(folder)
