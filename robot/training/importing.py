"""Extra training data: a user's own labelled file, or a SUGAR folder."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from tqdm import tqdm

from robot.errors import UserError
from robot.evaluation.labelled import Row, read_dialogues
from robot.evaluation.running import Transcribe
from robot.evaluation.sugar import read_corpus
from robot.italian.words import split_words
from robot.language.annotation import AnnotationError, Clause
from robot.language.history import MAX_WORDS, History, remember
from robot.training.alignment import align
from robot.training.grounding import ground
from robot.training.rewriting import Dialogue, Line, read_line

# It never aligns, so its line teaches nothing, yet later lines can still point at its words.
_UNUSABLE = (Clause("unusable"),)
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Imported:
    dialogues: tuple[Dialogue, ...]
    used: int
    faults: tuple[str, ...]  # one for each labelled line that cannot be used: where, and why


@dataclass(frozen=True)
class _Entry:
    source: str
    row: Row  # with an empty label where the corpus has none
    recording: Path | None


def import_dialogues(path: Path, transcribe: Transcribe) -> list[Dialogue]:
    """Logs a warning for each line that cannot be used, and refuses data of which none can."""
    imported = read_data(path, transcribe)
    if not imported.used:
        raise UserError(f"no line of {path} can be used for training; {imported.faults[0]}")
    for fault in imported.faults:
        _log.warning("%s", fault)
    level = logging.WARNING if imported.faults else logging.INFO
    _log.log(level, "%s: %d lines used, %d left out", path, imported.used, len(imported.faults))
    return list(imported.dialogues)


def read_data(path: Path, transcribe: Transcribe) -> Imported:
    recipes = _corpus_entries(path) if path.is_dir() else _file_entries(path)
    entries = [entry for recipe in recipes for entry in recipe]
    recordings = dict.fromkeys(entry.recording for entry in entries if entry.recording)
    heard: dict[Path, str | UserError] = {}
    for recording in tqdm(recordings, desc="Transcribing", unit="file", disable=not recordings):
        try:
            heard[recording] = transcribe(recording).text
        except UserError as error:
            heard[recording] = error
    faults: list[str] = []
    dialogues = [_dialogue(recipe, heard, faults) for recipe in recipes]
    labelled = sum(bool(entry.row.label) for entry in entries)
    return Imported(tuple(filter(None, dialogues)), labelled - len(faults), tuple(faults))


def _file_entries(path: Path) -> list[list[_Entry]]:
    return [
        [_Entry(f"{path}, line {row.line_number}", row, row.recording(path)) for row in rows]
        for rows in read_dialogues(path)
    ]


def _corpus_entries(folder: Path) -> list[list[_Entry]]:
    recipes = read_corpus(folder)
    if not any(step.label for recipe in recipes for step in recipe):
        raise UserError(f"{folder} holds recordings but no labels, so nothing can be learnt from it")
    return [
        [_Entry(step.source, Row(step.number, "", step.label or ""), step.recording) for step in recipe]
        for recipe in recipes
    ]


def _dialogue(entries: Iterable[_Entry], heard: dict[Path, str | UserError], faults: list[str]) -> Dialogue:
    dialogue: Dialogue = []
    history: History = ()
    for entry in entries:
        text = heard[entry.recording] if entry.recording else entry.row.utterance
        if isinstance(text, UserError) or not 0 < len(split_words(text)) <= MAX_WORDS:
            cause = text if isinstance(text, UserError) else f"an utterance has 1 to {MAX_WORDS} words"
            cause = cause if entry.recording or text else "it has no recording"
            faults += [f"{entry.source}: {cause}"] if entry.row.label else []
            continue
        try:
            line = _line(replace(entry.row, utterance=text), history)
            commands = align(line.text, line.clauses, history).reading.commands
        except AnnotationError as error:
            line, commands = Line(" ".join(split_words(text)), _UNUSABLE), ()
            faults += [f"{entry.source}: {error} ({text})"] if entry.row.label else []
        dialogue.append(line)
        history = remember(history, line.text, commands)
    return dialogue


def _line(row: Row, history: History) -> Line:
    """Of labels that are all right (`a | b`), the first that can be found in the words."""
    if row.is_annotated:
        return read_line(row.utterance, row.label)
    errors = []
    for label in row.label.split(" | "):
        try:
            return Line(" ".join(split_words(row.utterance)), ground(row.utterance, label, history, row.tags))
        except AnnotationError as error:
            errors.append(error)
    raise errors[0]
