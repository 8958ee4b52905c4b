"""Writes one station into the set-up file, and leaves the rest of the file as it is."""

import os
import shutil
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import tomlkit

from ..errors import PortError
from .routines import Point
from .setup import parse_setup, read_text
from .words import fold


def save_station(file: Path, name: str, position: Point) -> None:
    """Reads the file anew, since it may be open in an editor. Raises PortError with the file untouched."""
    file = file.resolve()
    old = read_text(file)
    before = parse_setup(old, file.parent)
    new = _with_station(old, name, position)
    if parse_setup(new, file.parent) != replace(before, stations=before.stations | {name: position}):
        raise PortError("the file's layout does not allow it: add the station by hand")
    try:
        with tempfile.TemporaryDirectory(dir=file.parent, prefix=".saving-") as folder:
            draft = Path(folder, file.name)
            with draft.open("wb") as stream:
                stream.write(new.encode())
                stream.flush()
                os.fsync(stream.fileno())
            shutil.copymode(file, draft)
            with suppress(PermissionError):  # under sudo, the file stays its owner's
                os.chown(draft, file.stat().st_uid, file.stat().st_gid)
            draft.replace(file)
    except OSError as error:
        raise PortError(f"cannot write in {file.parent}: {error.strerror}") from None


def _with_station(text: str, name: str, position: Point) -> str:
    mark = "\ufeff" * text.startswith("\ufeff")
    windows = text.count("\r\n") == text.count("\n")
    document = tomlkit.parse(text.removeprefix(mark).replace("\r\n", "\n" if windows else "\r\n"))
    stations = document.setdefault(_key(document, "stations"), tomlkit.table())
    if (key := _key(stations, name)) in stations:
        for axis, value in position.items():
            stations[key][_key(stations[key], axis)] = value
    else:
        stations[key] = tomlkit.value(f"{{ {', '.join(f'{a} = {v}' for a, v in position.items())} }}")
    return mark + document.as_string().replace("\n", "\r\n" if windows else "\n")


def _key(table: dict[str, object], name: str) -> str:
    """As the file spells it."""
    return next((key for key in table if fold(key) == name), name)
