"""The parts of the spotter that are measured rather than trained."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from robot.asr.mel import HOP_SAMPLES
from robot.training.speech.voices import Samples
from robot.training.spotter.encoder import DEPTH, Encoder, heads, mel_batch

_STAND_INS = 32
_FULL_WINDOW_FRAMES = 3000
_TAIL_FRAMES = 40


def _cluster(keys: Tensor, values: Tensor, weight: float) -> dict[str, Tensor]:
    """k-means on the keys, for all heads at once."""
    centres = keys[:, torch.linspace(0, keys.shape[1] - 1, _STAND_INS).long()]
    for _ in range(8):
        members = functional.one_hot(torch.cdist(keys, centres).argmin(-1), _STAND_INS).float().mT
        counts = members.sum(-1, keepdim=True) + 1e-3
        centres = members @ keys / counts
    return {
        "keys": centres,
        "values": members @ values / counts,
        "log_counts": (counts[..., 0] * weight).log(),
    }


@torch.no_grad()
def padding_stand_ins(model: Encoder, clips: Sequence[Samples]) -> dict[str, nn.Parameter]:
    """Summarise what each attention finds in the part of a 30 s window that a short one leaves out."""
    names = [f"encoder.layers.{i}.self_attn" for i in range(DEPTH)]
    found: dict[str, list[Tensor]] = {f"{name}.{part}_proj": [] for name in names for part in "kv"}
    model.seen = {}
    for clip in clips:
        model.encode(mel_batch([clip], _FULL_WINDOW_FRAMES))
        for name, parts in found.items():
            parts.append(
                heads(model.seen[name])[0, :, (len(clip) // HOP_SAMPLES + _TAIL_FRAMES) // 2 :].float()
            )
    model.seen = None
    rows = {name: torch.cat(parts, 1) for name, parts in found.items()}
    return {
        f"{name}.{part}": nn.Parameter(tensor)
        for name in names
        for part, tensor in _cluster(rows[f"{name}.k_proj"], rows[f"{name}.v_proj"], 1 / len(clips)).items()
    }


@torch.no_grad()
def input_peaks(model: Encoder, mel: Tensor) -> dict[str, Tensor]:
    """How large each input channel of each linear layer gets. Quantizing evens out the outliers by it."""
    seen: dict[str, Tensor] = {}
    model.seen = seen
    model.encode(mel)
    model.seen = None
    return {
        name.replace(".input", ".peaks"): x.float().abs().amax((0, 1)).clamp(min=1e-2)
        for name, x in seen.items()
        if name.endswith(".input")
    }
