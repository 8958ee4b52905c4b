"""Puts the simulated arm behind a pseudo-terminal, where it looks like any board."""

import os
import select
import tempfile
import threading
import time
from contextlib import suppress
from typing import Any, Self

from ..errors import BridgeError
from ..port import open_pty
from .model import SimulatedBoard, Simulation

_BUSY_STEP_SECONDS, _RESTING_STEP_SECONDS = 0.01, 0.1


class SimulatedArm(SimulatedBoard):
    """The keywords are those of `Simulation`, which has four burners and an oven.

    `speed` multiplies the clock of motions, timers and the heat limit, and may be changed at any time.
    """

    def __init__(self, *, speed: float = 1.0, **simulation: Any) -> None:
        if speed < 0:
            raise BridgeError("the speed cannot be negative")
        super().__init__(Simulation(**simulation))
        self.speed = speed
        self._lock, self._unplugged = threading.Lock(), threading.Event()
        self._folder = tempfile.TemporaryDirectory(prefix="aiutocuoco-")
        self.port = os.path.join(self._folder.name, "arm")  # stays the same across replugs, as udev's does
        self.plug()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.unplug()
        self._folder.cleanup()

    def reset(self) -> None:
        with self._lock:
            super().reset()

    def trip_wired_stop(self) -> None:
        with self._lock:
            super().trip_wired_stop()

    def rearm(self) -> None:
        with self._lock:
            super().rearm()

    def unplug(self) -> None:
        """Takes the port away, and the board's power with it."""
        if not self._unplugged.is_set():
            os.unlink(self.port)
            self._unplugged.set()
            self._thread.join()
            self.reset()

    def plug(self) -> None:
        arm_end, host_end = open_pty()
        os.symlink(os.ttyname(host_end), self.port)
        self._unplugged.clear()
        self._thread = threading.Thread(
            target=self._run, args=(arm_end, host_end), name="sim-arm", daemon=True
        )
        self._thread.start()

    def _run(self, arm_end: int, host_end: int) -> None:
        before = time.monotonic()
        try:
            while not self._unplugged.is_set():
                resting = self._protocol.session and not self.moving
                step_seconds = _RESTING_STEP_SECONDS if resting else _BUSY_STEP_SECONDS
                readable, _, _ = select.select([arm_end], [], [], step_seconds)
                received = os.read(arm_end, 4096) if readable else b""
                now = time.monotonic()
                # When the whole process stalls, so does the link's thread: that is not the host's silence.
                seconds, before = min(now - before, _RESTING_STEP_SECONDS * 1.1), now
                with self._lock:
                    self._simulation.now += seconds * self.speed
                    answer = self._protocol.poll(received, self._simulation.now, seconds * 1000)
                if answer:
                    with suppress(BlockingIOError):
                        os.write(arm_end, answer)
        finally:
            os.close(arm_end)
            os.close(host_end)
