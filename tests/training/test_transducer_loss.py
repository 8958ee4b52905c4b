import math

import pytest
import torch

from robot.training.speech.transducer_loss import transducer_loss


def chance_by_every_path(piece, blank, durations, length, frame=0, place=0):
    if frame >= len(piece):
        return float(place == length)
    total = 0.0
    for duration, share in enumerate(durations[frame, place].exp().tolist()):
        rest = chance_by_every_path(piece, blank, durations, length, frame + max(duration, 1), place)
        total += share * math.exp(blank[frame, place]) * rest
        if place < length:
            rest = chance_by_every_path(piece, blank, durations, length, frame + duration, place + 1)
            total += share * math.exp(piece[frame, place]) * rest
    return total


@pytest.mark.parametrize("frame_count", [1, 2, 5])
def test_the_loss_sums_every_alignment(frame_count):
    torch.manual_seed(frame_count)
    lengths = torch.tensor([0, 1, 3])
    piece, blank, _ = torch.randn(3, frame_count, 4, 3).log_softmax(-1).unbind(-1)
    durations = torch.randn(3, frame_count, 4, 5).log_softmax(-1)
    expected = [
        -math.log(chance_by_every_path(*clip)) for clip in zip(piece, blank, durations, lengths, strict=True)
    ]
    assert transducer_loss(piece, blank, durations, lengths).tolist() == pytest.approx(expected, rel=1e-4)
