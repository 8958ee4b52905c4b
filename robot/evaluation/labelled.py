"""Labelled files: `utterance<TAB>label<TAB>tags` a line, with `---` between dialogues."""

import logging
import os
import re
from dataclasses import dataclass
from pathlib import Path

from robot.audio.files import is_recording
from robot.errors import UserError
from robot.language.commands import ACTIONS

MAX_FILE_BYTES = 20_000_000
_HEADER = re.compile(
    r"(utterance|text|sentence|recording|frase|testo)\t(label|annotation|etichetta)", re.IGNORECASE
)
_STRAY_LABEL = re.compile(rf"({'|'.join(ACTIONS)})\*?(:\w*)?\(|[;,|]\"?(-|!\w+|stop)\"?([;,|]\S*)?$")
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Row:
    line_number: int
    utterance: str
    label: str
    tags: tuple[str, ...] = ()

    @property
    def is_annotated(self) -> bool:
        """Whether the label is an annotation (docs/corpus.md) and not plain notation."""
        return bool(re.match(r"!|\w+:", self.label))

    def recording(self, labelled_file: Path) -> Path | None:
        """The recording that the utterance cell names, if it names one."""
        path = labelled_file.parent / self.utterance.replace("\\", "/")
        # A file in some other format is to be refused as a recording, not scored as words.
        return path if is_recording(self.utterance) or (path.suffix and os.path.isfile(path)) else None


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise UserError(f"{path} is too large: the limit is {MAX_FILE_BYTES // 1_000_000} MB")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 text: save it as UTF-8") from error


def unquote(cell: str) -> str:
    """Spreadsheets wrap a cell in quotes, and double the quotes inside it."""
    quoted = re.fullmatch(r'"((?:[^"]|"")*)"', cell.strip())
    return " ".join((quoted[1].replace('""', '"') if quoted else cell).split())


def read_dialogues(path: Path) -> list[list[Row]]:
    """A line with no label is one on which nothing is to be done."""
    dialogues: list[list[Row]] = [[]]
    unlabelled = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        utterance, label, tags, *_ = (*map(unquote, line.split("\t")), "", "")
        if "\0" in line:
            raise UserError(f"{path} is not UTF-8 text: save it as UTF-8")
        if utterance == "---":
            dialogues.append([])
        elif label and not utterance:
            raise UserError(f"{path}, line {number}: the first column, the utterance, is empty")
        elif not label and _STRAY_LABEL.search(utterance):
            raise UserError(f"{path}, line {number}: put a tab between the utterance and its label")
        elif utterance and not _HEADER.match(f"{utterance}\t{label}"):
            unlabelled += [] if label else [number]
            dialogues[-1].append(Row(number, utterance, label or "-", tuple(tags.replace(",", " ").split())))
    if not any(dialogues):
        raise UserError(f"{path} holds no utterances")
    if 0 < len(unlabelled) < sum(map(len, dialogues)):
        numbers = ", ".join(map(str, unlabelled[:10])) + ", …" * (len(unlabelled) > 10)
        _log.warning("%s: no label on line %s; taken as `-`, nothing to do", path, numbers)
    return [dialogue for dialogue in dialogues if dialogue]
