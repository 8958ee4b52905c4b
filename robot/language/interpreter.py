"""Clean-up, parser and gate in a row."""

import math
from dataclasses import dataclass, replace

from robot.config import Config
from robot.italian.words import Sentence
from robot.language.cleanup import clean
from robot.language.commands import Reading
from robot.language.evidence import Evidence
from robot.language.gate import Gate, decide
from robot.language.history import History
from robot.language.limits import doubts
from robot.language.meaning import Asked, Reply
from robot.language.meaning_from_reading import meaning_of
from robot.language.meaning_notation import write_value
from robot.language.parser import Parser
from robot.language.transcript import Transcript
from robot.language.understanding import Understanding

_MAX_HYPOTHESES = 3
_MIN_HYPOTHESIS_CHANCE = 0.05


@dataclass(frozen=True)
class _Candidate:
    sentence: Sentence
    reading: Reading
    chance: float  # by the recogniser


def _cleaned(text: str, transcript: Transcript) -> Sentence:
    """Where there is nothing to tidy, the transcript's own words serve."""
    text = clean(text)
    return transcript if text == transcript.text else Sentence(text)


def _gist(reading: Reading) -> list[str]:
    return [str(reading), *map(write_value, reading.intents)]


def weigh(parser: Parser, transcript: Transcript, history: History, asked: Asked | None = None) -> Evidence:
    """Parse the recogniser's best few texts, and take the one that both sounds and reads best."""
    rivals = [
        rival for rival in transcript.alternatives[1:_MAX_HYPOTHESES] if rival[1] > _MIN_HYPOTHESIS_CHANCE
    ]
    first = transcript.alternatives[0] if transcript.alternatives else (transcript.text, 1.0)
    heard = [(_cleaned(text, transcript), chance) for text, chance in (first, *rivals)]
    candidates = [_Candidate(said, parser.read(said, history, asked), chance) for said, chance in heard]
    # What sounded most like talk, or like a control word, is never bent into an order.
    eligible = (
        [c for c in candidates if c.reading.commands] if candidates[0].reading.commands else candidates[:1]
    )
    best = max(eligible, key=lambda c: c.chance * math.sqrt(c.reading.said_confidence))
    gist = _gist(best.reading)
    agreement = sum(c.chance for c in candidates if c is best or _gist(c.reading) == gist)
    return Evidence(
        best.sentence, best.reading, history, transcript, agreement / sum(c.chance for c in candidates)
    )


class Interpreter:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._parser = Parser(config.models.parser)
        self._gate = Gate()

    def understand(
        self, transcript: Transcript, history: History, asked: Asked | None = None
    ) -> Understanding:
        def reread(text: str) -> Understanding:
            return self._judge(Transcript(text, transcript.confidence), history)

        heard = self._judge(transcript, history, asked)
        meaning = meaning_of(heard, asked, reread, self._config.gate)
        replies = [i for i in heard.reading.intents if isinstance(i, Reply) and (i.hedged or not i.corrects)]
        if asked and replies and (order := self._judge(transcript, history)).accepted.commands:
            # "E un pizzico di pepe" may as well be a new order. The conversation tries the answer first.
            other = meaning_of(order, None, reread, self._config.gate)
            heard, meaning = order, replace(other, intents=(*filter(None, [meaning.reply]), *other.intents))
        return replace(heard, meaning=meaning)

    def _judge(self, transcript: Transcript, history: History, asked: Asked | None = None) -> Understanding:
        evidence = weigh(self._parser, transcript, history, asked)
        text, reading = evidence.text, evidence.reading
        if not reading.needs_leave:
            chance = reading.confidence * evidence.agreement
            credible = reading.control or (reading.intents and reading.confidence >= self._config.gate.ask)
            return Understanding(text, reading, "act" if credible else "ignore", (), chance)
        odds = self._gate.judge(evidence)
        verdict = decide(odds, reading, self._config.gate, evidence.agreement)
        found = doubts(reading, self._config.limits)
        if verdict == "ask":
            found = ("unsure", *found)
        return Understanding(
            text, reading, "ask" if verdict == "act" and found else verdict, found, odds.correct
        )
