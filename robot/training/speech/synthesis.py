"""Speak training sentences into a folder of clips, each beside its text. It resumes where it stopped."""

import random
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path

import soundfile
from tqdm import tqdm

from robot.training.speech import voices

Speaker = Callable[[str, random.Random], voices.Samples]
_MAX_WORDS = 13


def speakers(kokoro_voices: Path) -> dict[str, Speaker]:
    return {
        "kokoro": partial(voices.kokoro, voices=kokoro_voices),
        "piper": voices.piper,
        "espeak": voices.espeak,
    }


def general_text() -> list[str]:
    """Prose on subjects other than cooking."""
    return Path(__file__).with_name("general.txt").read_text("utf-8").splitlines()


def speak_all(texts: Mapping[str, str], speaker: Speaker, folder: Path) -> None:
    """`texts` are by the name of their clip."""
    folder.mkdir(parents=True, exist_ok=True)
    missing = [name for name in texts if not (folder / f"{name}.txt").exists()]
    for name in tqdm(missing, "speaking", mininterval=10, disable=not missing):
        text = texts[name][0].upper() + texts[name][1:] + ("" if texts[name][-1] in ".?!" else ".")
        soundfile.write(folder / f"{name}.flac", speaker(text, random.Random(name)), voices.RATE)
        (folder / f"{name}.txt").write_text(text, "utf-8")


def speak_some(texts: Iterable[str], count: int, name: str, speaker: Speaker, folder: Path) -> None:
    short = [text for text in texts if len(text.split()) <= _MAX_WORDS]
    chosen = random.Random(name).choices(short, k=count)
    speak_all({f"{name}-{i:05}": text for i, text in enumerate(chosen)}, speaker, folder)
