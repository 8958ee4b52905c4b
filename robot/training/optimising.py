"""The training loop that every model here shares."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import TypeVar

import torch
from torch import Tensor
from tqdm import tqdm

Batch = TypeVar("Batch")
_WARM_UP = 0.04


def optimise(
    groups: Sequence[tuple[Iterable[Tensor], float]],
    loss_of: Callable[[Batch], Tensor],
    batches: Iterable[Batch],
    steps: int,
    name: str,
    checkpoint: Callable[[int], None] = lambda step: None,
    checkpoint_steps: int = 500,
) -> None:
    """AdamW on groups of parameters, each with its peak rate, which falls linearly to nothing."""
    optimiser = torch.optim.AdamW(
        [{"params": list(group), "lr": rate} for group, rate in groups], betas=(0.9, 0.98), fused=True
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP * steps + 1), (steps - step) / steps)
    )
    parameters = [parameter for group in optimiser.param_groups for parameter in group["params"]]
    progress, mean_loss = tqdm(islice(batches, steps), name, steps, mininterval=10), 0.0
    for step, batch in enumerate(progress, 1):
        loss = loss_of(batch)
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        mean_loss += (loss.item() - mean_loss) / min(step, 100)
        progress.set_postfix(loss=f"{mean_loss:.3f}", refresh=False)
        if step % checkpoint_steps == 0 or step == steps:
            checkpoint(step)


def fast_dtype() -> torch.dtype:
    """bfloat16 doubles the speed where the CPU has it, and is very slow elsewhere."""
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
