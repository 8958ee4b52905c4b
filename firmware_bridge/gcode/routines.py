"""Reads a routine into steps. It allows only G-code whose effect the host can follow."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from ..codes import Unit
from .outputs import THERMOSTATS, Switch, read_switch
from .words import NUMBER, Line, read_line, without_comment

Point = Mapping[str, float]  # by axis, in the machine's coordinates
SLOTS = ("object", "place", "tool", "where")
MAX_PAUSE_SECONDS = 600
_UNITS = {unit.name.lower(): unit for unit in Unit if unit is not Unit.OTHER}
_REFERENCE = re.compile(rf"\{{(?P<point>[^.]+)\.(?P<axis>[a-z]) ?(?P<offset>[+-] ?{NUMBER})? ?\}}")
_REPEAT = re.compile(r"repeat (?:for (?P<seconds>[1-9]\d{0,3}) ?(?:s|seconds?)|per (?P<unit>\w+))")


@dataclass(frozen=True, slots=True)
class Coordinate:
    offset: float
    point: str = ""  # a pose, a station or a slot; with none, the offset is the coordinate
    axis: str = ""


@dataclass(frozen=True, slots=True)
class Move:
    to: Mapping[str, Coordinate]
    feed: float
    turn: int = 0  # 1 for an arc anticlockwise, -1 for one clockwise
    centre: complex = 0  # of the arc, from its start


@dataclass(frozen=True, slots=True)
class Pause:
    seconds: float


@dataclass(frozen=True, slots=True)
class Repeat:
    seconds: int | None  # unless the cook says how long
    unit: Unit | None  # or once for each of these


Step = Move | Pause | Switch


@dataclass(slots=True)
class Routine:
    before: list[Step] = field(default_factory=list)
    repeat: Repeat | None = None
    lap: list[Step] = field(default_factory=list)
    after: list[Step] = field(default_factory=list)

    def __iter__(self) -> Iterator[Step]:
        return iter(self.before + self.lap + self.after)

    @property
    def points(self) -> set[str]:
        return {to.point for step in self if isinstance(step, Move) for to in step.to.values()} - {""}


class RoutineReader:
    def __init__(self, firmware: str, top_feed: int, axes: list[str], points: Mapping[str, Point]) -> None:
        self._firmware, self._top_feed, self._axes = firmware, top_feed, axes
        self._axes_of = {name: list(point) for name, point in points.items()} | dict.fromkeys(SLOTS, axes)
        self._feed: float = top_feed

    def read(self, text: str) -> Routine:
        routine, self._feed = Routine(), self._top_feed
        steps = routine.before
        for line in filter(None, map(without_comment, text.splitlines())):
            try:
                if line.startswith("repeat") and steps is routine.before:
                    routine.repeat, steps = _repeat(line), routine.lap
                elif line == "end" and steps is routine.lap and steps:
                    steps = routine.after
                elif line.startswith(("repeat", "end")):
                    raise ValueError("a routine may have one `repeat`, with some lines and then `end`")
                else:
                    steps.append(self._step(read_line(line)))
            except ValueError as error:
                raise ValueError(f"`{line:.60}`: {error}") from None
        if steps is routine.lap:
            raise ValueError("its `repeat` has no `end`")
        if not list(routine):
            raise ValueError("it is empty")
        return routine

    def _step(self, line: Line) -> Step:
        if line.code in THERMOSTATS:
            raise ValueError("only [[heaters]] may switch heat")
        if line.code.startswith("M"):
            return read_switch(line, self._firmware)
        if line.code == "G4":
            return self._pause(line)
        if line.code not in ("G0", "G1", "G2", "G3"):
            raise ValueError("the only G codes are G0 to G4; moves are absolute, and in millimetres")
        turn = {"G2": -1, "G3": 1}.get(line.code, 0)
        line.allow("f", *("xyij" if turn else ["", *self._axes]))
        self._feed = line.number("f", self._feed)
        if not 1 <= self._feed <= self._top_feed:
            raise ValueError(f"F must be from 1 to the file's feed, {self._top_feed}")
        to = self._target(line)
        centre = complex(line.number("i", 0), line.number("j", 0))
        if turn and not (centre and {"x", "y"} <= set(self._axes)):
            raise ValueError("an arc needs the axes x and y, and its centre as I and J")
        if not (turn or to):
            raise ValueError("it goes nowhere")
        feed = line.number("f", self._top_feed) if line.code == "G0" else self._feed
        return Move(to, feed, turn, centre)

    def _target(self, line: Line) -> dict[str, Coordinate]:
        to = {}
        if whole := line.words.get("", "").strip("{ }"):
            to = {axis: Coordinate(0, whole, axis) for axis in self._known(whole)}
        for axis in line.words.keys() & self._axes:
            if "{" not in line.words[axis]:
                to[axis] = Coordinate(line.number(axis))
                continue
            if not (found := _REFERENCE.fullmatch(line.words[axis])):
                raise ValueError("a coordinate is a number, or such as {place.z} or {place.z + 10}")
            point = found["point"].strip()
            if found["axis"] not in self._known(point):
                raise ValueError(f"{point} has no {found['axis']}")
            to[axis] = Coordinate(float((found["offset"] or "0").replace(" ", "")), point, found["axis"])
        return to

    def _known(self, point: str) -> list[str]:
        if point not in self._axes_of:
            raise ValueError(f"{point!r:.40} is no pose or station, nor one of {', '.join(SLOTS)}")
        return self._axes_of[point]

    def _pause(self, line: Line) -> Pause:
        letter = "s" if "s" in line.words else "p"
        line.allow(letter)
        seconds = line.number(letter) / (1000 if (self._firmware, letter) == ("marlin", "p") else 1)
        if not 0 <= seconds <= MAX_PAUSE_SECONDS:
            raise ValueError(f"a pause is from 0 to {MAX_PAUSE_SECONDS} s")
        return Pause(seconds)


def _repeat(line: str) -> Repeat:
    if not (found := _REPEAT.fullmatch(line)) or (found["unit"] and found["unit"] not in _UNITS):
        raise ValueError(f"write `repeat for 10 s`, or `repeat per` one of {', '.join(_UNITS)}")
    return Repeat(int(found["seconds"] or 0) or None, _UNITS.get(found["unit"]))
