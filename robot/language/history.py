"""The three-utterance history, laid out behind the utterance as one row of words to point at."""

from collections.abc import Sequence
from dataclasses import dataclass

from robot.italian.words import Sentence, split_words, without_marks
from robot.language.commands import HEAT_ACTIONS, MIXTURE, THING_SLOTS, Command

HISTORY_TURNS = 3
MAX_WORDS = 80  # of an utterance, punctuation included
_MAX_TURN_WORDS = 20
# What each word of the context is. A remembered thing starts with its role and goes on with "inside".
KINDS = ("said", "action", "object", "place", "tool", "inside")


@dataclass(frozen=True)
class Turn(Sentence):
    commands: tuple[Command, ...] = ()


History = tuple[Turn, ...]


def remember(history: History, text: str, commands: Sequence[Command]) -> History:
    return (*history, Turn(text, tuple(commands)))[-HISTORY_TURNS:]


def remembered_names(history: History) -> list[str]:
    return [name for turn in history for c in turn.commands for name in c.things() if name != MIXTURE]


@dataclass(frozen=True)
class Context:
    """The utterance (age 0), then the earlier turns, newest first."""

    words: tuple[str, ...]
    kinds: tuple[str, ...]
    ages: tuple[int, ...]
    utterance_length: int
    has_commands: bool
    has_heat: bool


def lay_out(utterance: Sequence[str], history: History) -> Context:
    """A turn stands as its commands, which also carry what it implied; with none, as its words."""
    row = [(word, "said", 0) for word in utterance]
    shown = {MIXTURE}
    for age, turn in enumerate(reversed(history), 1):
        talk = [] if turn.commands else without_marks(turn.words)
        entries = [(word, "said") for word in talk[:_MAX_TURN_WORDS]]
        for command in reversed(turn.commands):
            if len(entries) >= _MAX_TURN_WORDS:
                break
            entries.append((command.action, "action"))
            for slot in THING_SLOTS:
                for name in phrase.names if (phrase := getattr(command, slot)) else ():
                    if name not in shown:
                        shown.add(name)
                        entries += [(w, "inside" if i else slot) for i, w in enumerate(split_words(name))]
        row += [(word, kind, age) for word, kind in entries]
    commands = [command for turn in history for command in turn.commands]
    return Context(
        words=tuple(entry[0] for entry in row),
        kinds=tuple(entry[1] for entry in row),
        ages=tuple(entry[2] for entry in row),
        utterance_length=len(utterance),
        has_commands=bool(commands),
        has_heat=any(command.action in HEAT_ACTIONS for command in commands),
    )
