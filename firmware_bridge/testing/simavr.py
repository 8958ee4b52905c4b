"""Real firmware on a simulated ATmega328P: a port to talk to, pins to watch and switches to press."""

import subprocess
import tempfile
import threading
from collections import deque
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Self

from ..errors import BridgeError
from .waiting import PATIENCE_SECONDS, wait_until

# Arduino pin numbers, as in kitchen_rig.ino.
HEATER_PIN, MOTOR_PIN, REARM_PIN, STOP_PIN, LATCH_LED_PIN = 4, 5, 6, 7, 13
SERVO_PINS = (8, 9, 10, 11)
_EDGES_KEPT = 10_000  # per pin


@dataclass(frozen=True, slots=True)
class Edge:
    high: bool
    chip_seconds: float  # by the chip's own clock, which a busy computer cannot disturb
    time: float  # time.monotonic()


class SimavrArm:
    """Has the controls of SimulatedArm. Pins are D0 to D13; one that is not driven counts as low."""

    def __init__(self, board: Path, elf: Path) -> None:
        self.heard_chip_seconds = 0.0  # when bytes last reached the chip
        self._edges: list[deque[Edge]] = [deque(maxlen=_EDGES_KEPT) for _ in range(16)]
        self._lock, self._obeyed = threading.Lock(), threading.Semaphore(0)
        self._folder = tempfile.TemporaryDirectory(prefix="aiutocuoco-")
        self.port = f"{self._folder.name}/arm"
        self._process = subprocess.Popen(
            [board, elf, self.port, str(STOP_PIN)], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self._reader = threading.Thread(target=self._read, name="simavr", daemon=True)
        self._reader.start()
        self._await_answer()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._process:
            self._process.terminate()
            self._reader.join()
        self._folder.cleanup()

    def edges(self, pin: int, after: float = 0.0) -> list[Edge]:
        """The pin's changes since the time.monotonic() value `after`."""
        with self._lock:
            return [edge for edge in self._edges[pin] if edge.time >= after]

    def is_high(self, pin: int) -> bool:
        with self._lock:
            return bool(self._edges[pin]) and self._edges[pin][-1].high

    def wait_for_edge(
        self, pin: int, *, high: bool, after: float = 0.0, timeout_seconds: float = PATIENCE_SECONDS
    ) -> Edge:
        """The first such change since `after`, whether it has happened yet or not. Raises TimeoutError."""
        return wait_until(
            lambda: next((edge for edge in self.edges(pin, after) if edge.high == high), None),
            f"pin {pin} to go {'high' if high else 'low'}",
            timeout_seconds,
        )

    def pulses_us(self, pin: int, after: float = 0.0) -> list[float]:
        pairs = pairwise(self.edges(pin, after))
        return [(fall.chip_seconds - rise.chip_seconds) * 1e6 for rise, fall in pairs if rise.high]

    @property
    def moving(self) -> bool:
        """Whether the stirring motor is on."""
        return self.is_high(MOTOR_PIN)

    @property
    def heat_on(self) -> bool:
        return self.is_high(HEATER_PIN)

    def set_input(self, pin: int, *, high: bool) -> None:
        """Holds one of D2 to D7 at a level."""
        self._tell(f"pin {pin} {int(high)}")

    def reset(self) -> None:
        self._tell("reset")

    def unplug(self) -> None:
        """Takes the port away. The board keeps its power, so it has to turn itself off."""
        self._tell("unplug")

    def plug(self) -> None:
        self._tell("plug")

    def trip_wired_stop(self) -> None:
        """Opens the loop and closes it again, which leaves only the latch."""
        self.set_input(STOP_PIN, high=True)
        wait_until(lambda: self.is_high(LATCH_LED_PIN), "the latch to engage")
        self.set_input(STOP_PIN, high=False)

    def rearm(self) -> None:
        wait_until(lambda: self.is_high(LATCH_LED_PIN), "the latch to show")
        self.set_input(REARM_PIN, high=True)
        self.run_for(0.02)
        self.set_input(REARM_PIN, high=False)
        wait_until(lambda: not self.is_high(LATCH_LED_PIN), "the latch to release")
        self.set_input(REARM_PIN, high=True)

    def run_for(self, chip_seconds: float) -> None:
        """Returns once the chip has run that much longer."""
        until = self._tell("") + chip_seconds
        wait_until(lambda: self._tell("") >= until, "the chip's clock")

    def _tell(self, line: str) -> float:
        print(line, file=self._process.stdin, flush=True)
        self._await_answer()
        return self._answered_chip_seconds

    def _await_answer(self) -> None:
        if not self._obeyed.acquire(timeout=PATIENCE_SECONDS):
            raise BridgeError(f"simavr does not answer (exit status {self._process.poll()})")

    def _read(self) -> None:
        for line in self._process.stdout or ():
            match line.split():
                case ["pin", pin, level, chip_seconds, time]:
                    with self._lock:
                        self._edges[int(pin)].append(Edge(level == "1", float(chip_seconds), float(time)))
                case ["heard", chip_seconds]:
                    self.heard_chip_seconds = float(chip_seconds)
                case ["ok", chip_seconds]:
                    self._answered_chip_seconds = float(chip_seconds)
                    self._obeyed.release()
