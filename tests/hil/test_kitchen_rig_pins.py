"""The example sketch's own pins, in simavr. Times are read from the chip's clock."""

import shutil
import time
from itertools import pairwise

import pytest

from firmware_bridge import (
    Accepted,
    Action,
    BridgeError,
    Command,
    Done,
    HeatTimedOut,
    Link,
    Quantity,
    Result,
    Thing,
    WiredStop,
)
from firmware_bridge.testing.build import SKETCH, build_sketch, memory_use
from firmware_bridge.testing.simavr import (
    HEATER_PIN,
    LATCH_LED_PIN,
    MOTOR_PIN,
    REARM_PIN,
    SERVO_PINS,
    STOP_PIN,
    SimavrArm,
)
from firmware_bridge.testing.waiting import wait_until
from firmware_bridge.testing.wire import Wire

BASE, SHOULDER, WRIST, GRIPPER = SERVO_PINS
POUR = Command(Action.AGGIUNGERE, (Thing("il nome non conta", 4),), places=(Thing("ciotola"),))


@pytest.fixture(autouse=True)
def only_for_the_example_sketch(pytestconfig):
    if pytestconfig.getoption("port") or pytestconfig.getoption("sketch") != SKETCH:
        pytest.skip("tests the example sketch in simavr")


@pytest.fixture
def port(simavr_arm):
    return simavr_arm.port


def silent(arm, pins):
    arm.run_for(0.025)  # a pulse under way may finish
    since = time.monotonic()
    arm.run_for(0.1)
    return not any(arm.is_high(pin) or arm.edges(pin, since) for pin in pins)


def test_it_fits_an_atmega328p_with_room_to_spare(sketch_elf):
    flash, ram = memory_use(sketch_elf)
    assert flash < 32_256 / 2
    assert ram < 2048 * 2 / 3


@pytest.mark.parametrize("chip", ["atmega2560", "atmega1284p"])
def test_it_refuses_to_build_for_a_chip_with_other_pins(sketch_elf, tmp_path, chip):
    shutil.copy(sketch_elf.parent / "core.a", tmp_path)
    with pytest.raises(BridgeError, match="knows only the pins of the ATmega328"):
        build_sketch(tmp_path, chip=chip)


def test_no_pin_stirs_at_start_or_for_a_command_it_refuses(simavr_arm, link, events):
    for command, reason in [
        (Command(Action.PRENDERE, (Thing("sale"), Thing("zafferano"))), Result.UNKNOWN_THING),
        (
            Command(Action.AGGIUNGERE, POUR.objects, places=POUR.places, quantity=Quantity(30, "g")),
            Result.CANNOT_MEASURE,
        ),
        (Command(Action.ACCENDERE, (Thing("forno"),)), Result.UNKNOWN_THING),
        (Command(Action.CUOCERE, (Thing("pane"),), places=(Thing("forno"),)), Result.UNKNOWN_THING),
        (Command(Action.CUOCERE, (Thing("olio"),), temperature_celsius=180), Result.CANNOT_MEASURE),
        (Command(Action.ALZARE, (Thing("fuoco"),)), Result.HEAT_IS_OFF),
    ]:
        assert events.outcome(*link.submit([command])).reason is reason
    assert not any(simavr_arm.edges(pin) for pin in (HEATER_PIN, MOTOR_PIN, *SERVO_PINS))


def test_pouring_walks_the_servos_through_their_poses_at_a_bounded_speed(simavr_arm, link, events):
    events.wait_for(Done, *link.submit([POUR]))
    for pin, extremes in {
        BASE: (1300, 1500),
        SHOULDER: (1250, 1500),
        WRIST: (1500, 2000),
        GRIPPER: (1200, 1500),
    }.items():
        widths = simavr_arm.pulses_us(pin)
        assert (min(widths), max(widths)) == pytest.approx(extremes, abs=25)
        assert max(abs(after - before) for before, after in pairwise(widths)) < 50
    rises = [edge.chip_seconds for edge in simavr_arm.edges(BASE) if edge.high]
    assert all(after - before == pytest.approx(0.02, abs=1e-4) for before, after in pairwise(rises))


def test_a_stop_holds_the_load_and_the_next_move_puts_it_back_first(simavr_arm, link, events):
    link.submit([POUR])
    wait_until(lambda: max(simavr_arm.pulses_us(WRIST), default=0) > 1550, "the pour")
    link.stop()
    link.wait_idle()
    since = time.monotonic()
    simavr_arm.run_for(0.2)
    for pin in SERVO_PINS:
        widths = simavr_arm.pulses_us(pin, since)[1:]
        assert len(widths) > 5
        assert max(widths) - min(widths) < 25
    link.submit([Command(Action.PRENDERE, (Thing("sale"),))])
    wait_until(lambda: simavr_arm.pulses_us(GRIPPER)[-1] < 1450, "the gripper to open")
    opened = next(i for i, width in enumerate(simavr_arm.pulses_us(GRIPPER, since)) if width < 1450)
    where = [simavr_arm.pulses_us(pin, since)[opened - 1] for pin in (BASE, SHOULDER)]
    assert where == pytest.approx([1300, 1250], abs=25)


def test_the_motor_runs_for_the_time_that_was_said(simavr_arm, link):
    link.submit([Command(Action.MESCOLARE, (Thing("sugo"),), duration_seconds=1)])
    on, off = (simavr_arm.wait_for_edge(MOTOR_PIN, high=high) for high in (True, False))
    assert off.chip_seconds - on.chip_seconds == pytest.approx(1, abs=0.005)


def test_everything_is_off_within_500_ms_of_the_host_going_quiet(simavr_arm):
    wire = Wire(simavr_arm.port)
    wire.greet()
    wire.send(wire.heat(1, 0, 3), wire.order(2, POUR))
    wire.status()
    wire.close()
    off = simavr_arm.wait_for_edge(HEATER_PIN, high=False)
    assert silent(simavr_arm, (HEATER_PIN, *SERVO_PINS))
    last_chip_seconds = max(off.chip_seconds, *(simavr_arm.edges(pin)[-1].chip_seconds for pin in SERVO_PINS))
    assert 0.4 < last_chip_seconds - simavr_arm.heard_chip_seconds < 0.5


def test_the_heater_ends_at_its_limit_while_the_host_is_alive(
    simavr_board, sketch_elf, tmp_path, events, light
):
    shutil.copy(sketch_elf.parent / "core.a", tmp_path)
    elf = build_sketch(tmp_path, defines=["HEAT_LIMIT_SECONDS=1"])
    with SimavrArm(simavr_board, elf) as arm, Link(arm.port, events.append) as link:
        link.submit([light])
        events.wait_for(HeatTimedOut)
        on, off = (arm.wait_for_edge(HEATER_PIN, high=high) for high in (True, False))
    assert off.chip_seconds - on.chip_seconds == pytest.approx(1, abs=0.005)


def test_a_hung_loop_is_reset_by_the_watchdog(simavr_board, sketch_elf, tmp_path, light, stir):
    shutil.copy(sketch_elf.parent / "core.a", tmp_path)
    sketch = shutil.copytree(SKETCH.parent, tmp_path / "hung") / SKETCH.name
    sketch.write_text(
        sketch.read_text().replace("wdt_reset();", "wdt_reset(); while (digitalRead(MOTOR_PIN));")
    )
    with SimavrArm(simavr_board, build_sketch(tmp_path, sketch)) as arm, Link(arm.port) as link:
        link.submit([light, stir])
        hung = arm.wait_for_edge(MOTOR_PIN, high=True)
        for pin in (MOTOR_PIN, HEATER_PIN):
            assert arm.wait_for_edge(pin, high=False).chip_seconds - hung.chip_seconds < 0.3


def test_an_open_loop_or_a_jammed_button_keeps_the_latch(simavr_arm, link, events, light):
    events.wait_for(Accepted, link.submit([light, POUR])[1])
    simavr_arm.set_input(REARM_PIN, high=False)
    simavr_arm.set_input(STOP_PIN, high=True)
    events.wait_for(WiredStop)
    assert silent(simavr_arm, (HEATER_PIN, *SERVO_PINS))
    for pin, high in [(REARM_PIN, True), (REARM_PIN, False), (STOP_PIN, False)]:
        simavr_arm.set_input(pin, high=high)
        simavr_arm.run_for(0.3)
        assert simavr_arm.is_high(LATCH_LED_PIN)
    simavr_arm.rearm()
    assert silent(simavr_arm, (HEATER_PIN, *SERVO_PINS))
