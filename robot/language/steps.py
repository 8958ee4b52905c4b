"""The steps that the pointer network takes, which of them are legal, and the reading they build.

    reading  = control | reason | clause+ END
    clause   = (verb | NO_VERB) action argument* | "part:"reason start end
    argument = role value (AND value)*
    value    = start end (JOIN start end)? | "thing:"name

`verb`, `start` and `end` point at words of the context; all else is a symbol. Since the network
chooses only among legal steps, it cannot emit a malformed command or a thing that nobody said.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from robot.italian.amounts import AMOUNT_READERS
from robot.italian.verbs import CONTAINED, contains
from robot.italian.words import is_mark, join_words, split_words
from robot.language.commands import (
    ACTIONS,
    CONTROLS,
    HEAT_ACTIONS,
    MIXTURE,
    REASONS,
    THING_SLOTS,
    Command,
    LeftOut,
    Phrase,
    Reading,
)
from robot.language.history import Context
from robot.language.symbols import ROLE_ORDER, SYMBOLS, Step

MAX_CLAUSES = 10
_MAX_NAMES = 10
_MAX_SPAN_WORDS = 16


def _names(commands: Sequence[Command]) -> set[str]:
    return {name for command in commands for name in command.things()}


class ReadingBuilder:
    """Takes steps one at a time. `legal()` is empty once the reading is complete."""

    def __init__(self, context: Context, actions: Sequence[str] = SYMBOLS.actions) -> None:
        self._context, self._actions = context, actions
        self._said = [i for i in range(context.utterance_length) if not is_mark(context.words[i])]
        self.reading = Reading()
        self._expects = "reading"
        self._verb = self._role = ""
        self._start = self._verb_at = 0
        self._values: list[list[str]] = []
        self._joined = False
        self._taken: set[int] = set()  # a word fills one slot of a command at most

    def legal(self) -> list[Step]:
        match self._expects:
            case "reading":
                return [*CONTROLS, *REASONS, *self._clause_starts()]
            case "action":
                return list(self._actions)
            case "start":
                return self._value_starts(self._role, first=not self._values)
            case "end":
                return list(self._ends())
            case "more":
                end = ["END"] if self.reading.commands else []
                return [*self._continuations(), *self._clause_starts(), *end]
        return []

    def take(self, step: Step) -> None:
        words, reading = self._context.words, self.reading
        if self._expects == "start" and isinstance(step, int):
            self._start, self._expects = step, "end"
        elif self._expects == "end" and isinstance(step, int):
            self._taken.update(range(self._start, step + 1))
            self._add_value(words[self._start : step + 1])
        elif isinstance(step, int) or step == "NO_VERB":
            self._verb, self._expects = words[step] if isinstance(step, int) else "", "action"
            self._verb_at = step if isinstance(step, int) else 0
        elif step.startswith("thing:"):
            self._add_value([step.removeprefix("thing:")])
        elif step in ACTIONS:
            self.reading = replace(reading, commands=(*reading.commands, Command(step, self._verb)))
            self._role, self._expects, self._taken = "", "more", set()
        elif step in ("AND", "JOIN"):
            self._joined, self._expects = step == "JOIN", "start"
        elif step in CONTROLS:
            self.reading, self._expects = Reading(control=step), ""
        elif step in REASONS:
            everything = join_words(words[: self._context.utterance_length])
            self.reading, self._expects = Reading(left_out=(LeftOut(step, everything),)), ""
        elif step == "END":
            self._expects = ""
        else:
            self._role, self._values, self._joined, self._expects = step, [], False, "start"
            if step.startswith("part:"):
                self._taken = set()

    def _clause_starts(self) -> list[Step]:
        commands, left_out = self.reading.commands, self.reading.left_out
        if len(commands) + len(left_out) >= MAX_CLAUSES and commands:
            return []
        parts = [f"part:{reason}" for reason in REASONS] if commands or not left_out else []
        return [*self._said, "NO_VERB", *parts]

    def _continuations(self) -> list[Step]:
        if self._role.startswith("part:"):
            return []
        slot = self._role.lstrip("*")
        later = ROLE_ORDER[ROLE_ORDER.index(slot) + 1 :] if slot else ROLE_ORDER
        checks = self.reading.commands[-1].row.slots.has_property
        steps: list[Step] = [role for role in later if role != "property" or checks]
        if self._value_starts("*object", first=True):
            steps += [f"*{role}" for role in later if role in THING_SLOTS]
        if slot and self._start >= 0 and not self._joined and not self._role.startswith("*"):
            steps.append("JOIN")
        if slot and slot not in AMOUNT_READERS and len(self._values) < _MAX_NAMES:
            steps += ["AND"] if self._values != [[MIXTURE]] else []
        words_left = any(i not in self._taken for i in self._said)
        return [step for step in steps if words_left or str(step).startswith("*")]

    def _value_starts(self, role: str, first: bool) -> list[Step]:
        context, commands = self._context, self.reading.commands
        implied = role.startswith("*")
        # Within the utterance, what is implied was named before this verb, or by an earlier command.
        named = {word for name in _names(commands[:-1]) for word in split_words(name)}
        anywhere = not (implied and first)  # a list may go on with what is said: "sbattile con il latte"
        steps: list[Step] = [
            i for i in self._said if anywhere or i < self._verb_at or context.words[i] in named
        ]
        things = []
        if role.lstrip("*") in THING_SLOTS and (first or not self._joined):
            things = [name for name in CONTAINED if contains(self._verb, name) or (implied and name in named)]
        if implied:
            remembered = range(context.utterance_length, len(context.words))
            steps += [i for i in remembered if context.kinds[i] not in ("action", "inside")]
            if context.has_heat or any(command.action in HEAT_ACTIONS for command in commands[:-1]):
                things.append("fuoco")
            if (context.has_commands or len(commands) > 1) and first:
                things.append(MIXTURE)
        used = _names(commands[-1:])
        return [step for step in steps if step not in self._taken] + [
            f"thing:{name}" for name in things if name not in used
        ]

    def _ends(self) -> list[int]:
        context, start = self._context, self._start
        if context.kinds[start] != "said":  # a remembered thing keeps its full name
            end = start
            while context.kinds[end + 1 : end + 2] == ("inside",):
                end += 1
            return [end]
        stop = len(context.words) if self._role.startswith("part:") else start + _MAX_SPAN_WORDS
        span = range(start, min(stop, len(context.words), *(i for i in self._taken if i > start)))
        return [i for i in span if context.ages[i] == context.ages[start] and not is_mark(context.words[i])]

    def _add_value(self, words: Sequence[str]) -> None:
        if self._expects == "start":  # a symbol, to which nothing can be joined
            self._start = -1
        reading, self._expects = self.reading, "more"
        for reason in REASONS:
            if self._role == f"part:{reason}":
                self.reading = replace(
                    reading, left_out=(*reading.left_out, LeftOut(reason, join_words(words)))
                )
                return
        if self._joined:
            self._values[-1] += words
        else:
            self._values.append(list(words))
        slot = self._role.lstrip("*")
        names = tuple(dict.fromkeys(join_words(value) for value in self._values))
        change: dict[str, Any] = {
            slot: AMOUNT_READERS[slot](self._values[0])
            if slot in AMOUNT_READERS
            else Phrase(names, slot != self._role)
        }
        self.reading = replace(
            reading, commands=(*reading.commands[:-1], replace(reading.commands[-1], **change))
        )


def anchors(steps: Sequence[Step]) -> list[tuple[int, int]]:
    """After each step: the word last pointed at, and the current verb. The decoder measures from them."""
    found, last, verb = [], -1, -1
    for step in steps:
        if isinstance(step, int):
            last = step
        elif step in ACTIONS:
            verb = last
        found.append((last, verb))
    return found
