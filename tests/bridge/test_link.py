"""The threads and the port, against the simulated arm."""

import os
import subprocess
import sys
import textwrap
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import firmware_bridge
from firmware_bridge import (
    Action,
    Cancelled,
    Cause,
    Command,
    Done,
    Link,
    LinkDown,
    LinkUp,
    PortError,
    Quantity,
    Refused,
    Sent,
    SimulatedArm,
    StopSent,
    Thing,
    TimerEnded,
)
from firmware_bridge.messages import Order, Status
from firmware_bridge.testing.waiting import wait_until

STIR = Command(Action.MESCOLARE, (Thing("sugo"),), duration_seconds=600)
LIGHT = Command(Action.ACCENDERE, (Thing("fuoco"),))


def python(code):
    return [sys.executable, "-c", "from firmware_bridge import *\n" + textwrap.dedent(code)]


def test_the_example_in_the_docstring_runs():
    example = "\n".join(line for line in firmware_bridge.__doc__.splitlines() if line.startswith(" "))
    assert subprocess.check_output(python(example), text=True).count("Done(") == 2


def test_the_hardware_suite_warns_before_it_moves_a_real_board(sim_arm):
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "tests/hil", "--port", sim_arm.port]
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE, text=True) as suite:
        warned = any("WILL MOVE" in line for line in suite.stdout)
        suite.kill()
    assert warned
    assert sim_arm.ran == []


def test_a_missing_port_or_a_plain_file_is_named(tmp_path):
    with pytest.raises(PortError, match="arm is missing"):
        Link(str(tmp_path / "arm")).open()
    (tmp_path / "arm").touch()
    with pytest.raises(PortError, match="arm is not a serial port"):
        Link(str(tmp_path / "arm")).open()


def test_a_forbidden_port_is_named(tmp_path):
    (tmp_path / "arm").touch(mode=0)
    code = f"""
        import os
        if os.getuid() == 0:
            os.setuid(65534)
        try:
            Link({str(tmp_path / "arm")!r}).open()
        except PortError as error:
            print(error)
    """
    assert "dialout" in subprocess.run(python(code), capture_output=True, text=True, check=True).stdout


def test_a_silent_port_is_named(monkeypatch, events):
    monkeypatch.setattr("firmware_bridge.link.HANDSHAKE_SECONDS", 0.3)
    monkeypatch.setattr("firmware_bridge.link.BOOT_SECONDS", 0.1)
    ends = os.openpty()
    with pytest.raises(PortError, match="no arm answers"):
        Link(os.ttyname(ends[1]), events.append).open()
    assert events == []
    for end in ends:
        os.close(end)


def test_another_protocol_version_is_named(monkeypatch, sim_arm):
    monkeypatch.setattr("firmware_bridge.arm.protocol.PROTOCOL_VERSION", 9)
    with pytest.raises(PortError, match="version 9 .* update this program"):
        Link(sim_arm.port).open()


def test_a_link_can_wait_for_an_arm_that_is_absent_at_start(sim_arm, events):
    sim_arm.unplug()
    with Link(sim_arm.port, events.append).open(wait=False) as link:
        assert "missing" in events.wait_for(LinkDown).reason
        assert link.alive
        with pytest.raises(Refused, match="down"):
            link.submit([STIR])
        sim_arm.plug()
        events.wait_for(LinkUp)
    assert len(events.of(LinkDown)) == 1
    assert not link.alive


def test_an_utterance_with_an_action_that_the_arm_lacks_moves_nothing():
    with SimulatedArm(actions=[Action.MESCOLARE]) as arm, Link(arm.port) as link:
        with pytest.raises(Refused, match="cannot do that: accendere"):
            link.submit([STIR, LIGHT])
        assert link.wait_idle(20)
        assert arm.ran == []


def test_utterances_from_many_threads_stay_whole():
    def say(link, speaker):
        link.submit(Command(Action.LAVARE, quantity=Quantity(speaker * 10 + step)) for step in (1, 2, 3))

    with SimulatedArm(motion_seconds=0) as arm, Link(arm.port) as link, ThreadPoolExecutor(8) as pool:
        list(pool.map(say, [link] * 8, range(8)))
        assert link.wait_idle(20)
    assert [command.quantity.amount % 10 for command in arm.ran] == [1, 2, 3] * 8
    assert len(set(arm.ran)) == 24


def test_waiting_for_timers_on_a_fast_clock(events):
    with SimulatedArm(speed=5000) as arm, Link(arm.port, events.append) as link:
        link.submit([Command(Action.CUOCERE, (Thing("pasta"),), duration_seconds=600), STIR])
        assert link.wait_idle(20, timers=True)
        assert [type(event) for event in events if isinstance(event, Done | TimerEnded)] == [
            Done,
            TimerEnded,
            Done,
        ]
        assert not arm.heat_on


def test_the_simulated_oven_and_hob_are_apart(sim_arm):
    with Link(sim_arm.port) as link:
        link.submit(
            [LIGHT, Command(Action.ACCENDERE, (Thing("forno"),)), Command(Action.SPEGNERE, LIGHT.objects)]
        )
        assert link.wait_idle(20)
        assert [heater.level for heater in link.state.heaters] == [0, 0, 0, 0, 2]


def test_sent_is_stamped_at_the_write_and_frames_are_shown_both_ways(sim_arm, events):
    frames = []
    with Link(sim_arm.port, events.append, on_frame=frames.append) as link:
        before = time.monotonic()
        link.submit([STIR])
        between = time.monotonic()
        link.stop()
        after = time.monotonic()
    assert before <= events.of(Sent)[0].time <= between <= events.of(StopSent)[0].time <= after
    assert {(True, Order), (False, Status)} <= {(frame.outgoing, type(frame.message)) for frame in frames}


def test_a_held_arm_stops_and_takes_nothing_until_released(sim_arm, events):
    with Link(sim_arm.port, events.append) as link:
        (ticket,) = link.submit([STIR])
        assert link.hold() == (ticket,)
        assert events.wait_for(Cancelled, ticket).cause is Cause.HELD
        assert not sim_arm.moving
        with pytest.raises(Refused, match="held"):
            link.submit([STIR])
        link.release()
        link.submit([STIR])
        wait_until(lambda: sim_arm.moving, "motion")


def test_a_hung_callback_delays_no_stop_but_shows_to_the_watchdog(sim_arm, monkeypatch):
    go_on = threading.Event()
    with Link(sim_arm.port, lambda _: go_on.wait()) as link:
        link.submit([STIR])
        wait_until(lambda: sim_arm.moving, "motion")
        link.stop()
        wait_until(lambda: not sim_arm.moving, "the stop")
        with monkeypatch.context() as patch:
            patch.setattr("firmware_bridge.link.STALL_SECONDS", 0.5)
            wait_until(lambda: not link.alive, "the watchdog's signal")
        go_on.set()
        wait_until(lambda: link.alive, "recovery")


def test_a_failing_callback_turns_the_arm_off(sim_arm):
    def fail_once_lit(event):
        assert not isinstance(event, Done), "a bug in the callback"

    with Link(sim_arm.port, fail_once_lit) as link:
        link.submit([LIGHT, STIR])
        wait_until(lambda: not link.alive and not sim_arm.heat_on and not sim_arm.moving, "everything off")
        assert sim_arm.ran[0] == LIGHT
        with pytest.raises(Refused, match="closed"):
            link.submit([STIR])


@pytest.mark.parametrize("killed", [False, True])
def test_the_arm_turns_off_when_its_host_exits_or_is_killed(sim_arm, killed):
    code = f"""
        link = Link({sim_arm.port!r}).open()
        link.submit([Command(Action.CUOCERE), Command(Action.MESCOLARE, duration_seconds=600)])
        __import__("sys").stdin.read()
    """
    with subprocess.Popen(python(code), stdin=subprocess.PIPE) as host:
        wait_until(lambda: sim_arm.moving and sim_arm.heat_on, "motion and heat")
        if killed:
            host.kill()
    wait_until(lambda: not sim_arm.moving and not sim_arm.heat_on, "everything off")
    with Link(sim_arm.port) as successor:
        assert not successor.state.heat_on
