"""Real voices for training: folders of recordings with a `transcripts.tsv` of file, speaker and words."""

from pathlib import Path

import numpy as np

from robot.audio.files import read_clip
from robot.audio.frames import FRAME_SAMPLES, RATE
from robot.errors import UserError
from robot.evaluation.labelled import read_text
from robot.training.speech.voices import Samples

INDEX = "transcripts.tsv"
_QUIET_SHARE = 0.06


def read_index(folder: Path) -> list[tuple[Path, str]]:
    rows = [line.split("\t") for line in read_text(folder / INDEX).splitlines() if line.strip()]
    if not rows or any(len(row) != 3 for row in rows):
        raise UserError(
            f"each line of {folder / INDEX} must be a file, its speaker and its words, between tabs"
        )
    return [(folder / name, words) for name, _, words in rows]


def trimmed(samples: Samples) -> Samples:
    """With a tenth of a second at most before and after the speech."""
    levels = samples.reshape(-1, FRAME_SAMPLES).std(1)
    loud = np.flatnonzero(levels >= _QUIET_SHARE * levels.max()) * FRAME_SAMPLES
    return samples[max(0, loud[0] - RATE // 10) : loud[-1] + RATE // 10]


def real_speech(folder: Path) -> list[tuple[Samples, str]]:
    return [(trimmed(read_clip(path)), words) for path, words in read_index(folder)]
