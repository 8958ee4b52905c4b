"""`arm`: a console for the arm, with no speech."""

import sys
from pathlib import Path

import click

from robot.cli.options import config_option, port_option


@click.command()
@config_option
@port_option
@click.option("--frames", is_flag=True, help="Show the frames both ways, heartbeats aside.")
def arm(config_file: Path | None, port: str | None, frames: bool) -> None:
    """Send the arm one line of notation at a time, such as `mescolare(ciotola, 30 secondi)`, or `stop`.

    `frames` turns the frames on and off. At the end of the input it waits for the arm; Ctrl-C stops the
    arm at once. Either way, everything is turned off.

    A G-code arm also takes `home`, `jog x 10`, `where` and `save ciotola`.
    """
    from robot.app.console import Console
    from robot.config import load_config

    Console(load_config(config_file).with_port(port), frames).run(
        line.decode("utf-8-sig", "replace") for line in sys.stdin.buffer
    )
