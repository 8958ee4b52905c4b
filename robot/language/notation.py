"""Read the notation of docs/commands.md: strictly for commands to send, leniently for labels."""

import difflib
import re
import unicodedata
from dataclasses import dataclass
from typing import Any

from robot.errors import UserError
from robot.italian.amounts import AMOUNT_READERS, Amount
from robot.italian.words import split_words
from robot.language.commands import ACTIONS, CONTROLS, MIXTURE, SLOTS, Command, Phrase, Reading
from robot.language.roles import assign_roles

MAX_CHARACTERS = 1000
_CALL = re.compile(r"(\*?)\b(\w+)\*?\s*\(([^()]*)\)")
_STRICT_CALL = r"(?:\w+|\*\w+\*) ?\([^()]*\)"
_NAME = r"[^\[\]*#,|]*[^\W_][^\[\]*#,|]*"
_VALUE = re.compile(rf"(\*?)({_NAME}|\[{_NAME}(,{_NAME})*\])\1|#")


@dataclass(frozen=True)
class Call:
    """A command as it is written, with no roles. A control word or `-` is a call with no arguments."""

    action: str
    arguments: tuple[str, ...] = ()
    implied: bool = False


def normalise(text: str) -> str:
    return unicodedata.normalize("NFC", text).lower().replace("’", "'").strip()


def split_list(text: str, separator: str = ",") -> list[str]:
    """The non-empty parts between separators that stand outside square brackets."""
    cuts, depth = [-1], 0
    for i, character in enumerate(text):
        depth += {"[": 1, "]": -1}.get(character, 0)
        if character == separator and depth <= 0:
            cuts.append(i)
    parts = (text[start + 1 : end].strip() for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True))
    return [part for part in parts if part]


def read_calls(label: str) -> list[Call]:
    """Never fails: brackets round the commands, and whatever else stands between them, are passed over."""
    label = normalise(label)
    calls = [
        Call(action, tuple(split_list(inner)), bool(star)) for star, action, inner in _CALL.findall(label)
    ]
    return calls or [Call(label)]


def close_calls(label: str) -> str:
    """Put back a `)` that is missing before the next command or at the end."""
    label = re.sub(r"(\([^()]*?)(?=,\s*\*?\w+\*?\()", r"\1)", label)
    return label + ")" if label.rfind("(") > label.rfind(")") else label


def read_phrase(value: str) -> Phrase:
    """One star is enough to make it implied."""
    bare = value.replace("*", "").strip()
    listed = bare != MIXTURE and bare.startswith("[") and bare.endswith("]")
    return Phrase(tuple(split_list(bare[1:-1])) if listed else (bare,), "*" in value)


def check_action(action: str) -> None:
    if action not in ACTIONS:
        close = difflib.get_close_matches(action, list(ACTIONS), 1)
        advice = f"did you mean {close[0]}?" if close else f"the actions are {', '.join(ACTIONS)}"
        raise UserError(f"unknown action {action[:40]!r}: {advice}")


def read_roles(call: Call, hints: tuple[tuple[str, ...], ...] = ()) -> dict[str, str]:
    """The arguments by slot. Every required slot is there, if only as `#`."""
    check_action(call.action)
    roles = assign_roles(call.action, call.arguments, hints)
    if roles is None:
        order = ", ".join(slot for slot in SLOTS if slot != "property")
        raise UserError(f"the arguments of {call.action} do not fit the slots, in the order {order}")
    if absent := [slot for slot in Command(call.action).missing() if slot not in roles]:
        raise UserError(f"{call.action} lacks its {' and '.join(absent)}")
    return dict(zip(roles, call.arguments, strict=True))


def read_notation(text: str) -> Reading:
    """The inverse of `str(reading)`. Raises UserError for anything that is not well formed."""
    if len(text) > MAX_CHARACTERS:
        raise UserError(f"the line is too long: the limit is {MAX_CHARACTERS} characters")
    text = " ".join(normalise(text).split())
    for control in CONTROLS:
        if text in (control, control.replace("ì", "i")):
            return Reading(control=control)
    if text == "-":
        return Reading()
    if not re.fullmatch(rf"{_STRICT_CALL}|\[ ?{_STRICT_CALL}( ?, ?{_STRICT_CALL})* ?\]", text):
        if text.count("(") != text.count(")") or text.count("[") != text.count("]"):
            raise UserError("a bracket is not closed, or not opened")
        raise UserError(f"expected action(argument, …), several in [ ], or one of: {', '.join(CONTROLS)}")
    if re.search(r"[(,] ?,|, ?\)", text):
        raise UserError("an argument is empty: leave an empty slot out")
    return Reading(tuple(map(_read_command, read_calls(text))))


def _read_command(call: Call) -> Command:
    for value in call.arguments:
        if not _VALUE.fullmatch(value) or not value.isprintable() or re.search(r"(?<!\d)/|/(?!\d)", value):
            raise UserError(f"{value[:40]!r} is not an argument: write name, *name*, [name, name] or #")
        if value.startswith("-") and not value.endswith(" gradi"):
            raise UserError(f"{value[:40]!r} is not an argument: only degrees can be negative")
    if any(a.isdigit() and b[0].isdigit() for a, b in zip(call.arguments, call.arguments[1:], strict=False)):
        raise UserError("a comma separates arguments: write a decimal number with a point, as in 0.5")
    values: dict[str, Any] = {
        slot: _read_amount(slot, value) if slot in AMOUNT_READERS else read_phrase(value)
        for slot, value in read_roles(call).items()
        if value != "#"
    }
    return Command(call.action, "" if call.implied else call.action, **values)


def _read_amount(slot: str, value: str) -> Amount:
    amount = AMOUNT_READERS[slot](split_words(value))
    if amount.value is None and re.search(r"\d", value):
        raise UserError(f"{value[:40]!r} is not a {slot}: write it like 30 g, 180 gradi or 10 minuti")
    return amount
