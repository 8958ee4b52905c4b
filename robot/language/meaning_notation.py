"""A `Meaning` as one line, and back: `after(10 minuti) spegnere(forno); timer(16 minuti, riso); unsure`.

Each value is its class's name in lower case, with its required fields first and the others by name.
"""

import re
from dataclasses import MISSING, Field, fields, replace
from functools import cache
from typing import Any, get_args

from pydantic import TypeAdapter, ValidationError

from robot.errors import UserError
from robot.italian.amounts import AMOUNT_READERS, Amount, guess_slot
from robot.italian.words import split_words
from robot.language.commands import ACTIONS, Phrase
from robot.language.meaning import Intent, Meaning, Order, Unused, When
from robot.language.notation import MAX_CHARACTERS, normalise, read_notation, read_phrase, split_list

_CLASSES: dict[str, Any] = {
    kind.__name__.lower(): kind for kind in (*get_args(When), *get_args(Intent), Unused) if kind is not Order
}
_TOKEN = re.compile(r"(\*?\w+\*?)(?:\(([^()]*)\)|=(\w+))? ?")
_adapter = cache(TypeAdapter)
_PARTS = ("intents", "unused", "command", "when")  # written as values of their own


def write_meaning(meaning: Meaning) -> str:
    items = [write_value(part) for part in (*meaning.intents, *meaning.unused)]
    return "; ".join([*items, *_write_fields(meaning)]) or "-"


def write_value(value: Intent | When | Unused) -> str:
    if isinstance(value, Order):
        timing = [write_value(value.when)] if value.when else []
        return " ".join([*timing, *_write_fields(value), str(value.command)])
    return f"{type(value).__name__.lower()}({', '.join(_write_fields(value))})"


def _write_fields(value: Any) -> list[str]:
    written = []
    for field in fields(value):
        content = getattr(value, field.name)
        if field.name not in _PARTS and content != field.default:
            text = field.name if content is True else _write_field(field.name, content)
            written.append(text if content is True or field.default is MISSING else f"{field.name}={text}")
    return written


def _write_field(name: str, content: Any) -> str:
    if name.endswith("seconds"):
        return str(Amount(content, "s"))
    return str(Phrase(content) if isinstance(content, tuple) else content).lower()


def read_meaning(line: str) -> Meaning:
    """The inverse of `write_meaning`. Raises UserError for anything that is not well formed."""
    if len(line) > MAX_CHARACTERS:
        raise UserError(f"the line is too long: the limit is {MAX_CHARACTERS} characters")
    parts: list[Any] = []
    flags: list[str] = []
    for item in split_list(" ".join(normalise(line).split()), ";"):
        if "(" in item:
            parts.append(_read_item(item))
        elif item != "-":
            flags.append(item)
    unused = tuple(part for part in parts if isinstance(part, Unused))
    intents = tuple(part for part in parts if not isinstance(part, Unused))
    if any(isinstance(intent, When) for intent in intents):
        raise UserError("a time or a condition needs a command after it")
    meaning: Meaning = _read_fields(Meaning, flags)
    return replace(meaning, intents=intents, unused=unused)


def _read_item(item: str) -> Any:
    tokens = list(_TOKEN.finditer(item))
    if "".join(token[0] for token in tokens) != item:
        raise UserError(f"cannot read {item[:60]!r}")
    *before, last = tokens
    if last[1].strip("*") not in ACTIONS:
        if before:
            raise UserError(f"only a command may follow {before[0][1]!r}")
        return _read_call(last)
    timings = [_read_call(token) for token in before if token[2] is not None]
    if len(timings) > 1 or not all(isinstance(timing, When) for timing in timings):
        raise UserError(f"a command takes one time or condition: {item[:60]!r}")
    flags = {token[1] for token in before if token[2] is None}
    if unknown := flags - {field.name for field in fields(Order) if field.kw_only}:
        raise UserError(f"a command cannot be {min(unknown)!r}")
    return Order(read_notation(last[0]).commands[0], next(iter(timings), None), **dict.fromkeys(flags, True))


def _read_call(token: re.Match[str]) -> Any:
    if token[1] not in _CLASSES:
        raise UserError(f"{token[1][:40]!r} is no action, and none of {', '.join(_CLASSES)}")
    return _read_fields(_CLASSES[token[1]], split_list(token[2] or ""))


def _read_fields(kind: Any, arguments: list[str]) -> Any:
    """A field's name may be left out while they come in order, and a flag needs no value."""
    known = {field.name: field for field in fields(kind) if field.name not in _PARTS}
    values: dict[str, object] = {}
    for position, argument in enumerate(arguments):
        name, named, text = argument.partition("=")
        if not named and name in known and known[name].type is bool:
            text = "true"
        elif not named:
            name, text = [*known, argument][min(position, len(known))], argument
        if name not in known:
            raise UserError(f"{kind.__name__.lower()} has no {name[:40]!r}")
        values[name] = _read_field(known[name], text)
    try:
        return _adapter(kind).validate_python(values)
    except ValidationError as error:
        first = error.errors()[0]
        raise UserError(f"{kind.__name__.lower()}, {first['loc'][0]}: {first['msg']}") from None


def _read_field(field: Field[Any], text: str) -> object:
    words = split_words(text.removeprefix("-"))
    if field.name.endswith("seconds"):
        if (seconds := AMOUNT_READERS["duration"](words).value) is None:
            raise UserError(f"{text[:40]!r} is not a time: write it like 10 minuti")
        return -seconds if text.startswith("-") else seconds
    if field.name == "amount":
        return AMOUNT_READERS[guess_slot(words) or "quantity"](words)
    return read_phrase(text).names if field.name == "things" else text
