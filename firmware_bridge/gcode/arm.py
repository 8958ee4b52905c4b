"""The Arm itself: it runs routines, keeps the outputs as they are wanted, and watches the controller."""

import logging
import threading
import time
from collections.abc import Callable, Generator, Iterable, Mapping
from pathlib import Path

from ..actions import Action
from ..arm.base import Arm, ArmError
from ..codes import Result
from ..command import Command
from ..errors import PortError
from .controller import TICK_SECONDS, Alarm, Rejected
from .grbl import Grbl
from .marlin import Marlin
from .outputs import Switch
from .planning import CannotDo, Course, Job, Segment, make_job
from .routines import Pause, Point, Step
from .setup import load_setup

_WATCH_SECONDS = 0.2
_WAIT_SECONDS = 2.5  # within the patience of the arm's process
_ARRIVAL_MM = 0.5

log = logging.getLogger(__name__)


class GcodeArm(Arm):
    """Whoever holds `_turn` talks to the controller: a motion, or between motions the watcher."""

    def __init__(self, file: Path) -> None:
        self._file, self._setup = file, (setup := load_setup(file))
        self._controller = (Grbl if setup.firmware == "grbl" else Marlin)(setup.port, setup.baud)
        if missing := setup.limits.keys() - self._controller.position().keys():
            raise PortError(f"{self._controller.name} has no axis {min(missing)}")
        self.name, self.heat_limit_seconds = f"{self._controller.name} arm", setup.heat_limit_seconds
        self.heaters = [heater.spec for heater in setup.heaters]
        switches = [*setup.tools.values(), *(heater.levels[0] for heater in setup.heaters)]
        self._off = {switch.output: switch.off_line for switch in switches if switch.off_line}
        self._heat_outputs = {heater.levels[0].output for heater in setup.heaters}
        # The line that each output should have had last, and the one that it did have.
        self._wanted = {output: line for output, line in self._off.items() if output not in setup.grippers}
        self._sent = dict(self._off) if self._controller.stop_clears_outputs else {}
        self._switch()
        self._turn, self._news, self._given_up = threading.Lock(), threading.Event(), False
        self._started_at = self._expected_seconds = 0.0
        threading.Thread(target=self._watch, name="gcode-watch", daemon=True).start()

    def own_actions(self) -> frozenset[Action]:
        return frozenset(self._setup.routines)

    def steps(self, command: Command) -> Generator[int, None, None]:
        self._perform(command.action.word, lambda: self._run(make_job(self._setup, command)))
        yield from ()

    def halt(self) -> None:
        """Every wait of a motion sees the halt within a tick, and stops the controller."""
        if self._turn.acquire(timeout=_WAIT_SECONDS):
            self._turn.release()

    def set_heat(self, heater: int, level: int, degrees: int | None) -> None:
        switch = self._setup.heaters[heater].levels[level - 1]
        line = (switch.at(degrees) if degrees else switch).line if level else switch.off_line
        self._wanted[switch.output] = line
        self._news.set()
        # The process may end once this returns. Past the wait, the line is still sent as soon as it can be.
        give_up_at = time.monotonic() + _WAIT_SECONDS
        while self._sent.get(switch.output) != line and not self._given_up and time.monotonic() < give_up_at:
            time.sleep(TICK_SECONDS)
        if self._given_up and self._sent.get(switch.output) != switch.off_line:
            raise PortError(f"{self._controller.name} is out of reach, and heater {heater} may still be on")

    def power_off(self) -> None:
        """The drives stay on, or the arm would sag. This gives a slow stop more time to end."""
        self.halt()

    def _perform(self, what: str, motion: Callable[[], None]) -> None:
        with self._turn:
            if self._given_up:
                raise ArmError
            self._expected_seconds, self._controller.interrupt = 0, self._tick
            trouble = None
            try:
                motion()
            except (CannotDo, PortError) as error:
                log.error("%s: %s failed: %s", self._file.name, what, error)
                trouble = error if isinstance(error, PortError) else None
                raise ArmError(error.reason if isinstance(error, CannotDo) else Result.FAULT) from None
            finally:
                self._controller.interrupt = lambda: None
                # Failing the command tells the cook enough, unless the heat has gone out with it.
                told = isinstance(trouble, Rejected) or (isinstance(trouble, Alarm) and not self._heat_on())
                self._come_to_rest(trouble, restart=bool(trouble) and not told)

    def _tick(self) -> None:
        self.sleep(0)
        if self._expected_seconds:
            self.progress(min(99, 100 * (time.monotonic() - self._started_at) / self._expected_seconds))

    def _run(self, job: Job) -> None:
        start = self._start()
        self._started_at = time.monotonic()
        self._expected_seconds = Course(self._setup.limits, start).rehearse(job)
        course = Course(self._setup.limits, start)
        for points in job.rounds:
            self._follow(course, job.routine.before, points)
            if job.routine.repeat:
                self._controller.finish()
                began_at, laps, planned = time.monotonic(), 0, 0.0
                # The clock lags by what is buffered, and the plan by the time lost in accelerating.
                while laps < job.laps or max(planned, time.monotonic() - began_at) < job.seconds:
                    planned += self._follow(course, job.routine.lap, points)
                    laps += 1
                    self._pause(TICK_SECONDS)
            self._follow(course, job.routine.after, points)
        self._controller.finish()
        # Grbl says `ok` to a wait that a reset cut short, and Marlin to a move that it clipped or skipped.
        reached = self._controller.position()
        for axis, value in course.position.items():
            if abs(reached[axis] - value) > _ARRIVAL_MM:
                self._controller.homed = False
                raise Rejected(f"{axis} ended at {reached[axis]:g}, and not at {value:g}")

    def _start(self) -> Point:
        if not self._controller.homed:
            if not self._setup.auto_home:
                why = "it is not homed: set auto_home = true, or in `aiutocuoco arm` type `home`"
                raise CannotDo(Result.FAULT, why)
            self._home()
        return self._controller.position()

    def _home(self) -> None:
        """Heat is off meanwhile, since no line to turn it off would be heard."""
        self._switch({output: self._off[output] for output in self._heat_outputs})
        self._controller.home()
        self._switch()

    def _follow(self, course: Course, steps: Iterable[Step], points: Mapping[str, Point]) -> float:
        """Gives the seconds that the steps should take."""
        seconds = 0.0
        for step in course.follow(steps, points):
            if isinstance(step, Segment):
                self._controller.move(step.to, step.feed)
            else:
                self._controller.finish()
            if isinstance(step, Switch):
                self._wanted[step.output] = step.line
            else:
                seconds += step.seconds
            self._pause(step.seconds if isinstance(step, Pause) else 0)
        return seconds

    def _pause(self, seconds: float) -> None:
        """The host keeps the time, because neither firmware switches an output during its own pause."""
        ends_at = time.monotonic() + seconds
        self._switch()
        while (left := ends_at - time.monotonic()) > 0:
            self.sleep(min(left, _WATCH_SECONDS))
            if left > _WATCH_SECONDS:
                self._controller.position()
            self._switch()

    def _switch(self, wanted: Mapping[str, str] | None = None) -> None:
        for output, line in dict(self._wanted if wanted is None else wanted).items():
            if self._sent.get(output) != line:
                self._sent.pop(output, None)  # unknown until it answers
                self._controller.switch(line)
                self._sent[output] = line

    def _heat_on(self) -> bool:
        return any(self._wanted[output] != self._off[output] for output in self._heat_outputs)

    def _come_to_rest(self, trouble: PortError | None, *, restart: bool) -> None:
        """Drops what is buffered and turns the tools off. Grippers go on, and heat unless it restarts."""
        controller = self._controller
        try:
            if trouble and not isinstance(trouble, Rejected):
                controller.homed = False
            if trouble or controller.busy:
                controller.stop()
                if controller.stop_clears_outputs:
                    self._sent = dict(self._off)
            kept = self._setup.grippers | (set() if restart else self._heat_outputs)
            self._wanted.update({output: line for output, line in self._off.items() if output not in kept})
            self._switch()
        except PortError as error:
            if isinstance(error, Rejected) and not restart:  # such as a heater's line: turn the rest off
                return self._come_to_rest(error, restart=True)
            trouble, restart = trouble or error, True
        if restart:
            self._given_up = True
            self.restart(str(trouble))
        return None

    def _watch(self) -> None:
        while not self._given_up:
            self._news.wait(_WATCH_SECONDS)
            self._news.clear()
            with self._turn:
                try:
                    if not self._given_up:
                        self._controller.position()
                        self._switch()
                except PortError as trouble:
                    self._come_to_rest(trouble, restart=True)
