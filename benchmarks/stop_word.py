"""How surely and how soon a cry stops a moving arm, and how seldom anything else does.

    python -m benchmarks.stop_word DIR... [--noise DIR] [--minutes 60] [--tail 0.1]

DIR      spoken dialogues (see recordings.py). Only a text with a cry should stop the arm
--noise  recordings of a kitchen with no speech
--tail   seconds of silence that each utterance has after its last word: 0.1 in real recordings

The audio goes through the threads of `run` into the simulated arm, which is set stirring before each
utterance. It is read as fast as it is dealt with. A delay is the audio's time plus the processor time that
one core would still need, so other work on the machine does not count.
"""

import argparse
import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.dialogues import Spoken, read_index
from benchmarks.placing import bed
from firmware_bridge import SimulatedArm
from firmware_bridge.testing.waiting import wait_until
from robot.app.exchanges import Exchange
from robot.app.hearing import Hearing
from robot.app.listener import Heard
from robot.app.live import LiveAssistant
from robot.asr.engine import Recogniser
from robot.asr.store import open_recogniser
from robot.audio.files import read_clips, read_frames
from robot.audio.frames import FRAME_SECONDS, RATE, Converter, Frame
from robot.config import load_config
from robot.events import Event
from robot.italian.cries import find_cry
from robot.italian.words import split_words
from robot.language.interpreter import Interpreter
from robot.language.meaning_notation import read_meaning
from robot.language.transcript import Transcript
from robot.voice.voice import SilentVoice

_LEAD_SECONDS = 1.0  # from the order to stir to the utterance
_SOON_SECONDS = 0.4


@dataclass
class Trial:
    spoken: Spoken
    cut: bool = False  # the segmenter opened an utterance on it
    delay_s: float | None = None  # from its end to the stop


class Kitchen:
    """One run of the assistant, to which recordings are played one after the other."""

    def __init__(self, assistant: LiveAssistant, hearing: Hearing, exchanges: list[Exchange]) -> None:
        self.assistant, self.hearing, self.exchanges = assistant, hearing, exchanges
        self._now_s = 0.0

    def stir(self) -> None:
        self._mean("cry=certain")
        wait_until(lambda: not self.assistant.moving, "the arm to stop")
        self._mean("mescolare(ciotola, 10 minuti)")
        if self.assistant.inbox.call(lambda: self.assistant.state == "asking"):  # after half a sentence
            self._mean("signal(yes)")
        wait_until(lambda: self.assistant.moving, "the arm to stir")

    def _mean(self, meaning: str) -> None:
        at_s = self._now_s
        self.assistant.hear(Heard(Transcript.typed(meaning), at_s, at_s, meaning=read_meaning(meaning)))

    def play(self, frames: Iterable[Frame]) -> Iterator[tuple[float, float, bool]]:
        """After each frame: its end, when one core would have been done with it, and whether it stopped."""
        origin_s, done_s = self._now_s, 0.0
        for frame in frames:
            was_stopped, began_s, end_s = (
                self._is_stopped(),
                time.process_time(),
                frame.time_s + FRAME_SECONDS,
            )
            self._now_s = origin_s + end_s
            self.hearing.hear(replace(frame, time_s=origin_s + frame.time_s), catch_up=lambda: None)
            stopped = self._is_stopped() and not was_stopped
            done_s = max(done_s, end_s) + time.process_time() - began_s
            yield end_s, done_s, stopped

    def _is_stopped(self) -> bool:
        return self.assistant.inbox.call(lambda: self.assistant.state == "stopped")


@cache
def _interpreter() -> Interpreter:
    return Interpreter(load_config())


@contextmanager
def open_kitchen(recogniser: Recogniser) -> Iterator[Kitchen]:
    config, exchanges = load_config(), list[Exchange]()
    connected = threading.Event()

    def note(event: Event) -> None:
        if event.details.get("status") == "up":
            connected.set()

    with SimulatedArm() as arm:
        assistant = LiveAssistant(config, _interpreter(), SilentVoice(), arm.port, note, print, True)
        hearing = Hearing(config.segmenter, recogniser, assistant, lambda _: None, exchanges.append)
        assistant.open()
        assistant.start()
        threading.Thread(target=hearing.transcriber.work, daemon=True).start()
        try:
            wait_until(connected.is_set, "the conversation to hear of the arm")
            yield Kitchen(assistant, hearing, exchanges)
        finally:
            hearing.close()
            assistant.close()


def trials(
    recogniser: Recogniser, recording: Path, dialogue: list[Spoken], tail_seconds: float
) -> list[Trial]:
    """Each dialogue has a kitchen of its own, since its orders fill the agenda."""
    with open_kitchen(recogniser) as kitchen:
        waiting, begun = list(dialogue), list[Trial]()
        for end_s, done_s, stopped in kitchen.play(read_frames(recording)):
            for trial in begun[-1:]:
                spoken = trial.spoken
                trial.cut |= (
                    kitchen.hearing.segmenter.in_utterance
                    and spoken.start_s < end_s < spoken.end_s + _SOON_SECONDS
                )
                if stopped and trial.delay_s is None and end_s > spoken.start_s:
                    trial.delay_s = done_s - spoken.end_s + tail_seconds
            if waiting and end_s > waiting[0].start_s - _LEAD_SECONDS:
                begun.append(Trial(waiting.pop(0)))
                kitchen.stir()
    return begun


def report(name: str, results: Iterable[Trial]) -> None:
    cries, others = defaultdict(list), []
    for trial in results:
        text = trial.spoken.text
        (cries[text] if find_cry(split_words(text)) else others).append(trial)
    for text, group in cries.items():
        delays = [trial.delay_s for trial in group if trial.delay_s is not None]
        print(
            f"{name}, '{text}': {len(delays)} of {len(group)} stop it, "
            f"{sum(delay <= _SOON_SECONDS for delay in delays)} within {1000 * _SOON_SECONDS:.0f} ms, "
            f"median {1000 * np.median(delays or [np.nan]):.0f} ms; "
            f"the segmenter lost {sum(not trial.cut for trial in group)}"
        )
    needless = [trial.spoken.text for trial in others if trial.delay_s is not None]
    print(
        f"{name}: needless stops on {len(needless)} of {len(others)} other utterances {needless}", flush=True
    )


def clatter(kitchen: Kitchen, folder: Path, minutes: int) -> None:
    """Each recording at several levels and speeds, so that the hour is not one loop."""
    noises, rng, stops, before = read_clips(folder), np.random.default_rng(0), 0, len(kitchen.exchanges)
    for minute in range(minutes):
        rate = int(RATE * rng.uniform(0.85, 1.15))
        sound = bed(noises[minute % len(noises)], 60 * rate, rng.uniform(0, 20))
        kitchen.stir()
        for _, _, stopped in kitchen.play(Converter(rate).push(sound[:, None], last=True)):
            stops += stopped
            if not (kitchen.assistant.moving or kitchen.hearing.segmenter.in_utterance):
                kitchen.stir()
    sounds = len(kitchen.exchanges) - before
    print(f"{minutes} minutes of kitchen noise: {stops} needless stops; {sounds} sounds were recognised")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="*", metavar="DIR")
    parser.add_argument("--noise", type=Path)
    parser.add_argument("--minutes", type=int, default=60)
    parser.add_argument("--tail", type=float, default=0.0)
    args = parser.parse_args()
    recogniser = open_recogniser(load_config())
    for folder in args.folders:
        dialogues = read_index(folder).items()
        report(str(folder), (t for pair in dialogues for t in trials(recogniser, *pair, args.tail)))
    if args.noise:
        with open_kitchen(recogniser) as kitchen:
            clatter(kitchen, args.noise, args.minutes)


if __name__ == "__main__":
    main()
