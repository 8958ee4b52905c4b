"""Utterances and commands as flat rows of tokens. Words are lower case, and symbols upper case.

source  taglia la cipolla # mettila nello olio $
target  AGGIUNGERE *OBJECT cipolla PLACE olio END
"""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from firmware_bridge.actions import Action
from robot.italian.amounts import AMOUNT_READERS
from robot.italian.verbs import CONTAINED
from robot.italian.words import is_mark, join_words
from robot.language.clauses import SLOT_ORDER, TIMINGS
from robot.language.commands import ACTIONS, CONTROLS, MIXTURE, THING_SLOTS, Command, Phrase, Reading
from robot.language.history import HISTORY_TURNS, MAX_WORDS
from robot.training.rewriting import Dialogue, Line

Tokens = tuple[str, ...]
SEPARATOR, SENTINEL = "#", "$"
START, END, UNKNOWN, NOTHING = "START", "END", "UNKNOWN", "NOTHING"
_ROLES = (*SLOT_ORDER, *(f"*{role}" for role in THING_SLOTS))
_OPERATORS = {"&": "AND", "@": "MIXTURE"}
# Their published scores are for these, so the table's later actions stay out.
_ACTIONS = tuple(action.word for action in Action if action <= Action.ASPETTARE)
SYMBOLS = (
    *(START, END, UNKNOWN, NOTHING, *_OPERATORS.values()),
    *(name.upper() for name in (*CONTROLS, *_ACTIONS, *_ROLES)),
)
_ELISIONS = {"d'": "di", "c'": "ci", "m'": "mi", "t'": "ti", "s'": "si", "un'": "una", "po'": "poco"}


@dataclass(frozen=True)
class Pair:
    source: Tokens
    target: Tokens


def written_out(words: Iterable[str]) -> Tokens:
    return tuple(_ELISIONS.get(word, word[:-1] + "o") if word[-1] == "'" else word for word in words)


def join_turns(turns: Sequence[Sequence[str]]) -> Tokens:
    """The last utterance behind up to three earlier ones, which lose their punctuation as ours do."""
    earlier = (
        [*(word for word in turn[:MAX_WORDS] if not is_mark(word)), SEPARATOR]
        for turn in turns[-HISTORY_TURNS - 1 : -1]
    )
    return (*chain.from_iterable(earlier), *turns[-1][:MAX_WORDS], SENTINEL)


def _target(line: Line, said: str) -> Tokens | None:
    """None where noise has taken from the utterance a word that its label needs, or for a later action."""
    tokens: list[str] = []
    for clause in (clause for clause in line.clauses if clause.head in ACTIONS):
        if any(role in TIMINGS for role, _ in clause.arguments):
            break  # They plan nothing, so an order for later is no command.
        if clause.head not in _ACTIONS or "by" in dict(clause.arguments):
            return None
        tokens.append(clause.head.upper())
        arguments = dict(clause.arguments)
        for role in SLOT_ORDER:
            if (value := arguments.get(role, "#")) == "#":
                continue
            implied, value = value.startswith("*"), value.lstrip("* ")
            names = re.split(" [&+] ", value)
            if not implied and not all(f" {name} " in f" {said} " or name in CONTAINED for name in names):
                return None
            tokens.append("*" * implied + role.upper())
            tokens += [_OPERATORS.get(word, word) for word in value.split() if word != "+"]
    head = line.clauses[-1].head
    return (*written_out(tokens or [head.upper() if head in CONTROLS else NOTHING]), END)


def pairs(dialogues: Iterable[Dialogue], banned: Container[str] = ()) -> Iterator[Pair]:
    """`banned` holds the held-out utterances, without punctuation."""
    for dialogue in dialogues:
        turns = []
        for line in dialogue:
            words = line.text.split()
            turns.append(written_out(words))
            said = " ".join(word for word in words if not is_mark(word))
            if said not in banned and (target := _target(line, said)):
                yield Pair(join_turns(turns), target)


def _as_said(name: Tokens, said: Tokens) -> Tokens:
    """With the cook's own elisions back, so that writing them out costs no argument."""
    full = written_out(said)
    starts = [i for i in range(len(full)) if full[i : i + len(name)] == name]
    return said[starts[-1] : starts[-1] + len(name)] if starts else name


def read_tokens(tokens: Sequence[str], said: Tokens) -> Reading:
    """Lenient: a token that is out of place is passed over. `said` is the source with its elisions."""
    for control in CONTROLS:
        if tokens and tokens[0] == control.upper():
            return Reading(control=control)
    clauses: list[tuple[str, dict[str, list[Tokens]]]] = []
    names: list[Tokens] = [()]
    for token in tokens:
        if token not in SYMBOLS:
            names[-1] += (token,)
        elif token.lower() in _ACTIONS:
            clauses.append((token.lower(), {}))
            names = [()]
        elif token.lower() in _ROLES and clauses:
            names = clauses[-1][1][token.lower()] = [()]
        elif token == "AND":
            names.append(())
        elif token == "MIXTURE":
            names[-1] = (MIXTURE,)
    return Reading(tuple(_command(action, arguments, said) for action, arguments in clauses))


def _command(action: str, arguments: dict[str, list[Tokens]], said: Tokens) -> Command:
    command = Command(action, verb=action)
    for role, names in arguments.items():
        slot = role.lstrip("*")
        if values := [_as_said(name, said) for name in names if join_words(name)]:
            phrase = Phrase(tuple(dict.fromkeys(map(join_words, values))), slot != role)
            change: dict[str, Any] = {
                slot: AMOUNT_READERS[slot](values[0]) if slot in AMOUNT_READERS else phrase
            }
            command = replace(command, **change)
    return command
