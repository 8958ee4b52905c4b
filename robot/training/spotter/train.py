"""Train the stop-word spotter: the first layers of Whisper tiny's encoder, and a small head."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import soundfile
import torch
from torch import Tensor, nn
from torch.nn import functional

from robot.asr.stop_word import WINDOW_SAMPLES
from robot.audio.frames import RATE
from robot.training.optimising import fast_dtype, optimise
from robot.training.speech.acoustics import Rng, in_kitchen, kitchen_noise, other_speaker
from robot.training.speech.synthesis import Speaker, speak_some
from robot.training.speech.voices import Samples
from robot.training.spotter import calibration
from robot.training.spotter.encoder import Encoder, hub_weights, mel_batch
from robot.training.spotter.export import write_spotter

_STOPS = (
    "fermo|fermo|fermo|fermo|fermo|fermo|stop|stop|fermati|fermati|ferma|ferma tutto|no, fermo|"
    "robot, fermo|fermo fermo|oh, fermo|stai fermo|fermo lì|ehi, stop|fermi|aspetta, fermo"
).split("|")
_LOOK_ALIKES = (
    "forno|il forno|nel forno|in forno|apri il forno|accendi il forno|dal forno|inforna|sforna|forma|"
    "fermento|ferro|di ferro|farro|verde|verso|versa|termo|inverno|inferno|formaggio|fornello|fermentare|"
    "schermo|confermo|conferma|Palermo|a neve ferma|neve ben ferma|firma|farmaco|fermata|perno|marmo|"
    "fiamma|fumo|fondo|fuoco|fatto|freddo|farina|prendo|servo|cerco|sto|sotto|top|tosta|stoppa|stampo|"
    "stendi|scotta|pesto|posto|pasta|la pasta|quanto basta|robot|sì|no|ancora|di nuovo|riprendi|continua|"
    "grazie|va bene|fammi|falla|fallo"
).split("|")
_CLIPS_A_VOICE = 320
_HIDDEN = 64
_BATCH_CLIPS = 32


def speak_words(speakers: Mapping[str, Speaker], folder: Path) -> None:
    for voice, speaker in speakers.items():
        for kind, phrases in (("stop", _STOPS), ("alike", _LOOK_ALIKES)):
            texts = [phrase + mark for phrase in phrases for mark in ".!"]
            speak_some(texts, _CLIPS_A_VOICE, f"{kind}-{voice}", speaker, folder)


def _read(folder: Path, *patterns: str, without: str = "$^") -> list[Samples]:
    texts = [path for pattern in patterns for path in sorted(folder.glob(f"{pattern}-*.txt"))]
    wanted = [path for path in texts if not re.search(without, path.read_text("utf-8").lower())]
    return [soundfile.read(path.with_suffix(".flac"), dtype="float32")[0] for path in wanted]


class _Scenes:
    """Windows as the spotter meets them: a word has just ended, or speech or noise is going on."""

    def __init__(self, folder: Path, rng: Rng) -> None:
        self._rng = rng
        self._stops = _read(folder, "stop", "stop-kokoro")
        self._alikes = _read(folder, "alike", "alike-kokoro")
        self._speech = _read(folder, "kokoro", "piper", "espeak", without=r"\b(ferm|stop)")

    def _pick(self, clips: Sequence[Samples]) -> Samples:
        return other_speaker(clips[int(self._rng.integers(len(clips)))], self._rng)

    def _silence(self, low_s: float, high_s: float) -> Samples:
        return np.zeros(int(self._rng.uniform(low_s, high_s) * RATE), np.float32)

    def _window(self, stop: bool) -> Samples:
        rng, kind = self._rng, self._rng.random()
        if not stop and kind < 0.1:
            return kitchen_noise(int(rng.uniform(0.4, 1) * WINDOW_SAMPLES), rng)
        said = self._pick(self._stops if stop else self._alikes if kind < 0.45 else self._speech)
        after = self._silence(0.06, 0.3)
        if not stop and kind > 0.3 and rng.random() < 0.55:
            said, after = said[: rng.integers(min(len(said) // 2, 2000), len(said))], after[:0]
        elif rng.random() < 0.15:
            after = np.concatenate([self._silence(0.04, 0.1), self._pick(self._speech)[: len(after)]])
        before = [self._pick(self._speech), self._silence(0.05, 0.4)] if rng.random() < 0.3 else []
        scene = np.concatenate([*before, self._silence(0.02, 0.1 if before else 0.45), said, after])
        if rng.random() < 0.3:  # somebody else, or the assistant itself, is speaking too
            scene = scene + np.resize(self._pick(self._speech), len(scene)) * np.float32(
                rng.uniform(0.1, 0.6)
            )
        return in_kitchen(scene[-WINDOW_SAMPLES - 3000 :], rng)[-WINDOW_SAMPLES:]

    def batches(self) -> Iterator[tuple[Tensor, Tensor]]:
        while True:
            stops = self._rng.random(_BATCH_CLIPS) < 0.3
            yield (
                mel_batch([self._window(stop) for stop in stops]),
                torch.from_numpy(stops).float(),
            )

    def speech(self, count: int) -> list[Samples]:
        return [self._window(False) for _ in range(count)]


def train_spotter(speech: Path, steps: int, seed: int, path: Path) -> None:
    torch.manual_seed(seed)
    scenes = _Scenes(speech, np.random.default_rng(seed))
    weights = hub_weights()
    model = Encoder(weights, fast_dtype())
    stand_ins = calibration.padding_stand_ins(model, scenes.speech(6))
    model.adapter = stand_ins | model.new_low_rank(16)
    width = len(weights["encoder.layer_norm.bias"])
    head = nn.ParameterList(
        [
            torch.randn(width, _HIDDEN) * 0.03,
            torch.zeros(_HIDDEN),
            torch.randn(_HIDDEN, 1) * 0.1,
            torch.tensor([-4.0]),
        ]
    )

    def loss_of(batch: tuple[Tensor, Tensor]) -> Tensor:
        by_frame = (model.encode(batch[0]) @ head[0] + head[1]).relu() @ head[2] + head[3]
        return functional.binary_cross_entropy_with_logits(by_frame.amax((1, 2)), batch[1])

    optimise([(model.adapter.values(), 1e-3), (head, 2e-3)], loss_of, scenes.batches(), steps, "stop word")
    parts = weights | model.adapter | calibration.input_peaks(model, next(scenes.batches())[0])
    arrays = {name: part.detach().numpy() for name, part in parts.items()}
    write_spotter(arrays, [part.detach().numpy() for part in head], path)
