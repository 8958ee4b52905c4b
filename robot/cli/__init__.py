"""The command line. Each command imports its stages only when it runs, so that all start quickly."""

import logging
import os
import signal
import sys
import traceback
from contextlib import suppress
from pathlib import Path

import click

from robot.cli import assistant, console, doctor, language, models
from robot.errors import UserError
from robot.printable import printable_line


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="aiutocuoco")
def cli() -> None:
    """A cook speaks Italian, and a robot arm does it."""


for command in (
    assistant.demo,
    assistant.run,
    assistant.chat,
    language.parse,
    language.transcribe,
    language.evaluate,
    models.models,
    models.train,
    doctor.doctor,
    console.arm,
):
    cli.add_command(command)


class _LogFormatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        return f"aiutocuoco: {printable_line(record.message)}"


def main() -> None:
    if sys.argv[1:2] != ["train"]:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy would start a thread on every core
    log = logging.StreamHandler()
    log.setFormatter(_LogFormatter())
    logging.basicConfig(handlers=[log])
    signal.signal(signal.SIGTERM, _unwind)
    status = _exit_status()
    if sys.argv[1:2] in (["run"], ["demo"]):
        # All is closed and flushed. Python's own shutdown would wait for, or crash under, a stage that is
        # still in native code or stuck in a write.
        os._exit(status)
    sys.exit(status)


def _unwind(*_: object) -> None:
    """The arm is stopped on the way out, and a second signal must not cut that short."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sys.exit(0 if sys.argv[1:2] == ["run"] else 128 + signal.SIGTERM)  # For the service it is no failure.


def _exit_status() -> int:
    try:
        cli(prog_name="aiutocuoco", standalone_mode=False)
        return 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return error.exit_code
    except click.ClickException as error:
        _complain(error.format_message())
        return error.exit_code
    except click.Abort:
        return 128 + signal.SIGINT
    except SystemExit as leaving:
        return int(leaving.code or 0)
    except UserError as error:
        _complain(str(error))
        return error.exit_status
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        place = traceback.extract_tb(error.__traceback__)[-1]
        _complain(f"unexpected {type(error).__name__} at {Path(place.filename).name}:{place.lineno}: {error}")
    return 1


def _complain(message: str) -> None:
    with suppress(OSError):
        click.echo(f"aiutocuoco: {printable_line(message)}", err=True)
