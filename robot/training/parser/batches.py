"""Examples as padded tensors, grouped by length so that little is padding."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from robot.language.features import Featuriser, Ids
from robot.language.steps import anchors
from robot.language.symbols import SYMBOLS
from robot.training.alignment import Example
from robot.training.parser.network import PAD

Batch = dict[str, torch.Tensor]
NO_TARGET = -100
_POOL_SIZE = 1500
_BATCH_PIECES = 1100


def _rows(example: Example, features: Featuriser) -> dict[str, Ids]:
    before = ["START", *example.steps[:-1]]
    return features(example.context) | {
        "previous": np.array([SYMBOLS.id_of(step) for step in before]),
        "anchors": np.array(anchors(before)),
        "targets": np.array([SYMBOLS.id_of(step) for step in example.steps]),
        "uses": np.array([example.uses.get(i, NO_TARGET) for i in range(len(example.context.words))]),
    }


def _collate(group: Sequence[tuple[Example, dict[str, Ids]]]) -> Batch:
    fills = {"pieces": PAD, "targets": NO_TARGET, "uses": NO_TARGET}
    batch = {
        name: pad_sequence([torch.from_numpy(rows[name]) for _, rows in group], True, fills.get(name, 0))
        for name in group[0][1]
    }
    legal = np.zeros((*batch["targets"].shape, len(SYMBOLS) + batch["first"].shape[1]), bool)
    for i, (example, _) in enumerate(group):
        for j, steps in enumerate(example.legal):
            legal[i, j, [SYMBOLS.id_of(step) for step in steps]] = True
    return batch | {"legal": torch.from_numpy(legal)}


def batches(examples: Iterable[Example], features: Featuriser, rng: random.Random) -> Iterator[Batch]:
    stream = iter(examples)
    while pool := [(example, _rows(example, features)) for example in islice(stream, _POOL_SIZE)]:
        pool.sort(key=lambda item: len(item[1]["pieces"]) + rng.random() * 3)
        groups: list[list[tuple[Example, dict[str, Ids]]]] = [[]]
        for item in pool:
            if len(item[1]["pieces"]) * len(groups[-1]) > _BATCH_PIECES:
                groups.append([])
            groups[-1].append(item)
        rng.shuffle(groups)
        yield from map(_collate, groups)
