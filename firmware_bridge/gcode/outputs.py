"""The M codes that switch something. Each is known by its output, so that it can be turned off again."""

from dataclasses import dataclass, replace
from typing import Self

from .words import Line

THERMOSTATS = ("M104", "M140", "M141")  # Marlin's hot end, bed and chamber
_GRBL = ("M3", "M4", "M5", "M8", "M9")
# A code's output, its words with their defaults, and the code that turns it off.
_CODES: dict[str, tuple[str, dict[str, int | None], str]] = {
    "M3": ("the spindle", {"s": None}, "M5"),
    "M4": ("the spindle", {"s": None}, "M5"),
    "M5": ("the spindle", {}, "M5"),
    "M8": ("the coolant", {}, "M9"),
    "M9": ("the coolant", {}, "M9"),
    "M42": ("pin {p}", {"p": None, "s": None}, "M42 P{p} S0"),
    "M106": ("fan {p}", {"p": 0, "s": 255}, "M107 P{p}"),
    "M107": ("fan {p}", {"p": 0}, "M107 P{p}"),
    "M280": ("servo {p}", {"p": None, "s": None}, ""),  # it stays where it is
    "M104": ("the hot end", {"s": None}, "M104 S0"),
    "M140": ("the bed", {"s": None}, "M140 S0"),
    "M141": ("the chamber", {"s": None}, "M141 S0"),
}


@dataclass(frozen=True, slots=True)
class Switch:
    output: str
    code: str
    line: str
    off_line: str

    def at(self, degrees: int) -> Self:
        return replace(self, line=f"{self.code} S{degrees}")


def read_switch(line: Line, firmware: str) -> Switch:
    known = _GRBL if firmware == "grbl" else tuple(_CODES)
    if line.code not in known:
        raise ValueError(f"{line.code} is not allowed: the outputs of {firmware} are {', '.join(known)}")
    output, defaults, off_line = _CODES[line.code]
    line.allow(*defaults)
    numbers = {letter: line.number(letter, default) for letter, default in defaults.items()}
    if any(number < 0 or number % 1 for number in numbers.values()):
        raise ValueError(f"{line.code} takes whole numbers from 0")
    values = {letter: int(number) for letter, number in numbers.items()}
    text = " ".join([line.code, *(f"{letter.upper()}{value}" for letter, value in values.items())])
    return Switch(output.format(**values), line.code, text, off_line.format(**values))
