"""The gate's classifier on the task it was designed for: `python -m benchmarks.call TRAIN.tsv TEST.tsv`.

The files are the text data of the Spoken CALL Shared Task: German prompts, and learners' English replies.
"""

import csv
import re
import sys
import zlib
from pathlib import Path

import numpy as np

from robot.training.gate.classifier import Classifier, Item, Label, d_scores, vectors_for

_THRESHOLD = 0.5
_CONTRACTIONS = {
    "n't": " not",
    "'m": " am",
    "'d": " would",
    "'ll": " will",
    "'re": " are",
    "'ve": " have",
    "'s": " is",
}


def clean(text: str) -> str:
    """The paper's English clean-up: noises, courtesies, stray ends, repetitions and contractions."""
    text = re.sub(r"\*+\w*|\bxxx\b|\b(ah|uh|um|eh|hm+)\b", " ", text.lower()).replace("can't", "can not")
    for short, full in _CONTRACTIONS.items():
        text = text.replace(short, full)
    text = " ".join(
        re.sub(r"\b(please|thank you|thanks|hello|hi|sorry)\b", " ", text).split() or text.split()
    )
    return re.sub(r"^(and|a|oh) | (and|a|the)$", "", re.sub(r"\b(\w+(?: \w+){0,2}) \1\b", r"\1", text))


def read_items(path: Path, columns: tuple[str, ...]) -> list[Item]:
    items = []
    for row in csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t"):
        language, meaning = (value == "correct" for value in list(row.values())[-2:])
        label = Label.CORRECT if language else Label.WRONG_LANGUAGE if meaning else Label.WRONG_MEANING
        for response in (clean(row[column]) for column in columns):
            items.append(Item(row["Prompt"], response, label, zlib.crc32(response.encode())))
    return items


def main() -> None:
    training = read_items(Path(sys.argv[1]), ("RecResult", "Transcription"))
    test = read_items(Path(sys.argv[2]), ("RecResult",))
    accepted = Classifier(training, vectors_for(training), _THRESHOLD).chance_correct(test) >= _THRESHOLD
    seen = {(item.prompt, item.response) for item in training}
    labels, new = (
        np.array([item.label for item in test]),
        np.array([(i.prompt, i.response) not in seen for i in test]),
    )
    for name, rows in (("all", np.ones_like(new)), ("not in training", new)):
        d, d_full = d_scores(accepted[rows], labels[rows])
        print(f"{name}: {rows.sum()} items, D {d:.2f}, D_full {d_full:.2f}")


if __name__ == "__main__":
    main()
