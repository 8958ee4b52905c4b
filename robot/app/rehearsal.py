"""The assistant and the simulated arm in virtual time, with no threads: hours pass in a millisecond."""

from collections import deque
from collections.abc import Callable
from typing import Any

from firmware_bridge import VirtualLink
from robot.app.assistant import Assistant, World
from robot.app.listener import Heard
from robot.config import Config
from robot.dialogue.inputs import Input, Tick
from robot.events import Board, Event
from robot.language.understanding import Understander
from robot.voice.voice import SilentVoice, Voice


class Rehearsal:
    """Time stands still between calls. The keywords are those of `VirtualLink`."""

    def __init__(
        self,
        config: Config,
        understander: Understander,
        emit: Callable[[Event], None],
        attentive: bool = True,
        voice: Voice | None = None,
        **simulation: Any,
    ) -> None:
        self._inbox: deque[Input] = deque()
        self.link = VirtualLink(self._inbox.append, **simulation)
        world = World(self.link, voice or SilentVoice(), self.clock, emit, self._inbox.append)
        self.assistant = Assistant(config, understander, world, attentive)
        self.conversation = self.assistant.conversation
        self.take(Tick())

    def clock(self, stamp: float | None = None) -> float:
        return self.link.now if stamp is None else stamp

    @property
    def state(self) -> str:
        return self.conversation.state

    def board(self) -> Board:
        return self.conversation.board(self.link.now)

    def take(self, item: Input) -> None:
        self._inbox.append(item)
        self._drain()

    def hear(self, heard: Heard) -> None:
        self.assistant.hear(heard)
        self._drain()

    def let_pass(self, seconds: float) -> None:
        end_s = self.link.now + seconds
        self._step(end_s)
        while self.link.now < end_s:
            self._step(end_s)

    def let_the_arm_finish(self) -> None:
        self._drain()
        while self.conversation.busy:
            self._step(float("inf"))

    def _step(self, until_s: float) -> None:
        self._drain()
        self.link.advance(min(until_s, self.conversation.due_s))
        self.take(Tick())

    def _drain(self) -> None:
        while self._inbox:
            self.assistant.take(self._inbox.popleft())
