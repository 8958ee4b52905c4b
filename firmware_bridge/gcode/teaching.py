"""Homing, jogging and saving stations, for `aiutocuoco arm` alone.

Each such line travels inside a command, so it waits its turn, and a stop or a silent host ends it as it does
any motion. Only an arm that was started for teaching reads it.
"""

import re
from collections.abc import Generator
from dataclasses import dataclass

from ..codes import Result
from ..command import Command
from ..errors import InvalidCommand, PortError
from ..events import ArmInfo
from .arm import GcodeArm
from .planning import CannotDo, Job
from .routines import Coordinate, Move, Point, Routine
from .saving import save_station
from .setup import NAME
from .words import AXES, NUMBER, fold

_VERB = "teach"
_STEP = re.compile(rf" ([{AXES}]) ?([+-]?{NUMBER})")
_FORMS = {
    "home": ("", "home"),
    "where": ("", "where"),
    "jog": (f"({_STEP.pattern})+", "jog x 10, or jog x -2.5 z 1"),
    "save": (f" {NAME.pattern}", "save ciotola"),
}


@dataclass(frozen=True, slots=True)
class Lesson:
    line: str

    def __str__(self) -> str:
        return self.line

    def for_the_arm(self, arm: ArmInfo) -> Command:
        return Command(min(arm.own_actions), verb=_VERB, manner=self.line, tag=self)


def read_lesson(line: str) -> Lesson | None:
    """None for a line of another kind. Raises InvalidCommand."""
    line = fold(line)
    if (word := line.partition(" ")[0]) not in _FORMS:
        return None
    form, example = _FORMS[word]
    axes = [axis for axis, _ in _STEP.findall(line) if word == "jog"]
    if not re.fullmatch(word + form, line) or len(axes) != len(set(axes)):
        raise InvalidCommand(f"write it as: {example}")
    return Lesson(line)


class TeachingArm(GcodeArm):
    def steps(self, command: Command) -> Generator[int, None, None]:
        if command.verb == _VERB:
            self._perform(command.manner, lambda: self._learn(command.manner))
        else:
            yield from super().steps(command)

    def _learn(self, line: str) -> None:
        word, _, name = line.partition(" ")
        if word == "home":
            self._home()
        elif not self._controller.homed:
            raise CannotDo(Result.FAULT, "it is not homed: type `home`")
        elif word == "jog":
            self._jog({axis: float(step) for axis, step in _STEP.findall(line)})
        position = self._position()
        if word == "save":
            try:
                save_station(self._file, name, position)
            except PortError as error:
                raise CannotDo(Result.FAULT, str(error)) from None
            self._setup.stations[name] = position
        print(f"saved {name} at" if word == "save" else "at", *(f"{a} {v:g}" for a, v in position.items()))

    def _jog(self, steps: Point) -> None:
        start = self._position()
        if unknown := steps.keys() - start.keys():
            raise CannotDo(Result.UNKNOWN_THING, f"{min(unknown)} is no axis in [limits]")
        move = Move({axis: Coordinate(start[axis] + step) for axis, step in steps.items()}, self._setup.feed)
        self._run(Job(Routine([move]), [{}]))

    def _position(self) -> Point:
        position = self._controller.position()
        return {axis: position[axis] for axis in self._setup.limits}
