"""Gold labels in plain notation, whichever way the file writes them."""

from collections.abc import Iterator
from pathlib import Path

from robot.errors import UserError
from robot.evaluation.labelled import Row, read_dialogues
from robot.evaluation.matching import pair_calls, same_argument
from robot.evaluation.scores import Score, unstarred_calls
from robot.italian.amounts import AMOUNT_READERS
from robot.italian.words import join_words, split_words
from robot.language.annotation import AnnotationError, Clause, read_annotation
from robot.language.clauses import TIMINGS
from robot.language.commands import ACTIONS, CONTROLS, MIXTURE, SLOTS, Command, Phrase, Reading
from robot.language.notation import check_action, split_list


def _option(role: str, text: str) -> str:
    if text == "#":
        return text
    if role in AMOUNT_READERS:
        return str(AMOUNT_READERS[role](split_words(text)))
    names = (name.strip() for name in text.replace("*", "").split(" & "))
    spelt = (MIXTURE if name == "@" else join_words(split_words(name)) for name in names)
    return str(Phrase(tuple(dict.fromkeys(spelt)), text.startswith("*")))


def _arguments(clause: Clause) -> dict[str, str]:
    """Each filled or required slot in notation, in slot order."""
    values = dict.fromkeys(Command(clause.head).missing(), "#") | dict(clause.arguments)
    return {
        role: "/".join(dict.fromkeys(_option(role, text.strip()) for text in values[role].split(" / ")))
        for role in SLOTS
        if role in values
    }


def _for_now(annotation: str) -> list[Clause]:
    """The commands that `parse` prints before its tab."""
    commands: list[Clause] = []
    for clause in read_annotation(annotation):
        roles = {role for role, _ in clause.arguments}
        if clause.head == "cry" or (clause.head in ACTIONS and roles & set(TIMINGS) - {"next"}):
            break
        if clause == Clause("drop"):
            commands.clear()
        elif clause.head in ACTIONS and "by" not in roles:
            commands.append(clause)
    return commands


def to_notation(annotation: str) -> str:
    commands = [
        f"{clause.head if clause.words else f'*{clause.head}*'}({', '.join(_arguments(clause).values())})"
        for clause in _for_now(annotation)
    ]
    if not commands:
        heads = ("stop" if clause.head == "cry" else clause.head for clause in read_annotation(annotation))
        return next((head for head in heads if head in CONTROLS), "-")
    return commands[0] if len(commands) == 1 else f"[{', '.join(commands)}]"


def plain_label(row: Row, path: Path) -> str:
    """Refuses a label that no prediction could match, since it would pass for the parser's fault."""
    try:
        label = to_notation(row.label) if row.is_annotated else row.label
        for option in label.split(" | "):
            for call in unstarred_calls(option):
                if call.arguments:
                    check_action(call.action)
                elif call.action not in (*CONTROLS, "-"):
                    raise UserError(f"{option[:60]!r} is not a label; the columns are utterance, label, tags")
    except (AnnotationError, UserError) as error:
        raise UserError(f"{path}, line {row.line_number}: {error}") from error
    return label


def plain_lines(path: Path) -> Iterator[str]:
    """The lines of a labelled file, with every label in plain notation."""
    for i, rows in enumerate(read_dialogues(path)):
        if i:
            yield "---"
        for row in rows:
            yield f"{row.utterance}\t{plain_label(row, path)}\t{','.join(row.tags)}".rstrip()


def score_roles(annotation: str, reading: Reading) -> Score:
    """In the commands that are exact, count the arguments whose role and whose star are right."""
    clauses = _for_now(annotation)
    pairs = pair_calls(unstarred_calls(to_notation(annotation)), unstarred_calls(str(reading)), same_argument)
    score = Score()
    for clause, pair in zip(clauses, pairs, strict=False):
        if pair is None or pair[0]:
            continue
        gold = _arguments(clause).items()
        command = reading.commands[pair[1]]
        slots = [slot for slot in SLOTS if getattr(command, slot) or slot in command.missing()]
        for (role, options), slot in zip(gold, slots, strict=True):
            if (value := getattr(command, slot)) is not None:
                said = str(value)
                star_right = any(
                    ("*" in option) == ("*" in said) and same_argument(option.strip("*"), said.strip("*"))
                    for option in split_list(options, "/")
                )
                score += Score(annotated=1, roles_right=int(role == slot), implied_right=int(star_right))
    return score
