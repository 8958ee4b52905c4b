"""Fetching the pinned files of models/downloads.yaml. A file appears under its name only once verified."""

import fcntl
import json
import os
import shutil
import tempfile
import urllib.error
import urllib.parse
import urllib.request
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from typing import BinaryIO

import yaml
from tqdm import tqdm

from robot.errors import UserError
from robot.paths import SHIPPED_MODELS
from robot.store.checksums import sha256

PINS = SHIPPED_MODELS / "downloads.yaml"
VOSK_MODEL = "vosk-model-small-it-0.22"
TIMEOUT_SECONDS = 60
MAX_UNPACKED_BYTES = 1_000_000_000
SIZES = "sizes.json"
_CHUNK_BYTES = 1 << 18


@dataclass(frozen=True)
class Pin:
    url: str
    size: int
    sha256: str

    def matches(self, path: Path) -> bool:
        return path.is_file() and path.stat().st_size == self.size and sha256(path) == self.sha256


def pins() -> dict[str, Pin]:
    return {name: Pin(**pin) for name, pin in yaml.safe_load(PINS.read_bytes()).items()}


def download(name: str, folder: Path) -> Path:
    """Return `folder / name`, fetching what is missing of it. A good copy needs no network."""
    pin, path = pins()[name], folder / name
    partial = path.with_name(path.name + ".part")
    try:
        if pin.matches(path):
            return path
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("ab") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            _complete(file, partial, pin, name)
            if not pin.matches(partial):
                partial.unlink()
                raise UserError(f"{name} from {pin.url} has the wrong checksum and was deleted: try again")
            partial.replace(path)
    except BlockingIOError:
        raise UserError(f"{name} is already being downloaded to {folder}") from None
    except OSError as error:
        raise UserError(f"Cannot save {name} in {folder}: {error.strerror}") from None
    return path


def fetch_vosk(folder: Path) -> Path:
    """Return the Italian Vosk model's folder within `folder`, fetching it unless it is there."""
    model = folder / VOSK_MODEL
    if not os.path.isdir(model):
        archive = download(f"{VOSK_MODEL}.zip", folder)
        unpack(archive, model)
        archive.unlink()
    return model


def unpack(archive: Path, target: Path) -> None:
    """Make `target` from the archive's folder of the same name, whole or not at all."""
    try:
        with zipfile.ZipFile(archive) as zipped, tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            for name in zipped.namelist():
                if Path(name).parts[:1] != (target.name,) or ".." in Path(name).parts:
                    raise UserError(f"{archive} holds {name!r}, which is outside {target.name}/")
            if sum(member.file_size for member in zipped.infolist()) > MAX_UNPACKED_BYTES:
                raise UserError(f"{archive} unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB")
            zipped.extractall(scratch)  # It makes no links, and writes no more than the sizes declared.
            staged = Path(scratch, target.name)
            (staged / SIZES).write_text(json.dumps(_sizes(staged)))
            os.sync()  # Boards are switched off at the wall.
            staged.rename(target)
    except (zipfile.BadZipFile, zlib.error):
        raise UserError(f"{archive} is not a zip archive, or is damaged") from None
    except OSError as error:
        raise UserError(f"Cannot unpack {archive}: {error.strerror}") from None


def is_whole(folder: Path) -> bool:
    """Whether the files that `unpack` made are there at full length. True of a folder it did not make."""
    try:
        recorded: dict[str, int] = json.loads((folder / SIZES).read_bytes())
    except FileNotFoundError:
        return True
    except (OSError, ValueError):
        return False
    return recorded.items() <= _sizes(folder).items()


def _sizes(folder: Path) -> dict[str, int]:
    return {
        str(path.relative_to(folder)): path.stat().st_size for path in folder.rglob("*") if path.is_file()
    }


def _complete(file: BinaryIO, partial: Path, pin: Pin, name: str) -> None:
    have = file.tell()
    if have >= pin.size:
        return
    needed, free = pin.size - have, shutil.disk_usage(partial).free
    if needed > free:
        raise UserError(
            f"No room for {name} in {partial.parent}: {needed / 1e6:.0f} MB needed, {free / 1e6:.0f} free"
        )
    bar = None  # Shown only once data comes, so that a refusal is one line.
    try:
        for offset, chunk in _receive(pin, name, have):
            if bar is None:
                file.truncate(offset)
                bar = tqdm(
                    desc=name, total=pin.size, initial=offset, unit="B", unit_scale=True, mininterval=0.5
                )
            file.write(chunk)
            bar.update(len(chunk))
    finally:
        if bar is not None:
            bar.close()
    file.flush()
    os.fsync(file.fileno())


def _receive(pin: Pin, name: str, offset: int) -> Iterator[tuple[int, bytes]]:
    """Pieces of the file and their positions: from `offset`, or from 0 if the server cannot resume."""
    host = urllib.parse.urlsplit(pin.url).netloc
    headers = {"User-Agent": "aiutocuoco"} | ({"Range": f"bytes={offset}-"} if offset else {})
    try:
        request = urllib.request.Request(pin.url, headers=headers)
        with urllib.request.urlopen(request, timeout=TIMEOUT_SECONDS) as response:
            if response.status != HTTPStatus.PARTIAL_CONTENT:
                offset = 0
            while offset < pin.size:
                if not (chunk := response.read1(min(_CHUNK_BYTES, pin.size - offset))):
                    raise EOFError
                yield offset, chunk
                offset += len(chunk)
    except urllib.error.HTTPError as error:
        raise UserError(f"{host} refused {name}: HTTP {error.code} {error.reason}") from None
    except urllib.error.URLError as error:
        raise UserError(f"Cannot reach {host} for {name}; check the network: {error.reason}") from None
    except (OSError, HTTPException, EOFError):
        raise UserError(f"The download of {name} from {host} broke off: try again to resume it") from None
