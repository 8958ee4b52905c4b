"""Finds the one Arm in a user's file, and checks what it declares."""

import difflib
import inspect
import sys
import traceback
from pathlib import Path
from types import ModuleType

from ..actions import Action
from ..codes import MAX_HEATERS, HeaterKind
from ..errors import PortError
from ..events import HOST_ACTIONS
from ..heat import HeaterSpec
from .base import Arm
from .process import is_gcode_file


def load_arm(file: Path, teaching: bool = False) -> Arm:
    """What is wrong with the file raises PortError, or whatever its own code raises."""
    if is_gcode_file(str(file)):
        from ..gcode.arm import GcodeArm
        from ..gcode.teaching import TeachingArm

        return (TeachingArm if teaching else GcodeArm)(file)
    module = sys.modules["__arm__"] = ModuleType("__arm__")
    module.__file__ = str(file)
    sys.path.insert(0, str(file.parent))
    exec(compile(file.read_bytes(), file, "exec"), vars(module))  # noqa: S102
    found = {
        value
        for value in vars(module).values()
        if inspect.isclass(value) and issubclass(value, Arm) and value.__module__ == module.__name__
    }
    found -= {base for kind in found for base in kind.__bases__}
    if len(found) != 1:
        names = ", ".join(sorted(kind.__name__ for kind in found)) or "none"
        raise PortError(f"it must define one subclass of firmware_bridge.Arm, and has {names}")
    (kind,) = found
    if "halt" in kind.__abstractmethods__:
        raise PortError(f"{kind.__name__} needs a halt method")
    arm: Arm = kind()
    _check_methods(arm)
    _check_declarations(arm)
    return arm


def describe(file: Path, error: BaseException) -> str:
    """One line, with the place in the user's file."""
    lines = [
        frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(file)
    ]
    what = str(error) if isinstance(error, PortError) else f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and error.filename == str(file):
        lines, what = [error.lineno], f"{type(error).__name__}: {error.msg}"
    place = f"{file}, line {lines[-1]}" if lines else file
    return " ".join(f"{place}: {what}".split())


def _check_methods(arm: Arm) -> None:
    if unused := sorted(arm.own_actions() & HOST_ACTIONS):
        raise PortError(f"{unused[0].word} would never be called: the host keeps time, and calls set_heat")
    words = [action.word for action in Action]
    for name, method in inspect.getmembers(type(arm), inspect.isfunction):
        if name in (*words, "halt", "power_off", "set_heat"):
            # Calling one of these would run none of it, and that would pass for done.
            if inspect.iscoroutinefunction(method) or inspect.isgeneratorfunction(method):
                raise PortError(f"{name} must be a plain method, with no async or yield")
        elif not name.startswith("_") and (meant := difflib.get_close_matches(name.lower(), words, 1, 0.85)):
            raise PortError(f"{name} is no action: call it {meant[0]}, or _{name} if it is a helper")
    if not (arm.own_actions() or arm.heaters):
        raise PortError("it has no heaters, and no method named after an action, such as mescolare")


def _check_declarations(arm: Arm) -> None:
    if not isinstance(arm.name, str):
        raise PortError("name must be text")
    if not _is_u16(arm.heat_limit_seconds):
        raise PortError("heat_limit_seconds must be a whole number from 1 to 65535")
    heaters = arm.heaters
    if not (
        isinstance(heaters, list | tuple) and len(heaters) <= MAX_HEATERS and all(map(_is_spec, heaters))
    ):
        example = "[HeaterSpec(HeaterKind.OVEN, max_degrees=250)]"
        raise PortError(f"heaters must be a list of at most {MAX_HEATERS}, such as {example}")
    if heaters and type(arm).set_heat is Arm.set_heat:
        raise PortError("an arm with heaters needs a set_heat method")


def _is_u16(value: object) -> bool:
    return isinstance(value, int) and 1 <= value <= 0xFFFF


def _is_spec(spec: object) -> bool:
    return (
        isinstance(spec, HeaterSpec)
        and isinstance(spec.kind, HeaterKind)
        and (spec.max_degrees is None or _is_u16(spec.max_degrees))
    )
