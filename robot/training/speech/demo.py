"""Make the demo's recording: `python -m robot.training.speech.demo VOICES OUT.flac`."""

import random
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import soundfile

from robot.training.speech import acoustics, voices

_VOICE = 1  # the seed that picks it
# Each line, and the seconds of quiet after it.
_FIRST_PAN = (
    ("Prendi tre uova e rompile nella ciotola.", 2.6),
    ("Aggiungi cinquanta grammi di parmigiano.", 1.8),
    ("E un pizzico di sale.", 1.8),
    ("Ieri la frittata era proprio buona.", 1.5),
    ("Sbatti con la frusta per due minuti.", 2.5),
    ("Fermo!", 1.8),
    ("Metti la padella sul fornello.", 1.8),
    ("Versa il composto nella padella.", 1.8),
    ("Fai cuocere a fuoco basso per cinque minuti.", 1.5),
)
_SECOND_PAN = (
    ("No, facciamo sette minuti.", 1.8),
    ("Cuoci i piselli nel pentolino.", 1.8),
    ("Metti un timer di tre minuti per i piselli.", 1.8),
    ("Abbassa il fuoco sotto il pentolino.", 1.5),
)


def _scene(lines: Sequence[tuple[str, float]], kokoro_voices: Path) -> voices.Samples:
    parts = [np.zeros(voices.RATE, np.float32)]
    for text, pause_s in lines:
        parts += [
            voices.kokoro(text, random.Random(_VOICE), kokoro_voices),
            np.zeros(int(pause_s * voices.RATE), np.float32),
        ]
    speech = np.concatenate(parts) * 0.4
    return (speech + 0.003 * acoustics.kitchen_noise(len(speech), np.random.default_rng(2))).astype(
        np.float32
    )


def record(kokoro_voices: Path, path: Path) -> None:
    scenes = [_scene(lines, kokoro_voices) for lines in (_FIRST_PAN, _SECOND_PAN)]
    soundfile.write(path, np.concatenate(scenes), voices.RATE)


if __name__ == "__main__":
    record(Path(sys.argv[1]), Path(sys.argv[2]))
