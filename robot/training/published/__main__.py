"""python -m robot.training.published SET…"""

from pathlib import Path

import click

from robot.errors import UserError
from robot.training.published.batches import BATCH_SIZE
from robot.training.published.table import compare

_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command(context_settings={"show_default": True})
@click.argument("sets", nargs=-1, required=True, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--steps", default=3300, type=click.IntRange(1), help=f"Batches of {BATCH_SIZE} for each row.")
@click.option("--seed", default=1)
@click.option("--folder", default="build/published", type=_FOLDER, help="Where the trained rows are kept.")
@click.option("--parser", "parser_folder", type=_FOLDER, help="A parser other than the shipped one.")
def main(sets: tuple[Path, ...], steps: int, seed: int, folder: Path, parser_folder: Path | None) -> None:
    """Train the published systems on our data, and score them and our parser on labelled SETS."""
    try:
        compare(sets, steps, seed, folder, parser_folder)
    except (UserError, OSError) as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
