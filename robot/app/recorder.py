"""Keeps utterances, if the settings ask for it, with a labelled file to correct and learn from."""

import io
import logging
import math
import uuid
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import soundfile

from robot.app.exchanges import Exchange
from robot.app.privacy import Consent
from robot.audio.frames import RATE

LABELS = "labels.tsv"
_NEW_RECIPE_SECONDS = 1800
_LONGEST_BYTES = 700_000
_log = logging.getLogger(__name__)


class Recorder:
    """At its limit it stops, since making room would delete corrected work. No fault of its ends a run."""

    def __init__(self, folder: Path, max_megabytes: float, keep_ignored: bool) -> None:
        self._folder, self._max_bytes, self._keep_ignored = folder, max_megabytes * 1e6, keep_ignored
        self._last_s = -math.inf
        self._fault = ""
        self._consent = Consent()

    def keep(self, exchange: Exchange) -> None:
        for kept in [exchange] if self._keep_ignored else self._consent.recordable(exchange):
            self._record(kept)

    def _record(self, exchange: Exchange) -> None:
        heard = exchange.understanding
        if exchange.text is None or not (heard and heard.text):
            return
        sound = io.BytesIO()
        soundfile.write(sound, exchange.recognised.utterance.samples, RATE, format="FLAC")
        # A board with no clock and no network repeats its dates.
        name = f"{datetime.now().astimezone():%Y%m%d-%H%M%S}-{uuid.uuid4().hex[:6]}.flac"
        cells = (
            name,
            heard.notation.removeprefix("? "),
            "unchecked",
            f"heard: {' '.join(exchange.text.split())}",
        )
        opening = "---\n" if exchange.decided_s - self._last_s > _NEW_RECIPE_SECONDS else ""
        try:
            self._store(self._folder / name, sound.getvalue(), (opening + "\t".join(cells) + "\n").encode())
        except OSError as error:
            if (fault := error.strerror or str(error)) != self._fault:
                _log.warning("not recording in %s: %s", self._folder, fault)
            self._fault = fault
        else:
            self._last_s, self._fault = exchange.decided_s, ""

    def _store(self, path: Path, sound: bytes, row: bytes) -> None:
        """Both or neither."""
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        used = sum(file.lstat().st_size for file in self._folder.iterdir())
        # Room for the longest utterance, or short ones would go on getting in and the warning would repeat.
        if used + max(len(sound) + len(row), _LONGEST_BYTES) > self._max_bytes:
            raise OSError("the folder has reached recording.max_megabytes")
        with (self._folder / LABELS).open("a+b", buffering=0) as labels:
            length = labels.tell()
            labels.seek(max(0, length - 1))
            if labels.read(1) not in (b"", b"\n"):  # as some editors leave it
                row = b"\n" + row
            try:
                path.write_bytes(sound)
                while row:
                    row = row[labels.write(row) :]
            except OSError:
                with suppress(OSError):
                    path.unlink(missing_ok=True)
                    labels.truncate(length)
                raise
