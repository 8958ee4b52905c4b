"""Whole conversations through `aiutocuoco run`, from espeak-ng's speech to the simulated arm."""

import json
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
import soundfile

from firmware_bridge.testing.waiting import wait_until
from robot.voice.synthesis import espeak
from tests.rigs.loopback import Loopback

RUN = [sys.executable, "-m", "robot", "run", "--port", "sim", "--json"]
PATIENCE_SECONDS = 120


def record(path, *sentences):
    clips = [espeak(sentence, 140) for sentence in sentences]
    rate = clips[0].rate
    pause = 2 * rate if len(clips) > 1 else 0
    soundfile.write(path, np.concatenate([np.pad(clip.samples, (rate // 10, pause)) for clip in clips]), rate)
    return path


def values(events, name, key):
    return [event[key] for event in list(events) if event["event"] == name]


def test_a_recorded_conversation_reaches_the_arm(tmp_path):
    recording = record(
        tmp_path / "cook.wav",
        "Lascia riposare l'impasto.",
        "Dieci minuti.",
        "Accendi il forno a ottocento gradi.",
        "No, duecento gradi.",
        "Ferma tutto.",
    )
    result = subprocess.run([*RUN, "--input", recording], capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    events = [json.loads(line) for line in result.stdout.splitlines()]
    expected = ["aspettare(impasto, 10 minuti)", "accendere(forno, 200 gradi)", "stop"]
    assert values(events, "sent", "command") == expected, values(events, "heard", "text")
    assert "Per quanto tempo?" in values(events, "said", "text")


@pytest.fixture
def live(tmp_path):
    """The assistant, asleep, in a room where the microphone hears the speaker. Gives `say` and the events."""
    settings = tmp_path / "config.yaml"
    settings.write_text("dialogue: {question_seconds: 120}")
    events = []
    with Loopback() as room:
        process = subprocess.Popen([*RUN, "--config", settings], env=room.env, stdout=subprocess.PIPE)
        reader = threading.Thread(target=lambda: [events.append(json.loads(line)) for line in process.stdout])
        reader.start()
        try:
            wait_until(lambda: events or process.poll() is not None, "it to start", PATIENCE_SECONDS)
            assert process.poll() is None
            yield lambda sentence: room.play(record(tmp_path / "cook.wav", sentence)), events
        finally:
            process.terminate()
            process.wait()
            reader.join()
            process.stdout.close()


def test_it_does_not_answer_itself_and_hears_stop_while_it_speaks(live):
    say, events = live

    def until(name, key, fits):
        what = f"a {name} event"
        wait_until(lambda: any(map(fits, values(events, name, key))), what, PATIENCE_SECONDS)

    say("Prendi due uova.")
    until("ignored", "reason", "asleep".__eq__)
    time.sleep(1)  # or the next sentence would be the rest of that one
    say("Robot, aggiungi cinquanta litri di latte nella pentola.")
    until("ignored", "reason", {"own voice", "overlapped"}.__contains__)
    assert values(events, "state", "state") == ["asking"]
    assert values(events, "sent", "command") == []

    say("Accendi il forno a quattrocento gradi.")
    until("said", "text", lambda text: "400" in text)
    say("Fermo! Fermo!")
    until("state", "state", "stopped".__eq__)
    until("sent", "command", "stop".__eq__)
    assert set(values(events, "sent", "command")) == {"stop"}
