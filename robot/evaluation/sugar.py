"""The SUGAR corpus as it is published: `<ID>/<N>.wav` beside `<ID>/<ID>.csv`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from robot.audio.files import SUFFIXES, recordings_among
from robot.errors import UserError
from robot.evaluation.labelled import read_text, unquote
from robot.language.transcript import Transcript

_RECIPE_STARTS = (11, 37)  # in the labelled part of the corpus
_MAX_DEPTH = 3  # a download's folder, the repository, the corpus, a speaker


@dataclass(frozen=True)
class Step:
    """Speakers skipped steps, so either the recording or the label may be absent."""

    speaker: str
    number: int
    recording: Path | None
    label: str | None
    source: str = ""  # the label's file and line

    @property
    def name(self) -> str:
        return f"{self.speaker}/{self.number}"

    def transcript(self, transcribe: Callable[[Path], Transcript]) -> Transcript:
        if self.recording is None:
            raise UserError(f"there is no {self.number}.wav")
        return transcribe(self.recording)


Recipe = list[Step]


def read_corpus(folder: Path) -> list[Recipe]:
    """The recipes of every speaker at or below `folder`: the labelled ones, if there are any."""
    try:
        speakers = _speakers(folder.resolve(), _MAX_DEPTH)
    except OSError as error:
        raise UserError(f"cannot read {error.filename}: {error.strerror}") from error
    if not speakers:
        raise UserError(f"{folder} is not a SUGAR folder: it holds no <ID>/<N>.wav or <ID>/<ID>.csv")
    labelled = [speaker for speaker in speakers if _label_file(speaker)]
    recipes = [recipe for speaker in labelled or speakers for recipe in _recipes(speaker)]
    if not any(step.recording for recipe in recipes for step in recipe):
        raise UserError(f"{folder} holds labels but no recordings: each <N>.wav belongs beside its <ID>.csv")
    return recipes


def _speakers(folder: Path, depth: int) -> list[Path]:
    if _recordings(folder) or _label_file(folder):
        return [folder]
    children = [path for path in sorted(folder.iterdir()) if path.is_dir() and path.name[0] not in "._"]
    return [speaker for child in children if depth for speaker in _speakers(child, depth - 1)]


def _recordings(folder: Path) -> dict[int, Path]:
    """Of several copies of a step, the one in the best format."""
    files = [path for path in recordings_among(folder.iterdir()) if path.stem.isdecimal()]
    files.sort(key=lambda path: SUFFIXES.index(path.suffix.lower()), reverse=True)
    return {int(path.stem): path for path in files}


def _label_file(folder: Path) -> Path | None:
    """`<ID>.csv`, or the only CSV file among the recordings of a folder that was renamed."""
    files = list(folder.glob("[!.]*.csv"))
    if (named := folder / f"{folder.name}.csv") in files:
        return named
    return files[0] if len(files) == 1 and _recordings(folder) else None


def _read_labels(path: Path) -> tuple[dict[int, tuple[str, str]], set[int]]:
    """The label and source of each step, and the steps that start a recipe."""
    labels: dict[int, tuple[str, str]] = {}
    starts: set[int] = set()
    previous, divided = 0, False
    for line_number, line in enumerate(read_text(path).splitlines(), 1):
        source, line = f"{path}, line {line_number}", line.strip().rstrip(";")
        if unquote(line) == "---":
            divided = True
        elif match := re.fullmatch(r'"?(\d{1,6})"?\s*;(.+)', line):
            number = int(match[1])
            if number in labels:
                raise UserError(f"{source}: step {number} is labelled twice")
            if divided:  # the first step of a recipe may be one of those with no label
                starts.add(next((n for n in _RECIPE_STARTS if previous < n < number), number))
            labels[number], previous, divided = (unquote(match[2]), source), number, False
        elif line and not line.isdigit():
            raise UserError(f"{source}: expected `step; action(argument, …)` or `---`")
    return labels, starts


def _listed_starts(speaker: Path) -> set[int]:
    """The test set gives the steps of its recipes in `recipes.txt`, as in "Second: 16-45"."""
    path = speaker.parent / "recipes.txt"
    return set(map(int, re.findall(r"(\d+)\s*-\s*\d+", read_text(path)))) if path.is_file() else set()


def _recipes(speaker: Path) -> list[Recipe]:
    label_file, recordings = _label_file(speaker), _recordings(speaker)
    labels, starts = _read_labels(label_file) if label_file else ({}, _listed_starts(speaker))
    recipes: dict[int, Recipe] = {}
    for number in sorted({*labels, *recordings}):
        label, source = labels.get(number, (None, ""))
        step = Step(speaker.name, number, recordings.get(number), label, source)
        recipes.setdefault(sum(start <= number for start in starts), []).append(step)
    return list(recipes.values())
