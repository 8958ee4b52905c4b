"""What the gate knows of a reading, beside its words."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from robot.italian.amounts import has_number
from robot.italian.words import Sentence, split_words, without_marks
from robot.language.commands import Phrase, Reading
from robot.language.history import History, remembered_names
from robot.language.kitchen_model import KitchenModel
from robot.language.transcript import Transcript

_RIVAL_WORD_CONFIDENCE = 0.1  # of a word that only another hypothesis has


@dataclass(frozen=True)
class Evidence:
    sentence: Sentence  # cleaned up
    reading: Reading
    history: History
    transcript: Transcript
    agreement: float  # the share of the recogniser's hypotheses that are read the same way

    @property
    def text(self) -> str:
        return self.sentence.text

    @property
    def prompt(self) -> str:
        """What the transcript is judged against: the reading, with the history."""
        return " ".join([str(self.reading), *remembered_names(self.history[-1:])])


def _doubt(chance: float) -> float:
    """Spreads out the chances near 1, which is where the decision lies."""
    return math.log(max(1 - chance, 0) + 1e-3) - math.log(chance + 1e-2)


def _hearing(transcript: Transcript, kinds: Iterable[set[str]]) -> Iterator[float]:
    """For each set of words: the doubt of the least sure one, and of all of them among the hypotheses."""
    confidences = {
        word: confidence
        for written, confidence in zip(transcript.text.split(), transcript.word_confidences, strict=False)
        for word in split_words(written)
    }
    rivals = [(set(split_words(text)), chance) for text, chance in transcript.alternatives]
    for words in kinds:
        yield _doubt(min((confidences.get(word, _RIVAL_WORD_CONFIDENCE) for word in words), default=1))
        yield _doubt(sum(p for heard, p in rivals or [(set(transcript.words), 1.0)] if words <= heard))


def measures(evidence: Evidence, kitchen: KitchenModel) -> list[float]:
    """How sure the recogniser and the parser were, and how much of the utterance the reading explains."""
    reading, heard = evidence.reading, sorted(evidence.transcript.word_confidences)
    words = without_marks(evidence.sentence.words)
    phrases = [value for c in reading.commands for _, value in c.arguments() if isinstance(value, Phrase)]
    said = {
        word
        for phrase in phrases
        if not phrase.implied
        for name in phrase.names
        for word in split_words(name)
    }
    verbs = {command.verb for command in reading.commands}
    numbers = {word for word in words if has_number([word]) and not word.startswith("un")}
    surprises = kitchen.word_surprises(words)
    of_things = [surprise for word, surprise in zip(words, surprises, strict=True) if word in said]
    of_verbs = [surprise for word, surprise in zip(words, surprises, strict=True) if word in verbs]
    by_ear = [
        1.0,
        _doubt(evidence.transcript.confidence),
        _doubt(min(heard, default=1)),
        _doubt(math.prod(heard)),
        _doubt(evidence.agreement),
        _doubt(max((chance for _, chance in evidence.transcript.alternatives), default=1)),
        max(of_things, default=0) / 10,
        sum(surprises) / (1 + len(evidence.text)),
        # A misheard article changes nothing, so the words that reach the arm count apart.
        *_hearing(evidence.transcript, (said, verbs - {""}, numbers)),
    ]
    return [
        *(by_ear if heard else [0.0] * len(by_ear)),
        _doubt(reading.confidence),
        _doubt(reading.said_confidence),
        max(of_verbs, default=0) / 10,
        sum(surprises) / max(len(words), 1) / 10,
        math.log1p(len(words)),
        math.log1p(sum(word not in said | verbs and len(word) > 3 for word in words)),
        len(reading.commands),
        sum(phrase.implied for phrase in phrases),
        max((len(name.split()) for phrase in phrases for name in phrase.names), default=0),
        reading.hazardous,
        "" in verbs,
        any(command.missing() for command in reading.commands),
        bool(reading.left_out),
        bool(reading.control),
        any(turn.commands for turn in evidence.history),
        sum(not turn.commands for turn in evidence.history),
    ]
