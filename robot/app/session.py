"""One run of the assistant: opens its input, its models and its output, and runs the loop."""

import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from firmware_bridge.port import Port
from robot.app.arm import open_port
from robot.app.exchanges import Exchange
from robot.app.hearing import Sound
from robot.app.loop import Loop, Stages
from robot.app.notify import Systemd
from robot.app.output import JsonLines, Log, Output
from robot.app.recorder import Recorder
from robot.app.timer_file import TimerFile
from robot.asr import store
from robot.audio.files import read_frames
from robot.audio.microphone import Microphone
from robot.audio.portaudio import capture
from robot.config import Config
from robot.errors import ConfigError, UserError
from robot.language.interpreter import Interpreter
from robot.store.checksums import blaming_damaged_models
from robot.voice.voice import SilentVoice, open_voice


@dataclass(frozen=True)
class Session:
    config: Config
    recording: Path | None = None  # in place of the microphone
    realtime: bool = False
    always_listen: bool = False
    as_json: bool = False
    asleep: bool = False  # a recording must call it by name, as a cook at the microphone does

    def run(self) -> None:
        """By hand, whatever is missing at the start is an error. Under systemd it is waited for."""
        config, systemd = self.config, Systemd()
        with ExitStack() as stack:
            # A bad file or port is refused first. The microphone opens last, or audio would pile up.
            sounds: Iterable[Sound] | None = (
                read_frames(self.recording, self.realtime) if self.recording else None
            )
            port, sim = stack.enter_context(open_port(config.arm))
            if not (sim or systemd.present):
                Port(port).close()  # A second instance learns of the first before it loads anything.
            systemd.wait_for(lambda: store.require(config))
            systemd.tell("Loading the models")
            with blaming_damaged_models():
                recogniser = store.open_recogniser(config)
                with _blaming_config(config.models.parser is not None):
                    interpreter = Interpreter(config)
            with _blaming_config(True):
                voice = SilentVoice() if self.recording else open_voice(config.voice)
            stack.enter_context(closing(voice))
            if sounds is None:
                systemd.wait_for(self._try_microphone)
                sounds = stack.enter_context(Microphone(config.microphone.name))
            output = stack.enter_context(closing(self._output()))
            self._listen(Stages(recogniser, interpreter, voice, port, sim), sounds, output, systemd)

    def _listen(self, stages: Stages, sounds: Iterable[Sound], output: Output, systemd: Systemd) -> None:
        keeping = self.config.recording
        recorder = keeping.folder and Recorder(keeping.folder, keeping.max_megabytes, keeping.keep_ignored)

        def on_exchange(exchange: Exchange) -> None:
            if isinstance(output, Log):
                output.show_exchange(exchange)
            if recorder:
                recorder.keep(exchange)

        def on_tick() -> None:
            status = loop.status()
            output.refresh(status)
            systemd.refresh(status, loop.hearing)

        attentive = self.always_listen or bool(self.recording and not self.asleep)
        timers = None if self.recording else TimerFile("run")
        loop = Loop(self.config, stages, output.show, attentive, on_exchange, timers)
        # The voice, the microphone and the link have threads of their own. None may die unnoticed.
        hook, threading.excepthook = (
            threading.excepthook,
            lambda died: loop.fail(died.exc_value or SystemExit(1)),
        )
        try:
            loop.run(sounds, self.realtime or not self.recording, on_tick, arm_may_be_absent=systemd.present)
        finally:
            threading.excepthook = hook

    def _try_microphone(self) -> None:
        with capture(self.config.microphone.name, lambda *_: None):
            pass

    def _output(self) -> Output:
        if sys.stdout is None:
            raise UserError("standard output is closed")
        if self.as_json:
            return JsonLines()
        if sys.stdout.isatty():
            from robot.app.terminal import Terminal

            return Terminal(self.config.dialogue.name)
        return Log()


@contextmanager
def _blaming_config(named_in_config: bool) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise (ConfigError(error) if named_in_config else error) from None
