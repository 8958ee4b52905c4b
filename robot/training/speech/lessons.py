"""What the adapter learns from: speech with its text, placed in kitchens.

The Italian is nearly all synthetic. Real sentences in other languages teach what rooms and noise do to
people's voices. Each of those is scored among the pieces of its own language only, so none of them teaches
the model to tell languages apart, and the Italian lessons are free to make it deaf to all the others.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from robot.asr.parakeet.format import BLANK, BRIEF_FRAMES, DURATIONS, FRAME_SAMPLES
from robot.audio.frames import RATE
from robot.training.speech.acoustics import Recorded, Rng, in_kitchen, kitchen_noise, other_speaker
from robot.training.speech.parakeet import Parakeet
from robot.training.speech.texts import control_words
from robot.training.speech.transducer_loss import transducer_loss
from robot.training.speech.voices import Samples

_BATCH_SAMPLES = 22 * RATE
_REAL_SHARE, _SENTENCE_SHARE, _BRIEF_SHARE = 0.55, 0.3, 0.15
_BRIEF_REAL_SHARE = 0.12  # of the lessons on brief utterances alone
_BRIEF_SAMPLES = BRIEF_FRAMES * FRAME_SAMPLES - RATE // 2  # without the margins
_VOICE_WEIGHTS = {"kokoro": 4, "piper": 2, "festival": 1, "espeak": 1}
_REAL_SECONDS = (1.5, 7)
_CLEAN_SHARE = 0.05
_NOISE_SHARE = 0.08  # of the brief clips, which are replaced by noise alone
_SNR_RANGE_DB, _CLEAN_SNR_RANGE_DB = (1, 18), (30, 45)
# Numbers are taught as words, which the kitchen's language can check.
_SPELT_OUT = re.compile(r"[A-Za-zÈàèéìòù', ]+[.?!]")


@dataclass(frozen=True)
class _Clip:
    samples: Samples
    pieces: Sequence[int]


class _Course:
    """Clips that may share a batch."""

    def __init__(
        self, clips: Iterable[_Clip], pieces: Iterable[int], share: float, noise_share: float = 0
    ) -> None:
        self.clips = sorted(clips, key=lambda clip: len(clip.samples))
        self.outputs = torch.tensor([*sorted(pieces), *range(BLANK, BLANK + 1 + DURATIONS)])
        self.share, self.noise_share = share, noise_share

    def batch(self, rng: Rng) -> list[_Clip]:
        """Of about one length."""
        middle, spread = int(rng.integers(len(self.clips))), len(self.clips) // 20 + 3
        near = self.clips[max(0, middle - spread) : middle + spread]
        count = round(_BATCH_SAMPLES / (len(self.clips[middle].samples) + RATE / 2))
        return [near[i] for i in rng.permutation(len(near))[: max(1, count)]]


class Lessons:
    def __init__(
        self,
        tokenizer: Tokenizer,
        pieces: Sequence[int],
        synthetic: Path,
        languages: Sequence[Sequence[tuple[Samples, str]]],
        recorded: Recorded,
        rng: Rng,
    ) -> None:
        """`pieces` are Italian's. Each of the `languages` is real clips with their words."""
        self._recorded, self._rng = recorded, rng
        sentences: list[_Clip] = []
        brief: list[_Clip] = []
        italian, controls = set(pieces), control_words()
        for voice, weight in _VOICE_WEIGHTS.items():
            for path in sorted(synthetic.glob(f"{voice}-*.txt")):
                ids = tokenizer.encode(text := path.read_text("utf-8")).ids
                if _SPELT_OUT.fullmatch(text) and italian.issuperset(ids):
                    clip = _Clip(soundfile.read(path.with_suffix(".flac"), dtype="float32")[0], ids)
                    (brief if "brief" in path.name else sentences).extend([clip] * weight)
        real = []
        real_words: list[_Clip] = []
        for language in languages:
            # "No" and "stop" are the same in English, where real recordings of them exist.
            brief += [
                _Clip(s, tokenizer.encode(f"{w.capitalize()}.").ids) for s, w in language if w in controls
            ]
            clips = [_Clip(samples, tokenizer.encode(_as_written(words)).ids) for samples, words in language]
            unknown = tokenizer.token_to_id("<unk>")
            fit = [
                c
                for c in clips
                if _REAL_SECONDS[0] < len(c.samples) / RATE < _REAL_SECONDS[1] and unknown not in c.pieces
            ]
            real_words += [c for c in clips if len(c.samples) < _BRIEF_SAMPLES and unknown not in c.pieces]
            real += [(fit, {piece for clip in clips for piece in clip.pieces})] * bool(fit)
        self._courses = [
            _Course(sentences, pieces, _SENTENCE_SHARE),
            _Course(brief, pieces, _BRIEF_SHARE, _NOISE_SHARE),
            *(_Course(fit, own, _REAL_SHARE / len(real)) for fit, own in real),
        ]
        short = [clip for clip in (*brief, *sentences) if len(clip.samples) < _BRIEF_SAMPLES]
        self._brief_courses = [_Course(short, pieces, 1 - _BRIEF_REAL_SHARE, _NOISE_SHARE)]
        if real_words:
            own = {piece for clip in real_words for piece in clip.pieces}
            self._brief_courses.append(_Course(real_words, own, _BRIEF_REAL_SHARE))

    def losses(self, model: Parakeet, only_brief: bool = False) -> Iterator[Tensor]:
        """Without end, of one batch each."""
        courses = self._brief_courses if only_brief else self._courses
        shares = np.array([course.share for course in courses])
        while True:
            yield self._loss(model, courses[self._rng.choice(len(shares), p=shares / shares.sum())])

    def _scenes(self, course: _Course) -> Iterator[_Clip]:
        """A batch as the microphone would give it, with the segmenter's margins, and of one length."""
        rng, clips = self._rng, course.batch(self._rng)
        spoken = [other_speaker(clip.samples, rng) for clip in clips]
        length = max(map(len, spoken)) + int(rng.uniform(0.3, 0.7) * RATE)
        for clip, speech in zip(clips, spoken, strict=True):
            if rng.random() < course.noise_share:
                yield _Clip(kitchen_noise(length, rng, self._recorded) * np.float32(0.03), ())
                continue
            lead = int(rng.uniform(0.15, 0.75) * (length - len(speech)))
            snr_range_db = _CLEAN_SNR_RANGE_DB if rng.random() < _CLEAN_SHARE else _SNR_RANGE_DB
            framed = np.pad(speech, (lead, length - len(speech) - lead))
            yield _Clip(in_kitchen(framed, rng, self._recorded, snr_range_db), clip.pieces)

    def _loss(self, model: Parakeet, course: _Course) -> Tensor:
        scenes = list(self._scenes(course))
        fed = pad_sequence([torch.tensor([BLANK, *scene.pieces]) for scene in scenes], True, BLANK)
        sums = model.encode([scene.samples for scene in scenes])[:, :, None] + model.predict(fed)[:, None]
        head = (
            model.weights[f"joint.head.{part}"][course.outputs].to(model.dtype) for part in ("weight", "bias")
        )
        scores = functional.linear(sums.relu().to(model.dtype), *head)
        pieces = scores[..., :-DURATIONS].log_softmax(-1, dtype=torch.float32)
        durations = scores[..., -DURATIONS:].log_softmax(-1, dtype=torch.float32)
        following = torch.searchsorted(course.outputs, fed.roll(-1, 1))
        columns = torch.stack([following, torch.full_like(following, pieces.shape[-1] - 1)], -1)
        piece, blank = pieces.gather(-1, columns[:, None].expand(*pieces.shape[:3], 2)).unbind(-1)
        lengths = torch.tensor([len(scene.pieces) for scene in scenes])
        return transducer_loss(piece, blank, durations, lengths).sum() / (lengths + 1).sum()


def _as_written(words: str) -> str:
    """The model writes no quotation marks, and one kind of apostrophe."""
    return " ".join(re.sub('["“”„«»]', "", words.replace("’", "'")).split())
