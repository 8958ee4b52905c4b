"""Synthetic Italian from many voices. Kokoro's and Piper's are foreign ones that read Italian phonemes."""

import io
import json
import random
import subprocess
import tempfile
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
import soundfile
import soxr
from huggingface_hub import hf_hub_download
from kokoro_onnx.tokenizer import Tokenizer
from numpy.typing import NDArray

from robot.store.sessions import open_session

Samples = NDArray[np.float32]
RATE = 16_000
_PIPER = ("en/en_US/ljspeech/medium/en_US-ljspeech-medium", "en/en_US/john/medium/en_US-john-medium")
_ESPEAK_VARIANTS = ("", "", "", *(f"+m{n}" for n in range(1, 8)), *(f"+f{n}" for n in range(1, 6)))


@cache
def _model(repository: str, name: str) -> onnxruntime.InferenceSession:
    return open_session(Path(hf_hub_download(repository, name)))


_phonemiser = cache(Tokenizer)


def _finish(samples: Samples, rate: int) -> Samples:
    """At 16 kHz, with the silence cut from both ends."""
    resampled: Samples = soxr.resample(samples.ravel(), rate, RATE)
    loud = np.flatnonzero(np.abs(resampled) > 0.02 * np.abs(resampled).max())
    return resampled[loud[0] : loud[-1] + 1] * np.float32(0.9 / np.abs(resampled).max())


def kokoro_blend(text: str, blend: Iterable[tuple[Path, float]], speed: float) -> Samples:
    """`blend` is voice files, each with its share."""
    ids = _phonemiser().tokenize(_phonemiser().phonemize(text, "it"))
    style = sum(share * np.fromfile(path, np.float32).reshape(-1, 1, 256)[len(ids)] for path, share in blend)
    feed = {"input_ids": np.array([[0, *ids, 0]]), "style": style, "speed": np.array([speed], np.float32)}
    return _finish(
        _model("onnx-community/Kokoro-82M-v1.0-ONNX", "onnx/model.onnx").run(None, feed)[0], 24_000
    )


def kokoro(text: str, rng: random.Random, voices: Path) -> Samples:
    """A blend of two voices of one sex. Kokoro's Italian ones are for evaluation, and never used here."""
    sex = rng.choice("fm")
    # Spanish, Portuguese, Hindi and French voices have the clearest vowels and r.
    pair = [rng.choice(sorted(voices.glob(f"[{group}]{sex}_*.bin"))) for group in ("ephf", "abephfjz")]
    share = rng.uniform(0.3, 1)
    return kokoro_blend(text, zip(pair, (share, 1 - share), strict=True), rng.uniform(0.85, 1.15))


def piper(text: str, rng: random.Random) -> Samples:
    voice = rng.choice(_PIPER)
    settings = json.loads(
        Path(hf_hub_download("rhasspy/piper-voices", f"{voice}.onnx.json")).read_text("utf-8")
    )
    table = settings["phoneme_id_map"]
    phonemes = [p for p in _phonemiser().phonemize(text, "it") if p in table]
    ids = [i for phoneme in ("^", *phonemes) for i in (*table[phoneme], *table["_"])] + table["$"]
    feed = {
        "input": np.array([ids]),
        "input_lengths": np.array([len(ids)]),
        "scales": np.array([0.667, rng.uniform(0.85, 1.2), 0.8], np.float32),
    }
    samples = _model("rhasspy/piper-voices", f"{voice}.onnx").run(None, feed)[0]
    return _finish(samples, settings["audio"]["sample_rate"])


def espeak(text: str, rng: random.Random) -> Samples:
    voice = [
        "-v",
        f"it{rng.choice(_ESPEAK_VARIANTS)}",
        "-s",
        str(rng.randint(130, 185)),
        "-p",
        str(rng.randint(35, 65)),
    ]
    wav = subprocess.run(
        ["espeak-ng", *voice, "--stdout"], input=text.encode(), capture_output=True, check=True
    )
    return _finish(*soundfile.read(io.BytesIO(wav.stdout), dtype="float32"))


def festival(text: str, rng: random.Random) -> Samples:
    """Diphones cut from two Italians' recordings: stiff, but with their sounds."""
    pace = f"(Parameter.set 'Duration_Stretch {rng.uniform(0.8, 1.1)})"
    voice = f"(begin (voice_{rng.choice(('lp', 'pc'))}_diphone) {pace})"
    with tempfile.NamedTemporaryFile() as wav:  # To a pipe, it writes a header that says there is no sound.
        command = ["text2wave", "-eval", voice, "-o", wav.name]
        subprocess.run(command, input=text.encode("latin-1", "ignore"), capture_output=True, check=True)
        return _finish(*soundfile.read(wav.name, dtype="float32"))
