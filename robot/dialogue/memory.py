"""The history that the parser sees: what was done or is being asked about, never what was refused."""

from collections.abc import Sequence

from robot.dialogue.questions import Draft
from robot.language.commands import Command
from robot.language.history import History, Turn, remember, remembered_names


class Memory:
    def __init__(self) -> None:
        self.turns: History = ()

    def history(self, pending: Draft | None = None) -> History:
        """A draft under question counts for now, so that "no, mettilo in padella" can refer to it."""
        return (
            remember(self.turns, pending.text, pending.commands) if pending and pending.text else self.turns
        )

    def keep(self, draft: Draft) -> None:
        self.turns = self.history(draft)

    def retract(self, command: Command) -> None:
        turns = [(turn, tuple(c for c in turn.commands if c is not command)) for turn in self.turns]
        self.turns = tuple(Turn(turn.text, kept) for turn, kept in turns if kept or not turn.commands)

    def restore(self, commands: Sequence[Command]) -> None:
        """What was retracted counts again once it is ordered anew."""
        kept = [command for turn in self.turns for command in turn.commands]
        if lost := [command for command in commands if command not in kept]:
            self.turns = remember(self.turns, "", lost)

    def things(self, pending: Draft | None = None) -> list[str]:
        """Newest first."""
        return list(dict.fromkeys(reversed(remembered_names(self.history(pending)))))
