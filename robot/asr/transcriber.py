"""Recognition that starts at the first pause, so that the text is ready when the utterance ends."""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace

from robot.asr.engine import Recogniser
from robot.audio.frames import RATE
from robot.audio.segmenter import Audio, End, Event, Pause, Utterance
from robot.italian.words import is_unfinished
from robot.language.transcript import Transcript

# Counted in utterances and not in seconds, so a slow board is late but never deaf.
MAX_BACKLOG = 4
# For the same reason, the deadline is a multiple of this machine's usual time.
_DEADLINE_PACES = 8
MIN_DEADLINE_SECONDS = 5.0


@dataclass(frozen=True)
class Recognised:
    utterance: Utterance
    transcript: Transcript | None  # None if it was dropped to catch up
    recognition_seconds: float
    late: bool = False  # the cook will have moved on, so it must not be acted on


class Transcriber:
    """`put` takes the segmenter's events from one thread, and `work` runs on another."""

    def __init__(
        self,
        recogniser: Recogniser,
        on_recognised: Callable[[Recognised], None],
        on_unfinished: Callable[[Utterance], None],
    ) -> None:
        self._recogniser, self._on_recognised, self._on_unfinished = recogniser, on_recognised, on_unfinished
        self._events: deque[Event] = deque()  # an event leaves once it has been handled
        self._changed = threading.Condition()
        self._closed = False
        self._early: Recognised | None = None
        self._pace: float | None = None  # seconds of work for a second of audio
        self.busy_since: float | None = None

    def put(self, event: Event) -> None:
        with self._changed:
            self._events.append(event)
            self._changed.notify_all()

    def wait_idle(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._events or self._closed)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._events or self._closed)
                if self._closed:
                    return
                event, *later = self._events
            self.busy_since = time.monotonic()
            self._handle(event, later)
            self.busy_since = None
            with self._changed:
                self._events.popleft()
                self._changed.notify_all()

    def _handle(self, event: Event, later: list[Event]) -> None:
        behind = sum(isinstance(other, End) for other in (event, *later)) > MAX_BACKLOG
        match event:
            case Audio(samples):
                if not behind:
                    self._recogniser.feed(samples)
            case Pause(utterance):
                self._early = None if later else self._recognise(utterance, self._speech_resumed)
                if self._early and self._early.transcript and is_unfinished(self._early.transcript.text):
                    self._on_unfinished(utterance)
            case End(utterance, spoke_after_pause):
                early = None if spoke_after_pause else self._early
                result = early or (None if behind else self._recognise(utterance))
                self._early = None
                self._on_recognised(replace(result or Recognised(utterance, None, 0), utterance=utterance))
                self._recogniser.reset()

    def _speech_resumed(self) -> bool:
        """Since the pause that is being recognised."""
        with self._changed:
            return len(self._events) > 1 and isinstance(self._events[1], Audio)

    def _recognise(self, utterance: Utterance, outdated: Callable[[], bool] = bool) -> Recognised | None:
        start = time.monotonic()
        transcript = self._recogniser.transcribe(utterance.samples, outdated)
        if outdated():
            return None
        seconds = time.monotonic() - start
        pace = seconds / (1 + len(utterance.samples) / RATE)
        usual = pace if self._pace is None else self._pace
        self._pace = 0.7 * usual + 0.3 * pace
        late = seconds > MIN_DEADLINE_SECONDS and pace > _DEADLINE_PACES * usual
        return Recognised(utterance, transcript, seconds, late)
