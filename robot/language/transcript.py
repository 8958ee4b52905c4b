"""An utterance as text, with how sure the recogniser was of it."""

from dataclasses import dataclass

from robot.italian.words import Sentence


@dataclass(frozen=True)
class Transcript(Sentence):
    confidence: float
    word_confidences: tuple[float, ...] = ()
    alternatives: tuple[tuple[str, float], ...] = ()  # the best few texts, and the chance of each

    @staticmethod
    def typed(text: str) -> "Transcript":
        """Text that no recogniser has touched."""
        return Transcript(text, 1.0)
