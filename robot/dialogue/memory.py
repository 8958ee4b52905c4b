"""The history that the parser sees: what was done or is being asked about, never what was refused."""

from robot.dialogue.orders import names
from robot.dialogue.questions import Draft
from robot.language.commands import Command
from robot.language.history import History, Turn, remember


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

    def clear(self) -> None:
        self._turns = ()

    def things(self, pending: Draft | None = None) -> list[str]:
        """Newest first."""
        commands = [command for turn in self.history(pending) for command in turn.commands]
        return list(dict.fromkeys(name for command in reversed(commands) for _, name in names(command)))
