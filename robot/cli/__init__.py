"""The command line. Each command imports its stages only when it runs, so that all start quickly."""

import logging
import os
import signal
import sys

import click

from robot.cli import assistant, console, language, models
from robot.errors import UserError


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="aiutocuoco")
def cli() -> None:
    """A cook speaks Italian, and a robot arm does it."""


for command in (
    assistant.demo,
    assistant.run,
    language.parse,
    language.transcribe,
    language.evaluate,
    models.models,
    models.train,
    console.arm,
):
    cli.add_command(command)


def main() -> None:
    if sys.argv[1:2] != ["train"]:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy would start a thread on every core
    logging.basicConfig(format="aiutocuoco: %(message)s")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # unwinds, so the arm is stopped on the way out
    try:
        cli(prog_name="aiutocuoco")
    except UserError as error:
        click.echo(f"aiutocuoco: {' '.join(str(error).split())}", err=True)
        sys.exit(1)
