"""Seconds since the first sample of input."""

import time


class InputClock:
    """Runs with the wall clock, and jumps ahead when a file is read faster than it was spoken."""

    def __init__(self) -> None:
        self._origin: float | None = None

    def reached(self, position_s: float) -> None:
        origin = time.monotonic() - position_s
        self._origin = origin if self._origin is None else min(self._origin, origin)

    def __call__(self, monotonic: float | None = None) -> float:
        if self._origin is None:
            return 0.0
        return max(0.0, (time.monotonic() if monotonic is None else monotonic) - self._origin)
