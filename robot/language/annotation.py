"""Read the annotations of docs/corpus.md."""

import re
from dataclasses import dataclass

from robot.language.clauses import REQUESTS, TIMINGS
from robot.language.commands import ACTIONS, CONTROLS, REASONS

ROLE_KEYS = {
    "q": "quantity",
    "k": "property",
    "o": "object",
    "p": "place",
    "t": "tool",
    "m": "manner",
    "c": "temperature",
    "d": "duration",
} | {role: role for role in ("by", *TIMINGS, "for", "of")}
_QUESTION = re.compile(r"(\?(?:object|place|tool|duration|temperature|confirm))(?:\((.+)\))?")


class AnnotationError(ValueError):
    """The annotation is malformed, or does not fit its utterance."""


@dataclass(frozen=True)
class Clause:
    """`head` is an action, a request, a control word, a reason, "left" or an open question.

    `words` is its verb, or what it leaves out.
    """

    head: str
    words: str = ""
    arguments: tuple[tuple[str, str], ...] = ()  # role and value


def read_annotation(annotation: str) -> list[Clause]:
    return [_read_clause(text.strip()) for text in re.split(r" ?; (?![^()]*\))", annotation)]


def _read_clause(text: str) -> Clause:
    if text in CONTROLS:
        return Clause(text)
    if (match := re.fullmatch(r"!(\w+)(?:\((.+)\))?", text)) and match[1] in (*REASONS, "left"):
        return Clause(match[1], match[2] or "")
    if match := _QUESTION.fullmatch(text):
        return Clause(match[1], "", (("object", match[2]),) if match[2] else ())
    match = re.fullmatch(r"(\w+)(?::([^(]*))?\((.*)\)", text)
    if not match or not (match[1] in REQUESTS or (match[1] in ACTIONS and match[2] is not None)):
        raise AnnotationError(f"not a clause: {text}")
    arguments = {}
    for argument in filter(None, re.split(r", ?(?=\w+=)", match[3])):
        key, _, value = argument.partition("=")
        if key not in ROLE_KEYS or not value or ROLE_KEYS[key] in arguments:
            raise AnnotationError(f"unknown, empty or repeated role: {argument}")
        arguments[ROLE_KEYS[key]] = value.strip()
    return Clause(match[1], (match[2] or "").strip(), tuple(arguments.items()))
