"""The arm's half of the protocol, as `firmware/src/ac_arm.c` has it. No I/O."""

import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ..codes import BEACON_MS, LINK_TIMEOUT_MS, PROTOCOL_VERSION, Action, Result
from ..command import Command, decode_command
from ..errors import InvalidCommand
from ..frames import FrameDecoder, encode_frame
from ..messages import WELCOME_LAYOUT, Bye, Hello, Order, Ping, Status, Stop, Welcome, decode_message
from .stove import Stove


@dataclass(frozen=True, slots=True)
class Build:
    """What stays the same when the simulated board restarts."""

    actions: frozenset[Action]
    motion_seconds: float
    max_motion_seconds: float
    heat_limit_seconds: int
    record: Callable[[Command], Result | None]  # told of each command that starts; may fail it


def _mask(actions: Iterable[Action]) -> int:
    return sum(1 << action for action in actions)


class ArmModel:
    def __init__(self, build: Build) -> None:
        self.stove = Stove(build.heat_limit_seconds)
        self.wired_stop = False
        self._build, self._boot, self._decoder = build, secrets.randbits(32), FrameDecoder()
        self._session = self._nonce = self._taken = self._count = self._trips = self._percent = 0
        self._motion = self._instant = (0, Result.NONE)
        self._now = self._silent_seconds = self._started_at = self._lasts_seconds = 0.0
        self._reported: object = None

    @property
    def moving(self) -> bool:
        return self._motion[1] is Result.RUNNING

    @property
    def resting(self) -> bool:
        return bool(self._session) and not self.moving

    def trip(self) -> None:
        if not self.wired_stop:
            self.wired_stop, self._trips = True, (self._trips + 1) % 0x100
            self._all_off(Result.WIRED_STOP)

    def step(self, received: bytes, seconds: float, speed: float) -> bytes:
        """Lets time pass, takes the bytes, and answers. `speed` does not hasten the link's timeout."""
        self._now += seconds * speed
        self._silent_seconds += seconds
        if self._session and self._silent_seconds * 1000 >= LINK_TIMEOUT_MS:
            self._end_session()
        self.stove.advance(self._now)
        self._move()
        answer = b"".join(self._handle(data) for data in self._decoder.feed(received))
        if not self._session and self._silent_seconds * 1000 >= BEACON_MS:
            self._silent_seconds = 0
            return answer + self._status()
        return answer + (self._status() if self._session and self._reported != self._news() else b"")

    def _handle(self, data: bytes) -> bytes:
        message = decode_message(data)
        if isinstance(message, Hello):
            return self._greet(message)
        if not isinstance(message, Ping | Order | Stop | Bye):
            return b""
        if isinstance(message, Stop):
            self._halt(Result.STOPPED)
        if self._session and message.session == self._session:
            self._silent_seconds = 0
            if isinstance(message, Stop):
                self._taken = max(self._taken, message.number)
            elif isinstance(message, Bye):
                self._end_session()
            elif isinstance(message, Order) and message.number == self._taken + 1:
                self._take(message)
        return self._status()

    def _greet(self, hello: Hello) -> bytes:
        if not (self._session and hello.nonce == self._nonce):
            self._end_session()
            if hello.version == PROTOCOL_VERSION:
                self._session, self._nonce = 1 + secrets.randbelow(0xFFFFFFFF), hello.nonce
                self._taken, self._silent_seconds = 0, 0
                self._motion = self._instant = (0, Result.NONE)
        actions, limit = self._build.actions, self._build.heat_limit_seconds
        details = WELCOME_LAYOUT.pack(
            self._session, self._boot, _mask(actions), _mask(actions & Stove.ACTIONS), limit
        )
        return encode_frame(Welcome(PROTOCOL_VERSION, hello.nonce, details + b"simulated arm").encode())

    def _take(self, order: Order) -> None:
        self._taken = order.number
        result = self._start(order)
        if result is Result.RUNNING:
            self._motion, self._percent = (order.number, result), 0
        else:
            self._instant = (order.number, result)

    def _start(self, order: Order) -> Result:
        self.stove.rung &= ~(1 << order.timer)
        if self.wired_stop:
            return Result.WIRED_STOP
        if order.action not in self._build.actions:
            return Result.UNSUPPORTED
        try:
            command = decode_command(order.action, order.slots)
        except InvalidCommand:
            return Result.MALFORMED
        instant = command.action in Stove.ACTIONS
        if self.moving and not instant:
            return Result.BUSY
        if failure := self._build.record(command):
            return failure
        if instant:
            return self.stove.run(command, order.timer)
        self._started_at = self._now
        self._lasts_seconds = min(
            command.duration_seconds or self._build.motion_seconds, self._build.max_motion_seconds
        )
        return Result.RUNNING

    def _move(self) -> None:
        if self.moving:
            elapsed = self._now - self._started_at
            if elapsed >= self._lasts_seconds:
                self._halt(Result.DONE)
            else:
                self._percent = int(100 * elapsed / self._lasts_seconds)

    def _halt(self, result: Result) -> None:
        if self.moving:
            self._motion = (self._motion[0], result)

    def _all_off(self, result: Result) -> None:
        self._halt(result)
        self.stove.all_off()

    def _end_session(self) -> None:
        self._session = 0
        self._all_off(Result.STOPPED)

    def _news(self) -> object:
        return self._motion, self.wired_stop, self.stove.running, tuple(self.stove.levels)

    def _status(self) -> bytes:
        self._reported, self._count = self._news(), (self._count + 1) % 0x10000
        status = Status(
            self._session,
            self._count,
            self._taken,
            *self._motion,
            self._percent,
            *self._instant,
            self.wired_stop,
            self._trips,
            self.stove.running,
            self.stove.rung,
            min(self._decoder.bad_frames, 0xFFFF),
            self.stove.report(),
        )
        return encode_frame(status.encode())
