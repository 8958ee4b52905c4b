"""Frames that a Link would never send, on the simulated arm, the sketch in simavr, or a real board."""

import random
from dataclasses import replace

import pytest

from firmware_bridge import Result
from firmware_bridge.codes import MAX_SLOT_BYTES, PROTOCOL_VERSION
from firmware_bridge.frames import encode_frame
from firmware_bridge.messages import Hello, Ping, Status, Stop
from firmware_bridge.testing.waiting import wait_until
from firmware_bridge.testing.wire import Wire

HELLO = Hello(PROTOCOL_VERSION, 1234)


@pytest.fixture
def wire(port):
    with Wire(port) as wire:
        wire.greet(HELLO)
        yield wire


@pytest.fixture
def heater(wire):
    if not wire.status().heaters:
        pytest.skip("the arm has no heater")
    return 0


def heat_on(status):
    return any(heater.level for heater in status.read_heaters())


def test_stray_bytes_move_nothing(wire, stir):
    order = encode_frame(wire.order(1, stir).encode())
    for stray in (
        b"AT\r",
        b"AT+GCAP\r\n~\x00x\xf0~",
        random.Random(1).randbytes(400),
        order[:-3],
        order.replace(b"ciot", b"ciet"),
    ):
        wire.write(stray)
        status = wire.status()
        assert (status.session, status.taken, status.motion_result) == (wire.session, 0, Result.NONE)
    assert status.bad_frames >= 5


def test_a_repeated_order_does_not_run_again(wire, heater):
    lighting = wire.heat(1, heater, 3)
    wire.send(lighting)
    assert heat_on(wire.status())
    wire.send(wire.heat(2, heater, 0))
    wire.send(lighting)
    assert not heat_on(wire.status())


def test_heat_that_it_cannot_give_as_asked_lights_nothing(wire, heater):
    for number, change, reason in [
        (1, {"light": 0}, {Result.HEAT_IS_OFF}),
        (2, {"level": 4}, {Result.OUT_OF_RANGE}),
        (3, {"degrees": 60_000}, {Result.OUT_OF_RANGE, Result.CANNOT_MEASURE}),
    ]:
        wire.send(replace(wire.heat(number, heater, 2), **change))
        status = wire.status()
        assert (status.instant_number, status.instant_result in reason, heat_on(status)) == (
            number,
            True,
            False,
        )


def test_an_order_out_of_turn_or_of_another_session_is_ignored(wire, stir):
    wire.send(wire.order(2, stir), replace(wire.order(1, stir), session=wire.session ^ 1))
    assert wire.status().taken == 0


def test_a_stop_rules_out_the_order_before_it(wire, stir):
    wire.send(Stop(wire.session, 2), wire.order(1, stir))
    status = wire.status()
    assert (status.taken, status.motion_result) == (2, Result.NONE)


def test_a_stop_from_anyone_halts(wire, stir):
    wire.send(wire.order(1, stir), Stop(0, 0))
    assert wire.status().motion_result == Result.STOPPED


def test_a_second_motion_is_refused(wire, stir):
    wire.send(wire.order(1, stir), wire.order(2, stir))
    status = wire.status()
    assert (status.motion_number, status.motion_result) == (1, Result.RUNNING)
    assert (status.instant_number, status.instant_result) == (2, Result.BUSY)


def test_what_it_cannot_read_in_full_it_does_not_do(wire, stir):
    for number, change, reason in [
        (1, {"action": 2000}, Result.UNSUPPORTED),
        (2, {"slots": b"\x63\x01x"}, Result.MALFORMED),
        (3, {"slots": b"\x03\x09ab"}, Result.MALFORMED),
    ]:
        wire.send(replace(wire.order(number, stir), **change))
        status = wire.status()
        assert (status.instant_number, status.instant_result, status.motion_number) == (number, reason, 0)


def test_the_longest_order_arrives_whole(wire, stir):
    room = MAX_SLOT_BYTES - len(wire.order(1, stir).slots) - 2
    wire.send(wire.order(1, replace(stir, manner="b" * room)))
    assert wire.status().motion_result == Result.RUNNING


def test_another_version_gets_an_answer_but_no_session(wire):
    assert wire.greet(Hello(99, 5)).version == PROTOCOL_VERSION
    assert wire.session == 0


def test_silence_ends_the_session_and_replaying_it_moves_nothing(wire, stir):
    recording = [wire.heat(1, 0, 3), wire.order(2, stir)]
    wire.send(*recording)
    assert wire.status().motion_result == Result.RUNNING
    status = wait_until(lambda: (s := wire.ask(Ping(0), Status)).session == 0 and s, "the session to end")
    assert (status.motion_result, heat_on(status)) == (Result.STOPPED, False)
    wire.greet(HELLO)
    wire.send(*recording)
    assert wire.status().taken == 0


def test_the_firmware_itself_refuses_orders_under_the_wired_stop(rig, wire):
    rig.trip_wired_stop()
    wire.greet()
    wire.send(wire.heat(1, 0, 3))
    assert wire.status().instant_result == Result.WIRED_STOP
    assert not rig.heat_on
