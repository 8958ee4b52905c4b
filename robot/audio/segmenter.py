"""Cuts a stream of frames into utterances.

Each utterance gives `Audio` as it arrives, a `Pause` at each short silence, and one `End`. The pieces
of `Audio` add up to the samples of the `Pause` or `End` that follows them. As a silence grows, a `Lull`
comes between those two, and a `Quiet` after them.
"""

import math
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from robot.audio.detector import SILENCE_DBFS, Cues, Detector
from robot.audio.frames import FRAME_SECONDS, Frame
from robot.config import SegmenterConfig

# Starting an utterance takes a clear vowel; going on with one takes less.
_CLEAR_VOICING, _FAINT_VOICING = 2.4, 1.85
# How far below the talker's loudest vowel a sound may be, and still be theirs.
_RANGE_DB, _FAINT_RANGE_DB = 24, 16
# The second opinion only vetoes, and needs half a second of speech to make up its mind.
_START_CHANCE, _GO_ON_CHANCE, _SETTLING_FRAMES = 0.02, 0.1, 25
_PEAK_FALL_DB = 0.05  # Per frame: voices sink along a sentence.
_ECHO_DROP_DB, _ECHO_FRAMES = 10, 5  # What falls this fast is the room, not the talker.
_CONSONANT_FRAMES = 14  # How long speech may go on without voicing.
_FAINT_START_FRAMES = 35  # How far before the first clear vowel fainter ones are looked for.
# A rise just as the silence runs out may be the next word, whose voicing needs a moment to show.
_GRACE_FRAMES = 10
_RISE_FRAMES, _FRESH_FRAMES = 12, 3
# A barked "stop" has too short a vowel to be clear, so when wary the second opinion may start an utterance.
_WARY_CHANCE, _WARY_FRAMES, _WARY_RANGE_DB = 0.3, 20, 10
_VOWEL_RISE_DB, _HISS_RISE_DB, _HISS_RANGE_DB = 10, 5, 30


@dataclass(frozen=True, eq=False)
class Utterance:
    samples: NDArray[np.int16]  # From the pre-roll to the end of the short silence after the speech.
    first_sample_s: float
    start_s: float  # Of the speech itself.
    end_s: float
    gap: bool  # Audio was lost in or around it, so words may be missing.
    capped: bool  # It is a piece of something longer than the limit.
    has_vowel: bool = True  # A clear one. Only a wary segmenter gives an utterance without.
    voice_chance: float = 1.0  # The second opinion's highest.
    peak_db: float = 0.0  # In the voice band, on a scale of its own.


@dataclass(frozen=True, eq=False)
class Audio:
    samples: NDArray[np.int16]


@dataclass(frozen=True)
class Pause:
    utterance: Utterance


@dataclass(frozen=True)
class Lull:
    """The utterance is probably over. Unless it goes on, its `End` will have come by `settled_s`."""

    utterance: Utterance
    settled_s: float


@dataclass(frozen=True)
class End:
    """Unless `spoke_after_pause`, the samples are those of the last `Pause`. The flags may still differ."""

    utterance: Utterance
    spoke_after_pause: bool


@dataclass(frozen=True)
class Quiet:
    """No speech has followed the last utterance, for as long as an unfinished sentence is waited for."""


SpeechEvent = Audio | Pause | Lull | End | Quiet


@dataclass
class _Open:
    """The utterance in progress. Positions count frames from its pre-roll."""

    start: int
    last_speech: int
    last_voiced: int
    peak_db: float
    floor_db: float  # From before the speech, which would raise it.
    capped: bool
    sent: int = 0
    paused: bool = False
    lulled: bool = False


class Segmenter:
    def __init__(self, config: SegmenterConfig) -> None:
        self.level_dbfs = SILENCE_DBFS  # Of the last frame.
        self.speech_start_s = 0.0  # Of the latest utterance.
        self.wary = False  # A cry must not be missed, even if more noise gets through.
        self._margin_db = config.margin_db
        self._pre_roll = _frames(config.pre_roll_seconds)
        self._pause = _frames(config.pause_seconds)
        self._end_silence = _frames(config.end_silence_seconds)
        self._head_start = _frames(config.head_start_seconds)
        self._unfinished_seconds = config.unfinished_seconds
        self._max = _frames(config.max_seconds)
        self._detector = Detector(config.vad_aggressiveness)
        self._frames: list[Frame] = []
        self._cues: list[Cues] = []
        self._open: _Open | None = None
        self._capped_until_s = -1.0
        self._quiet_at_s = math.inf

    @property
    def in_utterance(self) -> bool:
        return self._open is not None

    def push(self, frame: Frame) -> list[SpeechEvent]:
        cues = self._detector.hear(frame.samples, self.wary)
        self.level_dbfs = cues.level_dbfs
        self._frames.append(frame)
        self._cues.append(cues)
        if self._open is None:
            self._open = self._look_for_start(cues) or self._look_for_cry(cues)
        return self._follow(self._open, cues) if self._open else self._quiet(frame.time_s)

    def flush(self, gap: bool = False) -> list[SpeechEvent]:
        """End any open utterance: the input is over or, with `gap`, has broken off."""
        return (self._end(self._open, gap) if self._open else []) + self._quiet(sys.float_info.max)

    def cut(self, frames: Iterable[Frame]) -> Iterator[SpeechEvent]:
        """A whole input."""
        for frame in frames:
            yield from self.push(frame)
        yield from self.flush()

    def _quiet(self, now_s: float) -> list[SpeechEvent]:
        if now_s < self._quiet_at_s:
            return []
        self._quiet_at_s = math.inf
        return [Quiet()]

    def _look_for_start(self, cues: Cues) -> _Open | None:
        self._forget(len(self._frames) - _FAINT_START_FRAMES - self._pre_roll - 1)
        if not (cues.vad and self._clear(cues) and cues.speech_chance > _START_CHANCE):
            return None
        now = len(self._frames) - 1
        earlier = range(max(0, now - _FAINT_START_FRAMES), now)
        start = next((i for i in earlier if self._voiced(self._cues[i], cues.band_db, cues.floor_db)), now)
        return self._begin(start, now, cues.band_db, cues.floor_db)

    def _look_for_cry(self, cues: Cues) -> _Open | None:
        recent = self._cues[-_WARY_FRAMES - 1 :]
        if not (
            self.wary and len(recent) > 1 and cues.speech_chance >= _WARY_CHANCE > recent[-2].speech_chance
        ):
            return None
        peak_db = max(old.band_db for old in recent)
        loud = [
            i
            for i, old in enumerate(recent, len(self._cues) - len(recent))
            if old.band_db > peak_db - _WARY_RANGE_DB and old.snr_db > 2 * self._margin_db
        ]
        return self._begin(loud[0], loud[-1], peak_db, cues.floor_db) if loud else None

    def _begin(self, start: int, last_speech: int, peak_db: float, floor_db: float) -> _Open:
        self.speech_start_s = self._frames[start].time_s
        capped = self.speech_start_s < self._capped_until_s
        dropped = self._forget(start - self._pre_roll)
        return _Open(start - dropped, last_speech - dropped, last_speech - dropped, peak_db, floor_db, capped)

    def _clear(self, cues: Cues) -> bool:
        return cues.voicing > _CLEAR_VOICING and cues.snr_db > 2 * self._margin_db

    def _voiced(self, cues: Cues, peak_db: float, floor_db: float) -> bool:
        range_db = _RANGE_DB if self._clear(cues) else _FAINT_RANGE_DB
        loud = cues.band_db > max(peak_db - range_db, floor_db + self._margin_db)
        return loud and cues.voicing > _FAINT_VOICING

    def _is_speech(self, state: _Open, cues: Cues, now: int) -> bool:
        state.peak_db -= _PEAK_FALL_DB
        state.floor_db = min(state.floor_db, cues.floor_db)
        if self._voiced(cues, state.peak_db, state.floor_db):
            state.last_voiced = now
            if cues.voicing > _CLEAR_VOICING:
                state.peak_db = max(state.peak_db, cues.band_db)
        if cues.speech_chance < _GO_ON_CHANCE and now - state.start >= _SETTLING_FRAMES:
            return False
        return now - state.last_voiced <= _CONSONANT_FRAMES and cues.band_db > max(
            state.peak_db - _RANGE_DB,
            state.floor_db + self._margin_db,
            max(recent.band_db for recent in self._cues[-_ECHO_FRAMES:]) - _ECHO_DROP_DB,
        )

    def _follow(self, state: _Open, cues: Cues) -> list[SpeechEvent]:
        now = len(self._frames) - 1
        if self._is_speech(state, cues, now):
            state.last_speech, state.paused, state.lulled = now, False, False
            if now >= self._max:
                state.capped = True
                return self._end(state)
        events = self._send(state)
        silence = now - state.last_speech
        if silence >= self._pause and not state.paused:
            state.paused = True
            events.append(Pause(self._utterance(state)))
        overdue = silence - self._end_silence
        if overdue >= _GRACE_FRAMES or (overdue >= 0 and not self._rising(state)):
            events += self._end(state)
        elif -self._head_start <= overdue < 0 and state.paused and not (state.lulled or self._rising(state)):
            state.lulled = True
            events.append(
                Lull(self._utterance(state), self._frames[now].time_s + (1 - overdue) * FRAME_SECONDS)
            )
        return events

    def _rising(self, state: _Open) -> bool:
        recent = self._cues[-_RISE_FRAMES:]
        vowel_db = max(min(old.band_db for old in recent) + _VOWEL_RISE_DB, state.peak_db - _RANGE_DB)
        hiss_db = max(min(old.hiss_db for old in recent) + _HISS_RISE_DB, state.peak_db - _HISS_RANGE_DB)
        return any(new.band_db > vowel_db or new.hiss_db > hiss_db for new in recent[-_FRESH_FRAMES:])

    def _send(self, state: _Open) -> list[SpeechEvent]:
        """Silence beyond a pause is held back until speech resumes."""
        until = min(len(self._frames), state.last_speech + 1 + self._pause, self._max)
        new, state.sent = self._frames[state.sent : until], until
        return [Audio(_join(new))] if new else []

    def _end(self, state: _Open, gap: bool = False) -> list[SpeechEvent]:
        events = self._send(state)
        events.append(End(self._utterance(state, gap), not state.paused))
        if state.last_speech >= self._max:  # What follows at once is the rest of it, and no whole order.
            self._capped_until_s = self._frames[-1].time_s + self._end_silence * FRAME_SECONDS
        self._quiet_at_s = self._frames[-1].time_s + self._unfinished_seconds
        self._forget(state.sent)
        self._open = None
        return events

    def _utterance(self, state: _Open, gap: bool = False) -> Utterance:
        frames, cues = self._frames[: state.sent], self._cues[state.start :]
        return Utterance(
            samples=_join(frames),
            first_sample_s=frames[0].time_s,
            start_s=frames[state.start].time_s,
            end_s=frames[min(state.last_speech, state.sent - 1)].time_s + FRAME_SECONDS,
            gap=gap or any(frame.gap for frame in self._frames),
            capped=state.capped,
            has_vowel=any(map(self._clear, cues)),
            voice_chance=max(heard.speech_chance for heard in cues),
            peak_db=max(heard.band_db for heard in cues),
        )

    def _forget(self, count: int) -> int:
        count = max(0, count)
        del self._frames[:count], self._cues[:count]
        return count


def _frames(seconds: float) -> int:
    return round(seconds / FRAME_SECONDS)


def _join(frames: list[Frame]) -> NDArray[np.int16]:
    return np.concatenate([frame.samples for frame in frames])
