"""The example of the docs in its own process, on stand-ins for Grbl and Marlin."""

import re
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import replace

import pytest

from firmware_bridge import (
    Action,
    ArmProcess,
    Cancelled,
    Command,
    Done,
    Failed,
    Link,
    LinkDown,
    LinkUp,
    PortError,
    Quantity,
    Restarted,
    Result,
    Thing,
)
from firmware_bridge.gcode import grbl
from firmware_bridge.testing.waiting import wait_until
from firmware_bridge.testing.wire import Wire
from robot.config import ArmConfig
from robot.doctor.arm import check
from tests.rigs.gcode import FROM_THE_DOCS, Grbl, Marlin
from tests.rigs.hardware_suite import passes_of_hardware_suite
from tests.rigs.service import ORDER, Service, aiutocuoco, write_config, write_speech

STIR = Command(Action.MESCOLARE, (Thing("ciotola"),), duration_seconds=6000)
POUR = Command(Action.AGGIUNGERE, (Thing("farina"),), places=(Thing("padella"),))
FOR_MARLIN = {
    '"grbl"': '"marlin"',
    "M8": "M42 P4 S255",
    "M9": "M42 P4 S0",
    '["M3 S300", "M3 S600", "M3 S1000"]': '"M140 S60"\nmax_degrees = 110',
}
both = pytest.mark.parametrize("machine", [Grbl, Marlin], indirect=True)
marlin = pytest.mark.parametrize("machine", [Marlin], indirect=True)


@pytest.fixture
def machine(request, tmp_path):
    machine = getattr(request, "param", Grbl)(tmp_path / "tty", speed=30)
    yield machine
    machine.close()


def edit(file, changes):
    text = file.read_text()
    for old, new in changes.items():
        text = text.replace(old, new)
    file.write_text(text)


@pytest.fixture
def file(tmp_path, machine):
    (file := tmp_path / "my_arm.toml").write_text(FROM_THE_DOCS.replace("/dev/aiutocuoco-arm", "tty"))
    edit(file, {"G4 P0.5": "G4 S0.05"} | (FOR_MARLIN if isinstance(machine, Marlin) else {}))
    return file


@pytest.fixture
def connect(file, events):
    """Called in the test, so that the arm's process writes to its capture."""
    with ExitStack() as stack:
        yield lambda: stack.enter_context(Link(stack.enter_context(ArmProcess(file)).port, events.append))


def stirring(link, machine, *, heat=False):
    if heat:
        link.set_heat(0, 3, light=True)
    sent, ticket = len(machine.path), link.send(STIR)
    wait_until(lambda: len(machine.path) > sent + 70 and bool(machine.outputs) >= heat, "stirring")
    return ticket


def near(position, x, y, z):
    return list(position.values()) == pytest.approx([x, y, z], abs=0.002)


@both
def test_done_means_that_the_motion_has_ended(connect, machine, events):
    link = connect()
    assert (link.arm.own_actions, machine.path) == ({Action.MESCOLARE, Action.AGGIUNGERE}, [])
    wordy = replace(POUR, quantity=Quantity(2, "cucchiai"), verb="M3 S1000", manner="G0 X5 ! ~")
    events.wait_for(Done, link.send(wordy))
    assert not machine.moving
    assert near(machine.position, -60, -20, -1)
    assert sum(near(point, -20, -45, -6) for point in machine.path) == 2
    assert sum(line in ("M8", "M42 P4 S255") for line in machine.lines) == 2
    assert not re.search("S1000|X5|[!~]|farina", "\n".join(machine.lines))


def test_done_waits_for_the_buffer_to_drain(connect, machine, events):
    link, machine.speed = connect(), 5
    events.wait_for(Done, link.send(replace(STIR, duration_seconds=1)))
    assert not machine.moving
    assert near(machine.position, -16, -20, -1)


def test_a_stop_is_a_feed_hold_then_drops_the_moves_and_keeps_heat_and_position(connect, machine, events):
    link = connect()
    ticket, machine.speed = stirring(link, machine, heat=True), 1
    wait_until(lambda: machine.moving, "a move")
    machine.signals.clear()
    link.stop()
    events.wait_for(Cancelled, ticket)
    wait_until(lambda: ("\x18", "Hold:0") in machine.signals and machine.outputs, "the stop")
    assert machine.signals[0][0] == "!"
    assert (machine.moving, machine.locked, machine.outputs) == (False, False, {"spindle": "M3 S1000"})
    machine.speed = 30
    events.wait_for(Done, link.send(POUR))
    assert machine.lines.count("$H") == 1


@marlin
def test_after_a_quick_stop_marlin_is_homed_again(connect, machine, events):
    link = connect()
    stirring(link, machine, heat=True)
    link.stop()
    events.wait_for(Done, link.send(POUR))
    assert [line for line in machine.lines if line in ("M410", "G28")] == ["M410", "G28"] * 2
    assert machine.outputs == {"M140": "M140 S60"}


@pytest.mark.parametrize(("grippers", "left"), [('["M8"]', {"coolant": "M8"}), ("[]", {})])
def test_a_stop_leaves_a_gripper_closed_and_any_other_tool_off(file, connect, machine, grippers, left):
    edit(file, {'["M8"]': grippers, "G1 Z{where.z}": "M8\nG1 Z{where.z}"})
    link = connect()
    stirring(link, machine)
    machine.signals.clear()
    link.set_heat(0, 1, light=True)
    link.stop()
    wait_until(lambda: any(sign == "\x18" for sign, _ in machine.signals), "the stop")
    wait_until(lambda: machine.outputs == left | {"spindle": "M3 S300"}, "the outputs")


@both
def test_a_stop_ends_homing_and_heat_is_off_meanwhile(connect, machine):
    link, machine.homing_seconds = connect(), 600
    link.set_heat(0, 2, light=True)
    wait_until(lambda: machine.outputs, "the heat")
    link.send(STIR)
    wait_until(lambda: machine.homing, "homing")
    assert not machine.outputs
    link.stop()
    wait_until(lambda: not machine.homing, "the stop")
    assert not machine.moves_sent()


@both
def test_heat_changes_beside_a_motion(connect, machine, events):
    link = connect()
    ticket = stirring(link, machine, heat=True)
    link.set_heat(0, 1, 90 if isinstance(machine, Marlin) else None)
    wait_until(lambda: {*machine.outputs.values()} & {"M3 S300", "M140 S90"}, "less heat")
    link.set_heat(0, 0)
    wait_until(lambda: not machine.outputs and machine.moving, "no heat")
    assert not events.of(Failed, ticket)


@both
def test_it_halts_and_goes_cold_when_the_host_falls_silent(file, machine):
    with ArmProcess(file) as arm, Wire(arm.port) as wire:
        wire.greet()
        wire.send(wire.heat(1, 0, 3), wire.order(2, STIR))
        wait_until(lambda: wire.status() and machine.moving and machine.outputs, "motion and heat")
        wait_until(lambda: not machine.moving and not machine.outputs, "everything off")


@both
def test_it_is_still_and_cold_once_the_host_is_killed(file, machine):
    code = f"""from firmware_bridge import *
link = Link(ArmProcess({str(file)!r}).port).open()
link.submit([Command(Action.ACCENDERE, (Thing("fuoco"),)), Command(Action.MESCOLARE, (Thing("ciotola"),))])
input()"""
    machine.speed = 1
    with subprocess.Popen(
        [sys.executable, "-c", code], stdin=subprocess.PIPE, stderr=subprocess.PIPE
    ) as host:
        wait_until(lambda: machine.moving and machine.outputs, "motion and heat")
        host.kill()
        assert host.stderr.read() == b""  # which returns once the arm's process has ended too
    assert (machine.moving, machine.outputs) == (False, {})


@both
def test_nothing_moves_unhomed(file, connect, machine, events, capfd):
    edit(file, {"auto_home = true": ""})
    assert events.wait_for(Failed, connect().send(POUR)).reason is Result.FAULT
    assert "aggiungere failed: it is not homed" in capfd.readouterr().err
    assert not {"$H", "G28"} & {*machine.lines}
    assert not machine.moves_sent()


def test_a_routine_whose_end_leaves_the_limits_does_not_begin(file, connect, machine, events):
    edit(file, {"X{place.x}": "X{place.x - 150}"})
    assert events.wait_for(Failed, connect().send(POUR)).reason is Result.OUT_OF_RANGE
    assert not machine.moves_sent()


@both
def test_a_refused_line_stops_the_routine_and_is_not_sent_again(connect, machine, events, capfd):
    link, machine.refuses = connect(), "X-20.000 Y-45.000 Z-1.000"
    assert events.wait_for(Failed, link.send(POUR)).reason is Result.FAULT
    assert re.search("answered (error:20|Error:checksum)", capfd.readouterr().err)
    assert not machine.moving
    assert not any(point["Z"] < -1 for point in machine.path)
    events.wait_for(Done, link.send(replace(STIR, duration_seconds=1)))


@marlin
def test_a_move_that_marlin_clips_is_not_done(connect, machine, events, capfd):
    link, machine.lowest = connect(), -50
    events.wait_for(Failed, link.send(POUR))
    assert "x ended at -50, and not at -60" in capfd.readouterr().err


@pytest.mark.parametrize(("mishap", "cause"), [("hit_limit", "ALARM:1, a limit"), ("press_hold", "Hold")])
def test_an_alarm_fails_the_order_and_the_next_one_homes(connect, machine, events, capfd, mishap, cause):
    link = connect()
    ticket = stirring(link, machine)
    getattr(machine, mishap)()
    events.wait_for(Failed, ticket)
    sent = len(machine.lines)
    assert cause in capfd.readouterr().err
    events.wait_for(Done, link.send(POUR))
    assert machine.lines[sent] == "$H"


@pytest.mark.parametrize(
    ("machine", "mishap", "moving", "cause"),
    [
        (Grbl, Grbl.reset, True, "Grbl was reset"),
        (Grbl, Grbl.reset, False, "Grbl was reset"),
        (Grbl, Grbl.hit_limit, True, "ALARM:1"),
        (Grbl, Grbl.hit_limit, False, "ALARM:1"),
        (Marlin, Marlin.reset, True, "Marlin was reset"),
    ],
    indirect=["machine"],
)
def test_lost_heat_is_told_and_nothing_replayed(connect, machine, events, capfd, mishap, moving, cause):
    link = connect()
    link.set_heat(0, 3, light=True)
    wait_until(lambda: machine.outputs, "the heat")
    if moving:
        stirring(link, machine)
    mishap(machine)
    ended = len(machine.path)
    events.wait_for(Restarted)
    events.wait_for(LinkUp, nth=2)
    assert cause in capfd.readouterr().err
    assert (len(machine.path), machine.outputs, link.state.heat_on) == (ended, {}, False)
    assert not events.of(Done)


def test_a_heater_that_cannot_be_lit_is_not_believed_lit(connect, machine, events, capfd):
    link, machine.refuses = connect(), "M3"
    link.set_heat(0, 3, light=True)
    events.wait_for(LinkUp, nth=2)
    assert not link.state.heat_on
    assert "error:20 to `M3 S1000`" in capfd.readouterr().err


def test_a_controller_that_falls_silent_is_not_waited_for(machine, tmp_path, monkeypatch):
    controller = grbl.Grbl(str(tmp_path / "tty"), 115_200)
    monkeypatch.setattr(controller, "_silence_seconds", 0.3)
    machine.deaf = True
    for ask in (controller.position, lambda: controller.switch("M8")):
        with pytest.raises(PortError, match="Grbl does not answer"):
            ask()


def test_a_pulled_cable_is_told_with_the_heater_that_may_be_on(connect, machine, events, capfd):
    stirring(connect(), machine, heat=True)
    machine.close()
    events.wait_for(LinkDown)
    assert re.search("is missing.*heater 0 may still be on", capfd.readouterr().err, re.DOTALL)


@pytest.mark.parametrize(
    ("key", "value", "advice"),
    [("$22", "0", "$22=1"), ("$13", "1", "$13=0"), ("$10", "0", "$10=1"), ("$N0", "G0X5", "$N0=")],
)
def test_a_grbl_that_is_set_up_otherwise_is_refused(file, machine, key, value, advice):
    machine.settings[key] = value
    with pytest.raises(PortError, match=f"^{file}: Grbl .*{re.escape(advice)}"):
        ArmProcess(file)


@marlin
def test_a_marlin_that_could_not_stop_at_once_is_refused(file, machine):
    machine.emergency_parser = False
    with pytest.raises(PortError, match="must be built with EMERGENCY_PARSER"):
        ArmProcess(file)


@both
def test_the_console_jogs_and_saves_a_station_that_it_then_uses(file, machine):
    before = file.read_text()
    lines = "save wok\nhome\njog x -10 y-2.5\nJog Z 5\njog z\nsave Wok\naggiungere(farina, wok)\nwhere\n"
    result = aiutocuoco("arm", "--config", write_config(file.parent, arm={"port": file.name}), input=lines)
    outcomes = re.findall(r" (Done|Failed) ", result.stdout)
    assert outcomes == ["Failed", "Done", "Done", "Failed", "Done", "Done", "Done"], result.stderr
    for said in ("not homed", "z would reach 4", "not sent: write it as: jog x 10", "at x -11 y -3.5 z -1\n"):
        assert said in result.stderr
    assert file.read_text().replace("wok = { x = -11.0, y = -3.5, z = -1.0 }\n", "") == before
    assert near(machine.position, -11, -3.5, -1)


def test_only_the_console_can_teach(connect, machine, events):
    events.wait_for(Failed, connect().send(Command(Action.AGGIUNGERE, verb="teach", manner="home")))
    assert "$H" not in machine.lines


def test_the_doctor_moves_nothing_and_says_what_is_amiss(file, machine):
    edit(file, {"auto_home = true": ""})
    _, arm, homing = check(ArmConfig(port=str(file)))
    assert (arm.verdict, "'Grbl arm'" in str(arm), homing.verdict) == ("ok", True, "warn")
    assert machine.lines == ["$$", "$N"]
    edit(file, {'"tty"': '"none"'})
    *_, arm = check(ArmConfig(port=str(file)))
    assert (arm.verdict, "none is missing" in str(arm)) == ("FAIL", True)


def test_it_passes_the_hardware_suite(file):
    assert passes_of_hardware_suite(file) >= 19


@both
def test_chat_drives_it_and_says_why_it_cannot(file, machine):
    lines = "aggiungi due cucchiai di farina nella padella\n@\naggiungi il sale nella padella\n@\n"
    result = aiutocuoco("chat", "--config", write_config(file.parent), "--port", file, input=lines)
    assert result.returncode == 0, result.stderr
    assert sum(near(point, -20, -45, -6) for point in machine.path) == 2
    assert "non sa dov'è" in result.stdout
    assert "'sale' is not in [stations]" in result.stderr


def test_a_spoken_order_reaches_it_as_a_service(file, machine, tmp_path):
    edit(file, {"[routines]": '[routines]\nmettere = "G0 {object}\\nG0 {place}"', "farina =": "fornello ="})
    options = "--config", write_config(tmp_path, arm={"port": file.name})
    with Service(*options, "--input", write_speech(tmp_path / "order.wav", ORDER), systemd=True) as service:
        assert service.finish() == 0
    assert near(machine.position, -20, -45, -6)
