"""Memory and latency over a long day: `python benchmarks/soak.py CLIPS NOISE`.

Spoken orders are mixed into kitchen noise, and the file goes through `aiutocuoco run` to the simulated
arm as fast as it can. It exits with 1 if a limit is passed. Eight hours take 1 GB of temporary space.
"""

import argparse
import itertools
import random
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from robot.audio.files import read_clip, read_frames
from robot.audio.frames import RATE, to_float32, to_int16

Samples = NDArray[np.float32]
PARTS = 10  # Each has the same clips. The first is the warm-up.
SPEECH_DBFS = -26
MAX_MEMORY_GROWTH, MAX_LATENCY_GROWTH = 0.05, 0.10


@dataclass(frozen=True)
class Reading:
    time_s: float
    resident_mb: float
    compute_ms: int


@dataclass(frozen=True)
class Run:
    readings: list[Reading]  # one for each utterance in the log
    peak_mb: float
    wall_seconds: float


def recordings(folder: Path) -> list[Path]:
    from robot.audio.files import FORMATS, recordings_among

    return recordings_among(folder.rglob("*")) or sys.exit(f"{folder} holds no {FORMATS} files")


def at_level(samples: Samples, dbfs: float) -> Samples:
    return samples * np.float32(10 ** (dbfs / 20) / max(float(samples.std()), 1e-6))


def mix(clips: Iterable[Path], noises: list[Path], slot_seconds: float, snr_db: float) -> Iterator[Samples]:
    """One slot of unbroken noise for each clip, which starts a second into it."""
    length, noise, sources = round(slot_seconds * RATE), np.zeros(0, np.float32), itertools.cycle(noises)
    for clip in clips:
        while len(noise) < length:
            more = to_float32(np.concatenate([frame.samples for frame in read_frames(next(sources))]))
            noise = np.concatenate([noise, at_level(more, SPEECH_DBFS - snr_db)])
        slot, noise = noise[:length].copy(), noise[length:]
        speech = at_level(read_clip(clip), SPEECH_DBFS)[: length - RATE]
        slot[RATE : RATE + len(speech)] += speech
        yield slot


def memory_mb(pid: int, field: str) -> float:
    """0 once the process has ended."""
    found = re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) / 1024 if found else 0.0


def run(slots: Iterable[Samples], config: Path | None) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "kitchen.wav")
        with soundfile.SoundFile(path, "w", RATE, 1, "PCM_16") as file:
            for slot in slots:
                file.write(to_int16(slot))
        command = [sys.executable, "-m", "robot", "run", "--port", "sim", "--input", str(path)]
        command += ["--config", str(config)] if config else []
        start, readings, peaks_mb, ended = time.monotonic(), [], [0.0], threading.Event()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:

            def watch_peak() -> None:  # getrusage would count this process's memory too
                while not ended.wait(0.05):
                    peaks_mb[0] = max(peaks_mb[0], memory_mb(process.pid, "VmHWM"))

            watcher = threading.Thread(target=watch_peak, daemon=True)
            watcher.start()
            for line in process.stdout or ():
                found = re.match(r"(\S+) utterance .* recognition_ms=(\d+) understanding_ms=(\d+)", line)
                if found and (resident_mb := memory_mb(process.pid, "VmRSS")):
                    readings.append(Reading(float(found[1]), resident_mb, int(found[2]) + int(found[3])))
            ended.set()
            watcher.join()
    if process.returncode:
        sys.exit(f"the assistant ended with status {process.returncode}")
    return Run(readings, peaks_mb[0], time.monotonic() - start)


def within(name: str, before: float, after: float, limit: float) -> bool:
    growth = after / before - 1
    print(f"{name}: {before:.0f} to {after:.0f}, {growth:+.1%} ({'ok' if growth <= limit else 'TOO MUCH'})")
    return growth <= limit


def report(day: Run, seconds: float) -> bool:
    print(f"{seconds / 3600:.2f} h in {day.wall_seconds:.0f} s, {len(day.readings)} utterances logged")
    print("part  utterances  median MB  median ms to recognise and understand")
    medians = []
    for part, grouped in itertools.groupby(
        day.readings, lambda r: min(r.time_s * PARTS // seconds, PARTS - 1)
    ):
        group = list(grouped)
        mb = statistics.median(reading.resident_mb for reading in group)
        ms = statistics.median(reading.compute_ms for reading in group)
        medians.append((mb, ms))
        print(f"{part + 1:4.0f}  {len(group):10}  {mb:9.0f}  {ms:9.0f}")
    if len(medians) < 3:
        sys.exit("too few of the clips were taken for orders")
    (warm_mb, warm_ms), (_, last_ms) = medians[1], medians[-1]
    flat = within("MB, after warm-up to highest", warm_mb, max(mb for mb, _ in medians), MAX_MEMORY_GROWTH)
    steady = within("ms, after warm-up to last", warm_ms, last_ms, MAX_LATENCY_GROWTH)
    return flat and steady and day.wall_seconds < seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path, help="a folder of recordings, one order each")
    parser.add_argument("noise", type=Path, help="a folder of recordings of kitchen noise")
    parser.add_argument("--hours", type=float, default=8)
    parser.add_argument("--utterances", type=int, default=1000)
    parser.add_argument("--long-minutes", type=int, default=60, help="of the file compared with one minute")
    parser.add_argument("--snr-db", type=float, default=20)
    parser.add_argument("--config", type=Path)
    options = parser.parse_args()
    clips, noises, each = recordings(options.clips), recordings(options.noise), options.utterances // PARTS
    seconds = options.hours * 3600
    if each < 1 or seconds < 3 * options.utterances:
        parser.error(f"it takes at least {PARTS} utterances, and 3 seconds for each")
    random.Random(0).shuffle(clips)
    day = list(itertools.islice(itertools.cycle(clips), each)) * PARTS
    passed = report(run(mix(day, noises, seconds / len(day), options.snr_db), options.config), seconds)
    minute = list(mix(day[:2], noises, 30, options.snr_db))
    short, long = (run(minute * count, options.config).peak_mb for count in (1, options.long_minutes))
    passed &= within(f"peak MB, 1 to {options.long_minutes} minutes", short, long, MAX_MEMORY_GROWTH)
    sys.exit(not passed)


if __name__ == "__main__":
    main()
