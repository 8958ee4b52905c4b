"""Sentences and chimes as samples."""

import io
import json
import os
import subprocess
import wave
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from robot.audio.frames import to_int16
from robot.errors import UserError

_ESPEAK_SECONDS = 10
_USUAL_WORDS_PER_MINUTE = 175
_CHIME_RATE, _NOTE_SECONDS = 22_050, 0.09
# Above the pitch of any voice, so that the segmenter does not take a chime for a vowel.
_NOTES_HZ = {"wake": (1319, 1760), "doze": (1760, 1319, 1047), "timer": (2093, 0, 2093, 0, 2093)}


@dataclass(frozen=True, eq=False)
class Clip:
    samples: NDArray[np.int16]
    rate: int


def chime(kind: str) -> Clip:
    seconds = np.arange(round(_NOTE_SECONDS * _CHIME_RATE)) / _CHIME_RATE
    notes = [0.3 * np.hanning(len(seconds)) * np.sin(2 * np.pi * hz * seconds) for hz in _NOTES_HZ[kind]]
    return Clip(to_int16(np.concatenate(notes)), _CHIME_RATE)


def espeak(text: str, words_per_minute: int) -> Clip:
    # The text goes by standard input, where it cannot be taken for an option. -z: no pause at the end.
    command = ["espeak-ng", "-v", "it", "-b", "1", "-s", str(words_per_minute), "-z", "--stdin", "--stdout"]
    # It calls on the sound server even when it plays nothing, and hangs if that is frozen.
    env = os.environ | {"PULSE_SERVER": f"unix:{os.devnull}"}
    try:
        result = subprocess.run(
            command, input=text.encode(), capture_output=True, timeout=_ESPEAK_SECONDS, check=True, env=env
        )
        with wave.open(io.BytesIO(result.stdout)) as sound:
            return Clip(np.frombuffer(sound.readframes(sound.getnframes()), np.int16), sound.getframerate())
    except FileNotFoundError:
        raise UserError("Speaking needs espeak-ng: install the package of that name") from None
    except (OSError, subprocess.SubprocessError, wave.Error, EOFError):
        raise UserError("espeak-ng does not speak: try `espeak-ng -v it ciao`") from None


def load_piper(model: Path, words_per_minute: int) -> Callable[[str], Clip]:
    try:
        from piper import PiperConfig, PiperVoice, SynthesisConfig
    except ImportError:
        raise UserError(
            "A Piper voice needs piper-tts: install the `piper` extra, or run `sudo scripts/install --piper`"
        ) from None
    from robot.store.sessions import open_session

    settings = Path(f"{model}.json")
    if not model.is_file():
        raise UserError(f"voice.piper_voice: there is no file {model}")
    try:
        config = PiperConfig.from_dict(json.loads(settings.read_bytes()))
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        raise UserError(
            f"voice.piper_voice: {settings}, which comes with the voice, is missing or damaged"
        ) from None
    voice = PiperVoice(open_session(model), config)
    pace = SynthesisConfig(length_scale=config.length_scale * _USUAL_WORDS_PER_MINUTE / words_per_minute)

    def speak(text: str) -> Clip:
        try:
            pieces = [chunk.audio_int16_array for chunk in voice.synthesize(text, pace)]
            return Clip(np.concatenate(pieces), config.sample_rate)
        except Exception as error:  # onnxruntime's errors share no other base
            raise UserError(f"The Piper voice {model} does not speak") from error

    return speak
