"""The history that the parser sees: what was done or is being asked about, never what was refused."""

from collections.abc import Sequence

from robot.dialogue.questions import Draft
from robot.language.commands import Command
from robot.language.history import History, Turn, remember, remembered_names


class Memory:
    def __init__(self) -> None:
        self._turns: History = ()

    def history(self, pending: Draft | None = None) -> History:
        """A draft under question counts for now, so that "no, mettilo in padella" can refer to it."""
        return (
            remember(self._turns, pending.text, pending.commands) if pending and pending.text else self._turns
        )

    def keep(self, draft: Draft) -> None:
        self._turns = self.history(draft)

    def retract(self, command: Command) -> None:
        turns = [(turn, tuple(c for c in turn.commands if c is not command)) for turn in self._turns]
        self._turns = tuple(Turn(turn.text, kept) for turn, kept in turns if kept or not turn.commands)

    def restore(self, commands: Sequence[Command]) -> None:
        """What was retracted counts again once it is sent anew."""
        kept = [command for turn in self._turns for command in turn.commands]
        if lost := [command for command in commands if command not in kept]:
            self._turns = remember(self._turns, "", lost)

    def clear(self) -> None:
        self._turns = ()

    def things(self, pending: Draft | None = None) -> list[str]:
        """Newest first."""
        return list(dict.fromkeys(reversed(remembered_names(self.history(pending)))))
