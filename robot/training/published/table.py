"""The paper's table on our data, with the shipped parser in its last rows."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NoReturn

from robot.errors import UserError
from robot.evaluation.gold import plain_lines
from robot.evaluation.running import Listener, evaluate
from robot.italian.words import split_words
from robot.language.commands import Reading
from robot.language.history import HISTORY_TURNS, History, remember
from robot.language.parser import Parser
from robot.language.transcript import Transcript
from robot.training.embeddings import word_vectors
from robot.training.published.network import Network
from robot.training.published.rows import ROWS, Trainer
from robot.training.published.sequences import join_turns, read_tokens, written_out

_METRICS = ("actions", "arguments", "exact")
_OURS = {"ours, without history": False, "ours": True}


class PublishedListener:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._turns: list[list[str]] = []

    def understand(self, transcript: Transcript) -> tuple[Reading, bool]:
        self._turns = [*self._turns[-HISTORY_TURNS:], split_words(transcript.text)]
        said = join_turns(self._turns)
        return read_tokens(self._network.translate(written_out(said)), said), False

    def forget(self) -> None:
        self._turns = []


class _ParserListener:
    """The parser alone, since the published systems have no gate either."""

    def __init__(self, parser: Parser, remembers: bool) -> None:
        self._parser, self._remembers = parser, remembers
        self._history: History = ()

    def understand(self, transcript: Transcript) -> tuple[Reading, bool]:
        reading = self._parser.parse(transcript.text, self._history)
        if self._remembers:
            self._history = remember(self._history, transcript.text, reading.commands)
        return reading, False

    def forget(self) -> None:
        self._history = ()


def _refuse_recording(path: Path) -> NoReturn:
    raise UserError(f"{path} is a recording: the comparison takes transcripts")


def _cells(listener: Listener, sets: Sequence[Path]) -> Iterator[str]:
    for path in sets:
        metrics = evaluate(path, listener, _refuse_recording, path.name.startswith("sugar")).total.metrics()
        yield from (f"{metrics[name]:.1f}" for name in _METRICS)


def compare(
    sets: Sequence[Path], steps: int, seed: int, folder: Path, parser_folder: Path | None = None
) -> None:
    """Prints a Markdown table, a row at a time. Rows that `folder` holds are only scored."""
    for path in sets:  # bad input is refused before the slow part
        list(plain_lines(path))
    parser = Parser(parser_folder)
    trainer = Trainer(steps, seed, folder, word_vectors())
    columns = [f"{path.stem} {name}" for path in sets for name in _METRICS]
    title_width = max(len(row.title) for row in ROWS)

    def show(title: str, cells: Iterable[str]) -> None:
        padded = (cell.rjust(len(column)) for cell, column in zip(cells, columns, strict=True))
        print(f"| {title:{title_width}} | {' | '.join(padded)} |", flush=True)

    show("accuracy, %", columns)
    show("---", ["---:"] * len(columns))
    for row in ROWS:
        show(row.title, _cells(PublishedListener(trainer.network(row)), sets))
    for title, remembers in _OURS.items():
        show(title, _cells(_ParserListener(parser, remembers), sets))
