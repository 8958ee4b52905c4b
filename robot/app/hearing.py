"""From the microphone to a transcript: one thread cuts the audio and spots a stop, and one recognises."""

import math
import time
from collections.abc import Callable, Iterable, Iterator

from robot.app.exchanges import Exchange
from robot.app.listener import Heard
from robot.app.live import LiveAssistant
from robot.asr.engine import Recogniser
from robot.asr.outcry import Outcries, credible, may_hold_a_cry
from robot.asr.stop_word import StopSpotter
from robot.asr.transcriber import Recognised, Transcriber
from robot.audio.frames import FRAME_SECONDS, Frame
from robot.audio.microphone import STALE_SECONDS, MicrophoneBack, MicrophoneLost
from robot.audio.segmenter import Audio, Lull, Segmenter, SpeechEvent
from robot.config import SegmenterConfig
from robot.dialogue.inputs import Continued, Flaw, Missed
from robot.events import Event

Sound = Frame | MicrophoneLost | MicrophoneBack
_GATHER_SECONDS = 0.08


class Hearing:
    def __init__(
        self,
        config: SegmenterConfig,
        recogniser: Recogniser,
        assistant: LiveAssistant,
        emit: Callable[[Event], None],
        on_exchange: Callable[[Exchange], None],
    ) -> None:
        self._recogniser, self._assistant = recogniser, assistant
        self._emit, self._on_exchange, self._clock = emit, on_exchange, assistant.clock
        self.segmenter = Segmenter(config)
        self._spotter, self._outcries = StopSpotter(), Outcries()
        self.transcriber = Transcriber(
            recogniser, config, self._recognised, lambda: assistant.inbox.post(Continued()), self._paused
        )
        self.listening_since: float | None = None
        self._frame_at = time.monotonic()
        self._overruns = 0
        self._stopped_s = -math.inf  # the start of the last utterance that it stopped on
        self._closed = False

    @property
    def has_audio(self) -> bool:
        return time.monotonic() - self._frame_at < STALE_SECONDS

    def close(self) -> None:
        self._closed = True
        self.transcriber.close()

    def listen(self, sounds: Iterable[Sound], catch_up: Callable[[], None] | None) -> None:
        """With `catch_up`, the sounds are not live, and each utterance is carried out before more is read."""
        for sound in sounds if catch_up else self._in_bursts(sounds):
            if self._closed:
                return
            if isinstance(sound, Frame):
                self.hear(sound, catch_up)
            else:
                for event in self.segmenter.flush(gap=True):
                    self._speech(event)
                self._assistant.set_hearing(isinstance(sound, MicrophoneBack))
        for event in self.segmenter.flush():
            self._speech(event)
        self.transcriber.wait_idle()

    def hear(self, frame: Frame, catch_up: Callable[[], None] | None) -> None:
        self._clock.reached(frame.time_s + FRAME_SECONDS)
        if frame.lost_seconds and self.has_audio:  # A longer loss has been reported as such.
            self._overruns += 1
            self._emit(Event("overrun", self._clock(), {"count": self._overruns}))
        self._frame_at = self.listening_since = time.monotonic()
        self.segmenter.wary = self._assistant.moving
        for event in self.segmenter.push(frame):
            if catch_up and isinstance(event, Lull):  # Nobody is waiting for a head start.
                continue
            self._speech(event)
            if catch_up and not isinstance(event, Audio):
                self.listening_since = None
                self.transcriber.wait_idle()
                catch_up()
        self.listening_since = None

    def _in_bursts(self, sounds: Iterable[Sound]) -> Iterator[Sound]:
        """While nobody speaks, lets a few frames gather: waking for each one costs more than hearing it."""
        asked_at, gathered_until_s = time.monotonic(), 0.0
        for sound in sounds:
            idle = time.monotonic() - asked_at > FRAME_SECONDS / 10 and not self.segmenter.in_utterance
            # On a busy core any frame may seem awaited, so each rest needs more audio than it lasts.
            if idle and isinstance(sound, Frame) and sound.time_s > gathered_until_s:
                self._clock.reached(sound.time_s + FRAME_SECONDS)
                gathered_until_s = sound.time_s + _GATHER_SECONDS + FRAME_SECONDS / 2
                time.sleep(_GATHER_SECONDS)
            yield sound
            asked_at = time.monotonic()

    def _speech(self, event: SpeechEvent) -> None:
        assistant, start_s = self._assistant, self.segmenter.speech_start_s
        # A short word is to be expected after a question, and may be its own while it speaks.
        wary = assistant.moving and assistant.state != "asking" and not assistant.has_sounded_since(start_s)
        if self._spotter.hear(event, wary):
            self._stop(start_s)
        self.transcriber.put(event)

    def _paused(self, result: Recognised) -> None:
        start_s = result.utterance.start_s
        cries = result.transcript and may_hold_a_cry(credible(result.transcript, result.utterance))
        if cries and self._assistant.moving and self._stopped_s < start_s:
            self._stop(start_s)

    def _stop(self, start_s: float) -> None:
        self._stopped_s = start_s
        self._assistant.stop(start_s)

    def _recognised(self, result: Recognised) -> None:
        utterance = result.utterance
        if result.transcript is None:
            self._assistant.inbox.post(Missed())
        elif not self._closed:
            flaw: Flaw | None = (
                "too long" if utterance.capped else "damaged" if utterance.gap or result.late else None
            )
            transcript, start_s = credible(result.transcript, utterance), utterance.start_s
            outcry = None if self._assistant.has_sounded_since(start_s) else self._outcries.judge(utterance)
            response = self._assistant.hear(
                Heard(transcript, start_s, utterance.end_s, flaw, result.settled_s, outcry=outcry)
            )
            self._on_exchange(Exchange(**vars(response), recognised=result))
        self._recogniser.expect(self._assistant.expected_words())
