"""Cooking scripts: what the cook says, a tab, and what must then be true, with ` ; ` between the items."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from firmware_bridge.actions import Effect
from robot.app.typed import NEW_KITCHEN, pause_seconds
from robot.errors import UserError
from robot.evaluation.labelled import read_text, unquote
from robot.language.commands import ACTIONS
from robot.language.meaning_notation import read_meaning
from robot.language.notation import check_action, normalise, read_calls, split_list

_MOTION = re.compile(r"(?P<actions>[a-z/]+)\((?P<arguments>.*)\)(?P<repeats>\+?)")
_FACT = re.compile(r"(on|off|up|down) .+|oven \d+|says( .+)?|rings|quiet|still|asks|later")
_MARKS = ("?", "-")
_UNLISTED = (
    Effect.COOKS,
    Effect.SWITCHES_ON,
    Effect.SWITCHES_OFF,
    Effect.TURNS_UP,
    Effect.TURNS_DOWN,
    Effect.WAITS,
)
# The things of these are worked together. Of any other action, a list is one motion for each.
_TOGETHER = ("mescolare", "impastare", "coprire", "formare")


@dataclass(frozen=True)
class Motion:
    """As it was sent, or as a script expects it: there, `a/b` is either."""

    action: str
    arguments: tuple[str, ...]
    repeats: bool = False

    def fits(self, sent: "Motion") -> bool:
        """Its arguments are among the sent ones, in order. Any others are no numbers."""
        wanted = list(self.arguments)
        for argument in sent.arguments:
            if wanted and is_named(wanted[0], argument):
                del wanted[0]
            elif argument[0].isdigit():
                return False
        return not wanted and sent.action in self.action.split("/")


@dataclass(frozen=True)
class ScriptLine:
    number: int
    text: str
    motions: tuple[Motion, ...]
    facts: tuple[tuple[str, str], ...]  # the first word, and the rest

    def states(self, *kinds: str) -> bool:
        return any(kind in kinds for kind, _ in self.facts)


def is_named(wanted: str, name: str) -> bool:
    """One begins with the other's words, but numbers are equal. Of a list, any member will do."""
    if _is_list(name):
        return any(is_named(wanted, member) for member in split_list(name[1:-1]))

    def fits(option: str) -> bool:
        if option[0].isdigit() or name[0].isdigit():
            return option == name
        shorter, longer = sorted((f"{option} ", f"{name} "), key=len)
        return option == "_" or longer.startswith(shorter)

    return any(map(fits, split_list(wanted, "/")))


def _is_list(argument: str) -> bool:
    return argument.startswith("[") and "," in argument


def _one_by_one(arguments: Sequence[str]) -> Iterator[tuple[str, ...]]:
    at = next((i for i, argument in enumerate(arguments) if _is_list(argument)), None)
    if at is None:
        yield tuple(arguments)
    else:
        for member in split_list(arguments[at][1:-1]):
            yield from _one_by_one([*arguments[:at], member, *arguments[at + 1 :]])


def _is_a_motion(action: str) -> bool:
    """Heat and waits are judged by their effects."""
    return action in ACTIONS and ACTIONS[action].effect not in _UNLISTED


def sent_motions(notation: str) -> list[Motion]:
    calls = [call for call in read_calls(notation.replace("*", "")) if _is_a_motion(call.action)]
    return [
        Motion(call.action, arguments)
        for call in calls
        for arguments in ([call.arguments] if call.action in _TOGETHER else _one_by_one(call.arguments))
    ]


def is_a_script(path: Path) -> bool:
    """By a wait, or an item that no label has."""
    rows = [[*map(unquote, line.split("\t")), ""] for line in read_text(path).splitlines()]
    return any(
        re.fullmatch(r"@ ?\d*", text) or " ; " in items or _FACT.fullmatch(items.lower())
        for text, items, *_ in rows
    )


def read_scripts(path: Path) -> list[list[ScriptLine]]:
    scripts: list[list[ScriptLine]] = [[]]
    for number, row in enumerate(read_text(path).splitlines(), 1):
        text, items, *_ = (*map(unquote, row.split("\t")), "")
        if text == NEW_KITCHEN:
            scripts.append([])
        elif (text or items) and not text.startswith("#"):
            try:
                scripts[-1].append(_read_line(number, text, items))
            except UserError as error:
                raise UserError(f"{path}, line {number}: {error}") from None
    if not any(scripts):
        raise UserError(f"{path} holds no scripts")
    return [script for script in scripts if script]


def _read_line(number: int, text: str, items: str) -> ScriptLine:
    if not (said := text.lstrip("+")):
        raise UserError("the first column, what the cook says, is empty")
    if said.startswith("@"):
        pause_seconds(said)
    elif said.startswith("="):
        read_meaning(said[1:])
    motions, facts = [], []
    for item in filter(None, map(str.strip, normalise(items).split(";"))):
        if found := _MOTION.fullmatch(item):
            for action in found["actions"].split("/"):
                check_action(action)
                if not _is_a_motion(action):
                    raise UserError(f"{action} is never listed: write its effect, such as `on padella`")
            each = _one_by_one(split_list(found["arguments"]))
            motions += [Motion(found["actions"], arguments, bool(found["repeats"])) for arguments in each]
        elif item in _MARKS or _FACT.fullmatch(item):
            kind, _, rest = item.partition(" ")
            facts.append((kind, rest))
        else:
            raise UserError(f"cannot read the item {item[:60]!r}")
    return ScriptLine(number, text, tuple(motions), tuple(facts))
