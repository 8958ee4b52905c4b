"""Stand-ins for Grbl and Marlin on a pty. Opening the port resets them, as it does an Arduino.

Grbl's answers are those of 1.1h in simavr. Marlin's come from reading its source. Neither accelerates.
"""

import math
import os
import re
import select
import threading
import time
from collections import deque
from contextlib import suppress
from functools import reduce
from operator import xor
from pathlib import Path

from firmware_bridge.port import open_pty

_PAGE = (Path(__file__).parents[2] / "docs/gcode-arm.md").read_text()
FROM_THE_DOCS = re.search(r"```toml\n(.*?)```", _PAGE, re.DOTALL)[1]


class Machine:
    """`lines` holds what it was sent, `path` where its moves ended, and `outputs` what is switched on."""

    homing_seconds = 0.05

    def __init__(self, port, speed=1):
        self.speed, self.deaf, self.refuses = speed, False, None
        self.lines, self.path, self.outputs, self.signals = [], [], {}, []
        self.position = dict.fromkeys("XYZ", 0.0)
        self._fd, far = open_pty()
        port.symlink_to(os.ttyname(far))
        os.close(far)
        self._lock, self._closing = threading.RLock(), False
        self._clear()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def close(self):
        if not self._closing:
            self._closing = True
            self._thread.join()
            os.close(self._fd)

    @property
    def moving(self):
        return bool(self._moves)

    def moves_sent(self):
        return [line for line in self.lines if "G1 " in line]

    def reset(self):
        with self._lock:
            self._clear()
            self.outputs.clear()
            self.position = dict.fromkeys("XYZ", 0.0)
            self._boot()

    def _clear(self):
        self._moves, self._text, self._work, self.homing = deque(), "", None, False

    def _say(self, *lines):
        with suppress(OSError):
            os.write(self._fd, "".join(f"{line}\r\n" for line in lines).encode())

    def _run(self):
        poll, closed, before = select.poll(), True, time.monotonic()
        poll.register(self._fd)
        while not self._closing:
            time.sleep(0.002)
            flags = dict(poll.poll(0)).get(self._fd, 0)
            if closed and not flags & select.POLLHUP:
                time.sleep(0.1)
                self.reset()
            closed, now = flags & select.POLLHUP, time.monotonic()
            with self._lock:
                received = os.read(self._fd, 999).decode() if flags & select.POLLIN else ""
                if not self.deaf:
                    self._receive(received)
                self._step(min(now - before, 0.05) * self.speed)
            before = now

    def _step(self, seconds):
        while self._moves and seconds > 0:
            to, feed = self._moves[0]
            needed = math.dist(self.position.values(), to.values()) / feed * 60
            part = min(1, seconds / needed) if needed else 1
            self.position = {axis: at + (to[axis] - at) * part for axis, at in self.position.items()}
            seconds -= needed
            if part == 1:
                self.path.append(self._moves.popleft()[0])
        while self._work or "\n" in self._text:
            if not self._work:
                line, self._text = self._text.split("\n", 1)
                self._work = self._obey(line)
            if next(self._work, "ended") != "ended":
                return
            self._work = None

    def _plan(self, line):
        while len(self._moves) >= 15:
            yield
        words = {letter: float(value) for letter, value in re.findall(r"([XYZF])(-?[\d.]+)", line)}
        feed = words.pop("F")
        self._moves.append(((self._moves[-1][0] if self._moves else self.position) | words, feed))

    def _synchronise(self):
        while self._moves:
            yield

    def _home(self):
        self.homing, ends_at = True, time.monotonic() + self.homing_seconds
        while time.monotonic() < ends_at:
            yield
        self.homing, self.position = False, dict.fromkeys("XYZ", -1.0)


class Grbl(Machine):
    def __init__(self, *arguments, **options):
        self.settings = {"$10": "1", "$13": "0", "$22": "1", "$32": "0", "$N0": "", "$N1": ""}
        self.locked, self._held_at, self._blocked_until = True, None, None
        super().__init__(*arguments, **options)

    def hit_limit(self):
        """It then heeds nothing but a reset, and not even that for half a second."""
        with self._lock:
            self._clear()
            self.outputs.clear()
            self.locked, self._blocked_until = True, time.monotonic() + 0.5
            self._say("ALARM:1", "[MSG:Reset to continue]")

    def press_hold(self):
        if not (self.locked or self.homing or self._held_at):
            self._held_at = time.monotonic() - (0 if self._moves else 1)

    @property
    def moving(self):
        return bool(self._moves) and self._state() != "Hold:0"

    def _boot(self):
        self.locked = self.settings["$22"] == "1"
        self._greet()

    def _greet(self):
        self._held_at = self._blocked_until = None
        self._say("", "Grbl 1.1h ['$' for help]", *["[MSG:'$H'|'$X' to unlock]"] * self.locked)

    def _state(self):
        if self._held_at:
            return "Hold:1" if time.monotonic() - self._held_at < 0.1 else "Hold:0"
        return "Alarm" if self.locked else "Run" if self._moves else "Idle"

    def _receive(self, text):
        for character in text:
            if character in "!\x18":
                self.signals.append((character, self._state()))
            if character == "\x18":
                self._soft_reset()
            elif character == "!":
                self.press_hold()
            elif character != "?":
                self._text += character
            elif not (self.homing or self._blocked_until):
                at = ",".join(f"{value:.3f}" for value in self.position.values())
                self._say(f"<{self._state()}|{'M' if self.settings['$10'] == '1' else 'W'}Pos:{at}|FS:0,0>")

    def _soft_reset(self):
        if self._blocked_until and time.monotonic() < self._blocked_until:
            return
        if self.moving or self.homing:
            self.locked = True
            self._say("ALARM:6" if self.homing else "ALARM:3")
        if self._work:
            self._say("ok")  # for the line that was cut short
        self._clear()
        self.outputs.clear()
        self._greet()

    def _step(self, seconds):
        if self._state() != "Hold:0" and not self._blocked_until:
            super()._step(seconds)

    def _obey(self, line):
        self.lines.append(line)
        if self.refuses and self.refuses in line:
            return self._say("error:20")
        if line in ("$$", "$N"):
            self._say(*(f"{k}={v}" for k, v in self.settings.items() if k.startswith("$N") == (line == "$N")))
        elif line in ("$H", "$X"):
            yield from self._home() if line == "$H" else self._say("[MSG:Caution: Unlocked]") or ()
            self.locked = False
        elif self.locked:
            return self._say("error:9")
        elif line.startswith("G53 G1 "):
            yield from self._plan(line)
        elif re.fullmatch(r"G4 P0.01|M[34] S\d+|M[589]", line):
            yield from self._synchronise()
            output = "coolant" if line in ("M8", "M9") else "spindle"
            if line in ("M5", "M9"):
                self.outputs.pop(output, None)
            elif line.startswith("M"):
                self.outputs[output] = line
        else:
            return self._say("error:20")
        return self._say("ok")


class Marlin(Machine):
    emergency_parser, killed, _heard = True, False, ""
    lowest = -math.inf  # its software endstops clip a move without a word

    def _boot(self):
        self.killed, self._number, self._dropping_until, self._heard = False, 0, 0, ""
        self._say("start", "echo:Marlin 2.1.2")

    def _receive(self, text):
        if self.killed:
            return
        self._text += text
        *lines, self._heard = (self._heard + text).split("\n")
        if "M410" in lines:
            self._moves.clear()
            self._dropping_until = time.monotonic() + 1 / self.speed
        if "M112" in lines:
            self.lines.append("M112")
            self._clear()
            self.killed = True
            self._say("Error:Printer halted. kill() called!")

    def _obey(self, line):
        if not line:
            return
        if framed := re.fullmatch(r"(N(\d+) (.*))\*(\d+)", line):
            whole, number, line, checksum = framed.groups()
            damaged = int(checksum) != reduce(xor, whole.encode()) or (self.refuses and self.refuses in line)
            if damaged or (int(number) != self._number + 1 and "M110" not in line):
                last = self._number
                self._say(f"Error:checksum mismatch, Last Line: {last}", f"Resend: {last + 1}", "ok")
                return
            self._number = int(number)
        self.lines.append(line)
        code, *words = line.split()
        if code == "G1":
            yield from self._plan(line)
            to = self._moves[-1][0]
            to.update({axis: max(value, self.lowest) for axis, value in to.items()})
            if time.monotonic() < self._dropping_until:
                self._moves.clear()
        elif code in ("M400", "M410"):
            while self._moves or time.monotonic() < self._dropping_until:
                yield
        elif code == "G28":
            yield from self._home()
        elif code == "M114":
            at = self._moves[-1][0] if self._moves else self.position
            self._say(" ".join(f"{axis}:{value:.2f}" for axis, value in at.items()) + " E:0.00 Count X:0 Y:0")
        elif code == "M115":
            self._say("FIRMWARE_NAME:Marlin 2.1.2", f"Cap:EMERGENCY_PARSER:{int(self.emergency_parser)}")
        elif code in ("M42", "M140"):  # at once, whatever is buffered
            self.outputs[code] = line
            if "S0" in words:
                del self.outputs[code]
        elif code not in ("G90", "M84", "M110"):
            self._say(f'echo:Unknown command: "{line}"')
        self._say("ok")
