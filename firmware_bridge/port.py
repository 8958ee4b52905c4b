"""The serial port: opened for this process alone, then never waited on."""

import errno
import fcntl
import os
import termios
import time
import tty
from contextlib import suppress

import serial

from .codes import BAUD_RATE
from .errors import PortError

# Bootloaders want silence. Left alone after a reset, which opening the port often causes, Optiboot starts
# the firmware in 1.4 s, the old Nano's in 1.3 s and the Mega's in 0.8 s. Once the Mega's has had a byte,
# it waits for 5 s without one.
BOOT_SECONDS = 2.0
DISTURBED_BOOT_SECONDS = 6.0
_ADAPTER_DRAIN_SECONDS = 0.1

_MISSING = "is missing: is the arm plugged in?"
_BUSY = "is in use by another program (a second aiutocuoco, a serial monitor or ModemManager)"
_FORBIDDEN = "may not be opened by this user: add the user to the group that owns it (usually dialout)"
_OBSTACLES = {
    errno.ENOENT: _MISSING,
    errno.EACCES: _FORBIDDEN,
    errno.EBUSY: _BUSY,
    errno.EAGAIN: _BUSY,
    errno.EISDIR: "is not a serial port",
    None: "is not a serial port",
}


def open_pty() -> tuple[int, int]:
    """The arm's end, which never blocks, and the host's, which a Port can open by its name."""
    arm_end, host_end = os.openpty()
    tty.setraw(host_end)
    os.set_blocking(arm_end, False)
    return arm_end, host_end


def _obstacle(path: str, code: int) -> str:
    if code == errno.EPERM:  # from a cgroup's list of devices; a file's own permissions give EACCES
        return (
            "is forbidden by the sandbox: for the service, run `sudo systemctl edit aiutocuoco` and add "
            f"`DeviceAllow={os.path.realpath(path)} rw` under [Service]"
        )
    if code == errno.EACCES and path.startswith(("/home/", "/root/", "/run/user/")):
        return (
            "is in a home folder, which the service's sandbox and other users cannot enter: name it in /dev"
        )
    return _OBSTACLES.get(code) or f"cannot be opened: {os.strerror(code)}"


class Port:
    def __init__(self, path: str, baud: int = BAUD_RATE) -> None:
        self.path = path
        try:
            self._serial = serial.Serial(path, baud, timeout=0, exclusive=True)
        except (OSError, termios.error) as error:
            obstacle = _obstacle(path, getattr(error, "errno", errno.EIO))
            raise PortError(f"the port {path} {obstacle}") from error
        # pyserial's lock binds only programs that ask for it; this one binds all but root. A pty is
        # spared, since there it would outlive a killed process and lock its successor out.
        with suppress(OSError, termios.error):
            if not os.ttyname(self.fileno()).startswith("/dev/pts/"):
                fcntl.ioctl(self.fileno(), termios.TIOCEXCL)
                # What a USB adapter kept from before the reset must not pass for a running firmware.
                time.sleep(_ADAPTER_DRAIN_SECONDS)
                self._serial.reset_input_buffer()

    def fileno(self) -> int:
        return self._serial.fileno()

    def read(self) -> bytes:
        try:
            return self._serial.read(4096)
        except OSError as error:
            raise PortError(f"the port {self.path} {_MISSING}") from error

    def write(self, frame: bytes) -> None:
        # Not pyserial's write, which spins while the buffer is full. What does not fit is a lost frame
        # like any other, and a dead port shows in `read`.
        with suppress(OSError):
            os.write(self.fileno(), frame)

    def close(self) -> None:
        with suppress(OSError, termios.error):
            if self._serial.out_waiting > 64:  # a wedged adapter would hold up close() for 30 s
                self._serial.reset_output_buffer()
        with suppress(OSError):
            self._serial.close()
