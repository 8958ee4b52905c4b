"""A folder of spoken dialogues: NN.wav, a clip NN/MM.wav for each utterance, and an index.tsv.

The index has the columns clip, start and end (seconds into NN.wav), and utterance. Others are ignored.
"""

import csv
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Spoken:
    clip: Path
    start_s: float
    end_s: float
    text: str


def read_index(folder: Path) -> dict[Path, list[Spoken]]:
    """What is spoken in each dialogue's recording."""
    dialogues = defaultdict(list)
    lines = (folder / "index.tsv").read_text("utf-8").splitlines()
    for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
        span_s = float(row["start"]), float(row["end"])
        spoken = Spoken(folder / row["clip"], *span_s, row["utterance"])
        dialogues[spoken.clip.parent.with_suffix(".wav")].append(spoken)
    return dialogues


def all_spoken(folder: Path) -> list[Spoken]:
    return [spoken for dialogue in read_index(folder).values() for spoken in dialogue]
