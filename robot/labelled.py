"""Labelled files: `utterance<TAB>label<TAB>tags` a line, with `---` between dialogues."""

from dataclasses import dataclass
from pathlib import Path

from robot.errors import UserError


@dataclass(frozen=True)
class Row:
    line_number: int
    utterance: str
    label: str
    tags: tuple[str, ...] = ()


def read_text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 text: save it as UTF-8") from error


def read_dialogues(path: Path) -> list[list[Row]]:
    """A line with no label is one on which nothing is to be done."""
    dialogues: list[list[Row]] = [[]]
    for number, line in enumerate(read_text(path).splitlines(), 1):
        utterance, label, tags, *_ = (*(cell.strip() for cell in line.split("\t")), "", "")
        if utterance == "---":
            dialogues.append([])
        elif utterance:
            dialogues[-1].append(Row(number, utterance, label or "-", tuple(tags.replace(",", " ").split())))
    return [dialogue for dialogue in dialogues if dialogue]
