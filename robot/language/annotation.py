"""Read the annotations of docs/corpus.md."""

import re
from dataclasses import dataclass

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
}


class AnnotationError(ValueError):
    """The annotation is malformed, or does not fit its utterance."""


@dataclass(frozen=True)
class Clause:
    """`head` is an action, a control word or a reason; `words` its verb, or what it leaves out."""

    head: str
    words: str = ""
    arguments: tuple[tuple[str, str], ...] = ()  # role and value


def read_annotation(annotation: str) -> list[Clause]:
    return [_read_clause(text.strip()) for text in re.split(r"(?<=\)) ?; ", annotation)]


def _read_clause(text: str) -> Clause:
    if text in CONTROLS:
        return Clause(text)
    if (match := re.fullmatch(r"!(\w+)(?:\((.+)\))?", text)) and match[1] in REASONS:
        return Clause(match[1], match[2] or "")
    match = re.fullmatch(r"(\w+):([^(]*)\((.*)\)", text)
    if not match or match[1] not in ACTIONS:
        raise AnnotationError(f"not a clause: {text}")
    arguments = {}
    for argument in filter(None, re.split(r", ?(?=\w=)", match[3])):
        key, _, value = argument.partition("=")
        if key not in ROLE_KEYS or not value or ROLE_KEYS[key] in arguments:
            raise AnnotationError(f"unknown, empty or repeated role: {argument}")
        arguments[ROLE_KEYS[key]] = value.strip()
    return Clause(match[1], match[2].strip(), tuple(arguments.items()))
