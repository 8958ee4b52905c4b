"""The small file in which timers outlast a restart. No fault of its ends a run, or costs more than they."""

import logging
import os
import time
from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_state_path
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from robot.dialogue.inputs import Kept, KeptTimer
from robot.kitchen.agenda import MAX_STEPS, MAX_WAIT_SECONDS

MAX_BYTES = 256_000
_MAX_CHARACTERS = 200
_STALE_SECONDS = 3600  # A timer that ended longer ago, or a dish left that long, is no news.
_log = logging.getLogger(__name__)

_Words = Annotated[str, Field(max_length=_MAX_CHARACTERS)]


class _Record(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class _Timer(_Record):
    name: _Words
    seconds: float
    seconds_left: float = Field(le=MAX_WAIT_SECONDS + 1)


class _File(_Record):
    version: Literal[1]
    saved_at: float  # Unix time
    timers: list[_Timer] = Field(max_length=2 * MAX_STEPS)
    unfinished: list[_Words] = Field(max_length=MAX_STEPS)
    heat_was_on: bool


class TimerFile:
    """Each command has its own, in the unit's state directory or else the user's."""

    def __init__(self, command: str) -> None:
        folder = os.environ.get("STATE_DIRECTORY", "").partition(":")[0] or user_state_path("aiutocuoco")
        self.path = Path(folder, f"{command}-timers.json")
        self._saved: Kept | None = None
        self._faulty = False

    def load(self, now_s: float) -> Kept:
        try:
            with self.path.open("rb") as file:
                saved = _File.model_validate_json(file.read(MAX_BYTES))
        except FileNotFoundError:
            self._saved = Kept()
            return Kept()
        except (OSError, ValidationError) as error:
            cause = error.strerror if isinstance(error, OSError) else "it is damaged, or of another version"
            _log.warning("starting without the timers of %s: %s", self.path, cause)
            return Kept()
        # A board with no clock may wake up in the past, and no timer grows by that.
        away_seconds = max(time.time() - saved.saved_at, 0)
        timers = tuple(
            KeptTimer(timer.name, timer.seconds, now_s + timer.seconds_left - away_seconds)
            for timer in saved.timers
            if away_seconds - timer.seconds_left < _STALE_SECONDS
        )
        # It is saved only when something changes, so a dish may be as old as the longest heat.
        recent = timers or away_seconds < 4 * _STALE_SECONDS
        return Kept(timers, tuple(saved.unfinished), saved.heat_was_on) if recent else Kept()

    def save(self, kept: Kept, now_s: float) -> None:
        """Only what has changed is written, and whole or not at all."""
        if kept == self._saved:
            return
        self._saved = kept
        timers = [
            _Timer.model_construct(
                name=t.name[:_MAX_CHARACTERS], seconds=t.seconds, seconds_left=t.ends_s - now_s
            )
            for t in kept.timers
        ]
        saved = _File.model_construct(
            version=1,
            saved_at=time.time(),
            timers=timers,
            unfinished=[task[:_MAX_CHARACTERS] for task in kept.unfinished],
            heat_was_on=kept.heat_was_on,
        )
        try:
            self._write(saved.model_dump_json().encode())
        except OSError as error:
            if not self._faulty:
                _log.warning("timers will not outlast a restart: %s: %s", self.path, error.strerror)
            self._faulty = True
        else:
            self._faulty = False

    def _write(self, data: bytes) -> None:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = self.path.with_suffix(".part")
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.path)
