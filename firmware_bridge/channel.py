"""The host's half of the wire protocol: handshake, numbering, retransmission and heartbeat. No I/O."""

from collections.abc import Callable

from .codes import PROTOCOL_VERSION
from .command import Command, encode_slots
from .errors import PortError
from .events import ArmInfo
from .heat import HeatSetting
from .messages import (
    HEATER_LAYOUT,
    Bye,
    Declaration,
    Heat,
    Hello,
    Message,
    Order,
    Ping,
    Status,
    Stop,
    Welcome,
)

HELLO_SECONDS = 0.2
HEARTBEAT_SECONDS = 0.1
RETRY_SECONDS = 0.06
# Counted in frames rather than seconds, so that a stall of this process is not blamed on the arm.
MAX_UNANSWERED = 12


class SessionLost(Exception):
    pass


class Channel:
    """One session with the arm. After SessionLost, make a new one with a new nonce."""

    def __init__(self, send: Callable[[Message], None], clock: Callable[[], float], nonce: int) -> None:
        self.arm: ArmInfo | None = None
        self.unacknowledged: Order | Heat | Stop | None = None
        self.due = clock()  # when `tick` next has something to send
        self._send, self._clock, self._nonce = send, clock, nonce
        self._session = self._number = self._unanswered = 0
        self._count: int | None = None

    def order(self, command: Command) -> int:
        return self._ask(Order(self._session, self._number + 1, command.action, encode_slots(command)))

    def heat(self, setting: HeatSetting, command: Command | None = None) -> int:
        return self._ask(Heat.of(self._session, self._number + 1, setting, command))

    def stop(self) -> None:
        """Takes the place of an unacknowledged order, which the higher number rules out for good."""
        self._number += 1
        stop = Stop(self._session, self._number)
        self.unacknowledged = stop if self.arm else None
        self._transmit(stop, RETRY_SECONDS)

    def bye(self) -> None:
        if self.arm:
            self._send(Bye(self._session))

    def tick(self) -> None:
        if self._clock() < self.due:
            return
        if self.arm is None:
            self._transmit(Hello(PROTOCOL_VERSION, self._nonce), HELLO_SECONDS)
            return
        if self._unanswered >= MAX_UNANSWERED:
            raise SessionLost("the arm stopped answering")
        late = self._unanswered or self.unacknowledged
        self._unanswered += 1
        self._transmit(
            self.unacknowledged or Ping(self._session), RETRY_SECONDS if late else HEARTBEAT_SECONDS
        )

    def receive(self, message: Message) -> Status | None:
        """Gives back the message if it is news of this session."""
        if isinstance(message, Welcome) and self.arm is None and message.nonce == self._nonce:
            self._welcome(message)
        if self.arm is None or not isinstance(message, Status):
            return None
        if message.session != self._session:
            raise SessionLost("the arm restarted, or turned itself off after a silence")
        if len(message.heaters) != len(self.arm.heaters) * HEATER_LAYOUT.size:
            return None
        if self._count is not None and not 0 < (message.count - self._count) % 0x10000 < 0x8000:
            return None
        self._count, self._unanswered = message.count, 0
        if self.unacknowledged and message.taken >= self.unacknowledged.number:
            self.unacknowledged = None
        return message

    def _ask(self, message: Order | Heat) -> int:
        self._number, self.unacknowledged = message.number, message
        self._transmit(message, RETRY_SECONDS)
        return message.number

    def _welcome(self, welcome: Welcome) -> None:
        if welcome.version != PROTOCOL_VERSION:
            older = welcome.version < PROTOCOL_VERSION
            step = "rebuild it with this release's library and upload it" if older else "update this program"
            raise PortError(
                f"the arm's firmware speaks protocol version {welcome.version} and this program "
                f"version {PROTOCOL_VERSION}: {step}"
            )
        if declaration := Declaration.decode(welcome.details):
            self._session, self._number, self.arm = declaration.session, 0, ArmInfo.of(declaration)
            self._transmit(Ping(self._session), RETRY_SECONDS)

    def _transmit(self, message: Message, next_in_seconds: float) -> None:
        self._send(message)
        self.due = self._clock() + next_in_seconds
