"""Finds the assistant's name at the start of an utterance, and tells a call from talk about robots."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from robot.italian.greetings import is_lead_in
from robot.italian.particles import CLITICS, PREPOSITIONS
from robot.italian.words import is_mark, sound, split_words, without_marks
from robot.language.meaning import Meaning, Reply
from robot.language.transcript import Transcript

_WORD = re.compile(r"[^\W_]+")
_MAX_LEAD_IN_WORDS = 5
# "Robot da cucina" is a food processor.
_NOT_A_CALL = re.compile(r" (da cucina|è)\b", re.IGNORECASE)
_LONE_NAME_CONFIDENCE = 0.02  # under which it is made of any short word
_HAIL_WORDS, _REQUEST_WORDS = 3, 8  # "robot, ci sei?"; "robot, che tempo fa domani?"


def without_name(transcript: Transcript, name: str) -> Transcript | None:
    """What follows the name, or None if the utterance does not start with it."""
    rest = _after_name(transcript.text, name)
    if rest is None:
        return None
    dropped = len(transcript.text.split()) - len(rest.split())
    others = [(_after_name(text, name), text, chance) for text, chance in transcript.alternatives]
    # The recogniser expects the name, and so leans towards it on "Roberto" or "roba".
    outvoted = sum(chance if after is None else -chance for after, _, chance in others) > 0
    if outvoted or (not rest and transcript.confidence < _LONE_NAME_CONFIDENCE):
        return None
    return replace(
        transcript,
        text=rest,
        word_confidences=transcript.word_confidences[dropped:],
        alternatives=tuple((text if after is None else after, chance) for after, text, chance in others),
    )


def is_a_call(whole: Transcript, rest: Transcript, meaning: Meaning, asking: bool) -> bool:
    """Whether the name addresses it, given what the parser made of the rest.

    In an advert or a headline the name is a noun, which runs on into words that ask nothing of it: "robot
    aspirapolvere in offerta", "robot multifunzione: trita e impasta".
    """
    words = split_words(rest.text)
    if is_lead_in(words) or meaning.cry:
        return True
    set_apart = not whole.text.removesuffix(rest.text).rstrip()[-1].isalnum()
    if any(asking or not isinstance(intent, Reply) or intent.corrects for intent in meaning.intents):
        return set_apart or not _describes_the_name(words, meaning)
    if not set_apart and words[0] in PREPOSITIONS:
        return False
    count = len(without_marks(words))
    refused = any(part.reason not in ("talk", "unread") for part in meaning.unused)
    if meaning.garbled or refused or "?" in words:
        return count <= _REQUEST_WORDS or (set_apart and refused)
    return (set_apart or words[0] in CLITICS) and count <= _HAIL_WORDS


def _describes_the_name(words: Sequence[str], meaning: Meaning) -> bool:
    """What comes straight after the name is no part of the request that follows."""
    clause = list(takewhile(lambda word: not is_mark(word), words))
    idle = [split_words(part.words) for part in meaning.unused if part.reason in ("talk", "unread")]
    verbs = {order.command.verb for order in meaning.orders}
    if meaning.unsure and verbs and verbs.isdisjoint(clause) and clause != without_marks(words):
        idle.append(clause)
    return any(part[:1] == clause[:1] and not is_lead_in(part) for part in idle)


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
