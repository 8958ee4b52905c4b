"""Recognition that starts at the first pause, and whose words decide when the utterance is over.

A sentence that sounds complete is handed over at the segmenter's `Lull`, and taken back if the cook goes on.
A plainly unfinished one is held until the `Quiet`, and joined to whatever is said before that. Any other goes
at the `End`. All of this follows the order of the events, so a slow board decides as a fast one does.
"""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from robot.asr.engine import Recogniser
from robot.audio.frames import RATE
from robot.audio.segmenter import Audio, End, Lull, Pause, Quiet, SpeechEvent, Utterance
from robot.config import SegmenterConfig
from robot.italian.words import is_unfinished
from robot.language.kitchen_model import shipped_kitchen_model
from robot.language.transcript import Transcript

# Counted in utterances and not in seconds, so a slow board is late but never deaf.
MAX_BACKLOG = 4
# For the same reason, the deadline is a multiple of this machine's usual time.
_DEADLINE_PACES = 8
MIN_DEADLINE_SECONDS = 5.0
_COMPLETE_END_CHANCE = 0.1


@dataclass(frozen=True)
class Recognised:
    utterance: Utterance
    transcript: Transcript | None  # None if it was dropped to catch up
    recognition_seconds: float
    late: bool = False  # the cook will have moved on, so it must not be acted on
    settled_s: float = 0.0  # until then it may be taken back, and any sound of ours would pass for the cook's

    @property
    def text(self) -> str:
        return self.transcript.text if self.transcript else ""


class Transcriber:
    """`put` takes the segmenter's events from one thread, and `work` runs on another."""

    def __init__(
        self,
        recogniser: Recogniser,
        config: SegmenterConfig,
        on_recognised: Callable[[Recognised], None],
        on_resumed: Callable[[], None],
        on_pause: Callable[[Recognised], None] = lambda _: None,
    ) -> None:
        """`on_resumed` takes back the last result. The whole utterance follows.

        `on_pause` sees the words so far at each pause, before anything is handed over.
        """
        self._on_pause = on_pause
        self._recogniser, self._on_recognised, self._on_resumed = recogniser, on_recognised, on_resumed
        self._max_samples = config.max_seconds * RATE
        self._kitchen = shipped_kitchen_model()
        self._events: deque[SpeechEvent] = deque()  # an event leaves once it has been handled
        self._changed = threading.Condition()
        self._closed = False
        self._at_pause: Recognised | None = None
        self._handed_over = False  # at the lull
        self._unfinished: Recognised | None = None
        self._pace: float | None = None  # seconds of work for a second of audio
        self.busy_since: float | None = None

    def put(self, event: SpeechEvent) -> None:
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

    def _handle(self, event: SpeechEvent, later: list[SpeechEvent]) -> None:
        behind = sum(isinstance(other, End) for other in (event, *later)) > MAX_BACKLOG
        match event:
            case Audio(samples):
                self._take_back()
                self._at_pause = None
                if not behind:
                    self._recogniser.feed(samples)
            case Pause(utterance):
                if all(isinstance(other, Lull) for other in later):
                    self._at_pause = self._recognise(self._whole(utterance), self._speech_resumed)
                    if self._at_pause:
                        self._on_pause(self._at_pause)
            case Lull(utterance, settled_s):
                if not later and self._at_pause and self._sounds_complete(self._at_pause.text):
                    self._handed_over = True
                    self._on_recognised(
                        replace(self._at_pause, utterance=self._whole(utterance), settled_s=settled_s)
                    )
            case End(utterance):
                self._end(self._whole(utterance), behind)
            case Quiet():
                if self._unfinished:
                    self._finish(self._unfinished)

    def _end(self, utterance: Utterance, behind: bool) -> None:
        if utterance.gap:  # What was lost may have been the rest of it.
            self._take_back()
        result = self._at_pause or (None if behind else self._recognise(utterance))
        result, self._at_pause = replace(result or Recognised(utterance, None, 0), utterance=utterance), None
        if is_unfinished(result.text) and not (utterance.gap or utterance.capped):
            self._unfinished = result
        else:
            self._finish(result)

    def _finish(self, result: Recognised) -> None:
        if not self._handed_over:
            self._on_recognised(result)
        self._handed_over, self._unfinished = False, None
        self._recogniser.reset()

    def _take_back(self) -> None:
        if self._handed_over:
            self._handed_over = False
            self._on_resumed()

    def _sounds_complete(self, text: str) -> bool:
        return (
            bool(text) and not is_unfinished(text) and self._kitchen.end_chance(text) > _COMPLETE_END_CHANCE
        )

    def _whole(self, rest: Utterance) -> Utterance:
        """With the unfinished words before it, if there are any."""
        if not self._unfinished:
            return rest
        first = self._unfinished.utterance
        samples = np.concatenate([first.samples, rest.samples])
        capped = rest.capped or len(samples) > self._max_samples
        return replace(
            rest,
            samples=samples[-round(self._max_samples) :],
            first_sample_s=first.first_sample_s,
            start_s=first.start_s,
            capped=capped,
            has_vowel=first.has_vowel or rest.has_vowel,
        )

    def _speech_resumed(self) -> bool:
        """Since the pause that is being recognised."""
        with self._changed:
            following = (event for event in list(self._events)[1:] if not isinstance(event, Lull))
            return isinstance(next(following, None), Audio)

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
