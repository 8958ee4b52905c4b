"""`doctor`: checking a set-up."""

import sys
from pathlib import Path

import click

from robot.cli.options import config_option, port_option
from robot.printable import printable

_COLOURS = {"ok": "green", "warn": "yellow", "FAIL": "red"}


@click.command()
@config_option
@port_option
@click.option(
    "--seconds", default=5, show_default=True, type=click.IntRange(1, 60), help="How long to listen."
)
def doctor(config_file: Path | None, port: str | None, seconds: int) -> None:
    """Check the microphone, speaker, arm and models, and say how to mend what fails. Nothing moves."""
    from robot.config import load_config
    from robot.doctor import examine

    failed = False
    for finding in examine(load_config(config_file).with_port(port), seconds):
        verdict = click.style(f"{finding.verdict:4}", fg=_COLOURS[finding.verdict])
        click.echo(f"{verdict}  {finding.topic:13} {printable(finding.text)}")
        if finding.fix:
            click.echo(f"{'':6}{'fix':13} {printable(finding.fix)}")
        failed |= finding.verdict == "FAIL"
    sys.exit(int(failed))
