"""The models: whole, right on this processor, and quick enough. 8-bit sums go wrong on some processors."""

import statistics
import time
from collections.abc import Iterator
from difflib import SequenceMatcher

from robot.asr import store
from robot.asr.engine import Recogniser
from robot.asr.stop_word import StopSpotter
from robot.audio.files import read_frames
from robot.audio.segmenter import End, Segmenter, Utterance
from robot.config import Config, load_config
from robot.doctor.finding import Finding
from robot.errors import UserError
from robot.language.interpreter import Interpreter
from robot.language.transcript import Transcript
from robot.paths import DEMO_RECORDING
from robot.store import checksums

# By their place among the demo's utterances.
_SENTENCES = {
    3: "ieri la frittata era proprio buona",
    6: "metti la padella sul fornello",
    7: "versa il composto nella padella",
}
_STOP = 5
_READINGS = {
    "metti la padella sul fornello": "mettere(padella, fornello)",
    "taglia la cipolla": "tagliare(cipolla)",
    "ieri la frittata era proprio buona": "-",
}
_MIN_LIKENESS = 0.85  # of the letters: a broken model gives nothing like them
_SLOW_SECONDS = 2.0
_REINSTALL = "install aiutocuoco again"


def check(config: Config) -> Iterator[Finding]:
    if damaged := checksums.damaged():
        yield Finding("FAIL", "checksums", f"missing or changed: {', '.join(map(str, damaged))}", _REINSTALL)
        return
    yield Finding("ok", "checksums", "the shipped models are whole")
    if fault := store.fault(config, checksums=True):
        yield Finding("FAIL", "recogniser", fault, "run `aiutocuoco models fetch` with the same --config")
        return
    try:
        recogniser, interpreter = store.open_recogniser(config), Interpreter(config)
    except UserError as error:
        yield Finding("FAIL", "models", str(error), "check the paths in the settings, or fetch it again")
        return
    yield Finding("ok", "recogniser", str(store.model_folder(config)))
    yield from known_answers(recogniser, interpreter)


def known_answers(recogniser: Recogniser, interpreter: Interpreter) -> Iterator[Finding]:
    spotter, stops = StopSpotter(), []
    utterances: list[Utterance] = []
    for event in Segmenter(load_config().segmenter).cut(read_frames(DEMO_RECORDING)):
        if spotter.hear(event):
            stops.append(len(utterances))
        if isinstance(event, End):
            utterances.append(event.utterance)
    wrong, seconds = [], []
    for place, sentence in _SENTENCES.items():
        start = time.monotonic()
        transcript = recogniser.transcribe(utterances[place].samples)
        recogniser.reset()
        interpreter.understand(transcript, ())
        seconds.append(time.monotonic() - start)
        if SequenceMatcher(None, transcript.text.lower(), sentence).ratio() < _MIN_LIKENESS:
            wrong.append(f"{sentence!r} was heard as {transcript.text!r}")
    for sentence, expected in _READINGS.items():
        reading = str(interpreter.understand(Transcript.typed(sentence), ()))
        if reading.removeprefix("? ") != expected:  # Whether it asks first is the user's setting.
            wrong.append(f"{sentence!r} was read as {reading}")
    if stops != [_STOP]:
        wrong.append("the stop word was not told from other speech")
    if wrong:
        fix = "do not use a real arm; try the shipped parser, the other recogniser.engine or another computer"
        yield Finding("FAIL", "known answers", "; ".join(wrong), fix)
    else:
        yield Finding("ok", "known answers", "recogniser, parser, gate and stop word are right")
    median = statistics.median(seconds)
    text = f"{median:.2f} s to recognise and understand an utterance"
    if median > _SLOW_SECONDS:
        fix = "leave recogniser.threads empty, or set recogniser.engine: vosk"
        yield Finding("warn", "speed", text, fix)
    else:
        yield Finding("ok", "speed", text)
