"""One run of the assistant: opens its input, its models and its output, and runs the loop."""

import sys
from collections.abc import Iterable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from robot.arm import open_port
from robot.asr.store import open_recogniser
from robot.audio.files import read_frames
from robot.audio.microphone import Microphone
from robot.config import Config
from robot.dialogue.voice import SilentVoice, open_voice
from robot.language.interpreter import Interpreter
from robot.loop import Loop, Sound, Stages
from robot.output import Lines, Output


@dataclass(frozen=True)
class Session:
    config: Config
    recording: Path | None = None  # in place of the microphone
    realtime: bool = False
    always_listen: bool = False
    as_json: bool = False

    def run(self) -> None:
        config = self.config
        with ExitStack() as stack:
            # A bad file is refused first. The microphone opens after the models, or audio would pile up.
            sounds: Iterable[Sound] | None = (
                read_frames(self.recording, self.realtime) if self.recording else None
            )
            recogniser, interpreter = open_recogniser(config), Interpreter(config)
            if sounds is None:
                sounds = stack.enter_context(Microphone(config.microphone.name))
            voice = stack.enter_context(
                closing(SilentVoice() if self.recording else open_voice(config.voice))
            )
            output = stack.enter_context(closing(self._output()))
            attentive = self.always_listen or self.recording is not None
            stages = Stages(recogniser, interpreter, voice, *stack.enter_context(open_port(config.arm)))
            loop = Loop(config, stages, output.show, attentive)
            loop.run(sounds, self.realtime or not self.recording, lambda: output.refresh(loop.status()))

    def _output(self) -> Output:
        if sys.stdout.isatty() and not self.as_json:
            from robot.terminal import Terminal

            return Terminal(self.config.dialogue.name)
        return Lines(self.as_json)
