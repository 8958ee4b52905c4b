"""What an arm written in Python has to provide."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field

from ..actions import Action
from ..codes import Result
from ..command import Command
from ..heat import HeaterSpec


class ArmError(Exception):
    """Fails a command for a reason that the cook is told. Any other exception counts as FAULT."""

    def __init__(self, reason: Result = Result.FAULT) -> None:
        super().__init__(reason)
        self.reason = reason if reason in set(Result) and reason > Result.STOPPED else Result.FAULT


class Halted(BaseException):
    """Raised by `Arm.sleep`. It is no Exception, so a method's `except Exception` cannot swallow it."""


@dataclass(slots=True)
class Motion:
    percent: int = 0
    halted: threading.Event = field(default_factory=threading.Event)


class Arm(ABC):
    """Give it one method for each action that it can do, such as `def lavare(self, command)`.

    A method returns when it is done, and raises to fail. They run one at a time. `halt` and `set_heat`
    are called from other threads, also while a method runs.
    """

    name = "Python arm"
    heaters: Sequence[HeaterSpec] = ()
    heat_limit_seconds = 3600
    _current_motion = Motion()
    _restart_reason: str | None = None

    @abstractmethod
    def halt(self) -> None:
        """Ends all motion, holding any load. Called at the start, and however a motion ends."""

    def power_off(self) -> None:  # noqa: B027
        """Takes power from the drives, after `halt`: at the start, at the end and on a lost link."""

    def set_heat(self, heater: int, level: int, degrees: int | None) -> None:
        """Level 0 is off. Nothing else may switch a heater, or it would escape its limit."""
        raise NotImplementedError("an arm with heaters needs a set_heat method")

    @property
    def halted(self) -> bool:
        """For a long method: it should return now, and move nothing more."""
        return self._current_motion.halted.is_set()

    def sleep(self, seconds: float) -> None:
        """For a long method: waits, or ends the method as soon as it is halted."""
        if self._current_motion.halted.wait(seconds):
            raise Halted

    def progress(self, percent: float) -> None:
        self._current_motion.percent = min(max(int(percent), 0), 100)

    def restart(self, why: str) -> None:
        """For lost hardware, from any thread: the arm is turned off and made anew, and the cook told."""
        self._restart_reason = why

    # The protocol sees an arm through these three, which an arm that never blocks may replace.

    def own_actions(self) -> frozenset[Action]:
        return frozenset(action for action in Action if callable(getattr(self, action.word, None)))

    def instant_actions(self) -> frozenset[Action]:
        """Those that end at their first step, and so may run beside a motion."""
        return frozenset()

    def steps(self, command: Command) -> Generator[int, None, None]:
        """Carries out the command, giving its percentage after each step. It is closed if it is halted."""
        getattr(self, command.action.word)(command)
        yield from ()
