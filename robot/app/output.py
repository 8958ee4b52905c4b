"""Where a run's events go when no person is watching."""

import sys
import threading
from typing import Protocol

from robot.app.exchanges import Exchange
from robot.app.privacy import log_fields, loggable
from robot.errors import UserError
from robot.events import Event, Status
from robot.printable import printable

# The log tells these in the utterance's own line, or not at all.
_ROUTINE = frozenset({"heard", "ignored", "said", "chime", "state", "sent", "done"})


class Output(Protocol):
    def show(self, event: Event) -> None: ...

    def refresh(self, status: Status) -> None:
        """Called ten times a second."""

    def close(self) -> None: ...


class _Lines:
    """A write that fails ends the run at the next tick, and not in the middle of whichever stage wrote."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._fault: str | None = None

    def refresh(self, status: Status) -> None:
        self.close()

    def close(self) -> None:
        if self._fault:
            raise UserError(f"cannot write to standard output: {self._fault}")

    def _write(self, line: str) -> None:
        try:
            with self._lock:
                sys.stdout.buffer.write(f"{printable(line)}\n".encode())  # UTF-8 in any locale
                sys.stdout.buffer.flush()
        except OSError as error:
            self._fault = error.strerror


class JsonLines(_Lines):
    def show(self, event: Event) -> None:
        # `heard` comes only while it is attentive, and a program that asks for JSON gets its words.
        self._write((event if event.name == "heard" else event.without_private_speech()).to_json())


class Log(_Lines):
    """One line for each utterance that it reacted to, and one for each fault, timer or change of link."""

    def show(self, event: Event) -> None:
        if event.name not in _ROUTINE:
            self._write(loggable(event).line())

    def show_exchange(self, exchange: Exchange) -> None:
        if (words := log_fields(exchange)) is None:
            return
        utterance = exchange.recognised.utterance
        seconds = {
            "speech": utterance.end_s - utterance.start_s,
            "recognition": exchange.recognised.recognition_seconds,
            "understanding": exchange.understanding_seconds,
            "latency": exchange.decided_s - utterance.end_s,
        }
        details: dict[str, object] = {key: text for key, text in words.items() if text}
        details["sent"] = "; ".join(map(str, exchange.sent)) or "-"
        details |= {f"{stage}_ms": round(1000 * value) for stage, value in seconds.items()}
        self._write(Event("utterance", exchange.decided_s, details).line())
