"""Options that several commands share."""

from pathlib import Path

import click

# Files are checked where they are opened, which can name the cause.
PATH = click.Path(path_type=Path, readable=False)
config_option = click.option(
    "--config", "config_file", type=PATH, metavar="FILE", help="Settings that differ from the defaults."
)
port_option = click.option(
    "--port",
    metavar="DEVICE",
    help="The arm's serial port, its FILE.py (Python) or FILE.toml (G-code), or `sim`.",
)
