"""Put a labelled file or a SUGAR folder through an assistant, and judge each answer."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from tqdm import tqdm

from robot.errors import UserError
from robot.evaluation.gold import plain_label, score_roles
from robot.evaluation.labelled import read_dialogues
from robot.evaluation.official import OfficialRow, official_rows
from robot.evaluation.scores import Score, score_line
from robot.evaluation.sugar import read_corpus
from robot.language.commands import Reading
from robot.language.notation import close_calls
from robot.language.transcript import Transcript

Transcribe = Callable[[Path], Transcript]


class Listener(Protocol):
    """The parser and its gate, with their history."""

    def understand(self, transcript: Transcript) -> tuple[Reading, bool]:
        """The reading, and whether the assistant would ask before acting on it."""

    def forget(self) -> None:
        """Clear the history: a new recipe starts."""


@dataclass(frozen=True)
class Outcome:
    name: str  # "line 12", or a SUGAR step such as "EmPaM27/3"
    utterance: str
    label: str | None  # None where the corpus gives none, and nothing is scored
    prediction: str  # as `parse` prints it
    score: Score
    tags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Result:
    outcomes: tuple[Outcome, ...]
    official: tuple[OfficialRow, ...] = ()  # for a SUGAR folder
    skipped: tuple[str, ...] = ()  # steps that could not be heard, and why

    @property
    def total(self) -> Score:
        return sum((outcome.score for outcome in self.outcomes), Score())

    @property
    def by_tag(self) -> dict[str, Score]:
        tags = sorted({tag for outcome in self.outcomes if outcome.label for tag in outcome.tags})
        return {tag: sum((o.score for o in self.outcomes if tag in o.tags), Score()) for tag in tags}

    @property
    def misses(self) -> tuple[Outcome, ...]:
        return tuple(outcome for outcome in self.outcomes if outcome.label and not outcome.score.exact)


def evaluate(path: Path, listener: Listener, transcribe: Transcribe, sugar: bool = False) -> Result:
    """`transcribe` is called only for recordings, so it can load its model on first use."""
    if path.is_dir():
        return _evaluate_corpus(path, listener, transcribe)
    return _evaluate_file(path, listener, transcribe, sugar)


def _line(reading: Reading, asked: bool) -> str:
    return f"? {reading}" if asked else str(reading)


def _evaluate_file(path: Path, listener: Listener, transcribe: Transcribe, sugar: bool) -> Result:
    # All labels are read first, so that a bad one is refused before the slow part.
    dialogues = [[(row, plain_label(row, path)) for row in rows] for rows in read_dialogues(path)]
    outcomes = []
    for dialogue in tqdm(dialogues, unit="recipe", disable=None, delay=2, leave=False):
        listener.forget()
        for row, label in dialogue:
            recording = row.recording(path)
            heard = transcribe(recording) if recording else Transcript.typed(row.utterance)
            reading, asked = listener.understand(heard)
            line = _line(reading, asked)
            score = score_line(label, line, sugar)
            if row.is_annotated:
                score += score_roles(row.label, reading)
            outcomes.append(Outcome(f"line {row.line_number}", heard.text, label, line, score, row.tags))
    return Result(tuple(outcomes))


def _evaluate_corpus(folder: Path, listener: Listener, transcribe: Transcribe) -> Result:
    outcomes, skipped = [], []
    official: list[OfficialRow] = []
    for recipe in tqdm(read_corpus(folder), unit="recipe", disable=None, leave=False):
        listener.forget()
        for step in recipe:
            try:
                heard = step.transcript(transcribe)
            except UserError as error:
                skipped.append(f"{step.name}: {error}")
                continue
            reading, asked = listener.understand(heard)
            line, score = _line(reading, asked), Score()
            if step.label:
                score = score_line(close_calls(step.label), line, sugar=True)
                official += official_rows(step.name, step.label, str(reading))
            outcomes.append(Outcome(step.name, heard.text, step.label, line, score, (step.speaker,)))
    if not outcomes:
        raise UserError(f"no recording of {folder} could be transcribed; {skipped[0]}")
    return Result(tuple(outcomes), tuple(official), tuple(skipped))
