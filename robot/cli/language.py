"""`parse`, `transcribe` and `evaluate`: the stages by themselves, with no real arm."""

import json
import sys
from pathlib import Path

import click

from robot.cli.options import PATH, config_option
from robot.errors import UserError
from robot.printable import printable


@click.command()
@config_option
@click.option("--audio", is_flag=True, help="Each line is the path of one utterance's recording.")
@click.option("--json", "as_json", is_flag=True, help="Add roles, confidence and what was left out.")
def parse(config_file: Path | None, audio: bool, as_json: bool) -> None:
    """Read one utterance a line, and print its commands. A line `---` clears the history."""
    from robot.app.reader import Reader
    from robot.config import load_config
    from robot.language.transcript import Transcript

    reader = Reader(load_config(config_file))
    for number, raw in enumerate(sys.stdin.buffer, 1):
        try:
            line = raw.decode("utf-8-sig").strip()
        except UnicodeDecodeError:
            raise UserError(f"line {number} of the input is not UTF-8 text") from None
        if line == "---":
            reader.forget()
            click.echo(line)
            continue
        result = reader.read(reader.transcribe(Path(line)) if audio and line else Transcript.typed(line))
        click.echo(printable(json.dumps(result.as_object(), ensure_ascii=False) if as_json else str(result)))


@click.command()
@config_option
@click.argument("files", nargs=-1, required=True, type=PATH)
def transcribe(config_file: Path | None, files: tuple[Path, ...]) -> None:
    """Print one line of text for each recording."""
    from robot.asr.recordings import transcribe_file
    from robot.asr.store import open_recogniser
    from robot.config import load_config

    config = load_config(config_file)
    recogniser = open_recogniser(config)
    for path in files:
        click.echo(printable(transcribe_file(path, recogniser, config.segmenter).text))


@click.command()
@config_option
@click.argument("path", type=PATH)
@click.option("--sugar", is_flag=True, help="Forgive the spellings of the SUGAR labels.")
@click.option("--script", is_flag=True, help="Take it for cooking scripts, though it lists only motions.")
@click.option("--errors", is_flag=True, help="List the misses.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def evaluate(
    config_file: Path | None, path: Path, sugar: bool, script: bool, errors: bool, as_json: bool
) -> None:
    """Score cooking scripts, a labelled file, or a SUGAR corpus folder from its recordings."""
    from robot.app.reader import Reader
    from robot.config import load_config
    from robot.evaluation import cooking, printing, running, scripts
    from robot.language.interpreter import Interpreter

    config = load_config(config_file)
    if script or (path.is_file() and scripts.is_a_script(path)):
        read, interpreter = scripts.read_scripts(path), Interpreter(config)
        scores = [cooking.play_script(config, interpreter, lines) for lines in read]
        click.echo(printable(printing.format_scripts(scores, errors, as_json)))
        return
    reader = Reader(config)
    result = running.evaluate(path, reader, reader.transcribe, sugar)
    click.echo(printable(printing.format_result(result, errors, as_json)))
