"""Beam search over Parakeet's pieces, helped by the kitchen's language."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from robot.asr.expectation import Expectation, Spelling
from robot.asr.parakeet.lattice import Lattice
from robot.asr.parakeet.network import Floats
from robot.language.kitchen_model import spell

_BEAMS = 6
_CANDIDATES = 36
# In nats. A firmer bonus can make up for more, so they grow with it.
_BEAM_MARGIN, _CANDIDATE_MARGIN = 4.5, 8.0
_CHARACTERS_A_PIECE = 3


class Hypothesis(NamedTuple):
    text: str = ""
    chances: tuple[tuple[int, float], ...] = ()  # each piece, and its chance after those before it
    heard: float = 0.0  # the log of the text's chance, by the sound alone
    spelling: Spelling = Spelling()
    row: int = 0  # of the text that it grew from, in the step before

    def score(self, step: int, firmness: float) -> float:
        return self.heard + firmness * self.spelling.bounded_bonus(step * _CHARACTERS_A_PIECE)


Scored = tuple[float, Hypothesis]
Scorer = Callable[[Hypothesis], float]


def _ranked(hypotheses: Iterable[Hypothesis], score: Scorer) -> list[Scored]:
    """Best first. Texts that differ only in case or punctuation would crowd out real rivals, and are one."""
    merged: dict[tuple[str, str], Hypothesis] = {}
    for h in sorted(hypotheses, key=lambda h: -h.heard):
        key = h.spelling.text, re.sub(r"\D", "", h.text) if "0" in h.spelling.text else ""
        best = merged.get(key)
        merged[key] = (
            best._replace(heard=best.heard + math.log1p(math.exp(h.heard - best.heard))) if best else h
        )
    return sorted(((score(h), h) for h in merged.values()), key=lambda scored: -scored[0])


class Search:
    def __init__(self, texts: Sequence[str], expectation: Expectation) -> None:
        """The last piece has no text, and ends a hypothesis."""
        self._texts, self._end, self._expectation = texts, len(texts) - 1, expectation
        self._spellings = [spell(text) if text else " $" for text in texts]

    def run(
        self, lattice: Lattice, max_pieces: int, firmness: float, outdated: Callable[[], bool]
    ) -> list[Scored]:
        """Finished hypotheses, best first; none if the work was given up. `firmness` scales the bonus."""
        beams, chances = [Hypothesis()], lattice.start()
        finished: list[Scored] = []
        for step in range(max_pieces):
            if outdated():
                return []
            scorer = partial(Hypothesis.score, step=step, firmness=firmness)
            grown = self._grow(beams, chances, scorer, firmness * _CANDIDATE_MARGIN)
            finished = _ranked(
                [h for _, h in finished] + [h for h in grown if h.chances[-1][0] == self._end], scorer
            )
            going = _ranked((h for h in grown if h.chances[-1][0] != self._end), scorer)[:_BEAMS]
            floor = max(score for score, _ in going[:1] + finished[:1]) - firmness * _BEAM_MARGIN
            finished = [(score, h) for score, h in finished if score > floor]
            beams = [h for score, h in going if score > floor]
            if not beams:
                break
            chances = lattice.step([h.row for h in beams], [h.chances[-1][0] for h in beams])
        return finished

    def _grow(
        self, beams: Sequence[Hypothesis], chances: Floats, score: Scorer, margin: float
    ) -> list[Hypothesis]:
        scores = np.array(list(map(score, beams)), np.float32)
        totals = chances * np.exp(scores - scores.max())[:, None]
        near = np.flatnonzero(totals > totals.max() * math.exp(-margin))
        near = near[np.argsort(totals.flat[near])[-_CANDIDATES:]]
        pairs = [divmod(at, len(self._texts)) for at in near.tolist()]
        spellings = self._expectation.follow([(beams[row].spelling, self._spellings[p]) for row, p in pairs])
        return [
            Hypothesis(
                beams[row].text + self._texts[piece],
                (*beams[row].chances, (piece, chance)),
                beams[row].heard + math.log(chance),
                spelling,
                row,
            )
            for (row, piece), chance, spelling in zip(
                pairs, chances.flat[near].tolist(), spellings, strict=True
            )
        ]
