"""The assistant in real time: the link's threads, the inbox's thread, and the stop that waits for neither."""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from firmware_bridge import Cause, Command, Link, Refused, SimulatedArm, Ticket
from robot.app.assistant import Assistant, World
from robot.app.clock import InputClock
from robot.app.exchanges import Response
from robot.app.inbox import Inbox
from robot.app.listener import Heard
from robot.app.timer_file import TimerFile
from robot.config import Config
from robot.dialogue import State
from robot.dialogue.inputs import Input, Kept, MicrophoneChanged, StopSpotted, Tick
from robot.errors import UserError
from robot.events import Board, Event, Status
from robot.language.understanding import Understander
from robot.voice.voice import Voice

STALL_SECONDS = 5.0  # of listening or the conversation; short, since "stop" may go unheard meanwhile
_COUNTDOWN_SECONDS = 1.0  # between boards, while something on them runs
_POLL_SECONDS = 0.005  # only while a file waits for the arm
_SIM_FAST_FORWARD = 2000.0


class StoppableLink(Link):
    """Takes no motion or lighting between a stop and the conversation's hearing of it."""

    def __init__(self, port: str, inbox: Inbox) -> None:
        super().__init__(port, inbox.post)
        self._inbox, self._gate, self._unheard_stops = inbox, threading.Lock(), 0

    def stop_and_tell(self, stop: StopSpotted) -> None:
        with self._gate:
            self._unheard_stops += 1
            self._inbox.post(stop)  # ahead of the arm's word on it
            self.stop()

    def stop_was_heard(self) -> None:
        with self._gate:
            self._unheard_stops -= 1

    def send(self, command: Command) -> Ticket:
        with self._gate:
            if self._unheard_stops:
                raise Refused(Cause.STOP)
            return super().send(command)

    def set_heat(self, heater: int, level: int, degrees: int | None = None, *, light: bool = False) -> None:
        with self._gate:
            if self._unheard_stops and light:
                raise Refused(Cause.STOP)
            super().set_heat(heater, level, degrees, light=light)


@dataclass(frozen=True)
class _Published:
    """What other threads may read of the conversation."""

    state: State
    moving: bool
    board: Board
    kept: Kept
    expected_words: list[str]


class LiveAssistant:
    """Its methods may be called from any thread. `on_failure` is told if the conversation raises."""

    def __init__(
        self,
        config: Config,
        understander: Understander,
        voice: Voice,
        port: str,
        emit: Callable[[Event], None],
        on_failure: Callable[[BaseException], None],
        attentive: bool,
        timer_file: TimerFile | None = None,
    ) -> None:
        self.clock, self.inbox = InputClock(), Inbox()
        self.link = StoppableLink(port, self.inbox)
        world = World(self.link, voice, self.clock, emit, self.inbox.post)
        self._assistant = Assistant(config, understander, world, attentive)
        self._timer_file, self._on_failure = timer_file, on_failure
        self._thread = threading.Thread(target=self._converse, name="conversation", daemon=True)
        self._publish()

    def open(self, wait_for_the_arm: bool = True) -> None:
        self.link.open(wait=wait_for_the_arm)

    def start(self, with_kept_timers: bool = True) -> None:
        if self._timer_file and with_kept_timers:
            self._assistant.take(self._timer_file.load(self.clock()))
        self._thread.start()

    def close(self) -> None:
        """Leaves the arm still and cold. What that cuts short is reported, and told after the next start."""
        kept = self._published.kept
        self.link.close()
        self.inbox.close()
        if self._thread.is_alive():
            self._thread.join(1)
        if self._timer_file and self._thread.ident:
            self._timer_file.save(kept, self.clock())

    @property
    def state(self) -> State:
        return self._published.state

    @property
    def moving(self) -> bool:
        return self._published.moving

    def has_sounded_since(self, time_s: float) -> bool:
        return self._assistant.has_sounded_since(time_s)

    def board(self) -> Board:
        return self._published.board

    def expected_words(self) -> list[str]:
        return self._published.expected_words

    def status(self) -> Status:
        arm, board = self.link.state, self.board()
        notes = {"heat on": arm.heat_on, "timer running": board.times, "wired stop engaged": arm.wired_stop}
        motion = "not connected" if self.link.arm is None else "moving" if arm.moving else "still"
        return Status(
            self.state, ", ".join([motion, *(note for note, holds in notes.items() if holds)]), board
        )

    def hear(self, heard: Heard) -> Response:
        return self.inbox.call(lambda: self._assistant.hear(heard))

    def stop(self, start_s: float) -> None:
        """The frame is written before this returns."""
        self.link.stop_and_tell(StopSpotted(start_s + self._assistant.skipped_s))

    def set_hearing(self, hearing: bool) -> None:
        """The arm is held while "stop" cannot be heard."""
        if hearing:
            self.link.release()
        self.inbox.post(MicrophoneChanged(hearing))
        if not hearing:
            self.link.hold()

    def supervise(self) -> None:
        """Raises once the conversation or the link has hung. A slow disk delays the caller, and no order."""
        if (since := self.inbox.busy_since) and time.monotonic() - since > STALL_SECONDS:
            raise UserError(f"the conversation has hung for {STALL_SECONDS:.0f} s")
        if not self.link.alive:
            raise UserError("the link to the arm has stopped working")
        if self._timer_file:
            self._timer_file.save(self._published.kept, self.clock())

    def catch_up(
        self, sim: SimulatedArm | None, patience_seconds: float = math.inf, to_the_end: bool = False
    ) -> None:
        """Waits until the arm has nothing left to do.

        A simulated arm is run fast, and skips each wait that has steps behind it, or with `to_the_end` any.
        """
        deadline = time.monotonic() + patience_seconds
        if sim:
            sim.speed = _SIM_FAST_FORWARD
        while time.monotonic() < deadline:
            arm_is_idle = self.link.wait_idle(_POLL_SECONDS)
            if arm_is_idle and self.inbox.call(lambda: self._has_caught_up(sim is not None, to_the_end)):
                break
            time.sleep(_POLL_SECONDS if arm_is_idle and not sim else 0)
        if sim:
            sim.speed = 1.0

    def _has_caught_up(self, skips: bool, to_the_end: bool) -> bool:
        conversation = self._assistant.conversation
        waiting = conversation.busy or (skips and conversation.has_time_to_run_out(to_the_end))
        if waiting and skips and not conversation.awaits_the_arm:
            self._assistant.skipped_s += max(conversation.due_s - self._assistant.now_s, 0)
            self._assistant.take(Tick())
        return not (waiting or conversation.awaits_the_arm)

    def _converse(self) -> None:
        try:
            self.inbox.work(self._take, self._publish)
        except Exception as error:  # noqa: BLE001 - raised again by the supervising thread
            self._on_failure(error)

    def _take(self, item: Input) -> None:
        self._assistant.take(item)
        if isinstance(item, StopSpotted):
            self.link.stop_was_heard()

    def _publish(self) -> float:
        conversation, now_s = self._assistant.conversation, self._assistant.now_s
        board = conversation.board(now_s)
        self._published = _Published(
            conversation.state,
            conversation.moving,
            board,
            conversation.to_keep(),
            conversation.expected_words(),
        )
        return min(conversation.due_s - now_s, _COUNTDOWN_SECONDS if board.times or board.plans else math.inf)
