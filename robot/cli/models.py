"""`models` and `train`: getting weights."""

from pathlib import Path
from typing import Any

import click

from robot.cli.options import PATH, config_option
from robot.errors import UserError
from robot.printable import printable


@click.group()
def models() -> None:
    """Fetch or verify the speech model that the settings name."""


@models.command()
@config_option
def fetch(config_file: Path | None) -> None:
    """Download and build the model unless it is there, and print its folder."""
    from robot.asr import store
    from robot.config import load_config

    click.echo(printable(store.fetch(load_config(config_file))))


@models.command()
@config_option
def verify(config_file: Path | None) -> None:
    """Check the model against its checksums, load it, and print its folder."""
    from robot.asr import store
    from robot.config import load_config

    config = load_config(config_file)
    folder = store.require(config, checksums=True)
    store.open_recogniser(config)
    click.echo(printable(folder))


@click.command()
@config_option
@click.argument(
    "part", default="parser", type=click.Choice(["parser", "kitchen", "parakeet", "stop", "gate"])
)
@click.option(
    "--out",
    type=PATH,
    default="runs",
    show_default=True,
    metavar="FOLDER",
    help="For results and working files.",
)
@click.option(
    "--data",
    multiple=True,
    type=PATH,
    metavar="PATH",
    help="A labelled file or SUGAR folder to learn from too.",
)
@click.option("--steps", type=click.IntRange(1), help="In place of the shipped model's number.")
@click.option("--seed", default=0, show_default=True, type=click.IntRange(0))
@click.option(
    "--voices",
    type=PATH,
    metavar="FOLDER",
    help="Kokoro's voice files, for the parts that learn from speech.",
)
@click.option("--noise", type=PATH, metavar="FOLDER", help="Recordings of kitchens, for parakeet and gate.")
@click.option("--rooms", type=PATH, metavar="FOLDER", help="Impulse responses of rooms, likewise.")
@click.option("--requests", type=PATH, metavar="FILE", help="Requests to another assistant, for the parser.")
@click.option("--prose", type=PATH, metavar="FILE", help="The text of a cookbook, likewise.")
@click.option("--start-from", type=PATH, metavar="FOLDER", help="An int8 parser to go on from.")
@click.option(
    "--speech", multiple=True, type=PATH, metavar="FOLDER", help="Real voices, in any language, for parakeet."
)
@click.option("--text", multiple=True, type=PATH, metavar="FILE", help="Italian prose, for kitchen.")
@click.option("--verbs/--no-verbs", default=True, show_default=True, help="Augment with verb synonyms.")
@click.option(
    "--ingredients/--no-ingredients", default=True, show_default=True, help="Augment with ingredient swaps."
)
@click.option(
    "--neighbours/--no-neighbours",
    default=False,
    show_default=True,
    help="Augment with nearest-neighbour words.",
)
def train(config_file: Path | None, part: str, **options: Any) -> None:
    """Train one of the shipped models anew (the parser, unless another is named)."""
    from robot.config import load_config

    try:
        from robot.training.jobs import Job
    except ModuleNotFoundError as error:
        raise UserError(f"training needs {error.name}: install the `train` extra") from None
    click.echo(printable(getattr(Job(config=load_config(config_file), **options), part)()))
