"""Wires the stages together, and owns their threads.

One thread listens: it cuts the audio into utterances and watches for the stop word. One recognises.
The link's own thread brings the arm's events. The caller's thread keeps time and supervises. The
conversation is entered by one of them at a time.
"""

import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import firmware_bridge
from firmware_bridge import SimulatedArm
from robot.app.clock import InputClock
from robot.app.exchanges import Exchange, NotingLink
from robot.asr.engine import Recogniser
from robot.asr.stop_word import StopSpotter
from robot.asr.transcriber import Recognised, Transcriber
from robot.audio.frames import FRAME_SECONDS, Frame
from robot.audio.microphone import STALE_SECONDS, MicrophoneBack, MicrophoneLost
from robot.audio.segmenter import Audio, Pause, Segmenter, Utterance
from robot.audio.segmenter import Event as SpeechEvent
from robot.config import Config
from robot.dialogue import Conversation
from robot.errors import UserError
from robot.events import Event, Status
from robot.language.understanding import Understander
from robot.voice.voice import Voice

Sound = Frame | MicrophoneLost | MicrophoneBack
TICK_SECONDS = 0.1
_RECOGNITION_STALL_SECONDS = 60.0
_STALL_SECONDS = 5.0  # of listening or the conversation; short, since "stop" may go unheard meanwhile
_LAST_MOTION_SECONDS = 10.0  # once a file has ended, nothing listens for "stop"
_GATHER_SECONDS = 0.08
_SIM_FAST_FORWARD = 2000.0


@dataclass(frozen=True)
class Stages:
    recogniser: Recogniser
    understander: Understander
    voice: Voice
    port: str
    sim: SimulatedArm | None = None  # the arm behind the port, if its clock can be run faster


class Loop:
    """Load the stages first: a long pause of the interpreter makes an arm on an open link turn itself off."""

    def __init__(
        self,
        config: Config,
        stages: Stages,
        emit: Callable[[Event], None],
        attentive: bool,
        on_exchange: Callable[[Exchange], None] = lambda _: None,
    ) -> None:
        self._config, self._stages, self._show, self._on_exchange = config, stages, emit, on_exchange
        self._recent_events: deque[Event] = deque(maxlen=64)
        self._frame_at = self._ticked_at = time.monotonic()
        self._listening_since: float | None = None
        self.clock = InputClock()
        self.segmenter = Segmenter(config.segmenter)
        self._spotter = StopSpotter()
        self._transcriber = Transcriber(stages.recogniser, self._recognised, self._unfinished)
        self._turn = threading.RLock()
        self._outcome: queue.SimpleQueue[BaseException | None] = queue.SimpleQueue()
        self._closed = False
        self._utterances_heard = self._overruns = 0
        self._paused_on: Utterance | None = None
        self._sim = stages.sim
        self.link = NotingLink(stages.port, self._arm_event)
        self.conversation = Conversation(
            config, stages.understander, self.link, stages.voice, self._emit, self.clock, attentive
        )

    def run(
        self,
        sounds: Iterable[Sound],
        live: bool,
        on_tick: Callable[[], None] = lambda: None,
        arm_may_be_absent: bool = False,
    ) -> None:
        """Until the sounds end or a stage fails. Either way the arm is left still and cold.

        Unless `live`, each utterance is carried out before more is read. `on_tick` is called ten times a
        second, for as long as every stage is alive.
        """
        try:
            self.link.open(wait=not arm_may_be_absent)
            self._ticked_at = time.monotonic()
            self._stages.recogniser.expect(self.conversation.expected_words())
            self._emit(Event("listening", self.clock(), {"state": self.conversation.state}))
            self._start("recognition", self._transcriber.work)
            self._start("listening", lambda: self._listen(sounds, live))
            while True:
                try:
                    if error := self._outcome.get(timeout=TICK_SECONDS):
                        raise error
                    return
                except queue.Empty:
                    if self._supervise():
                        on_tick()
        finally:
            self._closed = True
            self._transcriber.close()
            self.link.close()

    def fail(self, error: BaseException) -> None:
        """Ends the run, from any thread."""
        self._outcome.put(error)

    @property
    def hearing(self) -> bool:
        return time.monotonic() - self._frame_at < STALE_SECONDS

    def status(self) -> Status:
        arm = self.link.state
        notes = {"heat on": arm.heat_on, "timer running": arm.timers, "wired stop engaged": arm.wired_stop}
        motion = "not connected" if self.link.arm is None else "moving" if arm.moving else "still"
        described = ", ".join([motion, *(note for note, holds in notes.items() if holds)])
        return Status(
            self.segmenter.level_dbfs, self.segmenter.in_utterance, self.conversation.state, described
        )

    def _emit(self, event: Event) -> None:
        self._recent_events.append(event)
        self._show(event)

    def _start(self, name: str, job: Callable[[], None]) -> None:
        def report() -> None:
            try:
                job()
            except Exception as error:  # noqa: BLE001 - raised again by the supervising thread
                self.fail(error)
            else:
                self._outcome.put(None)

        threading.Thread(target=report, name=name, daemon=True).start()

    def _supervise(self) -> bool:
        """Whether the conversation could be entered. Raises once a stage has hung."""
        for stage, since, limit_seconds in (
            ("the conversation", self._ticked_at, _STALL_SECONDS),
            ("listening", self._listening_since, _STALL_SECONDS),
            ("recognition", self._transcriber.busy_since, _RECOGNITION_STALL_SECONDS),
        ):
            if since and time.monotonic() - since > limit_seconds:
                raise UserError(f"{stage} has hung for {limit_seconds:.0f} s")
        if not self.link.alive:
            raise UserError("the link to the arm has stopped working")
        if not self._turn.acquire(timeout=TICK_SECONDS):
            return False
        try:
            self.conversation.tick()
        finally:
            self._turn.release()
        self._ticked_at = time.monotonic()
        return True

    def _in_bursts(self, sounds: Iterable[Sound]) -> Iterator[Sound]:
        """While nobody speaks, lets a few frames gather: waking for each one costs more than hearing it."""
        asked_at, gathered_until_s = time.monotonic(), 0.0
        for sound in sounds:
            idle = time.monotonic() - asked_at > FRAME_SECONDS / 10 and not self.segmenter.in_utterance
            # On a busy core any frame may seem awaited, so each rest needs more audio than it lasts.
            if idle and isinstance(sound, Frame) and sound.time_s > gathered_until_s:
                self.clock.reached(sound.time_s + FRAME_SECONDS)
                gathered_until_s = sound.time_s + _GATHER_SECONDS + FRAME_SECONDS / 2
                time.sleep(_GATHER_SECONDS)
            yield sound
            asked_at = time.monotonic()

    def _listen(self, sounds: Iterable[Sound], live: bool) -> None:
        for sound in self._in_bursts(sounds) if live else sounds:
            if self._closed:
                return
            if isinstance(sound, Frame):
                self.clock.reached(sound.time_s + FRAME_SECONDS)
                if sound.lost_seconds and self.hearing:  # A longer loss has been reported as such.
                    self._overruns += 1
                    self._emit(Event("overrun", self.clock(), {"count": self._overruns}))
                self._frame_at = self._listening_since = time.monotonic()
                for event in self.segmenter.push(sound):
                    self._speech(event)
                    if not live and not isinstance(event, Audio):
                        self._listening_since = None
                        self._catch_up()
                self._listening_since = None
            else:
                for event in self.segmenter.flush(gap=True):
                    self._speech(event)
                with self._turn:
                    self.conversation.set_hearing(isinstance(sound, MicrophoneBack))
        for event in self.segmenter.flush():
            self._speech(event)
        self._catch_up(_LAST_MOTION_SECONDS)

    def _speech(self, event: SpeechEvent) -> None:
        self._paused_on = event.utterance if isinstance(event, Pause) else None
        if self._spotter.hear(event):
            self._stop(self.segmenter.speech_start_s)
        self._transcriber.put(event)

    def _stop(self, start_s: float) -> None:
        heard = self._utterances_heard
        self.link.stop()
        with self._turn:
            if self._utterances_heard != heard:  # an earlier order may have slipped in behind the stop
                self.link.stop()
            self.conversation.stop_heard(start_s)

    def _unfinished(self, utterance: Utterance) -> None:
        if utterance is self._paused_on:
            self.segmenter.wait_longer(self._config.segmenter.unfinished_seconds)

    def _recognised(self, result: Recognised) -> None:
        utterance, exchange = result.utterance, None
        with self._turn:
            if result.transcript is None:
                self.conversation.missed()
            elif not self._closed:
                damaged = utterance.gap or utterance.capped or result.late
                self._recent_events.clear()
                began_s, asking = self.clock(), self.conversation.state == "asking"
                heard = self.conversation.hear(result.transcript, utterance.start_s, utterance.end_s, damaged)
                events, now_s = tuple(self._recent_events), self.clock()
                sent = self.link.take_notes()
                exchange = Exchange(result, heard, events, sent, now_s - began_s, now_s, asking)
                self._utterances_heard += 1
            expected = self.conversation.expected_words()
        if exchange:
            self._on_exchange(exchange)
        self._stages.recogniser.expect(expected)

    def _arm_event(self, event: firmware_bridge.LinkEvent) -> None:
        try:
            with self._turn:
                self.conversation.arm_event(event)
        except Exception as error:  # noqa: BLE001 - raised again by the supervising thread
            self.fail(error)

    def _catch_up(self, patience_seconds: float | None = None) -> None:
        self._transcriber.wait_idle()
        with self._fast_forward():
            self.link.wait_idle(patience_seconds, timers=self._sim is not None)

    @contextmanager
    def _fast_forward(self) -> Iterator[None]:
        if self._sim:
            self._sim.speed = _SIM_FAST_FORWARD
        yield
        if self._sim:
            self._sim.speed = 1.0
