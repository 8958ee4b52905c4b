"""Sessions, numbering and the running motion, byte for byte as `firmware/src/ac_arm.c` has them. No I/O."""

import math
import secrets
import struct
import zlib
from collections.abc import Callable, Generator
from contextlib import suppress

from ..codes import BEACON_MS, LINK_TIMEOUT_MS, PROTOCOL_VERSION, Result
from ..command import Command, decode_command
from ..errors import InvalidCommand
from ..frames import FrameDecoder, encode_frame
from ..messages import (
    Bye,
    Declaration,
    Heat,
    Hello,
    Message,
    Order,
    Ping,
    Status,
    Stop,
    Welcome,
    decode_message,
)
from .base import Arm, ArmError
from .heaters import Heaters


class ArmProtocol:
    """One start of an arm. It calls the arm directly, so nothing there may block: see `ThreadedArm`.

    `announce` is told of each command about to be carried out, heat and waits included, and may fail it.
    """

    def __init__(
        self, arm: Arm, boot: int | None = None, announce: Callable[[Command], object] = lambda _: None
    ) -> None:
        self.heaters = Heaters(arm)
        self.wired_stop = False
        self.session = 0
        self._arm, self._announce, self._decoder = arm, announce, FrameDecoder()
        self._actions, self._instant_actions = arm.own_actions(), arm.instant_actions()
        self._boot = secrets.randbits(32) if boot is None else boot
        self._sessions = self._nonce = self._taken = self._count = self._trips = self._percent = 0
        self._motion = self._instant = (0, Result.NONE)
        self._steps: Generator[int, None, None] | None = None
        self._now: float = 0
        self._silent_ms: float = 0
        self._welcome_due = self._status_due = False
        self.end_session()

    @property
    def moving(self) -> bool:
        return self._motion[1] is Result.RUNNING

    def poll(self, received: bytes, now: float, passed_ms: float) -> bytes:
        """Takes the bytes, and answers with one frame at most.

        `now` is the kitchen's clock in seconds, which a simulation may hasten. The link's silences are
        measured apart, by `passed_ms` since the last call.
        """
        self._now = now
        self._silent_ms += passed_ms
        if self.session and self._silent_ms >= LINK_TIMEOUT_MS:  # first: what waited through it is stale
            self.end_session()
        if not self.session and self._silent_ms >= BEACON_MS:
            self._silent_ms, self._status_due = 0, True
        self._status_due |= self.heaters.enforce_limit(now)
        for data in self._decoder.feed(received):
            self._handle(decode_message(data))
        if self._steps and (result := self._step(self._steps)) is not Result.RUNNING:
            self._end_motion(result)
        answer = self._welcome() if self._welcome_due else self._status() if self._status_due else None
        return encode_frame(answer.encode()) if answer else b""

    def trip(self) -> None:
        if not self.wired_stop:
            self.wired_stop, self._trips = True, (self._trips + 1) % 0x100
            self._all_off(Result.WIRED_STOP)

    def rearm(self) -> None:
        self.wired_stop, self._status_due = False, True

    def end_session(self) -> None:
        self.session = 0
        self._all_off(Result.STOPPED)

    def _handle(self, message: Message | None) -> None:
        if isinstance(message, Hello):
            self._greet(message)
        if not isinstance(message, Ping | Order | Heat | Stop | Bye):
            return
        self._status_due = True
        if isinstance(message, Stop):  # whoever sends it
            self._end_motion(Result.STOPPED)
        if not self.session or message.session != self.session:
            return
        self._silent_ms = 0
        if isinstance(message, Stop):
            self._taken = max(self._taken, message.number)
        elif isinstance(message, Bye):
            self.end_session()
        elif isinstance(message, Order | Heat) and message.number == self._taken + 1:
            self._take(message)

    def _greet(self, hello: Hello) -> None:
        self._welcome_due = True
        if self.session and hello.nonce == self._nonce:  # the welcome was lost
            return
        self.end_session()
        self._status_due, self._nonce = False, hello.nonce
        if hello.version == PROTOCOL_VERSION:
            self._sessions += 1
            self.session = zlib.crc32(struct.pack("<III", self._boot, hello.nonce, self._sessions)) or 1
            self._taken = self._silent_ms = 0
            self._motion = self._instant = (0, Result.NONE)

    def _take(self, message: Order | Heat) -> None:
        self._taken = message.number
        try:
            result = self._start(message) if isinstance(message, Order) else self._heat(message)
        except ArmError as error:
            result = error.reason
        if result is Result.RUNNING:
            self._motion = (message.number, result)
        else:
            self._instant = (message.number, result)

    def _start(self, order: Order) -> Result:
        if self.wired_stop:
            return Result.WIRED_STOP
        if order.action not in self._actions:
            return Result.UNSUPPORTED
        instant = order.action in self._instant_actions
        if not instant:
            if self.moving:
                return Result.BUSY
            self._percent = 0
        try:
            command = decode_command(order.action, order.slots)
        except InvalidCommand:
            return Result.MALFORMED
        self._announce(command)
        steps = self._arm.steps(command)
        if instant:
            return Result.DONE if next(steps, None) is None else Result.FAULT
        result = self._step(steps)
        if result is Result.RUNNING:
            self._steps = steps
        else:
            self._arm.halt()
        return result

    def _heat(self, heat: Heat) -> Result:
        if self.wired_stop and heat.level:
            return Result.WIRED_STOP
        with suppress(InvalidCommand):  # the numbers alone decide
            if command := heat.read_command():
                self._announce(command)
        return self.heaters.obey(heat.read_setting(), self._now)

    def _step(self, steps: Generator[int, None, None]) -> Result:
        try:
            self._percent = next(steps)
        except StopIteration:
            return Result.DONE
        except ArmError as error:
            return error.reason
        return Result.RUNNING

    def _end_motion(self, result: Result) -> None:
        self._arm.halt()
        if self._steps:
            self._steps.close()
            self._steps, self._motion = None, (self._motion[0], result)
        self._status_due = True

    def _all_off(self, result: Result) -> None:
        self._end_motion(result)
        self.heaters.all_off()
        self._arm.power_off()

    def _welcome(self) -> Welcome:
        self._welcome_due, arm = False, self._arm
        declaration = Declaration(
            self.session,
            self._boot,
            arm.heat_limit_seconds,
            tuple(arm.heaters),
            self._actions,
            self._instant_actions,
            arm.name,
        )
        return Welcome(PROTOCOL_VERSION, self._nonce, declaration.encode())

    def _status(self) -> Status:
        self._status_due, self._count = False, self._count + 1
        return Status(
            self.session,
            (self._count - 1) % 0x10000,
            self._taken,
            *self._motion,
            self._percent,
            *self._instant,
            self.wired_stop,
            self._trips,
            math.floor(self._now * 1000) % 2**32,
            min(self._decoder.bad_frames, 0xFFFF),
            Status.write_heaters(self.heaters.report(self._now)),
        )
