"""Where a run's events go when no person is watching."""

from typing import Protocol

from robot.events import Event, Status


class Output(Protocol):
    def show(self, event: Event) -> None: ...

    def refresh(self, status: Status) -> None:
        """Called ten times a second."""

    def close(self) -> None: ...


class Lines:
    """A line an event, for a log or for a program."""

    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json

    def show(self, event: Event) -> None:
        # `heard` comes only while it is attentive, and a program that asks for JSON gets its words.
        shown = event if self._as_json and event.name == "heard" else event.without_private_speech()
        print(shown.to_json() if self._as_json else shown.line(), flush=True)

    def refresh(self, status: Status) -> None:
        pass

    def close(self) -> None:
        pass
