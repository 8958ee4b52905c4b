"""The parser's cost on one core: `python -m benchmarks.parser SET...`."""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from robot.evaluation.labelled import read_dialogues
from robot.language.history import History, remember
from robot.language.parser import Parser


def first_answer_seconds() -> float:
    start = time.monotonic()
    command = [sys.executable, "-m", "robot", "parse"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdin and process.stdout
        print("taglia le carote", file=process.stdin, flush=True)
        process.stdout.readline()
        return time.monotonic() - start


def main() -> None:
    parser = Parser()
    for path in map(Path, sys.argv[1:]):
        times_ms = []
        for rows in read_dialogues(path):
            history: History = ()
            for row in rows:
                start = time.perf_counter()
                reading = parser.parse(row.utterance, history)
                times_ms.append(1000 * (time.perf_counter() - start))
                history = remember(history, row.utterance, reading.commands)
        print(f"{path.name}: median {np.median(times_ms):.1f} ms, p99 {np.percentile(times_ms, 99):.1f} ms")
    print(
        f"`parse` gives its first answer after {np.median([first_answer_seconds() for _ in range(5)]):.2f} s"
    )


if __name__ == "__main__":
    main()
