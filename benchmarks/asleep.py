"""What wakes the assistant and what must not: its name, an hour of table talk, half an hour of noise.

    python -m benchmarks.asleep --names DIR --talk FILE --noise DIR --rooms DIR

--names  benchmarks/sets/calls.txt, spoken as dialogues (see dialogues.py)
--talk   lines of talk, which espeak-ng speaks in the rooms and noises at 15 dB
"""

import argparse
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from benchmarks.dialogues import all_spoken
from benchmarks.gate import spoken_talk
from benchmarks.placing import bed
from firmware_bridge import SimulatedArm
from robot.app.loop import Loop, Stages
from robot.asr.recordings import transcribe_file
from robot.asr.store import open_recogniser
from robot.audio.files import read_clip, read_clips
from robot.audio.frames import RATE, Converter, Frame
from robot.config import load_config
from robot.events import Event
from robot.language.interpreter import Interpreter
from robot.language.name import without_name
from robot.voice.voice import SilentVoice


def frames(sounds: Iterable[np.ndarray], seconds: float) -> Iterator[Frame]:
    converter = Converter(RATE)
    for sound in sounds:
        for frame in converter.push(sound[:, None]):
            if frame.time_s > seconds:
                return
            yield frame


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("--names", "--talk", "--noise", "--rooms"):
        parser.add_argument(name, type=Path, required=True)
    args, config = parser.parse_args(), load_config()
    recogniser, interpreter = open_recogniser(config), Interpreter(config)

    def listen(sounds: Iterator[Frame], attentive: bool) -> tuple[list[Event], int]:
        events: list[Event] = []
        with SimulatedArm() as arm:
            stages = Stages(recogniser, interpreter, SilentVoice(), arm.port, arm)
            Loop(config, stages, events.append, attentive).run(sounds, live=False)
            return events, len(arm.ran)

    recogniser.expect([config.dialogue.name])
    calls = [transcribe_file(spoken.clip, recogniser, config.segmenter) for spoken in all_spoken(args.names)]
    missed = [call.text for call in calls if without_name(call, config.dialogue.name) is None]
    print(f"its name: heard {len(calls) - len(missed)} of {len(calls)} times; missed {missed}", flush=True)
    events, _ = listen(frames((bed(noise, 180 * RATE, 15) for noise in read_clips(args.noise)), 1800), True)
    print("30 minutes of noise gave:", [e.details["text"] for e in events if e.name == "heard"], flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        talk = map(read_clip, spoken_talk(args.talk, args.noise, args.rooms, Path(scratch, "talk.wav")))
        events, motions = listen(frames(talk, 3600), False)
    wakes = sum(event.name == "chime" and event.details["kind"] == "wake" for event in events)
    stops = sum(event.details.get("command") == "stop" for event in events)
    print(f"an hour of talk: {wakes} wakings, {motions} motions, {stops} stops")


if __name__ == "__main__":
    main()
