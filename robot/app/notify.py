"""The program's side of a `Type=notify` unit (sd_notify(3)). Started by hand, it sends nothing."""

import logging
import os
import socket
import time
from collections.abc import Callable
from contextlib import suppress

from robot.errors import UserError
from robot.events import Status
from robot.printable import printable_line

_RETRY_SECONDS = 1.0
_START_EXTENSION_USEC = 120_000_000  # time enough to load the models once the wait is over
_FEEDS_PER_PERIOD = 4
_log = logging.getLogger(__name__)


class Systemd:
    def __init__(self) -> None:
        address = os.environ.get("NOTIFY_SOCKET", "")
        self.present = bool(address)
        self._address = "\0" + address[1:] if address.startswith("@") else address
        period = os.environ.get("WATCHDOG_USEC", "")
        self._feed_seconds = int(period) / 1e6 / _FEEDS_PER_PERIOD if period.isdecimal() else None
        self._next_feed = 0.0
        self._ready = False
        self._status = ""

    def tell(self, status: str) -> None:
        """The line that `systemctl status` shows."""
        if status != self._status and self._send(f"STATUS={printable_line(status)}"):
            self._status = status

    def wait_for(self, attempt: Callable[[], object]) -> None:
        """Under systemd, tries until it works and logs each cause once. By hand, nothing waits."""
        cause = ""
        while self.present:
            try:
                attempt()
                return
            except UserError as error:
                if str(error) != cause:
                    cause = str(error)
                    _log.warning("%s; waiting", cause)
                self.tell(f"Waiting: {cause}")
                self._send(f"EXTEND_TIMEOUT_USEC={_START_EXTENSION_USEC}")
                time.sleep(_RETRY_SECONDS)

    def refresh(self, status: Status, hearing: bool) -> None:
        """For the loop's tick, which comes only while its stages are alive.

        A microphone that stays silent starves the watchdog too: only a restart frees a wedged PortAudio.
        """
        self.tell(f"{status.state if hearing else 'no audio from the microphone'}; arm: {status.arm}")
        self._ready = self._ready or self._send("READY=1")
        if hearing and self._feed_seconds and time.monotonic() >= self._next_feed:
            self._next_feed = time.monotonic() + self._feed_seconds
            self._send("WATCHDOG=1")

    def _send(self, message: str) -> bool:
        if self.present:
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
                channel.sendto(message.encode(errors="replace"), socket.MSG_DONTWAIT, self._address)
                return True
        return False
