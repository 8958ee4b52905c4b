"""`aiutocuoco chat`, from a pipe and in a terminal."""

import json
import os
import pty
import select
import subprocess
import sys
from contextlib import contextmanager

from firmware_bridge.testing.waiting import wait_until

CHAT = [sys.executable, "-m", "robot", "chat"]
ARM = """
from firmware_bridge import Arm

class Stirrer(Arm):
    def mescolare(self, command):
        open(__file__ + ".stirred", "w").write(command.objects[0].name)

    def halt(self):
        pass
"""


def chat(text, *options):
    data = text if isinstance(text, bytes) else text.encode()
    done = subprocess.run([*CHAT, *options], input=data, capture_output=True, check=False)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def test_each_line_ends_with_how_things_stand():
    lines = (
        "cuoci le patate in forno a 180 gradi per dieci minuti",
        "mescola il sugo",
        "@",
        "lava",
        "@ 600",
        "---",
    )
    status, output, _ = chat("\r\n".join(lines), "--json")
    events = [json.loads(line) for line in output.splitlines()]
    ready = [(e["time"], e["state"], e["moving"], e["heat"]) for e in events if e["event"] == "ready"]
    oven = [{"heater": "forno", "level": 2, "degrees": 180, "holds": ["patate"]}]
    assert (status, ready[:3]) == (
        0,
        [(0, "attentive", False, oven), (0, "busy", True, oven), (1, "attentive", False, oven)],
    )
    assert ready[4:] == [(601, "attentive", False, []), (0, "attentive", False, [])]
    assert [(e["time"], e["kind"]) for e in events if e["event"] == "chime"] == [(600, "timer")]


def test_it_shows_the_heaters_the_timers_and_the_plan_and_no_control_character():
    _, output, _ = chat(
        "cuoci la pasta nella pentola per dieci minuti e poi scolala\nciao \x1b[2J [red]\u202e\n"
    )
    for row in (
        "heat   fuoco 1, medium: pentola, pasta",
        "timer  10:00  la cottura della pasta",
        "plan   fra 10",
    ):
        assert row in output
    assert "ciao \\u001b[2J [red]\\u202e" in output


def test_a_bad_line_gets_one_error_and_the_rest_is_done():
    status, output, errors = chat(b"@ presto\n= boh(\n\xff\nprendi due uova\n")
    assert (status, "prendere(2, uova)" in output) == (1, True)
    assert [line.split(": ")[1] for line in errors.splitlines()] == ["line 1", "line 2", "line 3"]


def test_it_drives_an_arm_in_python_and_waits_for_it(tmp_path):
    (tmp_path / "my_arm.py").write_text(ARM)
    status, output, errors = chat("taglia il pane\nmescola il sugo\n", "--port", tmp_path / "my_arm.py")
    assert (status, errors) == (0, "")
    assert "Questo braccio non sa tagliare." in output
    assert (tmp_path / "my_arm.py.stirred").read_text() == "sugo"


@contextmanager
def in_a_terminal():
    """Gives a function that types, and waits until a text is shown."""
    ours, theirs = pty.openpty()
    env = os.environ | {"TERM": "xterm", "COLUMNS": "120"}
    shown = bytearray()

    def has_shown(text):
        if select.select([ours], [], [], 0.05)[0]:
            shown.extend(data := os.read(ours, 65536))
            if b"\x1b[6n" in data:  # where is the cursor?
                os.write(ours, b"\x1b[1;1R")
        return text.encode() in shown

    def converse(typed, text):
        os.write(ours, typed.encode())
        wait_until(lambda: has_shown(text), repr(text), 60)

    with subprocess.Popen(CHAT, stdin=theirs, stdout=theirs, stderr=theirs, env=env) as process:
        try:
            converse("", "arm: still")
            yield converse
            os.write(ours, b"\x04")
            wait_until(lambda: has_shown("\0") or process.poll() is not None, "it to leave", 60)
            assert process.returncode == 0
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


def test_in_a_terminal_time_runs_and_timers_outlast_it(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    with in_a_terminal() as converse:
        converse("accendi il forno a 180 gradi\r", "forno, 180 °C")
        converse("aspetta tre secondi\r", "Tempo scaduto.")
        converse("lascia riposare l'impasto per trenta minuti\r", "il riposo dell'impasto")
    with in_a_terminal() as converse:
        converse("", "Il calore si è spento.")
        converse("", "il timer dell'impasto")
