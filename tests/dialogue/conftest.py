"""A conversation in virtual time, for what a script cannot say: the gate's verdict, an echo, a fault."""

import time
from dataclasses import replace

import pytest

from robot.app.listener import Heard
from robot.app.rehearsal import Rehearsal
from robot.app.typed import type_line
from robot.config import load_config
from robot.dialogue.inputs import MicrophoneChanged, StopSpotted
from robot.language.cleanup import clean
from robot.language.commands import LeftOut, Reading
from robot.language.limits import doubts
from robot.language.meaning import Order
from robot.language.meaning_from_reading import meaning_of
from robot.language.notation import read_notation
from robot.language.transcript import Transcript
from robot.language.understanding import Understanding


class Scene:
    """It is also the voice. The test says how an order is read, and the shipped parser reads all the rest."""

    def __init__(self, config, interpreter, attentive, audible, **arm):
        self.config, self._interpreter, self.audible = config, interpreter, audible
        self.events, self.playbacks, self.histories, self.texts, self._playing = [], [], [], [], []
        self.gate_confidence = 1.0
        self.rehearsal = Rehearsal(
            config, self, self.events.append, attentive, self, **{"motion_seconds": 0.01} | arm
        )
        self.arm, self.conversation = self.rehearsal.link, self.rehearsal.conversation

    @property
    def now_s(self):
        return self.arm.now

    def play(self, playback):
        """An audible sentence lasts a second."""
        start_s = max([self.now_s, *(p.ended for p in self.playbacks)])
        playback.started = start_s if self.audible else None
        playback.ended = start_s + self.audible
        self.playbacks.append(playback)
        self._playing.append(playback)

    def hush(self, playback):
        pass

    def understand(self, transcript, history, asked=None):
        self.histories.append(history)
        self.texts.append(transcript.text)
        reading, verdict = self._script
        real = self._interpreter.understand(transcript, history, asked)
        reply, is_scripted = real.meaning.reply, bool(reading.commands or reading.control)
        if not is_scripted and any(not isinstance(intent, Order) for intent in real.accepted.intents):
            return real
        beside = [real.meaning.instead, None if any(c.verb for c in reading.commands) else reply]
        if reading.commands:
            reading = replace(reading, intents=(*filter(None, beside), *map(Order, reading.commands)))
        elif reply and not reading.control:
            return real
        found = ("unsure",) * (verdict == "ask") + doubts(reading, self.config.limits)
        verdict = "ask" if verdict == "act" and found else verdict
        heard = Understanding(clean(transcript.text), reading, verdict, found, self.gate_confidence)
        meaning = meaning_of(
            heard, asked, lambda text: Understanding(text, Reading(), "ignore"), self.config.gate
        )
        return replace(heard, meaning=meaning)

    def say(self, text, notation="-", verdict=None, left_out=None, during=None, confidence=0.9, **heard):
        """Gives the assistant's reply. `during` is the start and end; by default it follows a pause."""
        reading = read_notation(notation)
        if left_out or notation == "-":
            reading = replace(reading, left_out=(LeftOut(*left_out or ("talk", text)),))
        self._script = reading, verdict or ("ignore" if notation == "-" else "act")
        start_s, end_s = during or (self.now_s + 2, self.now_s + 3)
        self.wait(max(end_s - self.now_s, 0))
        return self.reply_to(
            lambda: self.rehearsal.hear(Heard(Transcript(text, confidence), start_s, end_s, **heard))
        )

    def mean(self, meaning):
        return self.reply_to(lambda: type_line(self.rehearsal, f"= {meaning}"))

    def reply_to(self, happening):
        before = len(self.said)
        happening()
        self.wait(0)
        return " ".join(self.said[before:])

    def wait(self, seconds):
        end_s = self.now_s + seconds
        self.rehearsal.let_pass(0)
        while self._playing and self._playing[0].ended <= end_s:
            self.rehearsal.let_pass(max(self._playing[0].ended - self.now_s, 0))
            self._playing.pop(0).on_end()
        self.rehearsal.let_pass(max(end_s - self.now_s, 0))

    def spot_stop(self, start_s):
        self.arm.stop()
        self.rehearsal.assistant.take(StopSpotted(start_s))
        self.wait(0)

    def set_hearing(self, hearing):
        self.rehearsal.take(MicrophoneChanged(hearing))
        self.arm.release() if hearing else self.arm.hold()
        self.wait(0)

    def settle(self):
        """Lets the arm finish, and gives all that was sent to it."""
        self.rehearsal.let_the_arm_finish()
        return self.sent

    def named(self, name):
        return [event for event in self.events if event.name == name]

    @property
    def sent(self):
        return [event.details["command"] for event in self.named("sent")]

    @property
    def said(self):
        return [event.details["text"] for event in self.named("said")]

    @property
    def state(self):
        return self.conversation.state

    @property
    def heat(self):
        return {lit.heater: lit.degrees or lit.level for lit in self.rehearsal.board().heat}

    @property
    def antecedents(self):
        """The commands that the parser would be shown next."""
        return [str(command) for turn in self.conversation.history for command in turn.commands]


@pytest.fixture
def stage(tmp_path, interpreter):
    def build(settings="", attentive=True, audible=False, **arm):
        path = tmp_path / f"{time.monotonic_ns()}.yaml"
        path.write_text(settings, "utf-8")
        return Scene(load_config(path), interpreter, attentive, audible, **arm)

    return build


@pytest.fixture
def scene(stage):
    return stage()


@pytest.fixture
def slow(stage):
    """Its arm is in the middle of a motion, and each takes five minutes."""
    scene = stage(motion_seconds=300)
    scene.say("mescola il sugo", "mescolare(sugo)")
    return scene
