"""Train Whisper's adapter for short windows and kitchens.

Only the listening side changes, so the decoder's Italian stays as published. Synthetic sentences teach
by their text. Real voices keep it honest: heard in a kitchen, they must give the features that the
unadapted encoder gives for the clean recording.
"""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from robot.asr.whisper.format import END, NO_SPEECH, PROMPT
from robot.audio.frames import RATE
from robot.training.optimising import fast_dtype, optimise
from robot.training.speech import calibration
from robot.training.speech.acoustics import Recorded, Rng, in_kitchen, kitchen_noise, other_speaker
from robot.training.speech.recordings import real_speech
from robot.training.speech.voices import Samples
from robot.training.speech.whisper import Whisper, hub_weights, mel_batch

_RANK = 8
_BATCH_CLIPS = 4
_REAL_SHARE = 0.3
_CLEAN_SHARE = 0.05
_NOISE_SHARE = 0.04
_SNR_RANGE_DB = (-2, 16)
_VOICE_WEIGHTS = {"kokoro": 4, "piper": 1, "espeak": 1}
_FEATURE_WEIGHT = 8.0
# Part of the way back to the published weights, real voices are heard better, and kitchens as well.
_KEPT_SHARE = 0.65
_NO_TARGET = -100


@dataclass(frozen=True)
class _Clip:
    samples: Samples
    tokens: Sequence[int] | None  # None for real speech


def _synthetic(folder: Path) -> list[_Clip]:
    tokenizer, clips = calibration.whisper_tokenizer(), []
    for voice, weight in _VOICE_WEIGHTS.items():
        for text in sorted(folder.glob(f"{voice}-*.txt")):
            tokens = tokenizer.encode(f" {text.read_text('utf-8')}", add_special_tokens=False).ids
            clips += [_Clip(soundfile.read(text.with_suffix(".flac"), dtype="float32")[0], tokens)] * weight
    return clips


def _batches(sources: Sequence[list[_Clip]], rng: Rng) -> Iterator[list[_Clip]]:
    """Clips of like length, padded to one length with the margins that the segmenter leaves."""
    sources = [sorted(source, key=lambda clip: len(clip.samples)) for source in sources]
    while True:
        source = sources[rng.random() < _REAL_SHARE]
        near = (rng.integers(len(source)) + rng.integers(-25, 25, _BATCH_CLIPS)).clip(0, len(source) - 1)
        spoken = [
            np.pad(other_speaker(source[i].samples, rng), (int(rng.integers(RATE // 20, RATE // 2)), 0))
            for i in near
        ]
        length = max(map(len, spoken)) + int(rng.integers(RATE // 10, RATE // 3))
        yield [
            _Clip(np.pad(s, (0, length - len(s))), source[i].tokens)
            for s, i in zip(spoken, near, strict=True)
        ]


def train_adapter(
    size: str, speech: Path, recorded: Recorded, tokens: Sequence[int], steps: int, seed: int, path: Path
) -> None:
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    synthetic = _synthetic(speech)
    picked = [synthetic[i] for i in rng.integers(len(synthetic), size=24)]
    samples = [(in_kitchen(np.pad(clip.samples, RATE // 4), rng), list(clip.tokens or ())) for clip in picked]
    teacher = Whisper(hub_weights(size), fast_dtype())
    teacher.adapter = calibration.padding_stand_ins(teacher, [clip for clip, _ in samples[:6]])
    model = copy.copy(teacher)
    stand_ins = {
        name: copy.deepcopy(part) for name, part in teacher.adapter.items() if name.startswith("encoder")
    }
    low_rank = teacher.new_low_rank(_RANK)
    model.adapter = teacher.adapter | stand_ins | low_rank
    for part in teacher.adapter.values():
        part.requires_grad_(False)
    table = model.weights["decoder.embed_tokens.weight"][list(tokens)]
    rows = {token: row for row, token in enumerate(tokens)}

    def loss_of(clips: list[_Clip]) -> Tensor:
        heard = [
            clip.samples
            if rng.random() < _CLEAN_SHARE
            else in_kitchen(clip.samples, rng, recorded, _SNR_RANGE_DB)
            for clip in clips
        ]
        if clips[0].tokens is None:
            with torch.no_grad():
                clean = teacher.encode(mel_batch([clip.samples for clip in clips]))
            return (
                _FEATURE_WEIGHT
                * (1 - functional.cosine_similarity(model.encode(mel_batch(heard)), clean, -1)).mean()
            )
        lines = [[*PROMPT, *(clip.tokens or ()), END] for clip in clips]
        for i in np.flatnonzero(rng.random(len(clips)) < _NOISE_SHARE):
            heard[i], lines[i] = kitchen_noise(len(heard[i]), rng, recorded), [PROMPT[0], NO_SPEECH]
        fed = pad_sequence([torch.tensor(line[:-1]) for line in lines], True, END)
        wanted = [torch.tensor([rows.get(token, _NO_TARGET) for token in line[1:]]) for line in lines]
        scores = model.decode(fed, model.encode(mel_batch(heard))).to(model.dtype) @ table.T
        return functional.cross_entropy(scores.float().mT, pad_sequence(wanted, True, _NO_TARGET))

    def save(step: int) -> None:
        parts = model.adapter | calibration.input_peaks(
            model,
            (
                model.decode(torch.tensor([[*PROMPT, *said]]), model.encode(mel_batch([clip])))
                for clip, said in samples
            ),
        )
        arrays = {name: part.detach().half().numpy() for name, part in parts.items()}
        arrays |= {name: array * _KEPT_SHARE for name, array in arrays.items() if name.endswith(".up")}
        path.parent.mkdir(parents=True, exist_ok=True)
        np.savez_compressed(path, allow_pickle=False, tokens=np.array(tokens, np.int32), **arrays)

    real = [_Clip(clip, None) for clip in real_speech(1.2, 4.5)]
    groups = [(low_rank.values(), 5e-4), (stand_ins.values(), 2e-3)]
    optimise(groups, loss_of, _batches((synthetic, real), rng), steps, f"whisper-{size}", save)
