"""A conversation with the real link and the simulated arm. The test says how each utterance is read."""

import queue
import time
from contextlib import ExitStack
from dataclasses import replace

import pytest

from firmware_bridge import Link, SimulatedArm
from firmware_bridge.testing.waiting import wait_until
from robot.config import load_config
from robot.dialogue import Conversation
from robot.language.cleanup import clean
from robot.language.commands import LeftOut
from robot.language.limits import doubts
from robot.language.notation import read_notation
from robot.language.transcript import Transcript
from robot.language.understanding import Understanding


class Scene:
    """It is also the understander, the voice and the clock. Time stands still but for `wait`."""

    def __init__(self, stack, config, attentive, audible, **arm):
        self.config, self.audible = config, audible
        self.events, self.playbacks, self.histories, self.texts = [], [], [], []
        self.now_s, self.gate_confidence = 100.0, 1.0
        self._arm_events = queue.SimpleQueue()
        self.arm = stack.enter_context(SimulatedArm(**{"motion_seconds": 0} | arm))
        self.link = stack.enter_context(Link(self.arm.port, self._arm_events.put))
        self.conversation = Conversation(
            config, self, self.link, self, self.events.append, self.clock, attentive
        )

    def clock(self, stamp=None):
        # The voice's stamps are negative here, to tell them from the bridge's.
        return -stamp if stamp is not None and stamp < 0 else self.now_s

    def play(self, playback):
        """An audible sentence lasts a second."""
        start_s = max([self.now_s, *(-p.ended for p in self.playbacks)])
        playback.started = -start_s if self.audible else None
        playback.ended = -(start_s + self.audible)
        self.playbacks.append(playback)

    def hush(self, playback):
        pass

    def understand(self, transcript, history):
        self.histories.append(history)
        self.texts.append(transcript.text)
        reading, verdict = self._script
        found = ("unsure",) * (verdict == "ask") + doubts(reading, self.config.limits)
        verdict = "ask" if verdict == "act" and found else verdict
        return Understanding(clean(transcript.text), reading, verdict, found, self.gate_confidence)

    def say(
        self, text, notation="-", verdict=None, left_out=None, during=None, confidence=0.9, damaged=False
    ):
        """Gives the assistant's reply. `during` is the start and end; by default it follows a pause."""
        reading = read_notation(notation)
        if left_out or notation == "-":
            reading = replace(reading, left_out=(LeftOut(*left_out or ("talk", text)),))
        self._script = reading, verdict or ("ignore" if notation == "-" else "act")
        start_s, end_s = during or (self.now_s + 2, self.now_s + 3)
        self.now_s, before = max(self.now_s, end_s), len(self.said)
        self.conversation.hear(Transcript(text, confidence), start_s, end_s, damaged)
        return " ".join(self.said[before:])

    def wait(self, seconds):
        self.now_s += seconds
        self.conversation.tick()

    def until(self, condition):
        def met():
            while not self._arm_events.empty():
                self.conversation.arm_event(self._arm_events.get())
            return condition()

        wait_until(met, "the conversation to get there")

    def settle(self):
        """Lets the arm finish, and gives all that was sent to it."""
        assert self.link.wait_idle(20)
        self.until(lambda: True)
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
    def antecedents(self):
        """The commands that the parser would be shown next."""
        self.say("mah")
        return [str(command) for turn in self.histories[-1] for command in turn.commands]


@pytest.fixture
def stage(tmp_path):
    with ExitStack() as stack:

        def build(settings="", attentive=True, audible=False, **arm):
            path = tmp_path / f"{time.monotonic_ns()}.yaml"
            path.write_text(settings, "utf-8")
            return Scene(stack, load_config(path), attentive, audible, **arm)

        yield build


@pytest.fixture
def scene(stage):
    return stage()


@pytest.fixture
def slow(stage):
    """Its arm is in the middle of a motion that lasts until `finish`."""
    scene = stage(motion_seconds=1, speed=0)
    scene.say("mescola il sugo", "mescolare(sugo)")
    scene.until(lambda: scene.arm.moving)

    def finish():
        scene.arm.speed = 1000
        return scene.settle()

    scene.finish = finish
    return scene
