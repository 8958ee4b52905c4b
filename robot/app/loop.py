"""Starts the threads of a run, and supervises them from the caller's."""

import queue
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from firmware_bridge import SimulatedArm
from robot.app.exchanges import Exchange
from robot.app.hearing import Hearing, Sound
from robot.app.live import STALL_SECONDS, LiveAssistant
from robot.app.timer_file import TimerFile
from robot.asr.engine import Recogniser
from robot.config import Config
from robot.errors import UserError
from robot.events import Event, Status
from robot.language.understanding import Understander
from robot.voice.voice import Voice

TICK_SECONDS = 0.1
_RECOGNITION_STALL_SECONDS = 60.0
_LAST_MOTION_SECONDS = 10.0  # once a file has ended, nothing listens for "stop"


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
        timer_file: TimerFile | None = None,
    ) -> None:
        self._stages, self._emit = stages, emit
        self._outcome: queue.SimpleQueue[BaseException | None] = queue.SimpleQueue()
        self.assistant = LiveAssistant(
            config, stages.understander, stages.voice, stages.port, emit, self.fail, attentive, timer_file
        )
        self.link, self.clock = self.assistant.link, self.assistant.clock
        self._hearing = Hearing(config.segmenter, stages.recogniser, self.assistant, emit, on_exchange)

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
        assistant = self.assistant
        try:
            assistant.open(wait_for_the_arm=not arm_may_be_absent)
            self._stages.recogniser.expect(assistant.expected_words())
            self._emit(Event("listening", self.clock(), {"state": assistant.state}))
            assistant.start()
            self._start("recognition", self._hearing.transcriber.work)
            self._start("listening", lambda: self._listen(sounds, live))
            while True:
                try:
                    if error := self._outcome.get(timeout=TICK_SECONDS):
                        raise error
                    return
                except queue.Empty:
                    self._supervise()
                    on_tick()
        finally:
            self._hearing.close()
            assistant.close()

    def fail(self, error: BaseException) -> None:
        """Ends the run, from any thread."""
        self._outcome.put(error)

    @property
    def hearing(self) -> bool:
        return self._hearing.has_audio

    def status(self) -> Status:
        segmenter = self._hearing.segmenter
        return replace(
            self.assistant.status(), level_dbfs=segmenter.level_dbfs, speech=segmenter.in_utterance
        )

    def _listen(self, sounds: Iterable[Sound], live: bool) -> None:
        sim = self._stages.sim
        self._hearing.listen(sounds, None if live else lambda: self.assistant.catch_up(sim))
        self.assistant.catch_up(sim, _LAST_MOTION_SECONDS, to_the_end=True)

    def _start(self, name: str, job: Callable[[], None]) -> None:
        def report() -> None:
            try:
                job()
            except Exception as error:  # noqa: BLE001 - raised again by the supervising thread
                self.fail(error)
            else:
                self._outcome.put(None)

        threading.Thread(target=report, name=name, daemon=True).start()

    def _supervise(self) -> None:
        """Raises once a stage has hung."""
        self.assistant.supervise()
        for stage, since, limit_seconds in (
            ("listening", self._hearing.listening_since, STALL_SECONDS),
            ("recognition", self._hearing.transcriber.busy_since, _RECOGNITION_STALL_SECONDS),
        ):
            if since and time.monotonic() - since > limit_seconds:
                raise UserError(f"{stage} has hung for {limit_seconds:.0f} s")
