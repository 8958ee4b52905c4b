"""The classifier of the embedding-based CALL v3 system, for any table of prompts and responses."""

import copy
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from robot.italian.words import Sentence, split_words
from robot.language.gate import gate_inputs
from robot.language.sentence_vectors import SentenceVectors
from robot.training.embeddings import piece_vectors
from robot.training.parser.export import export_onnx
from robot.training.pretrained import cut_vocabulary

_DIMENSIONS = 50
_HIDDEN = 128
_DROPOUT = 0.4
_LEARNING_RATE = 1.5e-3
_FOLDS = 5
_SEEDS = 2
_MAX_EPOCHS = 60
_MIN_EPOCHS = 8
_PATIENCE = 12
_GROSS_WEIGHT = 3
_USUAL_SHARE = 0.7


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
    count: int = 1  # how often it occurs: right answers repeat and wrong ones do not


def d_scores(accepted: NDArray[np.bool_], labels: Sequence[int] | NDArray[np.int64]) -> tuple[float, float]:
    """D and D_full. Half an item is added to each count, so that an empty cell does not give infinity."""
    kinds = np.asarray(labels)
    correct = kinds == Label.CORRECT
    weights = np.where(kinds == Label.WRONG_MEANING, _GROSS_WEIGHT, 1)
    ca, fr = (accepted & correct).sum() + 0.5, (~accepted & correct).sum() + 0.5
    cr, fa = (~accepted & ~correct).sum() + 0.5, weights[accepted & ~correct].sum() + 0.5
    return float(cr / (cr + fa) / (fr / (fr + ca))), math.sqrt(ca * cr / (fa * fr))


def unambiguous(items: Iterable[Item]) -> list[Item]:
    """Each item once, under its usual label; none whose labels are divided.

    One dissent is not enough, or the commonest responses would all go, each having once been misheard.
    """
    seen: dict[tuple[str, str, tuple[float, ...]], list[Item]] = defaultdict(list)
    for item in items:
        seen[item.prompt, item.response, item.measures].append(item)
    usual = [(Counter(item.label for item in same).most_common(1)[0], same) for same in seen.values()]
    return [
        replace(same[0], label=label, count=count)
        for (label, count), same in usual
        if count >= _USUAL_SHARE * len(same)
    ]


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


def _train_member(
    inputs: Tensor, labels: Tensor, counts: Tensor, checked: Tensor, threshold: float
) -> nn.Module:
    """Stops early on D_full of the `checked` rows, not on the loss."""
    network = nn.Sequential(
        nn.Linear(inputs.shape[1], _HIDDEN), nn.ReLU(), nn.Dropout(_DROPOUT), nn.Linear(_HIDDEN, len(Label))
    )
    optimiser = torch.optim.AdamW(network.parameters(), _LEARNING_RATE, weight_decay=0.1)
    best, best_score, best_epoch = network, 0.0, _MIN_EPOCHS
    rows = (~checked).nonzero()[:, 0]
    for epoch in range(_MAX_EPOCHS):
        network.train()
        for batch in torch.split(rows[torch.randperm(len(rows))], 128):
            optimiser.zero_grad()
            losses = functional.cross_entropy(network(inputs[batch]), labels[batch], reduction="none")
            torch.autograd.backward((losses * counts[batch]).mean())
            optimiser.step()
        accepted = network.eval()(inputs[checked]).softmax(-1)[:, Label.CORRECT] >= threshold
        repeats = counts[checked].numpy()
        score = d_scores(accepted.numpy().repeat(repeats), labels[checked].numpy().repeat(repeats))[1]
        if epoch >= _MIN_EPOCHS and score > best_score:
            best, best_score, best_epoch = copy.deepcopy(network), score, epoch
        if epoch > best_epoch + _PATIENCE:
            break
    return best


def vectors_for(items: Iterable[Item], dictionary: Iterable[str] = ()) -> SentenceVectors:
    """The multilingual encoder's vectors for the pieces that this table and these other words need."""
    words = (word for item in items for word in split_words(f"{item.prompt} {item.response}"))
    tokenizer, pieces = cut_vocabulary(words, dictionary, 6000)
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
        counts = torch.tensor([item.count for item in kept])
        self.ensemble = Ensemble(inputs)
        standard = self.ensemble.standardise(inputs)
        for fold in list(range(_FOLDS)) * _SEEDS:
            self.ensemble.members.append(_train_member(standard, labels, counts, folds == fold, threshold))

    def _inputs(self, items: Sequence[Item]) -> Tensor:
        rows = [
            gate_inputs(self.vectors, Sentence(item.prompt), Sentence(item.response), list(item.measures))
            for item in items
        ]
        return torch.from_numpy(np.stack(rows))

    @torch.no_grad()
    def chance_correct(self, items: Sequence[Item]) -> NDArray[np.float32]:
        return np.asarray(self.ensemble.eval()(self._inputs(items))[:, Label.CORRECT])

    def save(self, folder: Path) -> None:
        sample = {"inputs": self.ensemble.mean[None]}
        export_onnx(self.ensemble, sample, ["odds"], {}, folder / "gate.onnx")
        self.vectors.save(folder)
