"""Runs the Arm of a Python or G-code file in a process of its own, behind a port like any board's."""

import logging
import os
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Self

from ..errors import PortError
from ..port import open_pty
from .threads import PATIENCE_SECONDS

START_SECONDS = 60.0
RESTART_SECONDS, RETRY_SECONDS = 0.5, 5.0  # after a crash; after a start that failed

log = logging.getLogger(__name__)


def is_gcode_file(port: str) -> bool:
    return port.lower().endswith(".toml")


def is_arm_file(port: str) -> bool:
    return port.lower().endswith(".py") or is_gcode_file(port)


class ArmProcess:
    """Give its `port` to a Link. A broken file raises PortError.

    If the process ends it is started again, as a board is by its watchdog: every start turns everything off.
    With `teaching`, a G-code arm also takes the lines of `gcode.teaching`.
    """

    def __init__(self, file: str | Path, *, teaching: bool = False) -> None:
        self._file, self._teaching = Path(file).expanduser().absolute(), teaching
        self._arm_end, self._host_end = open_pty()
        self.port = os.ttyname(self._host_end)
        self._closing = threading.Event()
        try:
            self._start()
        except BaseException:
            self._close_port()
            raise
        self._keeper = threading.Thread(target=self._keep_running, name="arm-process", daemon=True)
        self._keeper.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Returns once the arm has turned everything off."""
        if not self._closing.is_set():
            self._closing.set()
            while self._keeper.is_alive():  # it may be just starting another process
                self._end()
                self._keeper.join(RESTART_SECONDS)
            self._end()
            self._close_port()

    def _start(self) -> None:
        self._lifeline, far_end = socket.socketpair()  # closes even if this process is killed
        with far_end:
            shared = (self._arm_end, far_end.fileno())
            arguments = map(str, (self._file, *shared, int(self._teaching)))
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-u", "-m", __package__, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=2,  # what the arm prints must not get into `run --json`
                pass_fds=shared,
                start_new_session=True,  # Ctrl-C is for the host, which then stops the arm in good order
            )
        self._lifeline.settimeout(START_SECONDS)
        answer = f"{self._file}: the arm did not start in {START_SECONDS:g} s"
        try:
            with suppress(TimeoutError), self._lifeline.makefile(encoding="utf-8") as lines:
                answer = lines.readline() or f"{self._file}: the arm's process ended as it started"
        finally:
            if answer.strip():
                self._end()
        if answer.strip():
            raise PortError(answer.strip())

    def _keep_running(self) -> None:
        complaint = ""
        while True:
            self._process.wait()
            self._lifeline.close()
            if self._closing.wait(RETRY_SECONDS if complaint else RESTART_SECONDS):
                return
            try:
                self._start()
                complaint = ""
            except PortError as error:
                if str(error) != complaint and not self._closing.is_set():
                    log.error("%s", error)
                complaint = str(error)

    def _end(self) -> None:
        with suppress(OSError):
            self._lifeline.shutdown(socket.SHUT_RDWR)
        try:
            self._process.wait(3 * PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._lifeline.close()

    def _close_port(self) -> None:
        os.close(self._arm_end)
        os.close(self._host_end)
