"""Word errors and CPU time on one core, beside plain Parakeet (peer.py), clip by clip in turn.

    python -m benchmarks.recognition DIR... [--labels FILE | --as-typed]

DIR         spoken dialogues (see recordings.py)
--labels    the labelled set that they speak: scores the commands in place of the words
--as-typed  counts the clips that `parse --audio` reads as `parse` reads their words
"""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from benchmarks.dialogues import Spoken, all_spoken, read_index
from benchmarks.peer import greedy, plain_network
from benchmarks.placing import Sound
from benchmarks.word_errors import normalise, word_error_percent
from robot.app.reader import Reader
from robot.asr.store import open_recogniser
from robot.audio.files import read_clip
from robot.audio.frames import to_int16
from robot.config import load_config
from robot.evaluation.gold import plain_label
from robot.evaluation.labelled import read_dialogues
from robot.evaluation.scores import Score, score_line
from robot.language.transcript import Transcript


def compare(engines: Mapping[str, Callable[[Sound], str]], spoken: Sequence[Spoken], title: str) -> None:
    results: dict[str, list[tuple[str, float]]] = {name: [] for name in engines}
    for samples in (read_clip(utterance.clip) for utterance in spoken):
        for name, transcribe in engines.items():
            start = time.process_time()
            results[name].append((transcribe(samples), 1000 * (time.process_time() - start)))
    said = [utterance.text for utterance in spoken]
    for name, pairs in results.items():
        heard, times_ms = zip(*pairs, strict=True)
        right = statistics.fmean(normalise(a) == normalise(b) for a, b in zip(said, heard, strict=True))
        print(
            f"{title}, {len(said)} clips, {name}: word errors {word_error_percent(said, heard):.1f}%,"
            f" all words right {right:.1%}, median {statistics.median(times_ms):.0f} ms",
            flush=True,
        )


def commands(reader: Reader, labels: Path, folder: Path) -> dict[str, float]:
    """As `parse --audio` reads them, with the history's help."""
    score = Score()
    for rows, dialogue in zip(read_dialogues(labels), read_index(folder).values(), strict=True):
        reader.forget()
        for row, spoken in zip(rows, dialogue, strict=True):
            reading = reader.read(reader.transcribe(spoken.clip))
            score += score_line(plain_label(row, labels), reading.notation, False)
    return score.metrics()


def read_as_typed(reader: Reader, spoken: Sequence[Spoken]) -> float:
    """Each with no history, and whatever the gate then asks."""

    def reading(transcript: Transcript) -> str:
        reader.forget()
        return str(reader.read(transcript)).removeprefix("? ")

    def same(utterance: Spoken) -> bool:
        typed = reading(Transcript.typed(utterance.text))
        reader.forget()
        return reading(reader.transcribe(utterance.clip)) == typed

    return statistics.fmean(map(same, spoken))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--labels", type=Path)
    parser.add_argument("--as-typed", action="store_true")
    args, config = parser.parse_args(), load_config()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    if args.labels or args.as_typed:
        reader = Reader(config)
        for folder in args.folders:
            result = (
                commands(reader, args.labels, folder)
                if args.labels
                else read_as_typed(reader, all_spoken(folder))
            )
            print(folder, result, flush=True)
        return
    with tempfile.TemporaryDirectory() as scratch:
        ours, peer = open_recogniser(config), plain_network(config, Path(scratch))
        engines = {
            "ours": lambda samples: ours.transcribe(to_int16(samples)).text,
            "peer": lambda samples: greedy(peer, samples),
        }
        for folder in args.folders:
            compare(engines, all_spoken(folder), str(folder))


if __name__ == "__main__":
    main()
