"""Puts the simulated arm behind a pseudo-terminal, where it looks like any board."""

import math
import os
import select
import tempfile
import threading
import time
import tty
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from typing import Self

from ..codes import Action, Result
from ..command import Command
from ..errors import BridgeError
from .model import ArmModel, Build

RECORD_LIMIT = 10_000
_BUSY_STEP_SECONDS, _RESTING_STEP_SECONDS = 0.01, 0.1


class SimulatedArm:
    """Does every action in `motion_seconds`, or in its stated duration up to `max_motion_seconds`.

    It has a hob and an oven.
    `speed` multiplies the clock of motions, timers and the heat limit, and may be changed at any time.
    """

    def __init__(
        self,
        *,
        motion_seconds: float = 1.0,
        max_motion_seconds: float = math.inf,
        speed: float = 1.0,
        actions: Iterable[Action] = Action,
        heat_limit_seconds: int = 3 * 3600,
    ) -> None:
        if speed < 0 or motion_seconds < 0 or not 1 <= heat_limit_seconds <= 0xFFFF:
            raise BridgeError("speed and motion time cannot be negative; the heat limit is 1 to 65535 s")
        self.speed = speed
        self.failures: dict[Action, Result] = {}  # put an action here to have it fail
        self._ran: deque[Command] = deque(maxlen=RECORD_LIMIT)
        self._build = Build(
            frozenset(actions), motion_seconds, max_motion_seconds, heat_limit_seconds, self._record
        )
        self._model = ArmModel(self._build)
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

    @property
    def ran(self) -> list[Command]:
        """The commands that it began, as decoded from the wire: the last RECORD_LIMIT, oldest first."""
        with self._lock:
            return list(self._ran)

    @property
    def moving(self) -> bool:
        return self._model.moving

    @property
    def heat_on(self) -> bool:
        return any(self._model.stove.levels)

    def reset(self) -> None:
        """Restarts the board. The wired stop stays latched."""
        with self._lock:
            latched, self._model = self._model.wired_stop, ArmModel(self._build)
            self._model.wired_stop = latched

    def trip_wired_stop(self) -> None:
        with self._lock:
            self._model.trip()

    def rearm(self) -> None:
        with self._lock:
            self._model.wired_stop = False

    def unplug(self) -> None:
        """Takes the port away, and the board's power with it."""
        if not self._unplugged.is_set():
            os.unlink(self.port)
            self._unplugged.set()
            self._thread.join()
            self.reset()

    def plug(self) -> None:
        arm_end, host_end = os.openpty()
        tty.setraw(host_end)
        os.set_blocking(arm_end, False)
        os.symlink(os.ttyname(host_end), self.port)
        self._unplugged.clear()
        self._thread = threading.Thread(
            target=self._run, args=(arm_end, host_end), name="sim-arm", daemon=True
        )
        self._thread.start()

    def _record(self, command: Command) -> Result | None:
        self._ran.append(command)
        return self.failures.get(command.action)

    def _run(self, arm_end: int, host_end: int) -> None:
        before = time.monotonic()
        try:
            while not self._unplugged.is_set():
                step_seconds = _RESTING_STEP_SECONDS if self._model.resting else _BUSY_STEP_SECONDS
                readable, _, _ = select.select([arm_end], [], [], step_seconds)
                received = os.read(arm_end, 4096) if readable else b""
                now = time.monotonic()
                # When the whole process stalls, so does the link's thread: that is not the host's silence.
                seconds, before = min(now - before, _RESTING_STEP_SECONDS * 1.1), now
                with self._lock:
                    answer = self._model.step(received, seconds, self.speed)
                if answer:
                    with suppress(BlockingIOError):
                        os.write(arm_end, answer)
        finally:
            os.close(arm_end)
            os.close(host_end)
