"""The process that ArmProcess starts.

Its arguments are the arm's file, the pty, a socket to its parent, and 1 if it is for teaching.

It writes one line to the socket: an empty one once the arm is still and cold, or what is wrong. It turns
everything off and ends when the socket closes, on a signal, and when `halt` or `set_heat` fails.
"""

import fcntl
import logging
import os
import select
import signal
import socket
import sys
import termios
import time
from contextlib import suppress
from pathlib import Path

from ..errors import PortError
from .loading import describe, load_arm
from .protocol import ArmProtocol
from .threads import ThreadedArm

_STEP_SECONDS = 0.02

log = logging.getLogger(__name__)


def _claim(file: Path) -> None:
    """Until the process ends. A second one would drive the same hardware."""
    try:
        fcntl.flock(os.open(file, os.O_RDONLY), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise PortError("this arm is in use by another program") from None
    except OSError as error:
        raise PortError(error.strerror) from None


def _serve(arm: ThreadedArm, protocol: ArmProtocol, port: int, parent: socket.socket) -> None:
    signals: list[int] = []
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda number, _: signals.append(number))
    termios.tcflush(port, termios.TCIFLUSH)
    before = time.monotonic()
    while not signals:
        readable, _, _ = select.select([port, parent.fileno()], [], [], _STEP_SECONDS)
        if parent.fileno() in readable:
            return
        received, now = os.read(port, 4096) if readable else b"", time.monotonic()
        answer, before = protocol.poll(received, now, (now - before) * 1000), now
        with suppress(BlockingIOError):
            os.write(port, answer)
        arm.check_hardware()


def _main(file: Path, port: int, parent: socket.socket, teaching: bool) -> None:
    try:
        _claim(file)
        arm = ThreadedArm(load_arm(file, teaching))
        protocol = ArmProtocol(arm)
        arm.settle()
    except BaseException as error:  # noqa: BLE001
        parent.sendall(f"{describe(file, error)}\n".encode(errors="replace"))
        return
    try:
        parent.sendall(b"\n")
        _serve(arm, protocol, port, parent)
    except BaseException as error:  # noqa: BLE001
        log.error("turning the arm off: %s", describe(file, error))
    protocol.end_session()
    try:
        arm.settle()
    except BaseException as error:  # noqa: BLE001
        log.error("the arm may not be off: %s", describe(file, error))


if __name__ == "__main__":
    try:
        _main(Path(sys.argv[1]), int(sys.argv[2]), socket.socket(fileno=int(sys.argv[3])), sys.argv[4] == "1")
    finally:
        os._exit(0)  # a method that hangs must not keep the process
