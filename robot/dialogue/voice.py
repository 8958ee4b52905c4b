"""The assistant's voice. Speaking never blocks: each sentence reports when it really played."""

import logging
import threading
from collections import deque
from dataclasses import dataclass
from time import monotonic
from typing import Literal, Protocol

from robot.audio.speaker import Speaker
from robot.config import VoiceConfig
from robot.dialogue.synthesis import Clip, chime, espeak, load_piper
from robot.errors import UserError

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


class Voice(Protocol):
    def play(self, playback: Playback) -> None:
        """Queue it behind what is being said."""

    def hush(self) -> None:
        """Break off, and forget what was waiting."""

    def close(self) -> None: ...


class SilentVoice:
    def play(self, playback: Playback) -> None:
        playback.ended = monotonic()

    def hush(self) -> None:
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
        self._changed = threading.Condition()
        self._hushed = threading.Event()
        self._closed = False
        self._faults: set[str] = set()
        self._thread = threading.Thread(target=self._work, name="voice", daemon=True)
        self._thread.start()

    def play(self, playback: Playback) -> None:
        with self._changed:
            if len(self._waiting) == MAX_WAITING:
                self._waiting.popleft().ended = monotonic()
            self._waiting.append(playback)
            self._changed.notify()

    def hush(self) -> None:
        with self._changed:
            while self._waiting:
                self._waiting.popleft().ended = monotonic()
            self._hushed.set()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self.hush()
            self._changed.notify()
        self._thread.join(1)
        self._speaker.close()

    def _work(self) -> None:
        try:
            self._speaker.open()
        except UserError as fault:
            self._report(fault)
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._closed)
                if self._closed:
                    return
                playback = self._waiting.popleft()
                self._hushed.clear()
            try:
                self._sound(playback)
            except UserError as fault:
                self._report(fault)
            finally:
                playback.ended = monotonic()

    def _sound(self, playback: Playback) -> None:
        self._speaker.open()
        clip = self._render(playback)
        if self._hushed.is_set():
            return
        playback.started = monotonic()
        self._speaker.play(clip.samples, clip.rate, self._hushed)
        if self._faults and not playback.chime:
            self._faults.clear()
            _log.info("the voice is back")

    def _render(self, playback: Playback) -> Clip:
        if playback.chime:
            return chime(playback.chime)
        return (
            self._piper(playback.text)
            if self._piper
            else espeak(playback.text, self._config.words_per_minute)
        )

    def _report(self, fault: UserError) -> None:
        if str(fault) not in self._faults and not self._closed:
            self._faults.add(str(fault))
            _log.warning("%s; going on without a voice", fault)


def open_voice(config: VoiceConfig) -> Voice:
    """Raises UserError only for a Piper voice that cannot be loaded."""
    return SilentVoice() if config.speaker.casefold() == "none" else SpokenVoice(config)
