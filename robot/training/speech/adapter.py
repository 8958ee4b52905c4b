"""Train the adapter of Parakeet's encoder, which makes it Italian, smaller, and used to kitchens."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from robot.training.optimising import optimise
from robot.training.speech.lessons import Lessons
from robot.training.speech.parakeet import Parakeet
from robot.training.speech.pruning import prune

_PRUNED_NEURONS = (20_000, 12_000)  # of 196,608, in two rounds
_MEASURED_BATCHES = 60
_CHECKPOINT_STEPS = 100


class _Update(NamedTuple):
    suffix: str
    layers: str  # a pattern of their names
    rank: int
    rate: float


_GENERAL = _Update("", r".*(linear\d?|pointwise_conv\d|[vo]_proj)", 8, 1.5e-4)
_GENERAL_SHARE = 0.45  # Applied whole, it hears real speakers worse than the published model does.
# A word or two has no context, and needs a firmer hand than sentences bear. The top layers choose the words.
_BRIEF = _Update(
    ".brief", r".*layers\.(1[6-9]|2\d)\..*(linear2|pointwise_conv2|o_proj)|encoder_projector", 16, 5e-4
)
_BRIEF_STEPS_SHARE = 0.5


def italian_pieces(tokenizer: Tokenizer) -> list[int]:
    """All that Italian's letters can spell: with only those of Italian words, foreign names are garbled."""
    spelling = re.compile(r"▁?[A-Za-zÈàèéìòù]*|[-.,?!'%/\d]")
    return sorted(piece for text, piece in tokenizer.get_vocab().items() if spelling.fullmatch(text))


def _add_low_rank(model: Parakeet, update: _Update) -> list[tuple[Iterable[Tensor], float]]:
    """It starts as no change. Each layer's learning rate suits the size of its weights."""
    groups: list[tuple[Iterable[Tensor], float]] = []
    for key in (key for key in model.weights if re.fullmatch(rf"({update.layers})\.weight", key)):
        name, matrix = key.removesuffix(".weight") + update.suffix, model.weights[key]
        outputs, inputs = matrix.shape
        gain = float(matrix.float().std()) * inputs**0.5
        down = model.adapter[f"{name}.down"] = nn.Parameter(torch.randn(update.rank, inputs) * inputs**-0.5)
        up = model.adapter[f"{name}.up"] = nn.Parameter(torch.zeros(outputs, update.rank))
        groups += [([down], update.rate), ([up], update.rate * gain)]
    return groups


@torch.no_grad()
def _input_peaks(model: Parakeet, lessons: Lessons) -> dict[str, Tensor]:
    """How large each input channel of each of the encoder's linear layers gets."""
    peaks: dict[str, Tensor] = {}
    seen: dict[str, Tensor] = {}
    model.seen = seen
    for _ in islice(lessons.losses(model), 4):
        for name, x in seen.items():
            if name.startswith("encoder") and not name.endswith(("k_proj", "v_proj")):
                peak = x.float().abs().amax((0, 1))
                peaks[f"{name}.peaks"] = peak.maximum(peaks.get(f"{name}.peaks", peak.mean() / 10))
    model.seen = None
    return peaks


def _train(
    model: Parakeet, update: _Update, losses: Iterable[Tensor], steps: int, save: Callable[[], None]
) -> None:
    for part in model.adapter.values():
        part.requires_grad_(False)
    groups = _add_low_rank(model, update)
    optimise(
        groups,
        lambda loss: loss,
        losses,
        steps,
        f"adapter{update.suffix}",
        lambda _: save(),
        _CHECKPOINT_STEPS,
    )


def _save(model: Parakeet, peaks: Mapping[str, Tensor], pieces: Sequence[int], path: Path) -> None:
    arrays = {name: part.detach().half().numpy() for name, part in {**model.adapter, **peaks}.items()}
    arrays |= {name: kept.short().numpy() for name, kept in model.kept.items()}
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(path, allow_pickle=False, pieces=np.array(pieces, np.int16), **arrays)


def train_adapter(model: Parakeet, lessons: Lessons, pieces: Sequence[int], steps: int, path: Path) -> None:
    first = "encoder.subsampling.linear"  # With a trainable part here, every layer gets its gradient.
    model.adapter[f"{first}.shift"] = nn.Parameter(model.weights[f"{first}.bias"].clone())
    for count in _PRUNED_NEURONS:
        prune(model, islice(lessons.losses(model), min(steps, _MEASURED_BATCHES)), count)
    _train(model, _GENERAL, lessons.losses(model), steps, lambda: _save(model, {}, pieces, path))
    for name in filter(lambda name: name.endswith(".up"), model.adapter):
        model.adapter[name].data *= _GENERAL_SHARE
    peaks = _input_peaks(model, lessons)
    brief = lessons.losses(model, only_brief=True)
    _train(
        model, _BRIEF, brief, math.ceil(steps * _BRIEF_STEPS_SHARE), lambda: _save(model, peaks, pieces, path)
    )
