"""The host's logic and the simulated arm, joined by real frames, with no threads, I/O or wall clock."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ..command import Command
from ..errors import Cause
from ..events import ArmInfo, ArmState, LinkEvent, Ticket
from ..frames import FrameDecoder, encode_frame
from ..host import Host
from ..messages import Message, decode_message
from .model import SimulatedBoard, Simulation


class VirtualLink(SimulatedBoard):
    """An ArmLink that is up when it is made. The keywords are those of `Simulation`.

    The wire takes no time: when a call returns, the arm has answered and every event has been delivered.
    Nor does it count silence, so hours can pass in one step with no heartbeats.
    """

    def __init__(self, on_event: Callable[[LinkEvent], object] = lambda _: None, **simulation: Any) -> None:
        super().__init__(Simulation(**simulation))
        self._on_event, self._decoder = on_event, FrameDecoder()
        self._events: deque[LinkEvent] = deque()
        self._to_arm, self._plugged, self._delivering = b"", True, False
        self._host = Host(self._write, self._events.append, lambda: self.now)
        self._settle()

    @property
    def now(self) -> float:
        return self._simulation.now

    @property
    def due(self) -> float:
        """When the motion ends or a heat limit runs out; infinity if nothing will happen by itself."""
        return min(self._simulation.motion_ends_at, self._protocol.heaters.due)

    def advance(self, until: float) -> None:
        """Moves the clock forward to `until`, or to `due` if that is sooner."""
        with self._settling():
            if (moment := min(until, self.due)) < math.inf:
                self._simulation.now = max(self.now, moment)

    @property
    def arm(self) -> ArmInfo | None:
        return self._host.arm

    @property
    def state(self) -> ArmState:
        return self._host.state

    def send(self, command: Command) -> Ticket:
        with self._settling():
            return self._host.send(command)

    def set_heat(self, heater: int, level: int, degrees: int | None = None, *, light: bool = False) -> None:
        with self._settling():
            self._host.set_heat(heater, level, degrees, light=light)

    def stop(self) -> tuple[Ticket, ...]:
        with self._settling():
            return self._host.stop()

    def hold(self) -> tuple[Ticket, ...]:
        with self._settling():
            return self._host.hold()

    def release(self) -> None:
        self._host.held = False

    def close(self) -> None:
        with self._settling():
            self._host.wind_down()
        self._cut("", Cause.CLOSED)

    def reset(self) -> None:
        with self._settling():
            super().reset()

    def trip_wired_stop(self) -> None:
        with self._settling():
            super().trip_wired_stop()

    def rearm(self) -> None:
        with self._settling():
            super().rearm()

    def unplug(self) -> None:
        """Takes the wire away, and the board's power with it."""
        self._cut("the simulated arm is unplugged", Cause.LINK_DOWN)

    def plug(self) -> None:
        with self._settling():
            if not self._plugged:
                self._host.disconnect("")  # so that the handshake starts at once
                self._plugged = True

    def _cut(self, reason: str, cause: Cause) -> None:
        self._plugged = False
        self._host.disconnect(reason, cause)
        self.reset()

    def _write(self, message: Message) -> None:
        if self._plugged:
            self._to_arm += encode_frame(message.encode())

    @contextmanager
    def _settling(self) -> Iterator[None]:
        yield
        self._settle()

    def _settle(self) -> None:
        while self._plugged:
            self._host.tick()
            received, self._to_arm = self._to_arm, b""
            if not (answer := self._protocol.poll(received, self.now, 0)):
                break
            for message in filter(None, map(decode_message, self._decoder.feed(answer))):
                self._host.receive(message)
        if not self._delivering:  # a callback that calls back in must not see events out of order
            self._delivering = True
            try:
                while self._events:
                    self._on_event(self._events.popleft())
            finally:
                self._delivering = False
