"""D and D_full of the gate on spoken orders mixed with spoken talk, beside a plain confidence threshold.

    python -m benchmarks.gate --labels FILE --kitchen DIR --talk FILE --noise DIR --rooms DIR

--labels, --kitchen  a labelled set, and its spoken dialogues (see dialogues.py)
--talk     lines of talk; espeak-ng speaks one after each order, in the rooms and noises at 15 dB
"""

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.dialogues import read_index
from benchmarks.placing import at_one_metre, bed
from robot.asr.recordings import transcribe_file
from robot.asr.store import open_recogniser
from robot.audio.files import read_clips
from robot.audio.frames import RATE
from robot.config import load_config
from robot.evaluation.gold import plain_label
from robot.evaluation.labelled import read_dialogues
from robot.evaluation.scores import score_line
from robot.language.evidence import Evidence
from robot.language.gate import Gate, decide
from robot.language.history import History, remember, remembered_names
from robot.language.interpreter import weigh
from robot.language.parser import Parser
from robot.training.gate.classifier import Label, d_scores
from robot.training.speech.voices import espeak


def spoken_talk(talk: Path, noise: Path, rooms: Path, clip: Path) -> Iterator[Path]:
    noises, responses, rng = read_clips(noise), read_clips(rooms), random.Random(0)
    lines = [row.utterance for rows in read_dialogues(talk) for row in rows]
    for text in rng.sample(lines, len(lines)):
        wet = np.pad(at_one_metre(espeak(text, rng), rng.choice(responses)), (RATE // 2, 0))
        soundfile.write(clip, wet + bed(rng.choice(noises), len(wet), 15), RATE)
        yield clip


def judged(labels: Path, kitchen: Path, talk: Iterator[Path]) -> Iterator[tuple[Evidence, Label]]:
    config, parser = load_config(), Parser()
    recogniser = open_recogniser(config)
    for rows, dialogue in zip(read_dialogues(labels), read_index(kitchen).values(), strict=True):
        history: History = ()
        for row, spoken in zip(rows, dialogue, strict=True):
            recogniser.expect(remembered_names(history))
            evidence, gold = (
                weigh(parser, transcribe_file(spoken.clip, recogniser, config.segmenter), history),
                plain_label(row, labels),
            )
            if score_line(gold, str(evidence.reading), False).exact:
                yield evidence, Label.CORRECT
            else:
                misheard = (
                    gold != "-" and score_line(gold, str(parser.parse(row.utterance, history)), False).exact
                )
                yield evidence, Label.WRONG_LANGUAGE if misheard else Label.WRONG_MEANING
            history = remember(history, evidence.text, evidence.reading.commands)
            yield (
                weigh(parser, transcribe_file(next(talk), recogniser, config.segmenter), history),
                Label.WRONG_MEANING,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("--labels", "--kitchen", "--talk", "--noise", "--rooms"):
        parser.add_argument(name, type=Path, required=True)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        talk = spoken_talk(args.talk, args.noise, args.rooms, Path(scratch, "talk.wav"))
        items = list(judged(args.labels, args.kitchen, talk))
    gate, settings, acted, times_ms = Gate(), load_config().gate, [], []
    for evidence, _ in items:
        start = time.process_time()
        acted.append(
            evidence.reading.needs_leave
            and decide(gate.judge(evidence), evidence.reading, settings, evidence.agreement) == "act"
        )
        times_ms += [1000 * (time.process_time() - start)] if evidence.reading.needs_leave else []
    # A stop is never gated, and "sì" and "no" move nothing unless a question is open, so they are left out.
    # Talk that is read as talk is a correct reject.
    scored = np.array([evidence.reading.control not in ("stop", "sì", "no") for evidence, _ in items])
    gated = scored & np.array([evidence.reading.needs_leave for evidence, _ in items])
    labels = np.array(
        [
            Label.WRONG_MEANING if label == Label.CORRECT and not e.reading.needs_leave else label
            for e, label in items
        ]
    )
    plain = np.array([e.transcript.confidence * e.reading.confidence for e, _ in items])
    print(f"{scored.sum()} utterances, {gated.sum()} gated, in {statistics.median(times_ms):.2f} ms")
    network = np.array([gate.judge(e).correct if e.reading.needs_leave else 0 for e, _ in items])
    rules = {"gate, as set": gated & np.array(acted)}
    # D_full grows with how much is accepted, so each pair acts on equally many right readings.
    correct = gated & (labels == Label.CORRECT)
    as_set = (rules["gate, as set"] & correct).sum()
    for count in (as_set, *(round(share * correct.sum()) for share in (0.9, 0.95, 0.99))):
        for name, chances in (("network", network), ("confidence", plain)):
            least = np.sort(chances[correct])[-count]
            rules[f"{name} ≥ {least:.3f}"] = gated & (chances >= least)
    for name, accepted in rules.items():
        d, d_full = d_scores(accepted[scored], labels[scored])
        wrong, right = (
            (accepted & (labels != Label.CORRECT)).sum(),
            (accepted & (labels == Label.CORRECT)).sum(),
        )
        print(f"{name:18} D {d:5.1f}  D_full {d_full:5.1f}  acts on {right} right and {wrong} wrong readings")


if __name__ == "__main__":
    main()
