"""The pointer network at run time: an utterance and its history in, a reading out."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from robot.errors import UserError
from robot.italian.words import Sentence, is_mark
from robot.language.commands import LeftOut, Reading
from robot.language.features import Featuriser
from robot.language.history import MAX_WORDS, Context, History, lay_out
from robot.language.leftovers import leftovers
from robot.language.meaning import Asked, Reply
from robot.language.steps import ReadingBuilder, anchors
from robot.language.symbols import FILE_NAME, Step, Symbols, unfit
from robot.paths import SHIPPED_MODELS
from robot.store.sessions import open_session

MAX_CHARACTERS = 1000
_MAX_STEPS = 200


class Parser:
    def __init__(self, folder: Path | None = None) -> None:
        folder = folder or SHIPPED_MODELS / "parser"
        self._encoder = open_session(folder / "encoder.onnx")
        self._decoder = open_session(folder / "decoder.onnx")
        if not (folder / "tokenizer.json").is_file():
            raise UserError(f"the model file {folder / 'tokenizer.json'} is missing")
        self._features = Featuriser(folder / "tokenizer.json")
        self._symbols = Symbols.load(folder)
        self.actions = self._symbols.actions  # those that it can read
        if self._encode(lay_out(["stop"], ()))[0].shape[1] != len(self._symbols) + 1:
            raise unfit(folder, f"its {FILE_NAME} is another network's")

    def _encode(self, context: Context) -> list[NDArray[np.float32]]:
        feed = {name: row[None] for name, row in self._features(context).items()}
        return list(self._encoder.run(None, feed))

    def parse(self, text: str, history: History = (), asked: Asked | None = None) -> Reading:
        return self.read(Sentence(text), history, asked)

    def read(self, sentence: Sentence, history: History = (), asked: Asked | None = None) -> Reading:
        text = sentence.text
        if len(text) > MAX_CHARACTERS or len(words := sentence.words) > MAX_WORDS:
            return Reading(left_out=(LeftOut("too_long", text[:MAX_CHARACTERS]),))
        if all(map(is_mark, words)):
            return Reading()
        context = lay_out(words, history, asked)
        inputs, memory, keys, state, uses = self._encode(context)
        builder = ReadingBuilder(context, self.actions)
        steps: list[Step] = ["START"]
        confidence = said_confidence = 1.0
        while legal := builder.legal():
            if len(steps) > _MAX_STEPS:
                return Reading(left_out=(LeftOut("too_long", text),))
            scores, state = self._decoder.run(
                None,
                {
                    "previous": inputs[:, None, self._symbols.id_of(steps[-1])],
                    "anchors": np.array([anchors(steps)[-1:]]),
                    "memory": memory,
                    "keys": keys,
                    "state": state,
                },
            )
            scores = scores[0, 0, [self._symbols.id_of(step) for step in legal]]
            best = int(scores.argmax())
            chance = 1 / float(np.exp(scores - scores[best]).sum())
            confidence *= chance
            said_confidence *= 1 if str(steps[-1]).startswith("*") else chance
            steps.append(legal[best])
            builder.take(legal[best])
        reading = replace(builder.reading, confidence=confidence, said_confidence=said_confidence)
        if not (reading.commands or any(isinstance(intent, Reply) for intent in reading.intents)):
            return reading
        left = (LeftOut("unread", part) for part in leftovers(words, builder.used, uses[0, : len(words)]))
        return replace(reading, left_out=(*reading.left_out, *left))
