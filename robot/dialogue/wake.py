"""Finds the assistant's name at the start of an utterance."""

import re
from dataclasses import replace

from robot.dialogue.kitchen import sound
from robot.language.transcript import Transcript

# What may come before a name that is being called: interjections, greetings, courtesies and turn openers.
# An article may not: "il robot" is talk about it.
_LEAD_IN = re.compile(
    r"(?:(?:ehi|hey|ei|e|ehm?|oh?|ah|ehi ?là|uè|ok|okay|ciao|salve|pronto|buon ?(?:giorno|dì|pomeriggio)"
    r"|buona ?sera|(?:senti|ascolta|guarda)(?: ?mi| un po| qua| qui)?|scusa(?: ?mi)?"
    r"|per (?:favore|piacere|cortesia)|ti prego|grazie|allora|dunque|quindi|insomma|ora|adesso|mo|poi"
    r"|intanto|ecco(?:mi|ci)?|dai|su|forza|coraggio"
    r"|avanti|presto|(?:va )?bene|vabbè|benissimo|perfetto|bravo|sveglia|caro)\W+){0,2}",
    re.IGNORECASE,
)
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
        if not _LEAD_IN.fullmatch(text[words[0].start() : word.start()]):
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
