"""Drop the feed-forward neurons that matter least here. The published model has room for 25 languages."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn
from tqdm import tqdm

from robot.asr.parakeet.format import DEPTH
from robot.training.speech.parakeet import Parakeet

_BLOCKS = [f"encoder.layers.{i}.feed_forward{half}" for i in range(DEPTH) for half in (1, 2)]
_GROUP = 64  # neurons go in groups that suit the integer kernels


def _measure(model: Parakeet, losses: Iterable[Tensor]) -> tuple[list[Tensor], list[Tensor]]:
    """Each neuron's mean, and the Fisher estimate of what it would cost to hold it there."""
    means, costs = ([torch.zeros(()) for _ in _BLOCKS] for _ in range(2))
    seen: dict[str, Tensor] = {}
    model.seen = seen
    for count, loss in enumerate(tqdm(losses, "pruning", mininterval=10), 1):
        outputs = [seen[f"{block}.linear2"] for block in _BLOCKS]
        batch = []
        for i, (output, slope) in enumerate(zip(outputs, torch.autograd.grad(loss, outputs), strict=True)):
            values = output.detach().float()
            means[i] = means[i] + (values.mean((0, 1)) - means[i]) / count
            batch.append(((values - means[i]) * slope).square().sum((0, 1)))
        total = torch.cat(batch).sum()  # Or one hard batch would decide it all.
        costs = [cost + new / total for cost, new in zip(costs, batch, strict=True)]
    model.seen = None
    return means, costs


def prune(model: Parakeet, losses: Iterable[Tensor], neuron_count: int) -> None:
    """Takes about that many more neurons away. The mean of what they gave moves into a bias."""
    means, costs = _measure(model, losses)
    least = torch.cat(costs).kthvalue(neuron_count).values
    for block, mean, cost in zip(_BLOCKS, means, costs, strict=True):
        first, second = f"{block}.linear1", f"{block}.linear2"
        kept = cost.topk(max(1, round(int((cost > least).sum()) / _GROUP)) * _GROUP).indices.sort().values
        shift = model.weights[f"{second}.weight"].float() @ mean.index_fill(0, kept, 0)
        model.adapter[f"{second}.shift"] = nn.Parameter(shift + model.adapter.get(f"{second}.shift", 0))
        model.weights[f"{first}.weight"] = model.weights[f"{first}.weight"][kept]
        model.weights[f"{second}.weight"] = model.weights[f"{second}.weight"][:, kept]
        survivors = model.kept.get(f"{first}.rows", torch.arange(len(cost)))[kept]
        model.kept |= {f"{first}.rows": survivors, f"{second}.columns": survivors}
