"""The assistant's voice. Speaking never blocks: each sentence reports when it really played."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from time import monotonic
from typing import Literal, Protocol

from robot.audio.speaker import Speaker
from robot.config import VoiceConfig
from robot.errors import UserError
from robot.voice.synthesis import Clip, chime, espeak, load_piper

Chime = Literal["wake", "doze", "timer"]
MAX_WAITING = 8
_log = logging.getLogger(__name__)


@dataclass(eq=False)
class Playback:
    """Stamped with time.monotonic by the voice's thread. One that never played has only `ended`."""

    text: str
    chime: Chime | None = None
    started: float | None = None
    ended: float | None = None
    number: int = 0  # of the sentence
    not_before: float = 0.0  # the cook may not have finished
    hushed: bool = False
    on_end: Callable[[], object] = bool

    def end(self) -> None:
        self.ended = monotonic()
        self.on_end()


class Voice(Protocol):
    def play(self, playback: Playback) -> None:
        """Queue it behind what is being said."""

    def hush(self, playback: Playback) -> None:
        """Break it off, or forget it if it was waiting. Other sentences are still said."""

    def close(self) -> None: ...


class SilentVoice:
    def play(self, playback: Playback) -> None:
        playback.end()

    def hush(self, playback: Playback) -> None:
        pass

    def close(self) -> None:
        pass


class SpokenVoice:
    """A fault of the speaker or the synthesiser is logged once, and the next sentence tries again."""

    def __init__(self, config: VoiceConfig) -> None:
        self._config = config
        self._piper = load_piper(config.piper_voice, config.words_per_minute) if config.piper_voice else None
        self._speaker = Speaker(config.speaker)
        self._waiting: deque[Playback] = deque()
        self._current: Playback | None = None
        self._changed = threading.Condition()
        self._hushed = threading.Event()
        self._closed = False
        self._faulty: set[str] = set()
        self._thread = threading.Thread(target=self._work, name="voice", daemon=True)
        self._thread.start()

    def play(self, playback: Playback) -> None:
        with self._changed:
            if len(self._waiting) == MAX_WAITING:
                self._waiting.popleft().end()
            self._waiting.append(playback)
            self._changed.notify()

    def hush(self, playback: Playback) -> None:
        with self._changed:
            if playback in self._waiting:
                self._waiting.remove(playback)
                playback.end()
            elif playback is self._current:
                self._hushed.set()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            for playback in tuple(self._waiting):
                self.hush(playback)
            self._hushed.set()
            self._changed.notify()
        self._thread.join(1)
        self._speaker.close()

    def _work(self) -> None:
        with self._reporting("speaker"):
            self._speaker.open()
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._closed)
                if self._closed:
                    return
                playback = self._current = self._waiting.popleft()
                self._hushed.clear()
            try:
                self._sound(playback)
            finally:
                playback.end()

    def _sound(self, playback: Playback) -> None:
        clip = chime(playback.chime) if playback.chime else None
        if clip is None:
            with self._reporting("synthesiser"):
                clip = self._synthesise(playback.text)
        if clip is not None and not self._hushed.wait(playback.not_before - monotonic()):
            with self._reporting("speaker"):
                self._speaker.open()
                playback.started = monotonic()
                self._speaker.play(clip.samples, clip.rate, self._hushed)

    def _synthesise(self, text: str) -> Clip:
        return self._piper(text) if self._piper else espeak(text, self._config.words_per_minute)

    @contextmanager
    def _reporting(self, part: str) -> Iterator[None]:
        try:
            yield
        except UserError as fault:
            if part not in self._faulty and not self._closed:
                _log.warning("%s; going on without a voice", fault)
            self._faulty.add(part)
        else:
            if part in self._faulty:
                _log.info("the %s works again", part)
            self._faulty.discard(part)


def open_voice(config: VoiceConfig) -> Voice:
    """Raises UserError only for a Piper voice that cannot be loaded."""
    return SilentVoice() if config.speaker.casefold() == "none" else SpokenVoice(config)
