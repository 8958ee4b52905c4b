"""The loss of a token-and-duration transducer (Xu and co-authors, 2023)."""

import torch
from torch import Tensor
from torch.nn import functional

_NEVER = -1e9


def transducer_loss(piece: Tensor, blank: Tensor, durations: Tensor, lengths: Tensor) -> Tensor:
    """Minus the log of each text's chance, summed over all its alignments.

    The first three are log-probabilities by clip, frame and count of pieces so far: of the next piece, of the
    blank, and of each duration. As in the search, a blank always moves on, and a text is over once all its
    pieces are out and a step has passed the last frame.
    """
    clip_count, frame_count, places, reach = durations.shape
    stays = torch.logaddexp(durations[..., :1], durations[..., 1:2])
    by_blank = blank[..., None] + torch.cat([stays, durations[..., 2:]], -1)
    by_piece = piece[..., None] + durations
    # A node's frame plus its count of pieces grows with every step, so each such diagonal is done at once.
    place = torch.arange(places)
    frame = torch.arange(frame_count + places + reach)[:, None] - place
    inside = ((frame >= 0) & (frame < frame_count))[..., None]
    steps = torch.cat([by_blank, by_piece], -1)[:, frame.clamp(0, frame_count - 1), place]
    start = torch.full((clip_count, places), _NEVER).index_fill(1, place[:1], 0)
    arriving: list[list[Tensor]] = [[start], *([] for _ in range(len(frame) + reach))]
    reached = []
    for diagonal, step in enumerate(steps.masked_fill(~inside, _NEVER).unbind(1)):
        reached.append(torch.stack(arriving[diagonal]).logsumexp(0))
        blanks, pieces = torch.split(reached[-1][..., None] + step, [reach - 1, reach], -1)
        pieces = functional.pad(pieces[:, :-1], (0, 0, 1, 0), value=_NEVER)
        for moves in (blanks, pieces):
            for ahead, move in enumerate(moves.unbind(-1), 1):
                arriving[diagonal + ahead].append(move)
    at_length = torch.stack(reached, 1)[torch.arange(clip_count), :, lengths]
    return -at_length.masked_fill(frame.T[lengths] < frame_count, _NEVER).logsumexp(1)
