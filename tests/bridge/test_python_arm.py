"""A user's Arm in a process of its own. Each notes what it was told in a file beside it."""

import json
import os
import re
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from firmware_bridge import (
    Action,
    ArmProcess,
    Cancelled,
    Command,
    Done,
    Failed,
    Link,
    LinkUp,
    PortError,
    Progress,
    Restarted,
    Result,
    Thing,
    Unknown,
)
from firmware_bridge.testing.waiting import wait_until
from firmware_bridge.testing.wire import Wire
from robot.config import ArmConfig
from robot.doctor.arm import check
from tests.rigs.hardware_suite import passes_of_hardware_suite
from tests.rigs.service import ORDER, Service, aiutocuoco, write_config, write_speech

ROOT = Path(__file__).parents[2]
FROM_THE_DOCS = re.search(r"```python\n(.*?)```", (ROOT / "docs/python-arm.md").read_text(), re.DOTALL)[1]
NOTING = """
import os, pathlib, sys, time
from firmware_bridge import *

def note(*words):
    with pathlib.Path(__file__).with_suffix(".log").open("a") as log:
        print(*words, file=log)

class Noting(Arm):
    heaters = [HeaterSpec(HeaterKind.OVEN, 250)]
    def halt(self): note("halt")
    def set_heat(self, heater, level, degrees):
        note("heat", level, degrees)
        if degrees == 13: raise OSError("the relay is gone")
        if degrees == 17: time.sleep(600)
    def lavare(self, command): note("lavare", command.objects[0].name)
    def mettere(self, command): note("mettere", command.objects[0].name)
    def mescolare(self, command):
        note("mescolare", os.getpid())
        self.progress(40)
        while not self.halted: time.sleep(0.01)
        time.sleep(0.2)
        note("noticed")
    def tagliare(self, command):
        note("tagliare")
        while True: pass
    def aprire(self, command): raise ArmError(Result.UNKNOWN_THING)
    def girare(self, command): 1 / 0
    def legare(self, command): sys.exit()
"""
STIR, CUT, WASH = (
    Command(Action.MESCOLARE),
    Command(Action.TAGLIARE),
    Command(Action.LAVARE, (Thing("mele"),)),
)


@pytest.fixture
def file(tmp_path):
    (tmp_path / "my_arm.py").write_text(NOTING)
    (tmp_path / "my_arm.log").touch()
    return tmp_path / "my_arm.py"


@pytest.fixture
def notes(file):
    return lambda: file.with_suffix(".log").read_text().splitlines()


@pytest.fixture
def link(file, events):
    with ArmProcess(file) as arm, Link(arm.port, events.append) as link:
        yield link


def after(notes, start):
    """The notes from the one that starts so."""
    lines = notes()
    return next((lines[index:] for index, line in enumerate(lines) if line.startswith(start)), [])


def goes_off(notes, start):
    return wait_until(lambda: {"halt", "heat 0 None"} <= set(after(notes, start)), "everything off")


def test_a_method_returns_when_done_and_raises_to_fail(link, events, notes):
    assert Action.LAVARE in link.arm.actions
    assert Action.SBUCCIARE not in link.arm.actions
    reasons = {Action.APRIRE: Result.UNKNOWN_THING, Action.GIRARE: Result.FAULT, Action.LEGARE: Result.FAULT}
    for action, reason in reasons.items():
        assert events.wait_for(Failed, link.send(Command(action))).reason is reason
    events.wait_for(Done, link.send(WASH))
    assert "lavare mele" in notes()
    assert len(events.of(LinkUp)) == 1


def test_a_method_reports_progress_learns_of_a_stop_and_ends_before_the_next(link, events, notes):
    assert events.wait_for(Progress, link.send(STIR)).percent == 40
    link.stop()
    events.wait_for(Done, link.send(WASH))
    assert after(notes, "mescolare")[1:5] == ["halt", "noticed", "halt", "lavare mele"]


def test_a_method_that_hangs_delays_no_stop_and_no_heat(link, events, notes):
    hung = link.send(CUT)
    wait_until(lambda: after(notes, "tagliare"), "the method")
    link.set_heat(0, 2, 180, light=True)
    link.stop()
    events.wait_for(Cancelled, hung)
    wait_until(lambda: {"halt", "heat 2 180"} <= set(after(notes, "tagliare")), "the halt and the heat")
    assert events.wait_for(Failed, link.send(WASH)).reason is Result.BUSY
    assert link.state.heat_on
    assert "lavare mele" not in notes()


def test_it_halts_and_goes_cold_when_the_host_falls_silent(file, notes):
    with ArmProcess(file) as arm:
        wire = Wire(arm.port)
        wire.greet()
        wire.send(wire.heat(1, 0, 3), wire.order(2, CUT))
        goes_off(notes, "tagliare")
        assert "heat 3 None" in notes()
        wire.close()


def test_it_goes_cold_and_ends_when_the_host_is_killed(file, notes):
    code = f"""
        from firmware_bridge import *
        link = Link(ArmProcess({str(file)!r}).port).open()
        link.submit([Command(Action.ACCENDERE, (Thing("forno"),)), Command(Action.TAGLIARE)])
        input()
    """
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", textwrap.dedent(code)], **pipes) as host:
        wait_until(lambda: after(notes, "tagliare"), "the method")
        host.kill()
        assert host.stderr.read() == b""  # which returns once the arm's process has ended too
    assert "heat 2 None" in notes()
    goes_off(notes, "tagliare")


@pytest.mark.parametrize("mishap", [signal.SIGKILL, signal.SIGTERM, "set_heat raises", "set_heat hangs"])
def test_after_a_crash_it_starts_again_with_everything_off(request, events, notes, mishap, capfd):
    link = request.getfixturevalue("link")  # only now, so that its process writes to this capture
    link.set_heat(0, 3, light=True)
    stirring = link.send(STIR)
    pid = int(wait_until(lambda: after(notes, "mescolare"), "the method")[0].split()[1])
    if isinstance(mishap, str):
        link.set_heat(0, 3, 13 if "raises" in mishap else 17)
    else:
        os.kill(pid, mishap)
    events.wait_for(Unknown, stirring)
    events.wait_for(Restarted)
    events.wait_for(LinkUp, nth=2)
    goes_off(notes, "mescolare")
    events.wait_for(Done, link.send(WASH))
    assert ("turning the arm off" in capfd.readouterr().err) == isinstance(mishap, str)


def test_a_second_program_cannot_run_the_same_arm(link, file, notes):
    link.set_heat(0, 3, light=True)
    wait_until(lambda: notes()[-1] == "heat 3 None", "the heat")
    with pytest.raises(PortError, match="in use by another program"):
        ArmProcess(file)
    assert notes()[-1] == "heat 3 None"


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ("(Arm):", "(Arm)", r"line 4: SyntaxError: expected ':'"),
        ("from firmware_bridge", "from nowhere", "line 1: ModuleNotFoundError: No module named 'nowhere'"),
        ("Stirrer(Arm)", "Stirrer", "one subclass of firmware_bridge.Arm, and has none"),
        ("class Stirrer", "class Other(Arm): pass\nclass Stirrer", "and has Other, Stirrer"),
        ("def halt", "def stop", "Stirrer needs a halt method"),
        ("def set_heat", "def heat", "needs a set_heat method"),
        ("def mescolare", "def mescolar", "mescolar is no action: call it mescolare"),
        ("def mescolare", "def cuocere", "cuocere would never be called"),
        ("def mescolare", "async def mescolare", "must be a plain method"),
        ("(HeaterSpec(HeaterKind.BURNER),)", "['forno']", "heaters must be a list"),
        ('print("motor off")', 'raise OSError("no\\nmotor")', "line 17: OSError: no motor"),
        ("class Stirrer", "import os; os._exit(1)\nclass Stirrer", "ended as it started"),
    ],
)
def test_a_broken_file_gets_one_clear_line(file, right, wrong, complaint):
    file.write_text(FROM_THE_DOCS.replace(right, wrong))
    with pytest.raises(PortError, match=f"^{file}.*{complaint}") as raised:
        ArmProcess(file)
    assert "\n" not in str(raised.value)


def test_a_missing_file_gets_one_line_from_the_command_line(tmp_path):
    result = aiutocuoco("arm", "--port", tmp_path / "none.py", input="")
    assert result.returncode
    assert result.stderr == f"aiutocuoco: {tmp_path}/none.py: No such file or directory\n"


def test_the_arm_in_the_docs_has_twenty_lines_and_obeys_the_console(file):
    assert len(FROM_THE_DOCS.splitlines()) <= 20
    file.write_text(FROM_THE_DOCS, encoding="utf-8-sig", newline="\r\n")
    config = write_config(file.parent, arm={"port": file.name})
    result = aiutocuoco("arm", "--config", config, input="accendere(fuoco)\nmescolare(ciotola, 1 secondi)\n")
    assert result.returncode == 0, result.stderr
    assert result.stdout.count(" Done ") == 2
    assert "motor" not in result.stdout
    assert re.search("at level 2\n.*motor on\n.*motor off\n.*at level 0\n", result.stderr, re.DOTALL)


@pytest.mark.parametrize(("heaters", "passes"), [("heaters =", 19), ("_unused =", 13)])
def test_the_arm_in_the_docs_passes_the_hardware_suite_with_or_without_heat(file, heaters, passes):
    file.write_text(FROM_THE_DOCS.replace("heaters =", heaters))
    assert passes_of_hardware_suite(file) >= passes


def test_a_spoken_order_reaches_it_as_a_service(file, notes, tmp_path):
    options = "--config", write_config(tmp_path, arm={"port": file.name}), "--json"
    with Service(*options, "--input", write_speech(tmp_path / "order.wav", ORDER), systemd=True) as service:
        assert service.finish() == 0
    assert "mettere padella" in notes()
    assert "sent" in {json.loads(line)["event"] for line in service.lines}


def test_the_doctor_names_it_and_its_heaters(file):
    *_, finding = check(ArmConfig(port=str(file)))
    assert finding.verdict == "ok"
    assert f"answers on {file}" in str(finding)
    assert "0 oven to 250 degrees" in str(finding)
    file.write_text("import nowhere")
    *_, finding = check(ArmConfig(port=str(file)))
    assert (finding.verdict, "dialout" in finding.fix) == ("FAIL", False)


def test_chat_drives_it_and_leaves_it_cold(file, notes):
    lines = "accendi il forno a 180 gradi\nlava le mele\n"
    result = aiutocuoco("chat", "--config", write_config(file.parent), "--port", file, input=lines)
    assert result.returncode == 0, result.stderr
    assert {"lavare mele", "heat 0 None"} <= set(after(notes, "heat 2 180"))
