"""The pointer network at run time: an utterance and its history in, a reading out."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from robot.errors import UserError
from robot.language.commands import LeftOut, Reading
from robot.language.features import Featuriser
from robot.language.history import MAX_WORDS, History, lay_out
from robot.language.steps import Builder, Step, anchors, step_id
from robot.language.words import is_mark, split_words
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

    def parse(self, text: str, history: History = ()) -> Reading:
        words = split_words(text[:MAX_CHARACTERS])
        if len(text) > MAX_CHARACTERS or len(words) > MAX_WORDS:
            return Reading(left_out=(LeftOut("too_long", text[:MAX_CHARACTERS]),))
        if all(map(is_mark, words)):
            return Reading()
        context = lay_out(words, history)
        feed = {name: row[None] for name, row in self._features(context).items()}
        inputs, memory, keys, state = self._encoder.run(None, feed)
        builder = Builder(context)
        steps: list[Step] = ["START"]
        confidence = said_confidence = 1.0
        while legal := builder.legal():
            if len(steps) > _MAX_STEPS:
                return Reading(left_out=(LeftOut("too_long", text),))
            scores, state = self._decoder.run(
                None,
                {
                    "previous": inputs[:, None, step_id(steps[-1])],
                    "anchors": np.array([anchors(steps)[-1:]]),
                    "memory": memory,
                    "keys": keys,
                    "state": state,
                },
            )
            scores = scores[0, 0, [step_id(step) for step in legal]]
            best = int(scores.argmax())
            chance = 1 / float(np.exp(scores - scores[best]).sum())
            confidence *= chance
            said_confidence *= 1 if str(steps[-1]).startswith("*") else chance
            steps.append(legal[best])
            builder.take(legal[best])
        return replace(builder.reading, confidence=confidence, said_confidence=said_confidence)
