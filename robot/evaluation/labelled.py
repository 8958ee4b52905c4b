"""Labelled files: `utterance<TAB>label<TAB>tags` a line, with `---` between dialogues."""

import logging
import os
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from robot.audio.files import is_recording
from robot.errors import UserError
from robot.language.clauses import REQUESTS
from robot.language.commands import ACTIONS

MAX_FILE_BYTES = 20_000_000
_MAX_TITLE_LINES = 5
_HEADINGS = [
    re.compile(names, re.IGNORECASE)
    for names in ("(utterance|text|sentence|recording|frase|testo)$", "label|annotation|etichetta", "tags?$")
]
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
        return bool(re.match(rf"!|\?\w|\w+:|({'|'.join(REQUESTS)})\(", self.label))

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


def _columns(cells: list[str]) -> list[int] | None:
    """If this is a header, where it puts the utterance, the label and the tags."""
    utterance, label, tags = (
        next((i for i, cell in enumerate(cells) if heading.match(cell)), None) for heading in _HEADINGS
    )
    if utterance is None or label is None or min(utterance, label) > 1 or _STRAY_LABEL.search("".join(cells)):
        return None
    return [utterance, label, min({0, 1, 2} - {utterance, label}) if tags is None else tags]


def _table(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each line's number and its three cells, without headers and the title above the first."""
    text = read_text(path)
    if "\0" in text:
        raise UserError(f"{path} is not UTF-8 text: save it as UTF-8")
    lines = [list(map(unquote, line.split("\t"))) for line in text.splitlines()]
    headers = {i: columns for i, cells in enumerate(lines) if (columns := _columns(cells))}
    top = min(headers, default=0)
    has_title = top <= _MAX_TITLE_LINES and not any(any(cells[1:2]) for cells in lines[:top])
    columns = [0, 1, 2]
    for i, cells in enumerate(lines):
        columns = headers.get(i, columns)
        if cells[0] == "---":
            yield i + 1, ["---", "", ""]
        elif not (i in headers or (has_title and i < top) or cells[0].startswith("```")):
            yield i + 1, [cells[column] if column < len(cells) else "" for column in columns]


def _tags(cell: str, spellings: dict[str, str]) -> tuple[str, ...]:
    """Each as the file first spells it."""
    tags = cell.replace(",", " ").split()
    return tuple(
        spellings.setdefault(unicodedata.normalize("NFKC", t).casefold().rstrip("."), t) for t in tags
    )


def read_dialogues(path: Path) -> list[list[Row]]:
    """A line with no label is one on which nothing is to be done."""
    dialogues: list[list[Row]] = [[]]
    unlabelled = []
    spellings: dict[str, str] = {}
    for number, (utterance, label, tags) in _table(path):
        if utterance == "---":
            dialogues.append([])
        elif label and not utterance:
            raise UserError(f"{path}, line {number}: the utterance is empty")
        elif not label and _STRAY_LABEL.search(utterance):
            raise UserError(f"{path}, line {number}: put a tab between the utterance and its label")
        elif utterance:
            unlabelled += [] if label else [number]
            dialogues[-1].append(Row(number, utterance, label or "-", _tags(tags, spellings)))
    if not any(dialogues):
        raise UserError(f"{path} holds no utterances")
    if 0 < len(unlabelled) < sum(map(len, dialogues)):
        numbers = ", ".join(map(str, unlabelled[:10])) + ", …" * (len(unlabelled) > 10)
        _log.warning("%s: no label on line %s; taken as `-`, nothing to do", path, numbers)
    return [dialogue for dialogue in dialogues if dialogue]
