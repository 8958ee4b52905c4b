"""What Grbl and Marlin share: one line at a time, each answered before the next. For one thread at a time."""

import select
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable

from ..errors import PortError
from ..port import BOOT_SECONDS, Port
from .routines import Point

HOMING_SECONDS = 180.0
TICK_SECONDS = 0.01
_MAX_LINE_BYTES = 1000


class Rejected(PortError):
    """The controller refused a line, and is otherwise as it was."""


class Alarm(PortError):
    """It stopped by itself. Its position and its outputs are in doubt."""


class Controller(ABC):
    """Any other PortError means that it was reset, or is out of reach."""

    name: str
    stop_clears_outputs: bool
    _silence_seconds: float
    _signs_of_work: tuple[str, ...]  # other talk does not put off the time-out, or a lost line would hang

    def __init__(self, path: str, baud: int) -> None:
        self.homed = False
        self.interrupt: Callable[[], None] = lambda: None  # called before each line and in every wait
        self._port = Port(path, baud)
        self._lines, self._partial = deque[str](), b""
        self._moving = self._homing = self._unanswered = False
        # Opening the port resets most boards, and bytes would hold one in its bootloader.
        booted_at = time.monotonic() + BOOT_SECONDS
        while time.monotonic() < booted_at and not self._is_greeting(self._read()):
            pass
        self._connect()

    @property
    def busy(self) -> bool:
        """Whether there is anything to stop."""
        return self._moving or self._homing or self._unanswered

    def move(self, to: Point, feed: float) -> None:
        """Returns once the move is in the buffer."""
        self.interrupt()
        self._moving = True
        self._move(" ".join([*(f"{axis.upper()}{value:.3f}" for axis, value in to.items()), f"F{feed:g}"]))

    def finish(self) -> None:
        """Returns once every move has ended."""
        if self._moving:
            self._finish()
            self._moving = False

    def home(self) -> None:
        self.interrupt()
        self.homed, self._homing = False, True
        self._home()
        self.homed, self._homing = True, False

    def stop(self) -> None:
        """Ends the motion and drops the buffered moves."""
        self._stop()
        self._moving = self._homing = self._unanswered = False

    def switch(self, line: str) -> None:
        self._ask(line)

    @abstractmethod
    def position(self) -> Point:
        """Also shows whether all is well."""

    def _ask(self, line: str) -> list[str]:
        """What it said before its `ok`."""
        self.interrupt()
        self._unanswered = True
        self._port.write(f"{self._frame(line)}\n".encode())
        said, heard_at = deque[str](maxlen=200), time.monotonic()
        while (reply := self._listen(line, heard_at)).split(" ")[0] != "ok":
            if reply:
                said.append(reply)
            if reply.startswith(self._signs_of_work):
                heard_at = time.monotonic()
        self._unanswered = False
        return list(said)

    def _read(self) -> str:
        """The next line, or nothing after a tick."""
        if not self._lines and select.select([self._port], [], [], TICK_SECONDS)[0]:
            *whole, rest = (self._partial + self._port.read()).split(b"\n")
            self._partial = rest[-_MAX_LINE_BYTES:]
            self._lines.extend(bytes(b for b in line if 32 <= b < 127).decode() for line in whole)
        return self._lines.popleft() if self._lines else ""

    def _listen(self, line: str, heard_at: float) -> str:
        """As `_read`, but raises for bad news about the `line` that was sent, and for a long silence."""
        self.interrupt()
        self._prompt()
        reply = self._read()
        if self._is_greeting(reply):
            raise PortError(f"{self.name} was reset, and has lost its position")
        self._judge(reply, line)
        patience = HOMING_SECONDS if self._homing else self._silence_seconds
        if not reply and time.monotonic() - heard_at > patience:
            raise self._silence()
        return reply

    def _silence(self) -> PortError:
        return PortError(f"{self.name} does not answer on {self._port.path}: check firmware, baud and cable")

    def _frame(self, line: str) -> str:
        return line

    def _prompt(self) -> None:  # noqa: B027
        """Asks for a sign of life, if the firmware gives none by itself."""

    @abstractmethod
    def _is_greeting(self, reply: str) -> bool: ...
    @abstractmethod
    def _judge(self, reply: str, line: str) -> None: ...
    @abstractmethod
    def _connect(self) -> None: ...
    @abstractmethod
    def _move(self, words: str) -> None: ...
    @abstractmethod
    def _finish(self) -> None: ...
    @abstractmethod
    def _home(self) -> None: ...
    @abstractmethod
    def _stop(self) -> None: ...
