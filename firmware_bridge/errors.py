"""What the bridge raises. Each message is one line, fit to show to a user."""

from enum import Enum


class Cause(Enum):
    """Why commands were refused, cancelled or lost from sight."""

    STOP = "the arm was told to stop"
    HELD = "the arm is held"
    WIRED_STOP = "the wired emergency stop is engaged"
    LINK_DOWN = "the link to the arm is down"
    CLOSED = "the link is closed"
    QUEUE_FULL = "too many commands are waiting"
    UNSUPPORTED = "this arm cannot do that"
    OVERTAKEN = "a more urgent command overtook it"
    EARLIER_FAILED = "an earlier command of the same utterance did not finish"
    TIMER_CUT = "the timer it waited for was cut short"


class BridgeError(Exception):
    pass


class InvalidCommand(BridgeError):
    """A value that the wire cannot carry as it is."""


class PortError(BridgeError):
    """The port is missing, busy, forbidden or silent, or the arm speaks another version."""


class Refused(BridgeError):
    """None of the batch was queued."""

    def __init__(self, cause: Cause, detail: str = "") -> None:
        super().__init__(f"{cause.value}: {detail}" if detail else cause.value)
        self.cause = cause
