"""What docs/firmware.md of release 0.2.0 promised to Python programs, and what its firmware is told.

The order of utterances, overtaking and timers are in bridge/test_queueing.py, and the fixtures in hil/.
"""

import os
import select
import subprocess
import sys
import threading

import pytest

from firmware_bridge import (
    Accepted,
    Action,
    Command,
    Done,
    Failed,
    HeatTimedOut,
    Link,
    PortError,
    Result,
    Sent,
    SimulatedArm,
    Thing,
    TimerEnded,
)
from firmware_bridge.frames import FrameDecoder
from firmware_bridge.port import open_pty

FROM_THE_MANUAL = """
from firmware_bridge import Action, Command, Link, Thing

with Link("/dev/aiutocuoco-arm", on_event=print) as link:
    link.submit([Command(Action.MESCOLARE, (Thing("ciotola", number=1),), duration_seconds=30)])
    link.wait_idle()
"""
FROM_THE_DOCSTRING = """
from firmware_bridge import Action, Command, Link, Quantity, SimulatedArm, Thing

bowl = Thing("ciotola", number=2)
pour = Command(Action.AGGIUNGERE, (Thing("latte"),), quantity=Quantity(0.5, "bicchiere"), places=(bowl,))
stir = Command(Action.MESCOLARE, (bowl,), verb="sbatti", duration_seconds=30)

with SimulatedArm(speed=100) as arm, Link(arm.port, on_event=print) as link:
    link.submit([pour, stir])  # returns at once; raises Refused if it cannot be queued
    link.wait_idle()
    assert arm.ran == [pour, stir]
"""
NAMES = """Action Command Link Thing Quantity InvalidCommand BridgeError PortError Refused SimulatedArm Sent
Accepted Progress Done Failed Cancelled Unknown StopSent Stopped TimerEnded HeatTimedOut LinkUp LinkDown
Restarted WiredStop StateChanged"""

# The example sketch of 0.2.0 in simavr: what it sent as it started, and its answer to this HELLO.
AT_START = bytes.fromhex("00028201010101010101010101010101010101010101010101010101010101010105f02f04cb00")
NONCE, HELLO = 0xA1B2C3D4, bytes.fromhex("0102d4c3b2a1")
WELCOME = bytes.fromhex(
    "00078101d4c3b2a101010102010101050d06e1030114e103100e6b69746368656e207269674d30752100"
)


def command(action, *names, **slots):
    return Command(Action[action.upper()], tuple(map(Thing, names)), **slots)


@pytest.fixture
def fast_arm():
    with SimulatedArm(motion_seconds=1, speed=3000) as arm:
        yield arm


@pytest.mark.parametrize(("program", "commands"), [(FROM_THE_MANUAL, 1), (FROM_THE_DOCSTRING, 2)])
def test_the_documented_programs_run(fast_arm, program, commands):
    program = f"from firmware_bridge import {', '.join(NAMES.split())}" + program
    program = program.replace("/dev/aiutocuoco-arm", fast_arm.port)
    assert subprocess.check_output([sys.executable, "-c", program], text=True).count("Done(") == commands


def test_a_recipe_with_heat_and_waits_runs_on_the_simulated_clock(fast_arm, events):
    recipe = [
        command("accendere", "forno", temperature_celsius=180),
        command("cuocere", "pasta", manner="fuoco alto", duration_seconds=600),
        command("separare", "pasta"),
        command("aspettare", duration_seconds=300),
        command("spegnere", "forno"),
    ]
    with Link(fast_arm.port, events.append) as link:
        tickets = link.submit(recipe)
        assert link.wait_idle(20, timers=True)
        assert (fast_arm.ran, fast_arm.heat_on, link.state.timers) == (recipe, False, 0)
    steps = [[type(e) for e in events if getattr(e, "ticket", None) is ticket] for ticket in tickets]
    assert steps[0] == steps[4] == [Sent, Accepted, Done]
    assert steps[1] == steps[3] == [Sent, Accepted, Done, TimerEnded]
    assert [event.timer_started for event in events.of(Done)] == [False, True, False, True, False]


def test_a_cooking_time_goes_on_through_a_stop_and_ends_with_the_heat_off(fast_arm, events):
    fast_arm.speed, heat_at_the_ring = 0, []

    def follow(event):
        if isinstance(event, TimerEnded):
            heat_at_the_ring.append((event.rang, fast_arm.heat_on))

    with Link(fast_arm.port, follow) as link:
        link.submit([command("cuocere", "riso", duration_seconds=900), command("separare", "riso")])
        assert link.wait_idle(20)
        link.hold()
        assert (link.state.timers, link.state.heat_on) == (1, True)
        fast_arm.speed = 3000
        assert link.wait_idle(20, timers=True)
    assert (heat_at_the_ring, len(fast_arm.ran)) == ([(True, False)], 1)


def test_heat_commands_can_be_made_to_fail_and_heat_ends_at_its_limit(fast_arm, events):
    fast_arm.failures[Action.CUOCERE] = Result.FAULT
    with Link(fast_arm.port, events.append) as link:
        assert events.wait_for(Failed, *link.submit([command("cuocere", "riso")])).reason is Result.FAULT
        assert not fast_arm.heat_on
        fast_arm.speed = 30_000
        link.submit([command("accendere", "fuoco")])
        events.wait_for(HeatTimedOut)
        assert not fast_arm.heat_on


@pytest.mark.parametrize(
    ("last", "hob", "oven"),
    [
        (command("alzare", "fuoco"), 3, 2),
        (command("abbassare", "forno"), 2, 1),
        (command("accendere", "gas", manner="al minimo"), 1, 2),
        (command("cuocere", "pane", verb="inforna", manner="forte"), 2, 3),
        (command("spegnere", "fiamma"), 0, 2),
        (command("spegnere", "forno"), 2, 0),
        (command("spegnere", "tutto"), 0, 0),
        (command("spegnere", "sugo"), 0, 0),
        (command("spegnere"), 0, 0),
        (command("spegnere", "frullatore"), 2, 2),
        (command("spegnere", "forno a microonde"), 2, 2),
        (command("spegnere", "gelatiera"), 2, 2),
    ],
)
def test_words_choose_the_heater_and_the_level(sim_arm, last, hob, oven):
    with Link(sim_arm.port) as link:
        link.submit([*(command("accendere", name) for name in ("gelatiera", "fuoco", "forno")), last])
        assert link.wait_idle(20)
        assert [heater.level for heater in link.state.heaters] == [hob, 0, 0, 0, oven]
    assert sim_arm.ran[-1] == last


def test_its_firmware_gets_one_clear_line_and_no_order(monkeypatch):
    monkeypatch.setattr("secrets.randbits", lambda _: NONCE)
    (arm_end, host_end), heard, done = open_pty(), [], threading.Event()

    def answer():
        decoder = FrameDecoder()
        while not done.is_set():
            readable = select.select([arm_end], [], [], 0.05)[0]
            heard.extend(decoder.feed(os.read(arm_end, 4096)) if readable else [])
            os.write(arm_end, WELCOME if heard else AT_START)

    firmware = threading.Thread(target=answer)
    firmware.start()
    try:
        with pytest.raises(PortError) as raised:
            Link(os.ttyname(host_end)).open()
    finally:
        done.set()
        firmware.join()
        os.close(arm_end)
        os.close(host_end)
    assert str(raised.value) == (
        "the arm's firmware speaks protocol version 1 and this program version 2: "
        "rebuild it with this release's library and upload it"
    )
    assert set(heard) == {HELLO}
