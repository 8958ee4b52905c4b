"""A host without any care, to send the arm what a Link never would."""

import select
import time
from collections import deque
from secrets import randbits
from typing import Self, TypeVar

from ..codes import PROTOCOL_VERSION
from ..command import Command, encode_slots
from ..frames import FrameDecoder, encode_frame
from ..heat import HeatSetting
from ..messages import Bye, Declaration, Heat, Hello, Message, Order, Ping, Status, Welcome, decode_message
from ..port import BOOT_SECONDS, Port
from .waiting import PATIENCE_SECONDS

_M = TypeVar("_M", bound=Message)


class Wire:
    def __init__(self, port: str) -> None:
        self.session = 0
        self._port, self._decoder = Port(port), FrameDecoder()
        self._inbox: deque[Message | None] = deque()
        self._hello = Hello(PROTOCOL_VERSION, 0)
        self._await(Status, BOOT_SECONDS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.send(Bye(self.session))
        self.close()

    def close(self) -> None:
        """Goes quiet without a word, as a killed process does."""
        self._port.close()

    def write(self, data: bytes) -> None:
        self._port.write(data)

    def send(self, *messages: Message) -> None:
        self.write(b"".join(encode_frame(message.encode()) for message in messages))

    def greet(self, hello: Hello | None = None) -> Welcome:
        self._hello = hello or Hello(PROTOCOL_VERSION, randbits(32))
        while (welcome := self.ask(self._hello, Welcome, 0.2)).nonce != self._hello.nonce:
            pass
        declaration = Declaration.decode(welcome.details)
        self.session = declaration.session if declaration else 0
        self.ask(Ping(self.session), Status)  # passes the welcomes that repeating may have earned
        return welcome

    def order(self, number: int, command: Command) -> Order:
        return Order(self.session, number, command.action, encode_slots(command))

    def heat(self, number: int, heater: int, level: int, *, light: bool = True) -> Heat:
        return Heat.of(self.session, number, HeatSetting((heater,), level, light=light))

    def status(self) -> Status:
        """The state after everything sent so far."""
        if self.session:
            self.ask(self._hello, Welcome)  # a repeated HELLO changes nothing, and marks the place
        return self.ask(Ping(self.session), Status)

    def ask(self, message: Message, kind: type[_M], repeat_seconds: float = PATIENCE_SECONDS) -> _M:
        """Repeats the message until the arm sends one of that kind."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            self.send(message)
            if answer := self._await(kind, repeat_seconds):
                return answer
        raise TimeoutError(f"the arm sent no {kind.__name__}")

    def _await(self, kind: type[_M], seconds: float) -> _M | None:
        deadline = time.monotonic() + seconds
        while self._inbox or select.select([self._port], [], [], max(0, deadline - time.monotonic()))[0]:
            if not self._inbox:
                self._inbox.extend(map(decode_message, self._decoder.feed(self._port.read())))
            elif isinstance(answer := self._inbox.popleft(), kind):
                return answer
        return None
