"""SUGAR's own measure, by the rules of the task's evaluation script: identical text, stars included."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from robot.evaluation.matching import pair_calls
from robot.evaluation.scores import percent
from robot.language.notation import Call

_MAX_COMMANDS = 3


@dataclass(frozen=True)
class OfficialRow:
    """One gold command."""

    name: str
    found: bool
    arguments: int
    distance: int = 0
    clarifications: int = 0

    def as_printed(self) -> tuple[int, int, int, int]:
        """The script prints four zeros for an action that was not found."""
        return (1, self.arguments, self.distance, self.clarifications) if self.found else (0, 0, 0, 0)


def _calls(line: str) -> list[Call]:
    """A command ends at its first `)`, and its arguments are cut at every comma, even inside a list."""
    commands = line.strip().removeprefix("[").split(")")[:-1][:_MAX_COMMANDS]
    parts = (command.lstrip(", ").rpartition("(") for command in commands)
    return [Call(action, tuple(map(str.strip, inner.split(",")))) for action, _, inner in parts]


def official_rows(step: str, label: str, prediction: str) -> Iterator[OfficialRow]:
    gold, predicted = _calls(label), _calls(prediction)
    pairs = pair_calls(gold, predicted, lambda wanted, argument: argument in wanted.split("/"))
    for i, (call, pair) in enumerate(zip(gold, pairs, strict=True), 1):
        details = (pair[0], predicted[pair[1]].arguments.count("#")) if pair else ()
        yield OfficialRow(f"{step}_{i}", pair is not None, len(call.arguments), *details)


def official_totals(rows: Sequence[OfficialRow]) -> dict[str, float]:
    """The script gives no totals, so arguments are given both over all commands and over those found."""
    found = [row for row in rows if row.found]
    right = sum(max(row.arguments - row.distance, 0) for row in found)
    return {
        "commands": len(rows),
        "actions": percent(len(found), len(rows)),
        "arguments": percent(right, sum(row.arguments for row in rows)),
        "arguments_of_found": percent(right, sum(row.arguments for row in found)),
        "clarifications": sum(row.clarifications for row in rows),
    }
