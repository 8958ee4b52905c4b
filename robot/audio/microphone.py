"""Live audio as a stream of frames that outlasts an unplugged or frozen microphone."""

import itertools
import threading
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from robot.audio.frames import FRAME_SECONDS, Converter, Frame, to_float32
from robot.audio.portaudio import capture, describe_microphone, list_microphones
from robot.errors import UserError

__all__ = ["Microphone", "MicrophoneBack", "MicrophoneLost", "describe_microphone", "list_microphones"]

BUFFER_SECONDS = 5.0
STALE_SECONDS = 1.0
START_SECONDS = 10.0
_POLL_SECONDS = 0.25
_LEAST_LOSS_SECONDS = 0.001
_MAX_DRIFT = 0.001  # Ten times the error of a poor sound card's clock.
# The shortest Italian syllables last about 100 ms. Losses that come close together may hide one between them.
SYLLABLE_SECONDS, _ADDING_UP_SECONDS = 0.08, 0.3


@dataclass(frozen=True)
class MicrophoneLost:
    """No audio has come for a second, so "stop" cannot be heard."""

    time_s: float


@dataclass(frozen=True)
class MicrophoneBack:
    time_s: float


@dataclass(frozen=True)
class _Block:
    data: bytes
    rate: int
    channels: int
    number: int  # Skips wherever audio was lost.
    arrival: float

    @property
    def seconds(self) -> float:
        return len(self.data) / (2 * self.channels * self.rate)


class _Timeline:
    """Turns blocks into frames that keep to the wall clock, and measures what was lost between them."""

    def __init__(self) -> None:
        self._converter: Converter | None = None
        self._format = (0, 0)
        self._expected = 0
        self._received_s = 0.0
        self._losses: list[tuple[float, float]] = []  # When each recent one ended, and its length.
        self._unreported_s, self._gap = 0.0, False

    def place(self, block: _Block, arrival_s: float, after_outage: bool) -> list[Frame]:
        start_s = arrival_s - block.seconds
        if self._converter and (after_outage or block.number != self._expected):
            # The block may have been delayed too, so this errs on the long side.
            lost_s = max(start_s - self._converter.start_s - self._received_s, _LEAST_LOSS_SECONDS)
            self._converter.start_s += lost_s
            self._note_loss(start_s, lost_s)
            self._gap |= after_outage
            start_s = self._converter.start_s + self._received_s
        if self._converter is None or self._format != (block.rate, block.channels):
            self._converter, self._received_s = Converter(block.rate, max(start_s, 0.0)), 0.0
            self._format = block.rate, block.channels
        self._expected = block.number + 1
        self._received_s += block.seconds
        # A block may be delayed but is never early, so the clock is pulled back fast and forward slowly.
        lag_s = arrival_s - self._converter.start_s - self._received_s
        self._converter.start_s += min(max(lag_s, -block.seconds / 4), _MAX_DRIFT * block.seconds)
        samples = np.frombuffer(block.data, np.int16).reshape(-1, block.channels)
        frames = self._converter.push(to_float32(samples))
        if frames and self._unreported_s:
            frames[0] = replace(frames[0], gap=self._gap, lost_seconds=self._unreported_s)
            self._unreported_s, self._gap = 0.0, False
        return frames

    def _note_loss(self, until_s: float, seconds: float) -> None:
        since_s = until_s - seconds - _ADDING_UP_SECONDS
        self._losses = [*(loss for loss in self._losses if loss[0] > since_s), (until_s, seconds)]
        self._unreported_s += seconds
        self._gap |= sum(length for _, length in self._losses) >= SYLLABLE_SECONDS


class Microphone:
    """Enter it to start capturing, then iterate over it from one thread. `close` may come from any."""

    def __init__(self, name: str, buffer_seconds: float = BUFFER_SECONDS) -> None:
        self.name = name
        # When it is full the oldest audio goes: the newest may hold a "stop".
        self._blocks: deque[_Block] = deque(maxlen=round(buffer_seconds / FRAME_SECONDS))
        self._changed = threading.Condition()
        self._closed = threading.Event()
        self._numbers = itertools.count()
        self._origin: float | None = None
        self._last_arrival = 0.0
        self._failure: UserError | None = None
        # PortAudio's calls block while the sound server is frozen, so only this thread makes them.
        self._keeper = threading.Thread(target=self._keep_open, name="microphone", daemon=True)

    def __enter__(self) -> Self:
        self._keeper.start()
        with self._changed:
            self._changed.wait_for(lambda: self._blocks or self._failure, START_SECONDS)
        if not self._blocks:
            self.close()
            raise self._failure or UserError(f"The microphone {self.name!r} gives no audio")
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
        self._keeper.join(2 * STALE_SECONDS)

    def close(self) -> None:
        self._closed.set()
        with self._changed:
            self._changed.notify_all()

    def now_s(self) -> float:
        """The present, on the frames' clock."""
        return 0.0 if self._origin is None else time.monotonic() - self._origin

    def __iter__(self) -> Iterator[Frame | MicrophoneLost | MicrophoneBack]:
        timeline, lost = _Timeline(), False
        while True:
            block = self._take()
            if self._closed.is_set():
                return
            if block is None:
                if not lost and self._stale():
                    lost = True
                    yield MicrophoneLost(self.now_s())
                continue
            arrival_s = block.arrival - (self._origin or 0.0)
            if lost:
                yield MicrophoneBack(arrival_s)
            yield from timeline.place(block, arrival_s, lost)
            lost = False

    def _take(self) -> _Block | None:
        with self._changed:
            self._changed.wait_for(lambda: self._blocks or self._closed.is_set(), _POLL_SECONDS)
            return self._blocks.popleft() if self._blocks else None

    def _stale(self) -> bool:
        return time.monotonic() - self._last_arrival > STALE_SECONDS

    def _receive(self, data: bytes, rate: int, channels: int, overflowed: bool) -> None:
        now = time.monotonic()
        if overflowed:
            next(self._numbers)
        block = _Block(data, rate, channels, next(self._numbers), now)
        with self._changed:
            if self._origin is None:
                self._origin = now - block.seconds
            self._last_arrival = now
            self._blocks.append(block)
            self._changed.notify_all()

    def _keep_open(self) -> None:
        while not self._closed.is_set():
            try:
                with capture(self.name, self._receive):
                    self._closed.wait(STALE_SECONDS)  # Time for the first block.
                    while not self._stale() and not self._closed.wait(_POLL_SECONDS):
                        pass
            except UserError as error:
                with self._changed:
                    self._failure = error
                    self._changed.notify_all()
                self._closed.wait(STALE_SECONDS)
            if self._origin is not None:
                next(self._numbers)
