"""What a transducer says of the next piece of a text, summed over every way to align the text with the sound.

So the search can grow texts piece by piece, with true chances, and never holds two alignments of one text.
Only the frames at which a text is at all likely to stand are looked at, and those are few.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from robot.asr.parakeet.network import Floats, Network

Place = tuple[int, int]  # a text's row, and a frame
_NEGLIGIBLE = 1e-2


@dataclass(slots=True)
class _Node:
    chances: Floats  # of each piece
    durations: list[float]
    visit: float = 0.0  # the chance that the text stands here at some point


class Lattice:
    """One utterance, and a row for each text. The blank's column holds the chance that the text is over."""

    def __init__(self, network: Network, frames: Floats) -> None:
        self._network, self._frames = network, frames
        self._expected, self._states = network.opening
        self._nodes: list[dict[int, _Node]] = []  # of each row, by frame

    def start(self) -> Floats:
        return self._look_ahead({(0, 0): 1.0})

    def step(self, rows: Sequence[int], pieces: Sequence[int]) -> Floats:
        """Each of these rows of the last step, with its piece after it."""
        arrivals: defaultdict[Place, float] = defaultdict(float)
        for row, (before, piece) in enumerate(zip(rows, pieces, strict=True)):
            emitted = [
                (frame, n, n.visit * n.chances.item(piece)) for frame, n in self._nodes[before].items()
            ]
            total = sum(chance for _, _, chance in emitted)
            for frame, node, chance in emitted:
                for duration, share in enumerate(node.durations):
                    arrivals[row, frame + duration] += share * chance / total
        self._expected, self._states = self._network.predict(list(pieces), self._states[rows, :])
        return self._look_ahead(arrivals)

    def _look_ahead(self, arrivals: dict[Place, float]) -> Floats:
        """From the chance that each text ends at each frame, follows the blanks until little is left."""
        count, blank = len(self._frames), self._network.blank
        self._nodes, ended = [{} for _ in self._expected], [0.0] * len(self._expected)
        while arrivals:
            likely = {(row, at): c for (row, at), c in arrivals.items() if at < count and c > _NEGLIGIBLE}
            for (row, frame), chance in arrivals.items():
                ended[row] += chance * (frame >= count)
            self._join([(row, frame) for row, frame in likely if frame not in self._nodes[row]])
            arrivals = defaultdict(float)
            for (row, frame), chance in likely.items():
                node = self._nodes[row][frame]
                node.visit += chance
                silent = chance * node.chances.item(blank)
                for duration, share in enumerate(node.durations):
                    arrivals[row, frame + (duration or 1)] += silent * share  # A blank always moves on.
        following = np.zeros((len(ended), blank + 1), np.float32)
        for chances, nodes in zip(following, self._nodes, strict=True):
            for node in nodes.values():
                chances += node.visit * node.chances
        following[:, blank] = ended
        return following

    def _join(self, places: Sequence[Place]) -> None:
        if places:
            rows, frames = map(list, zip(*places, strict=True))
            chances, durations = self._network.join(self._frames[frames], self._expected[rows])
            for (row, frame), *scores in zip(places, chances, durations.tolist(), strict=True):
                self._nodes[row][frame] = _Node(*scores)
