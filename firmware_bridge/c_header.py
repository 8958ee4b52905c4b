"""Writes `codes.py` out as C: `python -m firmware_bridge.c_header` after any change to it."""

from pathlib import Path

from . import codes

FIRMWARE = Path(__file__).parent / "firmware"
HEADER = FIRMWARE / "src" / "ac_codes.h"


def render() -> str:
    lines = ["/* Generated from codes.py by `python -m firmware_bridge.c_header`. Do not edit. */"]
    lines += ["#ifndef AC_CODES_H", "#define AC_CODES_H", ""]
    lines += [f"#define AC_{name} {value}" for name, value in vars(codes).items() if name.isupper()]
    for enum in (codes.Action, codes.Unit, codes.Slot, codes.Result, codes.Kind):
        name = enum.__name__
        prefix = "AC_" if enum in (codes.Action, codes.Result) else f"AC_{name.upper()}_"
        members = [f"    {prefix}{member.name} = {member.value}," for member in enum]
        lines += ["", "typedef enum {", *members, f"}} ac_{name.lower()};"]
    return "\n".join([*lines, "", "#endif", ""])


if __name__ == "__main__":
    HEADER.write_text(render())
