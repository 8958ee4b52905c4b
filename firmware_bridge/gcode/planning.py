"""From a command to straight moves within the limits. No I/O.

The cook's words only choose among the file's stations: nothing of a command is ever written as G-code.
"""

import cmath
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from ..codes import Result
from ..command import Command, Thing
from .outputs import Switch
from .routines import Move, Pause, Point, Routine, Step
from .setup import Setup
from .words import fold

MAX_MEASURES = 50
# A controller buffers about 15 moves, and runs them even if the host is gone. Short ones keep that
# brief, and also the wait of a heater's line behind them.
SEGMENT_SECONDS = 0.1
_CHORD_RADIANS = math.radians(10)
_ARC_TOLERANCE_MM = 0.1


class CannotDo(Exception):
    def __init__(self, reason: Result, why: str) -> None:
        super().__init__(why)
        self.reason = reason


@dataclass(frozen=True, slots=True)
class Segment:
    to: Point
    feed: float
    seconds: float


@dataclass(frozen=True, slots=True)
class Job:
    routine: Routine
    rounds: list[Mapping[str, Point]]  # the routine runs once with each
    laps: int = 1
    seconds: int = 0  # the laps go on for at least so long


def make_job(setup: Setup, command: Command) -> Job:
    """Raises CannotDo for an order that the routine would obey only in part."""
    if not (routine := setup.routines.get(command.action)):
        raise CannotDo(Result.UNSUPPORTED, "it has no routine")
    usual_seconds, unit = (routine.repeat.seconds, routine.repeat.unit) if routine.repeat else (None, None)
    if command.duration_seconds and not usual_seconds:
        raise CannotDo(Result.UNSUPPORTED, "its routine has no `repeat for`, so it cannot keep a time")
    if command.temperature_celsius is not None:
        raise CannotDo(Result.CANNOT_MEASURE, "a routine cannot keep a temperature")
    laps = (command.quantity.amount or 1) if command.quantity else 1
    if command.quantity and (command.quantity.code is not unit or laps % 1):
        raise CannotDo(Result.CANNOT_MEASURE, "its routine has no `repeat per` for that quantity")
    if laps > MAX_MEASURES:
        raise CannotDo(Result.OUT_OF_RANGE, f"it repeats at most {MAX_MEASURES} times")
    seconds = command.duration_seconds or usual_seconds or 0
    return Job(routine, _rounds(setup, routine.points, command), int(laps), seconds)


def _rounds(setup: Setup, used: set[str], command: Command) -> list[Mapping[str, Point]]:
    def station(slot: str, things: tuple[Thing, ...]) -> Point:
        if not things:
            raise CannotDo(Result.UNKNOWN_THING, f"its routine needs {{{slot}}}, which the order lacks")
        if len(things) > 1:
            raise CannotDo(Result.UNSUPPORTED, f"its routine takes one {slot}")
        if fold(things[0].name) not in setup.stations:
            raise CannotDo(Result.UNKNOWN_THING, f"{things[0].name!r} is not in [stations]")
        return setup.stations[fold(things[0].name)]

    for things, slots in ((command.places, {"place", "where"}), (command.tools, {"tool"})):
        for thing in things:
            if not used & {*slots, fold(thing.name)}:
                raise CannotDo(Result.UNSUPPORTED, f"its routine would leave out {thing.name!r}")
    one_by_one = "object" in used or ("where" in used and not command.places)
    rounds: list[Mapping[str, Point]] = []
    each: list[tuple[Thing, ...]] = [(thing,) for thing in command.objects if one_by_one]
    for objects in each or [()]:
        said = {"object": objects, "place": command.places, "tool": command.tools}
        said["where"] = command.places or objects
        chosen = {slot: station(slot, things) for slot, things in said.items() if slot in used}
        rounds.append({**setup.poses, **setup.stations, **chosen})
    return rounds


class Course:
    """Follows where the arm will be after each step."""

    def __init__(self, limits: Mapping[str, list[float]], start: Point) -> None:
        self._limits, self.position = limits, {axis: start[axis] for axis in limits}

    def rehearse(self, job: Job) -> float:
        """Checks the whole job, and gives about how many seconds it takes."""
        total = 0.0
        for points in job.rounds:
            total += self._seconds(job.routine.before, points)
            first = self._seconds(job.routine.lap, points)
            # Moves are absolute, so all laps after the first are the same.
            later = self._seconds(job.routine.lap, points) if job.seconds or job.laps > 1 else 0
            total += max(first + later * (job.laps - 1), job.seconds)
            total += self._seconds(job.routine.after, points)
        return total

    def follow(
        self, steps: Iterable[Step], points: Mapping[str, Point]
    ) -> Iterator[Segment | Pause | Switch]:
        for step in steps:
            if not isinstance(step, Move):
                yield step
                continue
            for start, end, seconds in self._legs(step, points):
                count = math.ceil(seconds / SEGMENT_SECONDS)
                for done in range(1, count + 1):
                    to = {axis: start[axis] + (end[axis] - start[axis]) * done / count for axis in end}
                    yield Segment(to, step.feed, seconds / count)

    def _seconds(self, steps: list[Step], points: Mapping[str, Point]) -> float:
        moves = (leg for step in steps if isinstance(step, Move) for leg in self._legs(step, points))
        return sum(leg[-1] for leg in moves) + sum(step.seconds for step in steps if isinstance(step, Pause))

    def _legs(self, move: Move, points: Mapping[str, Point]) -> Iterator[tuple[Point, Point, float]]:
        target = {a: to.offset + (points[to.point][to.axis] if to.point else 0) for a, to in move.to.items()}
        for corner in _chords(move, self.position, target) if move.turn else [target]:
            for axis, value in corner.items():
                low, high = self._limits[axis]
                if not low <= round(value, 3) <= high:
                    why = f"{axis} would reach {value:g}, outside the limits, {low:g} to {high:g}"
                    raise CannotDo(Result.OUT_OF_RANGE, why)
            start, self.position = self.position, self.position | corner
            yield start, self.position, math.dist(start.values(), self.position.values()) / move.feed * 60


def _chords(move: Move, start: Point, target: Point) -> Iterator[dict[str, float]]:
    """An arc that ends where it starts is a whole circle."""
    centre = complex(start["x"], start["y"]) + move.centre
    end = complex(target.get("x", start["x"]), target.get("y", start["y"]))
    if abs(abs(end - centre) - abs(move.centre)) > _ARC_TOLERANCE_MM:
        raise CannotDo(Result.OUT_OF_RANGE, "an arc's end is not on its circle")
    sweep = move.turn * cmath.phase((end - centre) / -move.centre) % math.tau
    sweep = math.tau if sweep * abs(move.centre) < _ARC_TOLERANCE_MM else sweep
    count = math.ceil(sweep / _CHORD_RADIANS)
    for done in range(1, count):
        corner = centre - move.centre * cmath.rect(1, move.turn * sweep * done / count)
        yield {"x": corner.real, "y": corner.imag}
    yield {"x": end.real, "y": end.imag}
