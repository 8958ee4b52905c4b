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
_CALL_SHARE = 0.12
_OTHER_NAMES = ("chef", "cuoco", "aiutante", "computer", "braccio", "assistente")


def speakers(kokoro_voices: Path) -> dict[str, Speaker]:
    return {
        "kokoro": partial(voices.kokoro, voices=kokoro_voices),
        "piper": voices.piper,
        "espeak": voices.espeak,
        "festival": voices.festival,
    }


def speak_all(texts: Mapping[str, str], speaker: Speaker, folder: Path) -> None:
    """`texts` are by the name of their clip."""
    folder.mkdir(parents=True, exist_ok=True)
    missing = [name for name in texts if not (folder / f"{name}.txt").exists()]
    for name in tqdm(missing, "speaking", mininterval=10, disable=not missing):
        text = texts[name][0].upper() + texts[name][1:] + ("" if texts[name][-1] in ".?!" else ".")
        soundfile.write(folder / f"{name}.flac", speaker(text, random.Random(name)), voices.RATE)
        (folder / f"{name}.txt").write_text(text, "utf-8")


def _call(text: str, rng: random.Random) -> str:
    """The assistant is called, by its usual name or by another."""
    greeting = rng.choice(("", "", "", "", "ehi ", "ehi ", "ok ", "ciao ", "senti ", "allora "))
    name = rng.choice(("robot",) * len(_OTHER_NAMES) * 3 + _OTHER_NAMES)
    return greeting + name + ("" if rng.random() < 0.3 else f", {text[0].lower()}{text[1:]}")


def speak_some(texts: Iterable[str], count: int, name: str, speaker: Speaker, folder: Path) -> None:
    short = [text for text in texts if len(text.split()) <= _MAX_WORDS]
    rng = random.Random(name)
    chosen = [
        _call(text, rng) if rng.random() < _CALL_SHARE else text for text in rng.choices(short, k=count)
    ]
    speak_all({f"{name}-{i:05}": text for i, text in enumerate(chosen)}, speaker, folder)
