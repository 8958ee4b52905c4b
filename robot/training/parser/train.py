"""Train the shipped parser."""

import random
from collections.abc import Sequence
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional
from tqdm import tqdm

from robot.language.commands import ACTIONS
from robot.language.features import Featuriser
from robot.training import data
from robot.training.augmentation import Augmentation
from robot.training.grafting import Grafter
from robot.training.optimising import fast_dtype, optimise
from robot.training.outside_text import OutsideText
from robot.training.parser.batches import NO_TARGET, Batch, batches
from robot.training.parser.earlier import load_earlier
from robot.training.parser.export import export
from robot.training.parser.network import PointerNetwork
from robot.training.pretrained import cut_vocabulary, encoder_weights, italian_words

_VOCABULARY_SIZE = 9_600
_LAYERS = 9
_USE_WEIGHT = 0.5


def _scores(network: PointerNetwork, batch: Batch) -> tuple[Tensor, Tensor]:
    with torch.autocast("cpu", torch.bfloat16, enabled=fast_dtype() == torch.bfloat16):
        steps, uses = network(batch)
    return steps.float().masked_fill(~batch["legal"], -1e4), uses.float()


@torch.no_grad()
def _exact_share(network: PointerNetwork, held_out: Sequence[Batch]) -> float:
    network.eval()
    right = [
        ((_scores(network, b)[0].argmax(-1) == b["targets"]) | (b["targets"] == NO_TARGET)).all(1)
        for b in held_out
    ]
    network.train()
    return torch.cat(right).float().mean().item()


def _begin(split: data.Split, earlier: Path | None, rng: random.Random) -> tuple[PointerNetwork, Tokenizer]:
    if earlier:
        network = PointerNetwork(_VOCABULARY_SIZE, _LAYERS)
        load_earlier(network, earlier)
        return network, Tokenizer.from_file(str(earlier / "tokenizer.json"))
    sample = [*split.training, *(data.generated(rng) for _ in range(3000))]
    words = [*ACTIONS, *(word for dialogue in sample for line in dialogue for word in line.text.split())]
    tokenizer, kept = cut_vocabulary(words, italian_words(), _VOCABULARY_SIZE)
    network = PointerNetwork(len(kept), _LAYERS)
    network.encoder.transformer.load_pretrained(encoder_weights(), kept)
    return network, tokenizer


def train_parser(
    split: data.Split,
    augmentation: Augmentation,
    steps: int,
    seed: int,
    folder: Path,
    outside: OutsideText | None = None,
    earlier: Path | None = None,
) -> None:
    """Leaves `int8/` and `float/` in the folder, and a checkpoint while it runs."""
    rng = random.Random(seed)
    torch.manual_seed(seed)
    folder.mkdir(parents=True, exist_ok=True)
    network, tokenizer = _begin(split, earlier, rng)
    tokenizer.save(str(folder / "tokenizer.json"))
    features = Featuriser(folder / "tokenizer.json")
    held_out = data.held_out_examples(split)
    held_out_batches = list(batches(held_out, features, rng))

    def loss_of(batch: Batch) -> Tensor:
        scores, uses = _scores(network, batch)
        losses = functional.cross_entropy(scores.mT, batch["targets"], reduction="sum")
        losses += _USE_WEIGHT * functional.cross_entropy(uses.mT, batch["uses"], reduction="sum")
        return losses / 32  # about the utterances in a batch; each counts alike, in whichever batch it falls

    def checkpoint(step: int) -> None:
        torch.save(network.state_dict(), folder / "checkpoint.pt")
        tqdm.write(f"step {step}: {_exact_share(network, held_out_batches):.1%} of held-out lines exact")

    fresh = [p for name, p in network.named_parameters() if ".transformer." not in name]
    groups = [(network.encoder.transformer.parameters(), 1.6e-4), (fresh, 7e-4)]
    graft = Grafter(outside or OutsideText(), rng)
    stream = data.distinct_examples(data.dialogues(split, augmentation, rng, graft), held_out)
    optimise(groups, loss_of, batches(stream, features, rng), steps, "parser", checkpoint)
    export(network, tokenizer, held_out_batches[:6], folder)
