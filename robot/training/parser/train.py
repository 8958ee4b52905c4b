"""Train the shipped parser."""

import random
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional
from tqdm import tqdm

from robot.language.commands import ACTIONS
from robot.language.features import Featuriser
from robot.training import data
from robot.training.augmentation import Augmentation
from robot.training.optimising import fast_dtype, optimise
from robot.training.parser.batches import NO_TARGET, Batch, batches
from robot.training.parser.export import export
from robot.training.parser.network import PointerNetwork
from robot.training.pretrained import cut_vocabulary, encoder_weights, italian_words

_VOCABULARY_SIZE = 9_600
_LAYERS = 9


def _scores(network: PointerNetwork, batch: Batch) -> Tensor:
    with torch.autocast("cpu", torch.bfloat16, enabled=fast_dtype() == torch.bfloat16):
        scores: Tensor = network(batch)
    return scores.float().masked_fill(~batch["legal"], -1e4)


@torch.no_grad()
def _exact_share(network: PointerNetwork, held_out: Sequence[Batch]) -> float:
    network.eval()
    right = [
        ((_scores(network, b).argmax(-1) == b["targets"]) | (b["targets"] == NO_TARGET)).all(1)
        for b in held_out
    ]
    network.train()
    return torch.cat(right).float().mean().item()


def train_parser(split: data.Split, augmentation: Augmentation, steps: int, seed: int, folder: Path) -> None:
    """Leaves `int8/` and `float/` in the folder, and a checkpoint while it runs."""
    rng = random.Random(seed)
    torch.manual_seed(seed)
    folder.mkdir(parents=True, exist_ok=True)
    sample = [*split.training, *(data.generated(rng) for _ in range(3000))]
    words = [*ACTIONS, *(word for dialogue in sample for line in dialogue for word in line.text.split())]
    tokenizer, kept = cut_vocabulary(words, italian_words(), _VOCABULARY_SIZE)
    tokenizer.save(str(folder / "tokenizer.json"))
    features = Featuriser(folder / "tokenizer.json")
    network = PointerNetwork(len(kept), _LAYERS)
    transformer = network.encoder.transformer
    transformer.load_pretrained(encoder_weights(), kept)
    held_out = data.held_out_examples(split)
    held_out_batches = list(batches(held_out, features, rng))

    def loss_of(batch: Batch) -> Tensor:
        losses = functional.cross_entropy(_scores(network, batch).mT, batch["targets"], reduction="sum")
        return losses / 32  # about the utterances in a batch; each counts alike, in whichever batch it falls

    def checkpoint(step: int) -> None:
        torch.save(network.state_dict(), folder / "checkpoint.pt")
        tqdm.write(f"step {step}: {_exact_share(network, held_out_batches):.1%} of held-out lines exact")

    fresh = [p for name, p in network.named_parameters() if ".transformer." not in name]
    groups = [(transformer.parameters(), 1.6e-4), (fresh, 7e-4)]
    stream = data.distinct_examples(data.dialogues(split, augmentation, rng), held_out)
    optimise(groups, loss_of, batches(stream, features, rng), steps, "parser", checkpoint)
    export(network, tokenizer, held_out_batches[:6], folder)
