"""Real speech not about cooking: Debian's Italian Asterisk prompts (one speaker), put in a kitchen."""

import gzip
import random
import re
import subprocess
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.dialogues import Spoken
from benchmarks.segmenter import at_one_metre, bed
from robot.audio.files import read_clips
from robot.audio.frames import RATE

_TEXTS = Path("/usr/share/doc/asterisk-core-sounds-it/core-sounds-it.txt.gz")
_SOUNDS = Path("/usr/share/asterisk/sounds/it")
_MARGIN = RATE * 4 // 10


def human_speech(count: int, noise: Path, rooms: Path, folder: Path) -> list[Spoken]:
    """Sentences of 5 to 16 words, at one metre and 15 dB. Texts that describe a tone are left out."""
    prompts = re.findall(
        r"^([\w/-]+): *(.*)", gzip.decompress(_TEXTS.read_bytes()).decode("utf-8-sig"), re.MULTILINE
    )
    usable = [
        (_SOUNDS / f"{name}.g722", text)
        for name, text in prompts
        if 5 <= len(text.split()) <= 16
        and not re.search(r"[\[<(\d]|\w\? |beep", text)
        and (_SOUNDS / f"{name}.g722").exists()
    ]
    noises, responses, rng, spoken = read_clips(noise), read_clips(rooms), random.Random(1), []
    for i, (source, text) in enumerate(rng.sample(usable, count)):
        command = ["ffmpeg", "-v", "error", "-f", "g722", "-i", str(source), "-f", "f32le", "-"]
        dry = np.frombuffer(subprocess.run(command, capture_output=True, check=True).stdout, np.float32)
        wet = np.pad(at_one_metre(dry, rng.choice(responses)), (_MARGIN, 0))[: len(dry) + 2 * _MARGIN]
        sound = wet + bed(np.roll(noises[i % len(noises)], rng.randrange(10 * RATE)), len(wet), 15)
        soundfile.write(folder / f"{i}.wav", sound, RATE)
        spoken.append(Spoken(folder / f"{i}.wav", 0, len(sound) / RATE, text))
    return spoken
