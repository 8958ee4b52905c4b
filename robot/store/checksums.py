"""The checksums of the shipped models. `python -m robot.store.checksums` writes them anew."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from robot.errors import UserError
from robot.paths import SHIPPED_MODELS

SUMS = "SHA256SUMS"


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def listing(folder: Path = SHIPPED_MODELS) -> str:
    """Every model's files but its card, in the format of `sha256sum`."""
    paths = sorted(path for path in folder.glob("*/**/*") if path.is_file() and path.suffix != ".md")
    return "".join(f"{sha256(path)}  {path.relative_to(folder)}\n" for path in paths)


def damaged(folder: Path = SHIPPED_MODELS) -> list[Path]:
    """The files that are missing or changed."""
    try:
        recorded, found = (folder / SUMS).read_text("utf-8", "replace"), listing(folder).splitlines()
    except OSError as error:
        return [Path(error.filename or folder)]
    return [folder / line.partition("  ")[2] for line in recorded.splitlines() if line not in found]


@contextmanager
def blaming_damaged_models() -> Iterator[None]:
    """Each library fails in its own way on a truncated file, and few of them name it."""
    try:
        yield
    except UserError:
        raise
    except Exception as error:
        if paths := damaged():
            raise UserError(f"the model file {paths[0]} is damaged: install aiutocuoco again") from error
        raise


if __name__ == "__main__":
    (SHIPPED_MODELS / SUMS).write_text(listing(), "utf-8")
