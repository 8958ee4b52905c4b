"""The three-utterance history, laid out behind the utterance as one row of words to point at."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from robot.italian.words import Sentence, likeness, split_words, without_marks
from robot.language.commands import HEAT_ACTIONS, MIXTURE, THING_SLOTS, Command, Reading
from robot.language.meaning import Asked, Order, Release, Upon

HISTORY_TURNS = 3
MAX_WORDS = 80  # of an utterance, punctuation included
_MAX_TURN_WORDS = 20
# What each word of the context is. A remembered thing starts with its role and goes on with "inside".
KINDS = ("said", "action", "object", "place", "tool", "inside", "question", "option", "held")
# The word that stands for an open question, by its slot. A read-back has none.
QUESTION_WORDS = {
    "object": "cosa", "place": "dove", "tool": "con", "duration": "tempo", "temperature": "gradi", "": "vero",
}  # fmt: skip
_MAX_HELD, _MAX_HELD_WORDS = 3, 6


@dataclass(frozen=True)
class Turn(Sentence):
    commands: tuple[Command, ...] = ()
    held: tuple[str, ...] = ()  # the conditions that orders still wait for, after this turn


History = tuple[Turn, ...]


def remember(history: History, text: str, commands: Sequence[Command]) -> History:
    return (*history, Turn(text, tuple(commands)))[-HISTORY_TURNS:]


def remember_reading(history: History, text: str, reading: Reading) -> History:
    """With no agenda at hand, a condition counts as held until the cook gives a word for it."""
    held = list(history[-1].held if history else ())
    for intent in reading.intents:
        if isinstance(intent, Order) and isinstance(intent.when, Upon):
            held.append(intent.when.condition)
        elif isinstance(intent, Release) and held:
            held.remove(max(held, key=partial(likeness, intent.condition)))
    return holding(remember(history, text, reading.commands), held)


def holding(history: History, conditions: Sequence[str]) -> History:
    if not (history or conditions):
        return ()
    *earlier, last = history or (Turn(""),)
    return (*earlier, replace(last, held=tuple(dict.fromkeys(conditions))[-_MAX_HELD:]))


def remembered_names(history: History) -> list[str]:
    return [name for turn in history for c in turn.commands for name in c.things() if name != MIXTURE]


@dataclass(frozen=True)
class Context:
    """The utterance (age 0), the open question and what is held, then the earlier turns, newest first."""

    words: tuple[str, ...]
    kinds: tuple[str, ...]
    ages: tuple[int, ...]
    utterance_length: int
    has_commands: bool
    has_heat: bool

    def begins(self, index: int) -> bool:
        """Whether a thing's name may begin at this word."""
        return self.kinds[index] not in ("action", "inside", "question", "held")


def lay_out(utterance: Sequence[str], history: History, asked: Asked | None = None) -> Context:
    """A turn stands as its commands, which also carry what it implied; with none, as its words."""
    row = [(word, "said", 0) for word in utterance]
    if asked:
        row.append((QUESTION_WORDS.get(asked.slot, "quanto"), "question", 1))
        for option in asked.options:
            row += [(w, "inside" if i else "option", 1) for i, w in enumerate(split_words(option))]
    for condition in history[-1].held if history else ():
        row += [(word, "held", 1) for word in split_words(condition or "adesso")[:_MAX_HELD_WORDS]]
    shown = {MIXTURE}
    for age, turn in enumerate(reversed(history), 1):
        talk = [] if turn.commands else without_marks(turn.words)
        entries = [(word, "said") for word in talk[:_MAX_TURN_WORDS]]
        for command in reversed(turn.commands):
            if len(entries) >= _MAX_TURN_WORDS:
                break
            entries.append((command.action, "action"))
            shape = command.manner if command.action == "formare" else None  # "friggile" follows "polpette"
            for slot, phrase in [
                ("object", shape),
                *((slot, getattr(command, slot)) for slot in THING_SLOTS),
            ]:
                for name in phrase.names if phrase else ():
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
