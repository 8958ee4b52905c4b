"""The rows of the paper's table, each trained once and kept."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Literal

import torch

from robot.training import data
from robot.training.augmentation import Augmentation
from robot.training.embeddings import WordVectors, nearest_neighbours
from robot.training.published.batches import BATCH_SIZE, Vocabulary
from robot.training.published.convolutional import Convolutional
from robot.training.published.memory_pointer import MemoryPointer
from robot.training.published.network import Network
from robot.training.published.sequences import Pair, pairs
from robot.training.rewriting import spaced

Stream = Literal["plain", "neighbours", "swaps"]


@dataclass(frozen=True)
class Row:
    title: str
    kind: type[Network]
    stream: Stream
    start: "Row | None" = None  # the row that this one fine-tunes, for half the steps at half the rate


_PLAIN = Row("memory + pointer", MemoryPointer, "plain")
ROWS = (
    _PLAIN,
    Row("memory + pointer, neighbours", MemoryPointer, "neighbours"),
    Row("memory + pointer, verbs + ingredients", MemoryPointer, "swaps"),
    Row("memory + pointer, fine-tuned on those", MemoryPointer, "swaps", _PLAIN),
    Row("convolutional", Convolutional, "plain"),
    Row("convolutional, verbs + ingredients", Convolutional, "swaps"),
)


def untrained(kind: type[Network], examples: Sequence[Pair], vectors: WordVectors) -> Network:
    outputs = chain.from_iterable(map(kind.generated, examples))
    return kind(Vocabulary.count(examples, outputs, kind.OUTPUT_WORDS, vectors))


class Trainer:
    """Rows with the same augmentation share its examples, which are made when first needed."""

    def __init__(self, steps: int, seed: int, folder: Path, vectors: WordVectors) -> None:
        self._steps, self._seed, self._folder, self._vectors = steps, seed, folder, vectors
        self._streams: dict[Stream, list[Pair]] = {}

    @cached_property
    def _split(self) -> data.Split:
        return data.read_corpus()

    def _augmentation(self, stream: Stream) -> Augmentation:
        if stream == "neighbours":
            words = (word for lines in self._split.training for line in lines for word in line.text.split())
            return Augmentation(neighbours=nearest_neighbours(words, self._vectors))
        return Augmentation(verbs=stream == "swaps", ingredients=stream == "swaps")

    def examples(self, stream: Stream) -> list[Pair]:
        if stream not in self._streams:
            training, held_out = (
                {spaced(line.text) for lines in side for line in lines}
                for side in (self._split.training, self._split.held_out)
            )
            dialogues = data.dialogues(self._split, self._augmentation(stream), random.Random(self._seed))
            self._streams[stream] = list(
                islice(pairs(dialogues, held_out - training), self._steps * BATCH_SIZE)
            )
        return self._streams[stream]

    def network(self, row: Row) -> Network:
        tuned = "-tuned" if row.start else ""
        path = self._folder / f"{row.kind.__name__}-{row.stream}{tuned}-{self._steps}-{self._seed}.pt".lower()
        if path.is_file():
            saved = torch.load(path)
            network = row.kind(Vocabulary(saved["tokens"], saved["output_count"], self._vectors))
            network.load_state_dict(saved["weights"])
            return network
        self._folder.mkdir(parents=True, exist_ok=True)
        network = self._train(row)
        vocabulary, partial = network.vocabulary, path.with_suffix(".part")
        saved = {"tokens": vocabulary.tokens, "output_count": vocabulary.output_count}
        torch.save(saved | {"weights": network.state_dict()}, partial)
        partial.rename(path)
        return network

    def _train(self, row: Row) -> Network:
        examples = self.examples(row.stream)
        start, share = (self.network(row.start), 0.5) if row.start else (None, 1.0)
        torch.manual_seed(self._seed)
        network = start or untrained(row.kind, examples, self._vectors)
        steps = max(round(self._steps * share), 1)
        network.fit(examples, steps, random.Random(self._seed), row.title, row.kind.RATE * share)
        return network
