"""From Vosk's lists of hypotheses, one a phrase, to a transcript with confidences and rivals."""

import heapq
import math
import statistics
from collections.abc import Sequence
from typing import Any, NamedTuple

from robot.asr.engine import chances_of
from robot.asr.expectation import Expectation, Spelling
from robot.italian.cries import has_stop_word
from robot.language.kitchen_model import spell
from robot.language.transcript import Transcript

_KEPT = 8
# Vosk's score already holds a language model, so the bonus only decides between close rivals.
# One nat takes a toss-up to 73%, which is short of the agreement that the gate needs to act.
_MAX_SHIFT_NATS = 1.0
_BONUS_WEIGHT = 0.5


class Hypothesis(NamedTuple):
    words: tuple[str, ...] = ()
    confidences: tuple[float, ...] = ()
    score: float = 0.0  # in nats, by Vosk alone

    @property
    def text(self) -> str:
        return " ".join(self.words)


def read_phrase(alternatives: Sequence[dict[str, Any]]) -> list[Hypothesis]:
    """Vosk lists the best first. Its "confidence" is a log-likelihood, and its words have only times."""
    chances = chances_of([entry["confidence"] for entry in alternatives])
    timed = [entry.get("result", []) for entry in alternatives]

    def confidence(word: dict[str, Any]) -> float:
        middle = (word["start"] + word["end"]) / 2
        mass = sum(
            chance
            for chance, others in zip(chances, timed, strict=True)
            if any(o["word"] == word["word"] and o["start"] <= middle <= o["end"] for o in others)
        )
        return min(mass, 1.0)

    return [
        Hypothesis(tuple(word["word"] for word in words), tuple(map(confidence, words)), entry["confidence"])
        for entry, words in zip(alternatives[:_KEPT], timed, strict=False)
    ]


def join(earlier: Sequence[Hypothesis], phrase: Sequence[Hypothesis]) -> list[Hypothesis]:
    """The best few ways to continue, best first: their number does not grow with the pauses."""
    joined: dict[tuple[str, ...], Hypothesis] = {}
    for first in earlier:
        for second in phrase:
            words, score = first.words + second.words, first.score + second.score
            if words not in joined or score > joined[words].score:
                joined[words] = Hypothesis(words, first.confidences + second.confidences, score)
    return heapq.nlargest(_KEPT, joined.values(), key=lambda h: h.score)


def _shifts(texts: Sequence[str], expectation: Expectation) -> list[float]:
    """What the kitchen adds to each text's score, against the first."""
    if has_stop_word(texts[0]):  # A stop is never talked away.
        return [0.0] * len(texts)
    spellings = expectation.follow([(Spelling(), f"{spell(text)} $") for text in texts])
    bonuses = [spelling.bounded_bonus(len(texts[0])) for spelling in spellings]
    return [_MAX_SHIFT_NATS * math.tanh(_BONUS_WEIGHT * (bonus - bonuses[0])) for bonus in bonuses]


def choose(hypotheses: Sequence[Hypothesis], expectation: Expectation) -> Transcript:
    """`hypotheses` are in Vosk's order. Whether there were words at all is for Vosk alone to say."""
    if not hypotheses[0].words:
        return Transcript("", 0.0)
    spoken = [h for h in hypotheses if h.words]
    shifts = _shifts([h.text for h in spoken], expectation)
    chances = chances_of([h.score + shift for h, shift in zip(spoken, shifts, strict=True)])
    ranked = sorted(zip(spoken, chances, strict=True), key=lambda pair: -pair[1])
    best = ranked[0][0]
    alternatives = tuple((h.text, chance) for h, chance in ranked)
    return Transcript(best.text, statistics.fmean(best.confidences), best.confidences, alternatives)
