"""The C library and the Python side get the same bytes at the same times, and must answer the same."""

import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest

from firmware_bridge import Action, Arm, ArmError, Command, HeaterKind, HeaterSpec, Quantity, Result
from firmware_bridge.arm.protocol import ArmProtocol
from firmware_bridge.codes import MAX_MESSAGE_BYTES, PROTOCOL_VERSION
from firmware_bridge.command import encode_slots
from firmware_bridge.events import HOST_ACTIONS
from firmware_bridge.frames import FrameDecoder, encode_frame
from firmware_bridge.messages import Bye, Heat, Hello, Order, Ping, Status, Stop, decode_message
from firmware_bridge.testing.bench import BenchBoard


class Twin(Arm):
    """bench_board.c, line for line."""

    name = "bench board with a name that is too long"
    heaters = (
        *[HeaterSpec(HeaterKind.BURNER)] * 5,
        HeaterSpec(HeaterKind.BURNER, 200),
        HeaterSpec(HeaterKind.OVEN, 250),
        HeaterSpec(HeaterKind.OVEN, 0xFFFF),
    )

    def __init__(self):
        self.now_ms, self.heated = 2**32 - 5000, []

    def own_actions(self):
        return frozenset(Action) - HOST_ACTIONS

    def instant_actions(self):
        return frozenset({Action.ACCENDERE, Action.SPEGNERE})

    def steps(self, command):
        if command.action not in self.instant_actions():
            self.moving = self.powered = True
            started_ms = self.now_ms
            while (elapsed_ms := self.now_ms - started_ms) < (command.duration_seconds or 0) * 1000 + 20:
                yield elapsed_ms // 100 % 100
            if command.manner == "male":
                raise ArmError

    def halt(self):
        self.moving = False

    def power_off(self):
        self.powered = False

    def set_heat(self, heater, level, degrees):
        self.heated.append((heater, level, degrees or 0))


def some_frame(rng, session, taken):
    """Mostly what a host might send next, and otherwise something close to it."""
    command = Command(
        rng.choice([*Action, Action.ACCENDERE]),
        quantity=Quantity(rng.randint(1, 999)),
        manner=rng.choice(["", "bene", "male"]),
        duration_seconds=rng.choice([None, 1]),
    )
    slots = encode_slots(command)
    order = Order(session, taken + 1, command.action, slots)
    heaters = rng.choice([1 << rng.randrange(8), rng.randrange(256)])
    setting = rng.randrange(5), rng.choice([0, 0, 180, 220, 300]), rng.randrange(3)
    tail = rng.choice([b"", b"\1", command.action.to_bytes(2, "little") + slots])
    choices = {
        order: 20,
        replace(order, slots=rng.choice([slots[:-1], slots + b"\x63\x00", b"\x07\xe4" + b"a" * 228])): 3,
        replace(order, action=rng.randrange(len(Action), 0x10000)): 1,
        replace(order, number=rng.randrange(taken + 3)): 2,
        replace(order, session=session ^ 1): 1,
        Heat(session, taken + 1, heaters, *setting, tail): 20,
        Ping(session): 20,
        Stop(rng.choice([0, session]), rng.randrange(taken + 3)): 3,
        Bye(session): 0.3,
        Hello(rng.choice([1, *[PROTOCOL_VERSION] * 5]), rng.randrange(3)): 1 if session else 30,
    }
    data = rng.choices(list(choices), list(choices.values()))[0].encode()
    if rng.random() < 0.03:
        data = rng.choice([data[:-1], data + b"\0", b"\x07" + data[1:], data.ljust(MAX_MESSAGE_BYTES + 1)])
    frame = encode_frame(data)
    return frame[: rng.randrange(len(frame))] if rng.random() < 0.02 else frame


def compare(library, seed, steps):
    """Gives how often each result was reported, and each heater found timed out."""
    rng, board, twin, began, seen = random.Random(seed), BenchBoard(library), Twin(), [], Counter()
    board.boot(seed, twin.now_ms)
    protocol = ArmProtocol(twin, seed, announce=lambda command: began.append(command.quantity))
    session = taken = 0
    for step in range(steps):
        idling = step > steps - 10_000  # on heartbeats alone, for long enough to reach the heat limit
        passed_ms = 400 if idling else rng.choices([0, 10, 50, 449, 450], [20, 60, 20, 1, 0.3])[0]
        twin.now_ms += passed_ms
        data = b"".join(some_frame(rng, session, taken) for _ in range(0 if idling else rng.randrange(3)))
        if idling:
            lighting = Heat(
                session, taken + 1, 1, 2, 0, not seen["timed out"] and not board.heat_levels[0], b""
            )
            data = encode_frame((lighting if session else Hello(PROTOCOL_VERSION, 9)).encode())
        if (roll := rng.random()) < 0.002 and not idling:
            board.trip(), protocol.trip()
        elif roll < 0.05:
            board.rearm(), protocol.rearm()
        answer = board.poll(twin.now_ms, data)
        assert protocol.poll(data, Fraction(twin.now_ms, 1000), passed_ms) == answer, step
        assert (twin.moving, twin.powered) == (board.moving, board.powered), step
        for status in map(decode_message, FrameDecoder().feed(answer)):
            if isinstance(status, Status):
                session, taken = status.session, status.taken
                seen.update([Result(status.motion_result), Result(status.instant_result)])
                seen["timed out"] += status.read_heaters()[0].timed_out
    assert twin.heated == board.heated
    assert [quantity.amount if quantity else 0 for quantity in began] == board.started
    return seen


def test_the_same_bytes_get_the_same_answers_and_drive_the_same_hardware(library):
    seen = compare(library, seed=1, steps=25_000)
    assert seen["timed out"]
    assert {result for result in Result if not seen[result]} == {Result.UNKNOWN_THING, Result.NO_TIMER_FREE}


def test_a_difference_of_one_millisecond_is_found(library, monkeypatch):
    monkeypatch.setattr("firmware_bridge.arm.protocol.LINK_TIMEOUT_MS", 451)
    with pytest.raises(AssertionError):
        compare(library, seed=1, steps=25_000)
