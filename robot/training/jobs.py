"""What `aiutocuoco train` does for each shipped model. Results are laid out as in `models/`."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer

from robot.app.reader import Reader
from robot.asr.store import open_recogniser, published_parakeet
from robot.audio.files import read_clips
from robot.config import Config
from robot.errors import UserError
from robot.italian.words import split_words
from robot.language.kitchen_model import shipped_kitchen_model
from robot.language.parser import Parser
from robot.language.transcript import Transcript
from robot.training import data as corpus
from robot.training.augmentation import Augmentation
from robot.training.embeddings import nearest_neighbours
from robot.training.gate import errors
from robot.training.gate.classifier import Classifier, vectors_for
from robot.training.importing import import_dialogues
from robot.training.optimising import fast_dtype
from robot.training.outside_text import read_outside_text
from robot.training.parser.train import train_parser
from robot.training.rewriting import Line
from robot.training.speech import ngrams, synthesis, texts
from robot.training.speech.acoustics import Recorded
from robot.training.speech.adapter import italian_pieces, train_adapter
from robot.training.speech.lessons import Lessons
from robot.training.speech.parakeet import Parakeet
from robot.training.speech.recordings import real_speech
from robot.training.spotter.train import speak_words, train_spotter

_STEPS = {"parser": 5500, "parakeet": 600, "stop": 900}
# For each voice, how many it speaks: sentences, their first word or two, and whole lines that are as short.
_CLIPS = {
    "espeak": (600, 400, 400),
    "festival": (800, 400, 250),
    "kokoro": (520, 800, 260),
    "piper": (250, 200, 0),
}
_GENERATED_DIALOGUES = 1500
_TYPED_VARIANTS = 6
# A user's few lines would be lost among ten thousand.
_USER_DATA_REPEATS = 3


@dataclass(frozen=True)
class Job:
    config: Config
    out: Path
    data: Sequence[Path] = ()
    steps: int | None = None
    seed: int = 0
    voices: Path | None = None
    noise: Path | None = None
    rooms: Path | None = None
    requests: Path | None = None
    prose: Path | None = None
    start_from: Path | None = None
    speech: Sequence[Path] = ()
    text: Sequence[Path] = ()
    verbs: bool = True
    ingredients: bool = True
    neighbours: bool = False

    @cached_property
    def split(self) -> corpus.Split:
        reader = Reader(self.config)
        extra = [dialogue for path in self.data for dialogue in import_dialogues(path, reader.transcribe)]
        return corpus.read_corpus(extra * _USER_DATA_REPEATS)

    @cached_property
    def speakers(self) -> dict[str, synthesis.Speaker]:
        if not self.voices or not any(self.voices.glob("*.bin")):
            raise UserError("--voices must name a folder of Kokoro's voice files (see docs/training.md)")
        return synthesis.speakers(self.voices)

    @property
    def _recorded(self) -> Recorded:
        return Recorded(*(read_clips(folder) if folder else () for folder in (self.noise, self.rooms)))

    @cached_property
    def _texts(self) -> list[str]:
        return [line.written for dialogue in self.split.training for line in dialogue] + texts.general_text()

    @cached_property
    def _varied_lines(self) -> list[Line]:
        rng, augment = random.Random(self.seed), Augmentation(verbs=True, ingredients=True)
        generated = [line for _ in range(_GENERATED_DIALOGUES) for line in corpus.generated(rng)]
        return generated + [line for dialogue in self.split.training * 2 for line in augment(dialogue, rng)]

    @property
    def _varied_texts(self) -> list[str]:
        return self._texts + [line.written for line in self._varied_lines]

    @property
    def _prose(self) -> list[str]:
        if not self.text:
            raise UserError("--text must name Italian prose, for its words (see docs/training.md)")
        return [sentence for path in self.text for sentence in texts.read_sentences(path)]

    def _synthetic(self) -> Path:
        kinds = {
            "": self._texts,
            "-brief": texts.brief(self._texts),
            "-brief-whole": sorted(set(filter(texts.is_brief, self._varied_texts))),
        }
        for voice, counts in _CLIPS.items():
            for (kind, lines), count in zip(kinds.items(), counts, strict=True):
                synthesis.speak_some(lines, count, voice + kind, self.speakers[voice], self.out / "speech")
        return self.out / "speech"

    def parser(self) -> Path:
        words = (word for dialogue in self.split.training for line in dialogue for word in line.text.split())
        augmentation = Augmentation(
            self.verbs, self.ingredients, nearest_neighbours(words) if self.neighbours else None
        )
        steps, outside = self.steps or _STEPS["parser"], read_outside_text(self.requests, self.prose)
        train_parser(
            self.split, augmentation, steps, self.seed, self.out / "parser", outside, self.start_from
        )
        return self.out / "parser/int8"

    def kitchen(self) -> Path:
        sentences = dict.fromkeys([*self._varied_texts, *self._prose])
        brief = texts.brief_as_often_as_said(self._varied_lines)
        ngrams.estimate([*sentences, *brief], self.out / "kitchen/ngrams.npz")
        return self.out / "kitchen"

    def parakeet(self) -> Path:
        real, recorded = [real_speech(folder) for folder in self.speech], self._recorded
        synthetic, (weights, vocabulary) = self._synthetic(), published_parakeet(self.config)
        torch.manual_seed(self.seed)
        model, tokenizer = Parakeet(weights, fast_dtype()), Tokenizer.from_file(str(vocabulary))
        pieces, rng = italian_pieces(tokenizer), np.random.default_rng(self.seed)
        lessons = Lessons(tokenizer, pieces, synthetic, real, recorded, rng)
        train_adapter(
            model, lessons, pieces, self.steps or _STEPS["parakeet"], self.out / "parakeet/adapter.npz"
        )
        return self.out / "parakeet"

    def stop(self) -> Path:
        synthetic = self._synthetic()
        speak_words(self.speakers, synthetic)
        train_spotter(synthetic, self.steps or _STEPS["stop"], self.seed, self.out / "stop/spotter.onnx")
        return self.out / "stop"

    def gate(self) -> Path:
        """Each held-out line counts as typed, with other foods and verbs too, and as recognised."""
        rng, augment = random.Random(self.seed), Augmentation(verbs=True, ingredients=True)
        held_out = list(enumerate(self.split.held_out))
        cases = [case for recipe, dialogue in held_out for case in errors.cases(dialogue, recipe)]
        varied = [
            case for recipe, d in held_out * _TYPED_VARIANTS for case in errors.cases(augment(d, rng), recipe)
        ]
        spoken = errors.spoken_cases(cases)
        errors.speak_cases(spoken, self.speakers, self.out / "speech")
        heard = [(case, Transcript.typed(case.text)) for case in (*cases, *varied)]
        heard += errors.hear_cases(
            spoken, open_recogniser(self.config), self.out / "speech", self._recorded, self.seed
        )
        parser, kitchen = Parser(self.config.models.parser), shipped_kitchen_model()
        items = [errors.item(case, transcript, parser, kitchen) for case, transcript in heard]
        table = list(filter(None, items))
        vectors = vectors_for(table, sorted({word for text in self._texts for word in split_words(text)}))
        Classifier(table, vectors, self.config.gate.act, self.seed).save(self.out / "gate")
        return self.out / "gate"
