"""Marlin 2, which has no feed hold and does not say whether it is homed."""

import re
import time
from functools import reduce
from operator import xor

from ..errors import PortError
from .controller import Controller, Rejected
from .routines import Point

_HALTED = re.compile(r"!!.*|Error:.*(halted|stopped|kill).*", re.IGNORECASE)
_REFUSED = re.compile(r"Error:.*|Resend:.*|echo: ?(Unknown command.*|Home .*first)", re.IGNORECASE)
_ENDSTOP = re.compile(r"echo: ?endstops hit.*", re.IGNORECASE)


class Marlin(Controller):
    name = "Marlin"
    stop_clears_outputs = False
    _silence_seconds = 10.0
    _signs_of_work = ("echo:busy: processing",)
    _number = 0

    def position(self) -> Point:
        for reply in self._ask("M114"):
            if reply.startswith("X:"):
                found = re.findall(r"([XYZABC]): ?(-?\d+\.\d+)", reply.partition("Count")[0])
                return {axis.lower(): float(value) for axis, value in found}
        raise Rejected("Marlin gave no position for `M114`")

    def _is_greeting(self, reply: str) -> bool:
        return reply == "start"

    def _frame(self, line: str) -> str:
        """With a number and a checksum, so that a damaged line is refused and not obeyed."""
        self._number += 1
        numbered = f"N{self._number} {line}"
        return f"{numbered}*{reduce(xor, numbered.encode())}"

    def _judge(self, reply: str, line: str) -> None:
        if _HALTED.fullmatch(reply):
            raise PortError(f"Marlin has halted, and needs a reset: {reply}")
        if _ENDSTOP.fullmatch(reply):
            self.homed = False
        if _REFUSED.fullmatch(reply) or _ENDSTOP.fullmatch(reply):
            raise Rejected(f"Marlin answered {reply} to `{line}`")

    def _connect(self) -> None:
        if "Cap:EMERGENCY_PARSER:1" not in self._quick_stop():
            raise PortError(
                "Marlin must be built with EMERGENCY_PARSER and EXTENDED_CAPABILITIES_REPORT, "
                "or a stop could wait behind the moves"
            )
        self._ask("G90")
        self._ask("M84 S0")  # or idle motors are released, and the position is lost unseen

    def _move(self, words: str) -> None:
        self._ask(f"G1 {words}")

    def _finish(self) -> None:
        self._ask("M400")

    def _home(self) -> None:
        self._ask("G28")
        self._ask("M400")

    def _stop(self) -> None:
        if self._homing:  # M410 would end only one of its several moves
            self._port.write(b"M112\n")
            raise PortError("Marlin was halted while homing, and needs a reset")
        self.homed &= not self._moving  # it stops dead, and may lose steps
        self._quick_stop()

    def _quick_stop(self) -> list[str]:
        """Gives its capabilities, whose heading also marks the end of all earlier answers."""
        self._port.write(b"\nM410\nM115\n")
        said: list[str] = []
        give_up_at = time.monotonic() + self._silence_seconds
        while not (said and said[-1].split(" ")[0] == "ok"):
            if time.monotonic() > give_up_at:
                raise self._silence()
            if (reply := self._read()).startswith("FIRMWARE_NAME:") or (said and reply):
                said.append(reply)
        self._number = -1
        self._ask("M110 N0")
        return said
