"""The gate's table: what the real recogniser and parser make of recipes that neither was trained on."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import soundfile
from tqdm import tqdm

from robot.asr.engine import Recogniser
from robot.audio.frames import RATE, to_int16
from robot.language.commands import Command, Phrase, Reading
from robot.language.evidence import measures
from robot.language.history import History, remembered_names
from robot.language.interpreter import weigh
from robot.language.kitchen_model import KitchenModel
from robot.language.meaning import Asked, Order
from robot.language.parser import Parser
from robot.language.transcript import Transcript
from robot.training.alignment import Example, align_each, question_of
from robot.training.gate.classifier import Item, Label
from robot.training.rewriting import Dialogue
from robot.training.speech.acoustics import Recorded, in_kitchen, other_speaker
from robot.training.speech.synthesis import Speaker, speak_all

_MAX_SPOKEN_WORDS = 14
_TALK_ONE_IN = 3
# In how many kitchens each voice is heard, for even lots and for odd ones. Kokoro is too slow to speak all.
_VOICES = {"kokoro": (0, 3), "festival": (1, 0), "espeak": (1, 0)}
# Here the vessel, the food in it and the mixture are equally right.
_FREE_SLOTS = {"aggiungere": "place", "grattare": "place"} | dict.fromkeys(
    ("mescolare", "impastare", "cuocere", "coprire", "scoprire"), "object"
)


@dataclass(frozen=True)
class Case:
    text: str
    history: History
    gold: Reading
    recipe: int
    asked: Asked | None = None


def cases(dialogue: Dialogue, recipe: int) -> Iterator[Case]:
    aligned = align_each((line.text, line.clauses) for line in dialogue)
    for line, (history, result) in zip(dialogue, aligned, strict=True):
        if isinstance(result, Example):
            yield Case(line.written, history, result.reading, recipe, question_of(line.clauses))


def _meaning(reading: Reading) -> str:
    def blurred(command: Command) -> Command:
        slot = _FREE_SLOTS.get(command.action)
        if slot and (phrase := getattr(command, slot)) and phrase.implied:
            return replace(command, **{slot: Phrase(("",))})  # type: ignore[arg-type]
        return command

    commands = str(replace(reading, commands=tuple(map(blurred, reading.commands)))).replace("*", "")
    # A condition is only said back, so its exact words do not count.
    timings = [
        (type(o.when), getattr(o.when, "seconds", 0), o.relative)
        for o in reading.intents
        if isinstance(o, Order)
    ]
    return f"{commands} {timings}"


def _lot(case: Case) -> int:
    """By its words, so that the clips of an earlier run still serve when the corpus has grown."""
    return zlib.crc32(case.text.encode())


def spoken_cases(all_cases: Sequence[Case]) -> list[Case]:
    """Speaking is slow, and most talk never reaches the gate, so only some of it is spoken."""
    short = [case for case in all_cases if len(case.text.split()) <= _MAX_SPOKEN_WORDS]
    return [case for case in short if case.gold.needs_leave or _lot(case) % _TALK_ONE_IN == 0]


def _clip_name(voice: str, case: Case) -> str:
    return f"held-{voice}-{_lot(case):08x}"


def speak_cases(spoken: Sequence[Case], speakers: Mapping[str, Speaker], folder: Path) -> None:
    for voice in _VOICES:
        texts = {_clip_name(voice, case): case.text for case in spoken if _VOICES[voice][_lot(case) % 2]}
        speak_all(texts, speakers[voice], folder)


def hear_cases(
    spoken: Sequence[Case], recogniser: Recogniser, folder: Path, recorded: Recorded, seed: int
) -> Iterator[tuple[Case, Transcript]]:
    rng = np.random.default_rng(seed)
    for case in tqdm(spoken, "recognising", mininterval=10):
        recogniser.expect(remembered_names(case.history))
        for voice in _VOICES:
            for _ in range(_VOICES[voice][_lot(case) % 2]):
                speech = soundfile.read(folder / f"{_clip_name(voice, case)}.flac", dtype="float32")[0]
                framed = np.pad(other_speaker(speech, rng), (RATE * 3 // 10, RATE // 5))
                heard = in_kitchen(framed, rng, recorded)
                yield case, recogniser.transcribe(to_int16(heard))
                recogniser.reset()


def item(case: Case, transcript: Transcript, parser: Parser, kitchen: KitchenModel) -> Item | None:
    """None where the gate would not be asked."""
    evidence = weigh(parser, transcript, case.history, case.asked)
    reading = evidence.reading
    if not reading.needs_leave:
        return None
    if _meaning(reading) == _meaning(case.gold):
        label = Label.CORRECT
    elif case.gold.needs_leave and _meaning(parser.parse(case.text, case.history, case.asked)) == _meaning(
        case.gold
    ):
        label = Label.WRONG_LANGUAGE
    else:
        label = Label.WRONG_MEANING
    return Item(evidence.prompt, evidence.text, label, case.recipe, tuple(measures(evidence, kitchen)))
