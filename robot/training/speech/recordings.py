"""Real voices for training: Debian's Asterisk prompts, except the Italian ones, kept for evaluation."""

import subprocess
from pathlib import Path

import numpy as np

from robot.audio.frames import RATE, to_float32
from robot.errors import UserError
from robot.training.speech.voices import Samples

_PROMPTS = Path("/usr/share/asterisk/sounds")
_LANGUAGES = ("en", "es", "fr", "ru")
_G722_BYTES_A_SECOND = 8000


def real_speech(min_seconds: float, max_seconds: float) -> list[Samples]:
    clips = []
    for language in _LANGUAGES:
        files = [path.read_bytes() for path in sorted((_PROMPTS / language).glob("*.g722"))]
        files = [data for data in files if min_seconds <= len(data) / _G722_BYTES_A_SECOND <= max_seconds]
        if not files:
            raise UserError(f"training needs ffmpeg and the package asterisk-core-sounds-{language}-g722")
        command = ["ffmpeg", "-v", "error", "-f", "g722", "-i", "-", "-f", "s16le", "-"]
        decoded = subprocess.run(command, input=b"".join(files), capture_output=True, check=True).stdout
        ends = np.cumsum([len(data) * RATE // _G722_BYTES_A_SECOND for data in files])
        clips += np.split(to_float32(np.frombuffer(decoded, np.int16)), ends[:-1])
    return clips
