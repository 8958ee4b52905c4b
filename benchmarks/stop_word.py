"""How surely and how soon "fermo" stops the arm, and how seldom anything else does.

    python -m benchmarks.stop_word --stops DIR --orders DIR --noise DIR [--timed 4]

--stops   benchmarks/sets/stops.txt, spoken as dialogues (see dialogues.py)
--orders  other spoken dialogues
--noise   recordings of a kitchen with no speech, which are played for an hour
--timed   how many of the dialogues to play in real time into the sketch in simavr, with the recogniser busy
"""

import argparse
import re
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from benchmarks.dialogues import Spoken, all_spoken, read_index
from benchmarks.placing import bed
from firmware_bridge import Action, Command, Thing
from firmware_bridge.testing.build import build_simavr_board, build_sketch
from firmware_bridge.testing.simavr import MOTOR_PIN, SimavrArm
from robot.app.loop import Loop, Stages
from robot.asr.stop_word import StopSpotter
from robot.asr.store import open_recogniser
from robot.audio.files import read_clip, read_clips, read_frames
from robot.audio.frames import FRAME_SECONDS, RATE, Converter, Frame, to_int16
from robot.audio.segmenter import Segmenter
from robot.config import load_config
from robot.language.interpreter import Interpreter
from robot.voice.voice import SilentVoice

STOP_WORD = re.compile(r"\b(fermo|fermati|stop)\b|^ferma", re.IGNORECASE)


def spotted_at(frames: Iterable[Frame]) -> list[float]:
    segmenter, spotter = Segmenter(load_config().segmenter), StopSpotter()
    return [f.time_s + FRAME_SECONDS for f in frames for event in segmenter.push(f) if spotter.hear(event)]


def delay_s(spoken: Spoken, times_s: Iterable[float]) -> float | None:
    return next((at - spoken.end_s for at in times_s if spoken.start_s < at < spoken.end_s + 2), None)


def summary(delays: list[float | None]) -> str:
    heard = [1000 * delay for delay in delays if delay is not None]
    median, p95 = np.percentile(heard or [np.nan], (50, 95))
    return f"{len(heard)} of {len(delays)} heard; median {median:.0f} ms, p95 {p95:.0f} ms"


def fast_path(folder: Path) -> None:
    stops, false, others = defaultdict(list), [], 0
    for recording, dialogue in read_index(folder).items():
        times_s = spotted_at(read_frames(recording))
        for spoken in dialogue:
            if word := STOP_WORD.search(spoken.text):
                stops[word[0].lower()].append(delay_s(spoken, times_s))
            else:
                others += 1
                false += [spoken.text] if delay_s(spoken, times_s) is not None else []
    print(f"{folder.name}: stopped on {len(false)} of {others} other utterances {false}")
    for said, delays in stops.items():
        print(f"{folder.name}, fast path alone, in audio time, '{said}': {summary(delays)}", flush=True)


def clatter(folder: Path) -> None:
    """Each recording at several levels and speeds, so that the hour is not one loop."""
    noises, rng, false = read_clips(folder), np.random.default_rng(0), 0
    for minute in range(60):
        rate = int(RATE * rng.uniform(0.85, 1.15))
        sound = bed(noises[minute % len(noises)], 60 * rate, rng.uniform(0, 20))
        false += len(spotted_at(Converter(rate).push(sound[:, None], last=True)))
    print(f"an hour of kitchen noise: {false} false stops", flush=True)


def to_the_pin(recording: Path, dialogue: list[Spoken], arm: SimavrArm, stages: Stages) -> list[float | None]:
    loop = Loop(load_config(), stages, lambda event: None, attentive=False)
    stops = [spoken for spoken in dialogue if "fermo" in spoken.text.lower()]
    began = [0.0]

    def frames() -> Iterator[Frame]:
        began[0], due = time.monotonic(), [spoken.start_s - 1 for spoken in stops]
        for frame in read_frames(recording, realtime=True):
            if due and frame.time_s > due[0]:
                del due[0]
                loop.link.stop()
                loop.link.submit([Command(Action.MESCOLARE, (Thing("ciotola"),), duration_seconds=6)])
            yield frame

    loop.run(frames(), live=True)
    drops_s = [edge.time - began[0] for edge in arm.edges(MOTOR_PIN, began[0]) if not edge.high]
    return [delay_s(spoken, drops_s) for spoken in stops]


def timed(folder: Path, count: int) -> None:
    config = load_config()
    recogniser, rival, interpreter = open_recogniser(config), open_recogniser(config), Interpreter(config)
    samples, done = to_int16(read_clip(all_spoken(folder)[0].clip)), threading.Event()

    def keep_busy() -> None:
        while not done.is_set():
            rival.transcribe(samples)

    threading.Thread(target=keep_busy).start()
    with (
        tempfile.TemporaryDirectory() as scratch,
        SimavrArm(build_simavr_board(Path(scratch)), build_sketch(Path(scratch))) as arm,
    ):
        stages = Stages(recogniser, interpreter, SilentVoice(), arm.port)
        delays = [
            d for pair in list(read_index(folder).items())[:count] for d in to_the_pin(*pair, arm, stages)
        ]
    done.set()
    print(f"end of the word to the motor's pin, while recognising without a break: {summary(delays)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("--stops", "--orders", "--noise"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--timed", type=int, default=0)
    args = parser.parse_args()
    for folder in filter(None, (args.stops, args.orders)):
        fast_path(folder)
    if args.noise:
        clatter(args.noise)
    if args.timed:
        timed(args.stops, args.timed)


if __name__ == "__main__":
    main()
