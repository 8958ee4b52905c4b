"""`run --realtime` on one core: start-up, memory, and the time from the end of speech to the first byte.

    python -m benchmarks.latency DIALOGUE.wav... [--rivals 4] [--idle NOISE_FILE]

Each recording lies in a folder of spoken dialogues (see dialogues.py). --rivals shares the core with
that many busy processes, as a stand-in for a slower board. --idle plays a minute of that noise.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

from benchmarks.dialogues import read_index
from benchmarks.placing import bed
from robot.audio.files import read_clip
from robot.audio.frames import RATE


def run(recording: Path) -> Iterator[dict[str, Any]]:
    """Each event, with the process's age, CPU time and peak memory when it came."""
    command = [sys.executable, "-m", "robot", "run", "--json", "--realtime", "--input", str(recording)]
    start = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        for line in process.stdout or ():
            ticks = sum(map(int, Path(f"/proc/{process.pid}/stat").read_text().split()[13:15]))
            yield json.loads(line) | {
                "age_s": time.monotonic() - start,
                "cpu_s": ticks / os.sysconf("SC_CLK_TCK"),
            }
        usage = os.wait4(process.pid, 0)[2]
    cpu_s = usage.ru_utime + usage.ru_stime
    yield {
        "event": "exit",
        "age_s": time.monotonic() - start,
        "cpu_s": cpu_s,
        "megabytes": usage.ru_maxrss * 1024 / 1e6,
    }


def latencies(recordings: list[Path]) -> None:
    delays_ms, starts_s, peak_mb = [], [], 0.0
    counts: Counter[str] = Counter()
    for recording in recordings:
        dialogue, events = read_index(recording.parent)[recording], list(run(recording))
        counts.update([event["event"] for event in events] + ["spoken"] * len(dialogue))
        starts_s += [event["age_s"] for event in events if event["event"] == "listening"]
        peak_mb, state, heard = max(peak_mb, events[-1]["megabytes"]), "attentive", None
        for event in events:
            if event["event"] == "state":
                state = event["state"]
            elif event["event"] == "heard":
                # An order that has to queue behind a motion waits for the arm, not for us.
                heard = None if state == "busy" else event
            elif event["event"] == "sent" and heard and event["command"] != "stop":
                spoken = min(dialogue, key=lambda s: abs(s.end_s - heard["end"]))
                delays_ms.append(1000 * (event["time"] - spoken.end_s))
                heard = None
    median, p95 = np.percentile(delays_ms, (50, 95))
    print(f"{counts['spoken']} spoken, {counts['heard']} heard, {counts['dropped']} dropped")
    print(f"end of speech to first byte, {len(delays_ms)} orders: median {median:.0f} ms, p95 {p95:.0f} ms")
    print(f"start to listening {np.median(starts_s):.2f} s; peak memory {peak_mb:.0f} MB")


def idle(noise: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        soundfile.write(path := Path(scratch, "noise.wav"), bed(read_clip(noise), 60 * RATE, 15), RATE)
        events = list(run(path))
    first, last = next(event for event in events if event["event"] == "listening"), events[-1]
    share = (last["cpu_s"] - first["cpu_s"]) / (last["age_s"] - first["age_s"])
    print(f"while nobody speaks: {share:.1%} of a core")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("recordings", nargs="*", type=Path)
    parser.add_argument("--rivals", type=int, default=0)
    parser.add_argument("--idle", type=Path)
    args = parser.parse_args()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    rivals = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(args.rivals)]
    try:
        if args.recordings:
            latencies(args.recordings)
        if args.idle:
            idle(args.idle)
    finally:
        for rival in rivals:
            rival.kill()


if __name__ == "__main__":
    main()
