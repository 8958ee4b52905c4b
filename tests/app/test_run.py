"""The whole loop, from audio to the other end of the serial port."""

import json
import os
import pty
import subprocess
import sys
import threading

import numpy as np

from firmware_bridge import Action, Quantity, SimulatedArm, Thing
from robot.app.loop import Loop, Stages
from robot.app.rehearsal import Rehearsal
from robot.app.terminal import Terminal
from robot.app.typed import type_line
from robot.asr.store import open_recogniser
from robot.audio.files import read_frames
from robot.audio.frames import FRAME_SAMPLES, FRAME_SECONDS, Frame
from robot.config import load_config
from robot.events import Status
from robot.language.interpreter import Interpreter
from robot.paths import DEMO_RECORDING
from robot.voice.voice import SilentVoice
from tests.rigs.service import ORDER, ORDERED, ROOT, STOP, Service, write_speech
from tests.rigs.virtual_microphone import VirtualMicrophone

RECIPE = [
    "prendere(3, uova)",
    "aprire(*uova*, ciotola)",
    "aggiungere(50 g, parmigiano, *ciotola*)",
    "*aggiungere*(pizzico, sale, *ciotola*)",
    "mescolare(*ciotola*, frusta, 2 minuti)",
    "stop",
    "mettere(padella, fornello)",
    "aggiungere(composto, padella)",
    "cuocere(*padella*, fuoco basso, 5 minuti)",
    "cuocere(piselli, pentolino)",
    "abbassare(fuoco, pentolino)",
]


def test_the_demo_recording_gives_its_recipe():
    with Service("--input", DEMO_RECORDING, "--json") as service:
        assert service.finish() == 0
    events = [json.loads(line) for line in service.lines]
    assert [event["command"] for event in events if event["event"] == "sent"] == RECIPE
    heard = [event for event in events if event["event"] == "heard"]
    assert len(heard) == 13 and all(event["time"] > event["end"] for event in heard)
    said = " ".join(event["text"] for event in events if event["event"] == "said")
    assert "mancano 7 minuti" in said and "Timer di 3 minuti per i piselli." in said


def test_asleep_a_recording_must_call_it_by_name(tmp_path):
    with Service("--input", write_speech(tmp_path / "cook.wav", ORDER), "--asleep", "--json") as service:
        assert service.finish() == 0
    events = [json.loads(line) for line in service.lines]
    assert [event.get("reason") for event in events if event["event"] in ("ignored", "sent")] == ["asleep"]


def test_the_demo_shows_the_recipe_in_a_terminal_as_it_happens():
    screen, terminal = pty.openpty()
    env = os.environ | {"TERM": "xterm", "COLUMNS": "160"}
    with subprocess.Popen(
        [sys.executable, "-m", "robot", "demo"], cwd=ROOT, env=env, stdout=terminal
    ) as process:
        os.close(terminal)
        shown = b""
        while RECIPE[2].encode() not in shown:
            shown += os.read(screen, 65536)
        process.terminate()
        while process.poll() is None and _drain(screen):
            pass
    os.close(screen)
    for part in ("level", "█", "Prendi tre uova", RECIPE[1], "moving", "still"):
        assert part in shown.decode(errors="replace")


def _drain(screen):
    try:
        return os.read(screen, 65536)
    except OSError:  # the other end has closed
        return b""


def test_speech_into_a_microphone_comes_out_of_the_serial_port(tmp_path):
    (tmp_path / "config.yaml").write_text("microphone: {name: cucina}\nvoice: {speaker: none}")
    with VirtualMicrophone(rate=48_000, channels=2) as microphone, SimulatedArm(motion_seconds=0.1) as arm:
        options = "--config", tmp_path / "config.yaml", "--port", arm.port, "--always-listen"
        with Service(*options, env=microphone.env) as service:
            service.until_logged("listening")
            microphone.play(write_speech(tmp_path / "cook.wav", 0, 1))
            service.until(lambda: len(arm.ran) == 3, "three commands")
    fetch, crack, add = arm.ran
    assert (fetch.action, fetch.quantity, fetch.objects) == (Action.PRENDERE, Quantity(3), (Thing("uova"),))
    assert (crack.action, crack.verb, crack.objects) == (Action.APRIRE, "rompile", (Thing("uova"),))
    # The second utterance names no bowl.
    assert (add.quantity, add.objects, add.places) == (
        Quantity(50, "g"),
        (Thing("parmigiano"),),
        (Thing("ciotola"),),
    )


def test_stop_does_not_wait_for_a_stuck_recogniser(tmp_path):
    """The order that was stuck was spoken before the stop, so it is never done."""
    config, events, stopped = load_config(), [], threading.Event()
    recogniser = open_recogniser(config)
    transcribe = recogniser.transcribe
    recogniser.transcribe = lambda *asked: stopped.wait(30) and transcribe(*asked)

    def emit(event):
        events.append(event)
        if event.details.get("command") == "stop":
            stopped.set()

    with SimulatedArm() as arm:
        loop = Loop(
            config, Stages(recogniser, Interpreter(config), SilentVoice(), arm.port), emit, attentive=True
        )
        loop.run(read_frames(write_speech(tmp_path / "cook.wav", ORDER, STOP)), live=True)
    assert [event.details["command"] for event in events if event.name == "sent"] == ["stop"]
    assert ORDERED in [event.details.get("reading") for event in events] and arm.ran == []


def test_each_loss_of_audio_is_counted(interpreter):
    config, events = load_config(), []
    silence = np.zeros(FRAME_SAMPLES, np.int16)
    frames = [Frame(silence, i * FRAME_SECONDS, lost_seconds=0.01 * (i in (3, 7))) for i in range(10)]
    with SimulatedArm() as arm:
        stages = Stages(open_recogniser(config), interpreter, SilentVoice(), arm.port, arm)
        Loop(config, stages, events.append, attentive=True).run(frames, live=False)
    assert [event.details for event in events if event.name == "overrun"] == [{"count": 1}, {"count": 2}]


def test_a_terminal_shows_the_heaters_the_timers_and_the_plan(interpreter, monkeypatch, capsys):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("FORCE_COLOR", "1")
    cook, terminal = Rehearsal(load_config(), interpreter, lambda _: None), Terminal("robot")
    type_line(cook, "inforna la torta a 180 gradi per trenta minuti e poi sfornala")
    terminal.refresh(Status(cook.state, "still", cook.board()))
    terminal.close()
    shown = capsys.readouterr().out
    assert all(row in shown for row in ("forno, 180 °C: torta", "30:00  la cottura", "fra 30 minuti sforno"))
