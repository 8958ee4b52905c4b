"""Everything that leaves the conversation for the cook's ears or the log."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol

from robot.dialogue.echo import Echo
from robot.dialogue.phrases import without_stop_words
from robot.events import Event
from robot.voice.voice import Chime, Playback, Voice


class Clock(Protocol):
    def __call__(self, monotonic: float | None = None, /) -> float:
        """Now, or a time.monotonic stamp, in seconds on the input's clock."""


class Mouth:
    def __init__(
        self, voice: Voice, emit: Callable[[Event], None], clock: Clock, echo_seconds: float
    ) -> None:
        self.echo = Echo(echo_seconds, clock)
        self.clock = clock
        self.hush = voice.hush
        self._voice, self._emit = voice, emit

    def say(self, sentence: str) -> Playback:
        playback = Playback(without_stop_words(sentence))
        self.report("said", text=playback.text)
        return self._play(playback)

    def chime(self, kind: Chime) -> None:
        self.report("chime", kind=kind)
        self._play(Playback("", kind))

    def report(self, name: str, stamp: float | None = None, /, **details: object) -> None:
        self._emit(Event(name, self.clock(stamp), details))

    @contextmanager
    def holding_events(self) -> Iterator[list[Event]]:
        """Lets an event that is known only afterwards go first."""
        held: list[Event] = []
        emit, self._emit = self._emit, held.append
        try:
            yield held
        finally:
            self._emit = emit
            for event in held:
                emit(event)

    def _play(self, playback: Playback) -> Playback:
        self.echo.add(playback)
        self._voice.play(playback)
        return playback
