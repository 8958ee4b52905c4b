"""What the sound of an utterance says of it: whether it is a voice, and whether that is brief or loud."""

import statistics
from collections import deque
from typing import Literal

from robot.audio.segmenter import Utterance
from robot.italian.cries import find_cry
from robot.italian.words import split_words
from robot.language.transcript import Transcript

Outcry = Literal["brief", "shouted"]

_BRIEF_SECONDS = 1.3  # with the room's echo
_SHOUT_DB = 10.0
_VOICE_CHANCE = 0.9  # Plates that ring come close to this.
_REMEMBERED = 9
_MADE_UP_CONFIDENCE = 0.02
_CRY_CHANCE = 0.2


def _is_a_voice(utterance: Utterance) -> bool:
    return utterance.has_vowel and utterance.voice_chance >= _VOICE_CHANCE


def credible(transcript: Transcript, utterance: Utterance) -> Transcript:
    """The recogniser makes "stop" or "okay" of a clatter, unsurely. With no vowel, only a cry counts."""
    made_up = transcript.confidence < _MADE_UP_CONFIDENCE and not _is_a_voice(utterance)
    if made_up or not (utterance.has_vowel or find_cry(transcript.words)):
        return Transcript("", 0.0)
    return transcript


def may_hold_a_cry(transcript: Transcript) -> bool:
    """In its words, or in enough of the recogniser's rival readings."""
    chance = sum(chance for text, chance in transcript.alternatives if find_cry(split_words(text)))
    return bool(find_cry(transcript.words)) or chance >= _CRY_CHANCE


class Outcries:
    """The microphone's gain is unknown, so a shout is measured against the last few utterances."""

    def __init__(self) -> None:
        self._levels_db: deque[float] = deque(maxlen=_REMEMBERED)

    def judge(self, utterance: Utterance) -> Outcry | None:
        if not _is_a_voice(utterance):
            return None
        usual_db = statistics.median(self._levels_db or [utterance.peak_db])
        self._levels_db.append(utterance.peak_db)
        if utterance.peak_db >= usual_db + _SHOUT_DB:
            return "shouted"
        return "brief" if utterance.end_s - utterance.start_s <= _BRIEF_SECONDS else None
