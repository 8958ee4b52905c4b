"""Plays sound through PyAudio, in a process of its own.

PortAudio lists the devices anew only once every instance in a process has ended, is not thread-safe,
and blocks while a sound server is frozen. Kept apart, the speaker can never leave the microphone deaf.
"""

import json
import os
import select
import subprocess
import sys
import threading
import time

import numpy as np
import soxr
from numpy.typing import NDArray

from robot.errors import UserError

START_SECONDS = 20.0
STALL_SECONDS = 5.0
_POLL_SECONDS = 0.02
_CUT = bytes(4)  # An empty clip.


class Speaker:
    """For one thread, though `close` may come from any. After a UserError, `open` starts afresh."""

    def __init__(self, name: str) -> None:
        self._name = name
        self.device = self.advice = ""  # Once open: the name of what was chosen, and any advice on `name`.
        self.present: list[str] = []
        self._player: subprocess.Popen[bytes] | None = None
        self._rate = 0

    def open(self) -> None:
        if self._player and self._player.poll() is None:
            return
        self.close()
        self.device = ""
        command = [sys.executable, "-P", "-m", "robot.audio.player", self._name]
        try:
            self._player = subprocess.Popen(
                command, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            )
        except OSError as error:
            raise self._fault(error.strerror) from None
        reply = self._exchange(b"", START_SECONDS, threading.Event())
        self._rate, self.device, self.advice, self.present = json.loads(reply.removeprefix("ready"))

    def play(self, samples: NDArray[np.int16], rate: int, cut: threading.Event) -> None:
        """Returns when the sound has ended, or soon after `cut` is set."""
        self.open()
        data = soxr.resample(samples, rate, self._rate).tobytes()
        if data:
            self._exchange(len(data).to_bytes(4, "little") + data, len(samples) / rate + STALL_SECONDS, cut)

    def close(self) -> None:
        player, self._player = self._player, None
        if player:
            player.kill()
            player.communicate()

    def _exchange(self, request: bytes, seconds: float, cut: threading.Event) -> str:
        player = self._player
        if not (player and player.stdin and player.stdout):
            raise self._fault("it is closed")
        deadline, unsent, was_cut = time.monotonic() + seconds, memoryview(request), False
        try:
            os.set_blocking(player.stdin.fileno(), False)
            while time.monotonic() < deadline:
                if cut.is_set() and not unsent and not was_cut:
                    unsent, was_cut = memoryview(_CUT), True
                readable, writable, _ = select.select(
                    [player.stdout], [player.stdin] * bool(unsent), [], _POLL_SECONDS
                )
                if readable:
                    reply = player.stdout.readline().decode(errors="replace").strip()
                    if reply.startswith(("ready", "done")):
                        return reply
                    raise self._fault(reply.removeprefix("error ") or "its player has ended")
                if writable:
                    unsent = unsent[player.stdin.write(unsent) or 0 :]
        except (OSError, ValueError):
            raise self._fault("its player has ended") from None
        raise self._fault("it does not respond")

    def _fault(self, cause: str | None) -> UserError:
        self.close()
        return UserError(f"Cannot use the speaker {self.device or self._name!r}: {cause}")
