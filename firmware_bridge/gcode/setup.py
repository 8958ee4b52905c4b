"""The set-up file, checked as a whole before anything is sent to the machine."""

import difflib
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from ..actions import Action
from ..codes import BAUD_RATE, MAX_HEAT_LEVEL, MAX_HEATERS, HeaterKind
from ..errors import PortError
from ..events import HOST_ACTIONS
from ..heat import HeaterSpec
from .outputs import THERMOSTATS, Switch, read_switch
from .routines import SLOTS, Point, Routine, RoutineReader
from .words import AXES, fold, read_line

MAX_BYTES = 64_000
NAME = re.compile(r"\w[\w '%-]{0,59}")

_AnyCase = BeforeValidator(lambda value: fold(value) if isinstance(value, str) else value)
_Listed = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
_Millimetres = Annotated[float, Field(ge=-10_000, le=10_000)]


class _Table(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


class _HeaterTable(_Table):
    kind: Annotated[Literal["burner", "oven"], _AnyCase]
    on: Annotated[list[str], _Listed]
    max_degrees: int | None = Field(default=None, ge=1, le=1000)
    cut_off: str = ""


class _File(_Table):
    firmware: Annotated[Literal["grbl", "marlin"], _AnyCase]
    port: str = Field(min_length=1)
    baud: int = Field(default=BAUD_RATE, ge=9600, le=2_000_000)
    feed: int = Field(ge=1, le=60_000)
    auto_home: bool = False
    grippers: Annotated[list[str], _Listed] = []
    heat_limit_seconds: int = Field(default=3600, ge=1, le=0xFFFF)
    limits: dict[str, Annotated[list[_Millimetres], Field(min_length=2, max_length=2)]] = Field(min_length=1)
    poses: dict[str, dict[str, _Millimetres]] = {}
    stations: dict[str, dict[str, _Millimetres]] = {}
    routines: dict[str, str] = Field(min_length=1)
    heaters: list[_HeaterTable] = Field(default=[], max_length=MAX_HEATERS)


@dataclass(frozen=True, slots=True)
class HeaterOutput:
    spec: HeaterSpec
    levels: list[Switch]  # low to high


@dataclass(frozen=True, slots=True)
class Setup:
    firmware: str
    port: str
    baud: int
    feed: int
    auto_home: bool
    heat_limit_seconds: int
    limits: Mapping[str, list[float]]
    poses: Mapping[str, Point]
    stations: dict[str, Point]
    routines: Mapping[Action, Routine]
    heaters: list[HeaterOutput]
    tools: Mapping[str, Switch]  # by output: all that routines switch
    grippers: frozenset[str]  # the outputs that stay as they are when a routine ends


def load_setup(file: Path) -> Setup:
    """Raises PortError, with one line."""
    return parse_setup(read_text(file), file.parent)


def read_text(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            content = stream.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise PortError(f"too large for a set-up (over {MAX_BYTES // 1000} kB)")
        return content.decode()
    except OSError as error:
        raise PortError(error.strerror) from None
    except UnicodeDecodeError:
        raise PortError("not a TOML file in UTF-8") from None


def parse_setup(text: str, folder: Path) -> Setup:
    try:
        return _check(_File.model_validate(_fold_keys(tomllib.loads(text.removeprefix("\ufeff")))), folder)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise PortError(f"not valid TOML: {error}") from None
    except ValidationError as error:
        raise PortError(_explain(error)) from None
    except ValueError as error:
        raise PortError(str(error)) from None


def _fold_keys(value: Any) -> Any:
    if isinstance(value, list):
        return [_fold_keys(item) for item in value]
    if not isinstance(value, dict):
        return value
    folded = {}
    for key, item in value.items():
        if fold(key) in folded:
            raise ValueError(f"{key!r:.60} is set twice")
        folded[fold(key)] = _fold_keys(item)
    return folded


def _explain(error: ValidationError) -> str:
    # A misspelt key is also a missing one, and the misspelling says more.
    first = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
    name = f"{'.'.join(map(str, first['loc']))!r:.80}"
    if first["type"] == "extra_forbidden":
        table = _HeaterTable if len(first["loc"]) > 1 else _File
        return f"unknown key {name}; allowed: {', '.join(table.model_fields)}"
    if first["type"] == "missing":
        return f"{name} is missing"
    return f"{name} is {first['input']!r:.40}: {first['msg'].lower()}"


def _check(file: _File, folder: Path) -> Setup:
    _check_points(file)
    routines = _read_routines(file)
    tools = {step.output: step for steps in routines.values() for step in steps if isinstance(step, Switch)}
    heaters, taken = [], dict.fromkeys(tools, "a routine")
    for number, table in enumerate(file.heaters):
        try:
            heaters.append(_read_heater(table, file.firmware))
            if (output := heaters[-1].levels[0].output) in taken:
                raise ValueError(f"{output} is also switched by {taken[output]}")
        except ValueError as error:
            raise ValueError(f"heater {number}: {error}") from None
        taken[output] = f"heater {number}"
    try:
        grippers = frozenset(read_switch(read_line(line), file.firmware).output for line in file.grippers)
        if unused := grippers - tools.keys():
            raise ValueError(f"no routine switches {min(unused)}")
    except ValueError as error:
        raise ValueError(f"grippers: {error}") from None
    return Setup(
        file.firmware,
        str(folder / file.port.strip()),
        file.baud,
        file.feed,
        file.auto_home,
        file.heat_limit_seconds,
        file.limits,
        file.poses,
        dict(file.stations),
        routines,
        heaters,
        tools,
        grippers,
    )


def _check_points(file: _File) -> None:
    for axis, (low, high) in file.limits.items():
        if axis not in list(AXES) or low >= high:
            raise ValueError(f"limits: {axis!r:.20} must be one of {', '.join(AXES)}, with [lowest, highest]")
    for name, point in [*file.poses.items(), *file.stations.items()]:
        if not NAME.fullmatch(name) or name in SLOTS:
            raise ValueError(f"{name!r:.70} cannot be the name of a pose or station")
        if name in file.poses and name in file.stations:
            raise ValueError(f"{name} is both a pose and a station")
        if not point or (name in file.stations and file.limits.keys() - point.keys()):
            raise ValueError(f"{name} lacks {', '.join(axis for axis in file.limits if axis not in point)}")
        for axis, value in point.items():
            if axis not in file.limits:
                raise ValueError(f"{name}: {axis!r:.20} is no axis in [limits]")
            low, high = file.limits[axis]
            if not low <= value <= high:
                raise ValueError(f"{name}: {axis} = {value:g} is outside the limits, {low:g} to {high:g}")


def _read_routines(file: _File) -> dict[Action, Routine]:
    reader = RoutineReader(file.firmware, file.feed, list(file.limits), file.poses | file.stations)
    actions, routines = {action.word: action for action in Action}, {}
    for word, text in file.routines.items():
        if word not in actions:
            meant = difflib.get_close_matches(word, actions, 1)
            raise ValueError(f"routines: {word!r:.40} is no action" + "".join(f": {w}?" for w in meant))
        if actions[word] in HOST_ACTIONS:
            raise ValueError(f"routines: {word} would never run: the host keeps time, and sets the heaters")
        try:
            routines[actions[word]] = reader.read(text)
        except ValueError as error:
            raise ValueError(f"routine {word}: {error}") from None
    return routines


def _read_heater(table: _HeaterTable, firmware: str) -> HeaterOutput:
    if not table.cut_off.strip():
        raise ValueError(
            f"heat is refused, since {firmware} leaves it on if this computer dies. "
            "Fit a cut-off that needs neither, and name it in cut_off"
        )
    levels = [read_switch(read_line(line), firmware) for line in table.on]
    if len(levels) not in (1, MAX_HEAT_LEVEL) or len({level.output for level in levels}) != 1:
        raise ValueError("`on` is one line, or three for the same output: low, medium and high")
    if any(level.off_line in ("", level.line) for level in levels):
        raise ValueError("`on` must light an output that can be turned off")
    if table.max_degrees and levels[0].code not in THERMOSTATS:
        raise ValueError(f"max_degrees needs one of Marlin's thermostats: {', '.join(THERMOSTATS)}")
    if table.max_degrees and any(read_line(line).number("s") > table.max_degrees for line in table.on):
        raise ValueError("`on` asks for more than max_degrees")
    spec = HeaterSpec(HeaterKind[table.kind.upper()], table.max_degrees)
    return HeaterOutput(spec, levels * (MAX_HEAT_LEVEL // len(levels)))
