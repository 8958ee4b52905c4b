"""The real process, with its lines and its messages to systemd collected as they come."""

import functools
import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
import uuid
from pathlib import Path

import numpy as np
import soundfile

from firmware_bridge.testing.waiting import wait_until
from robot.audio.files import read_frames
from robot.audio.frames import RATE
from robot.audio.segmenter import End, Segmenter
from robot.config import load_config
from robot.paths import DEMO_RECORDING

ROOT = Path(__file__).parents[2]
TALK, STOP, ORDER = 3, 5, 6  # by their place in the demo
ORDERED = "mettere(padella, fornello)"


def wait(find, what):
    return wait_until(find, what, 120)


@functools.cache
def demo_utterances():
    events = Segmenter(load_config().segmenter).cut(read_frames(DEMO_RECORDING))
    return [event.utterance.samples for event in events if isinstance(event, End)]


def write_speech(path, *places, pause_seconds=1.0):
    quiet = np.zeros(round(pause_seconds * RATE), np.int16)
    pieces = [piece for place in places for piece in (demo_utterances()[place], quiet)]
    soundfile.write(path, np.concatenate([np.zeros(RATE // 2, np.int16), *pieces]), RATE)
    return path


def write_config(folder, **sections):
    """It never asks, so that these tests do not depend on how sure the gate is."""
    path = folder / "config.yaml"
    path.write_text(json.dumps({"gate": {"act": 0.1}, **sections}, default=str))
    return path


def aiutocuoco(*arguments, **options):
    command = [sys.executable, "-m", "robot", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False, **options)


class Service:
    def __init__(self, *arguments, env=os.environ, systemd=False, program=("-m", "robot"), stdout=None):
        self.lines, self.errors, self.notices = [], [], []
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self._ended = False
        self._state = tempfile.TemporaryDirectory()  # so that no run takes up another's timers
        env = {"STATE_DIRECTORY": self._state.name, **env}
        if systemd:
            name = f"aiutocuoco-test-{uuid.uuid4()}"
            self._socket.bind(f"\0{name}")
            self._socket.settimeout(0.1)
            env = {**env, "NOTIFY_SOCKET": f"@{name}", "WATCHDOG_USEC": "200000"}
        self.process = subprocess.Popen(
            [sys.executable, *program, "run", *map(str, arguments)],
            cwd=ROOT,
            env=env,
            text=True,
            stdout=stdout or subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        sources = (
            (self.lines, self.process.stdout or ()),
            (self.errors, self.process.stderr),
            (self.notices, self._datagrams() if systemd else ()),
        )
        self._readers = [threading.Thread(target=_collect, args=pair, daemon=True) for pair in sources]
        for reader in self._readers:
            reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.finish()
        self._socket.close()
        self._state.cleanup()
        print(*self.lines, *self.errors, sep="\n")

    def finish(self):
        status = self.process.wait(120)
        self._ended = True
        for reader in self._readers:
            reader.join()
        return status

    def until(self, find, what):
        wait(lambda: find() or self.process.poll() is not None, what)
        assert find(), f"it ended before {what}: {self.errors}"

    def count(self, text):
        return sum(text in line for line in (*self.lines, *self.errors))

    def until_logged(self, text, times=1):
        self.until(lambda: self.count(text) >= times, repr(text))

    def _datagrams(self):
        while True:
            try:
                yield self._socket.recv(4096).decode()
            except TimeoutError:
                if self._ended:
                    return


def _collect(lines, source):
    for line in source:
        lines.append(line.rstrip("\n"))
