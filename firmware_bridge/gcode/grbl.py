"""Grbl 1.1."""

import re
import time

from ..errors import PortError
from .controller import Alarm, Controller, Rejected
from .routines import Point
from .words import AXES

_HOLD_SECONDS = 4.0  # to slow down; after that the reset stops it dead
_RESET_SECONDS = 0.8  # it drops a reset that comes in the 0.5 s after an alarm
_POLL_SECONDS = 0.2  # as often as its manual advises
_STATUS = re.compile(r"<(?P<state>\w+(?::\d)?)\|(?:MPos:(?P<position>(?:-?\d+\.\d+,?)+)\|)?.*>")
_STILL = ("Hold:0", "Door:0", "Door:1", "Alarm", "Sleep", "Check")
_NEEDED = {
    "$10": (("1", "3"), "$10=1, to report the machine's position"),
    "$13": (("0",), "$13=0, to report millimetres"),
    "$22": (("1",), "$22=1 and homing switches, or no station is anywhere"),
    "$32": (("0",), "$32=0, or its spindle output is off whenever it stands still"),
}
_ALARMS = {
    "1": "a limit switch was hit",
    "2": "the move is beyond its soft limits",
    "3": "it was reset while moving",
    "6": "homing was cut short",
    "7": "the door opened during homing",
    "8": "homing could not pull off a switch",
    "9": "homing found no switch",
}


class Grbl(Controller):
    name = "Grbl"
    stop_clears_outputs = True
    _silence_seconds = 3.0
    _signs_of_work = ("<Run",)
    _asked_at = 0.0
    _locked = False  # in the alarm state, as after every power-up

    def position(self) -> Point:
        asked_at, self._asked_at = time.monotonic(), 0
        while not ((status := _STATUS.fullmatch(self._listen("?", asked_at))) and status["position"]):
            pass
        return dict(zip(AXES, map(float, status["position"].split(",")), strict=False))

    def switch(self, line: str) -> None:
        if self._locked:  # the lock covers outputs too; moves still wait for `homed`
            self._ask("$X")
            self._locked = False
        self._ask(line)

    def _is_greeting(self, reply: str) -> bool:
        return reply.startswith("Grbl")

    def _prompt(self) -> None:
        if time.monotonic() - self._asked_at > _POLL_SECONDS:
            self._asked_at = time.monotonic()
            self._port.write(b"?")

    def _judge(self, reply: str, line: str) -> None:
        kind, _, code = reply.partition(":")
        if kind == "error":
            raise Rejected(f"Grbl answered {reply} to `{line}`")
        if kind == "ALARM":
            raise Alarm(f"Grbl raised {reply}" + (f", {_ALARMS[code]}" if code in _ALARMS else ""))
        state = status["state"] if (status := _STATUS.fullmatch(reply)) else "Idle"
        if state not in ("Idle", "Run", "Home") and not (state == "Alarm" and self._locked):
            hint = ": its hold button, or a move beyond its soft limits" if "Hold" in state else ""
            raise Alarm(f"Grbl went into the state {state} by itself{hint}")

    def _connect(self) -> None:
        self._stop()
        settings = dict(line.split("=", 1) for line in self._ask("$$") + self._ask("$N") if "=" in line)
        for key, (values, advice) in _NEEDED.items():
            if settings.get(key) not in values:
                raise PortError(f"Grbl needs {advice}")
        for key in ("$N0", "$N1"):
            if settings.get(key):
                raise PortError(f"Grbl would run its start-up line after every stop: clear it with {key}=")

    def _move(self, words: str) -> None:
        self._ask(f"G53 G1 {words}")  # whatever work offset another program left

    def _finish(self) -> None:
        self._ask("G4 P0.01")

    def _home(self) -> None:
        self._ask("$H")
        self._locked = False

    def _stop(self) -> None:
        """A reset is the only way to empty its buffer, and keeps the position only once it stands still."""
        if not self._homing:  # which ignores a feed hold
            self._hold()
        for _ in range(4):
            self._port.write(b"\x18")
            if self._await(r"Grbl.*", _RESET_SECONDS):
                break
        self._port.write(b"?")
        if not (status := self._await(_STATUS, self._silence_seconds)):
            raise self._silence()
        self._locked = status["state"] == "Alarm"
        self.homed &= not self._locked
        if status["state"].startswith("Door"):
            raise PortError("Grbl's safety door is open")

    def _hold(self) -> None:
        give_up_at = time.monotonic() + _HOLD_SECONDS
        while time.monotonic() < give_up_at:
            self._port.write(b"!?")
            status = self._await(_STATUS, _RESET_SECONDS)  # after a limit's alarm it answers nothing
            if not status or status["state"] in _STILL:
                return
            time.sleep(_POLL_SECONDS / 4)

    def _await(self, pattern: str | re.Pattern[str], seconds: float) -> re.Match[str] | None:
        """Drops all else, such as the `ok` that it gives a line which the reset cut short."""
        give_up_at = time.monotonic() + seconds
        while time.monotonic() < give_up_at:
            if found := re.fullmatch(pattern, self._read()):
                return found
        return None
