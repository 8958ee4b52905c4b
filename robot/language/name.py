"""Finds the assistant's name at the start of an utterance."""

import re
from dataclasses import replace

from robot.italian.greetings import is_lead_in
from robot.italian.words import sound, split_words
from robot.language.transcript import Transcript

_WORD = re.compile(r"[^\W_]+")
_MAX_LEAD_IN_WORDS = 5
# "Robot da cucina" is a food processor.
_NOT_A_CALL = re.compile(r" (da cucina|è)\b", re.IGNORECASE)


def without_name(transcript: Transcript, name: str) -> Transcript | None:
    """What follows the name, or None if the utterance does not start with it."""
    rest = _after_name(transcript.text, name)
    if rest is None:
        return None
    dropped = len(transcript.text.split()) - len(rest.split())
    others = [(_after_name(text, name), text, chance) for text, chance in transcript.alternatives]
    return replace(
        transcript,
        text=rest,
        word_confidences=transcript.word_confidences[dropped:],
        alternatives=tuple((text if after is None else after, chance) for after, text, chance in others),
    )


def _after_name(text: str, name: str) -> str | None:
    words = list(_WORD.finditer(text[:200]))
    for first, word in enumerate(words[: _MAX_LEAD_IN_WORDS + 1]):
        if not is_lead_in(split_words(text[: word.start()])):
            continue
        # A recogniser may split the name in two.
        for last in words[first : first + len(name.split()) + 1]:
            if _sounds_like(text[word.start() : last.end()], name):
                rest = text[last.end() :]
                return None if _NOT_A_CALL.match(rest) else rest.lstrip(" ,.;:!?'…-")
    return None


def _sounds_like(heard: str, name: str) -> bool:
    """Italians drop a final consonant, or add a vowel to it: "robò", "robotte"."""
    heard, name = sound(heard), sound(name)
    if len(name) < 5 or name[-1] in "aeiou":
        return heard == name
    endings = ("", "t", "d", name[-1], *(name[-1] + vowel for vowel in "aeio"))
    return heard.startswith(name[:-1]) and heard[len(name) - 1 :] in endings
