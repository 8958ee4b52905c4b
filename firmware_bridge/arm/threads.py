"""Keeps an arm's blocking code away from the protocol, so that a method that hangs delays no stop."""

import logging
import time
from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor, wait

from ..actions import Action
from ..codes import Result
from ..command import Command
from ..errors import PortError
from .base import Arm, ArmError, Halted, Motion

PATIENCE_SECONDS = 3.0  # for `halt`, `power_off` and `set_heat`, and for a halted method to return

log = logging.getLogger(__name__)


class ThreadedArm(Arm):
    """Methods, halts and heat each have a thread, on which they run in order."""

    def __init__(self, arm: Arm) -> None:
        self.name, self.heaters, self.heat_limit_seconds = arm.name, arm.heaters, arm.heat_limit_seconds
        self._arm, self._motion = arm, Motion()
        self._methods, self._halts, self._heat = (ThreadPoolExecutor(1) for _ in range(3))
        self._unfinished: list[Future[None]] = []
        self._running_since: dict[str, float] = {}

    def own_actions(self) -> frozenset[Action]:
        return self._arm.own_actions()

    def steps(self, command: Command) -> Generator[int, None, None]:
        motion = self._motion = Motion()
        outcome = self._methods.submit(self._perform, command, motion)
        give_up_at = time.monotonic() + PATIENCE_SECONDS
        try:
            while not outcome.done():
                if time.monotonic() > give_up_at and outcome.cancel():
                    log.error("%s cannot start: a halted method has not returned", command.action.word)
                    raise ArmError(Result.BUSY)
                yield motion.percent
        finally:
            outcome.cancel()
        outcome.result()

    def halt(self) -> None:
        self._motion.halted.set()
        self._call(self._halts, "halt", self._arm.halt)

    def power_off(self) -> None:
        self._call(self._halts, "power_off", self._arm.power_off)

    def set_heat(self, heater: int, level: int, degrees: int | None) -> None:
        self._call(self._heat, "set_heat", lambda: self._arm.set_heat(heater, level, degrees))

    def check(self) -> None:
        """Raises if a halt or a heat setting failed or hangs: then nobody knows what the hardware does."""
        for name, since in self._running_since.copy().items():
            if time.monotonic() - since > PATIENCE_SECONDS:
                raise TimeoutError(f"{name} has not returned in {PATIENCE_SECONDS:g} s")
        for call in [call for call in self._unfinished if call.done()]:
            self._unfinished.remove(call)
            call.result()

    def check_hardware(self) -> None:
        """Raises also if the arm asked to be started again."""
        if (why := self._arm._restart_reason) is not None:
            raise PortError(why)
        self.check()

    def settle(self) -> None:
        """Waits for the halts and heat settings asked so far, for as long as they keep returning."""
        while wait([call for call in self._unfinished if not call.done()], PATIENCE_SECONDS + 0.1).done:
            pass
        self.check()

    def _call(self, thread: ThreadPoolExecutor, name: str, function: Callable[[], None]) -> None:
        def timed() -> None:
            self._running_since[name] = time.monotonic()
            try:
                function()
            finally:
                del self._running_since[name]

        self._unfinished.append(thread.submit(timed))

    def _perform(self, command: Command, motion: Motion) -> None:
        self._halts.submit(lambda: None).result()  # an earlier halt must not fall into this motion
        self._arm._current_motion = motion
        try:
            if not motion.halted.is_set():
                for motion.percent in self._arm.steps(command):
                    self._arm.sleep(0)
        except Halted:
            pass
        except ArmError:
            raise
        except BaseException as error:
            log.exception("%s failed", command.action.word)
            raise ArmError from error
        finally:
            if motion.halted.is_set():  # it may have started something just after the halt
                self._call(self._halts, "halt", self._arm.halt)
