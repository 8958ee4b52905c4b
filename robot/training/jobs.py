"""What `aiutocuoco train` does for each shipped model. Results are laid out as in `models/`."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from robot.app.reader import Reader
from robot.asr.store import open_recogniser
from robot.audio.files import read_clips
from robot.config import Config
from robot.errors import UserError
from robot.language.kitchen_model import KitchenModel
from robot.language.parser import Parser
from robot.language.transcript import Transcript
from robot.training import data as corpus
from robot.training.augmentation import Augmentation
from robot.training.embeddings import nearest_neighbours
from robot.training.gate import errors
from robot.training.gate.classifier import Classifier, vectors_for
from robot.training.importing import import_dialogues
from robot.training.outside_text import read_outside_text
from robot.training.parser.train import train_parser
from robot.training.pretrained import italian_words
from robot.training.speech import calibration, ngrams, spotter, synthesis, texts
from robot.training.speech.acoustics import Recorded
from robot.training.speech.adapter import train_adapter

_STEPS = {"parser": 5500, "small": 1900, "base": 250, "stop": 900}
# For each voice, how many sentences it speaks, and how many utterances of a word or two.
_CLIPS = {"espeak": (600, 400), "festival": (800, 400), "kokoro": (520, 800), "piper": (250, 200)}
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

    @property
    def _texts(self) -> list[str]:
        return [line.written for dialogue in self.split.training for line in dialogue] + texts.general_text()

    def _speech(self) -> Path:
        folder, brief = self.out / "speech", texts.brief(self._texts)
        for voice, (sentence_count, brief_count) in _CLIPS.items():
            synthesis.speak_some(brief, brief_count, f"{voice}-brief", self.speakers[voice], folder)
            synthesis.speak_some(self._texts, sentence_count, voice, self.speakers[voice], folder)
        return folder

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
        rng = random.Random(self.seed)
        generated = [line.written for _ in range(_GENERATED_DIALOGUES) for line in corpus.generated(rng)]
        augment = Augmentation(verbs=True, ingredients=True)
        varied = [line.written for dialogue in self.split.training * 2 for line in augment(dialogue, rng)]
        sentences = dict.fromkeys([*self._texts, *generated, *varied])
        ngrams.estimate(sentences, italian_words(), self.out / "kitchen/ngrams.npz")
        return self.out / "kitchen"

    def whisper(self) -> Path:
        size = self.config.recogniser.whisper_size
        path, tokens = self.out / f"whisper/{size}.npz", calibration.italian_tokens(self._texts)
        train_adapter(
            size, self._speech(), self._recorded, tokens, self.steps or _STEPS[size], self.seed, path
        )
        return path

    def stop(self) -> Path:
        spotter.speak_words(self.speakers, self._speech())
        spotter.train_spotter(
            self._speech(), self.steps or _STEPS["stop"], self.seed, self.out / "stop/spotter.onnx"
        )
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
        parser, kitchen = Parser(self.config.models.parser), KitchenModel()
        items = [errors.item(case, transcript, parser, kitchen) for case, transcript in heard]
        table = list(filter(None, items))
        Classifier(table, vectors_for(table), self.config.gate.act, self.seed).save(self.out / "gate")
        return self.out / "gate"
