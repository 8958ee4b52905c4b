import random
import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from firmware_bridge import Action, Command, InvalidCommand, Outcome, Quantity, Result, Thing, Unit, c_header
from firmware_bridge.arm.protocol import ArmProtocol
from firmware_bridge.codes import MAX_MESSAGE_BYTES, MAX_SLOT_BYTES, PROTOCOL_VERSION, HeaterKind, Kind, Slot
from firmware_bridge.command import decode_command, encode_slots
from firmware_bridge.frames import FrameDecoder, encode_frame
from firmware_bridge.heat import HeatSetting
from firmware_bridge.messages import Declaration, Heat, Order, Status, Welcome, decode_message
from firmware_bridge.script.sequencer import Sequencer
from firmware_bridge.sim.model import STOVE, Simulation

ROOT = Path(__file__).parents[2]
seeded = settings(derandomize=True, deadline=None, max_examples=100, database=None)

words = st.text("abcè' ,()*😀", max_size=8)
things = st.lists(st.builds(Thing, words.filter(bool), st.none() | st.integers(1, 0xFFFF)), max_size=2).map(
    tuple
)
slots = st.fixed_dictionaries(
    {
        "objects": things,
        "places": things,
        "tools": things,
        "verb": words,
        "checked": words,
        "manner": words,
        "quantity": st.none()
        | st.builds(Quantity, st.integers(1, 10**9).map(lambda n: n / 1000), words)
        | st.builds(Quantity, st.none(), words.filter(bool)),
        "temperature_celsius": st.none() | st.integers(-100, 1000),
        "duration_seconds": st.none() | st.integers(1, 72 * 3600),
    }
)


@seeded
@given(st.sampled_from(Action), slots)
def test_a_command_survives_the_wire(action, values):
    try:
        command = Command(action, **values)
    except InvalidCommand:
        reject()
    (data,) = FrameDecoder().feed(encode_frame(Order(7, 1, action, encode_slots(command)).encode()))
    order = decode_message(data)
    assert decode_command(order.action, order.slots) == command


@pytest.mark.parametrize(
    ("noun", "code"),
    [
        ("", Unit.COUNT),
        ("g", Unit.G),
        ("cucchiai", Unit.CUCCHIAIO),
        ("q.b.", Unit.QUANTO_BASTA),
        ("rametto", Unit.OTHER),
    ],
)
def test_units_are_coded_and_the_list_is_open(noun, code):
    assert Quantity(2, noun).code is code


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda: Command(Action.LAVARE, (Thing("è" * 113),)), "too long"),
        (lambda: Command(Action.LAVARE, manner="a" * 10**6), "too long"),
        (lambda: Command(Action.LAVARE, verb="lava\n"), "cannot be printed"),
        (lambda: Command(Action.CUOCERE, duration_seconds=0), "duration"),
        (lambda: Command(Action.CUOCERE, duration_seconds=1.5), "duration"),
        (lambda: Command(Action.CUOCERE, temperature_celsius=40_000), "temperature"),
        (lambda: Command("lavare"), "not an Action"),
        (lambda: Thing(""), "name"),
        (lambda: Thing("\ud800"), "cannot be printed"),
        (lambda: Thing("sale", 0), "kitchen number"),
        (lambda: Quantity(float("nan")), "amount"),
        (lambda: Quantity(0, "g"), "amount"),
        (lambda: Quantity(None), "amount or a unit"),
    ],
)
def test_what_the_wire_cannot_carry_is_refused_in_one_line(make, complaint):
    with pytest.raises(InvalidCommand, match=complaint) as raised:
        make()
    assert "\n" not in str(raised.value)


def test_the_longest_command_fills_a_message():
    command = Command(Action.LAVARE, manner="a" * (MAX_SLOT_BYTES - 2))
    assert len(Heat.of(1, 1, HeatSetting((0,), 1), command).encode()) == MAX_MESSAGE_BYTES


@seeded
@given(st.binary(max_size=600), st.binary(min_size=1, max_size=MAX_MESSAGE_BYTES), st.integers(1, 50))
def test_a_frame_is_found_after_any_noise_in_any_pieces(noise, message, piece):
    stream, decoder = noise + encode_frame(message), FrameDecoder()
    assert [m for at in range(0, len(stream), piece) for m in decoder.feed(stream[at : at + piece])] == [
        message
    ]


def test_no_single_wrong_byte_gets_through():
    frame = encode_frame(Order(1, 2, 3, b"\x03\x06\0\0sale").encode())
    for at in range(1, len(frame) - 1):
        for flip in range(1, 256):
            assert FrameDecoder().feed(frame[:at] + bytes([frame[at] ^ flip]) + frame[at + 1 :]) == []


def test_an_endless_frame_takes_no_memory():
    decoder = FrameDecoder()
    for _ in range(1000):
        assert decoder.feed(b"A" * 4096) == []
    assert len(decoder._partial) < 300
    assert decoder.feed(encode_frame(b"ok")) == [b"ok"]


@seeded
@given(
    st.integers(0, len(Action) + 3),
    st.lists(st.tuples(st.integers(0, 10), st.binary(max_size=7)), max_size=4),
    st.binary(max_size=2),
)
def test_strange_slots_raise_nothing_but_invalid_command(action, pairs, tail):
    data = b"".join(bytes([slot, len(value)]) + value for slot, value in pairs) + tail
    with suppress(InvalidCommand):
        assert decode_command(action, data).action == action


def test_rubbish_does_not_move_the_simulated_arm():
    ran, rng = [], random.Random(1)
    arm = Simulation()
    protocol = ArmProtocol(arm, announce=ran.append)
    for _ in range(5000):
        protocol.poll(encode_frame(bytes([Kind.HELLO, PROTOCOL_VERSION]) + rng.randbytes(4)), 0, 0)
        assert protocol.session
        foreign = encode_frame(bytes([rng.randrange(8)]) + rng.randbytes(rng.randrange(20)))
        protocol.poll(rng.randbytes(100) + foreign, 0, 0)
        assert not any(arm.levels)
    assert ran == []


def test_the_host_survives_an_arm_that_talks_nonsense():
    rng, events, tickets = random.Random(2), [], []
    host = Sequencer(lambda _: None, events.append, lambda: 0.0, queue_limit=100, nonce=lambda: 5)
    for count in range(5000):
        if count % 20 == 0:
            host.disconnect("test")
            instant = frozenset(rng.sample(list(Action), 9))
            details = Declaration(9, 1, 1, STOVE, frozenset(Action), instant, "").encode()
            for strange in (details[: rng.randrange(len(details))], details + rng.randbytes(9)):
                host.receive(Welcome(PROTOCOL_VERSION, 5, strange))
        fields = [rng.choice([0, 0, 0, 1, 2, 3, rng.randrange(256)]) for _ in range(10)]
        host.receive(Status(9, count, *fields, rng.randbytes(rng.choice([30, 30, rng.randrange(40)]))))
        if host.arm and not host.state.wired_stop:
            tickets += host.submit(
                [Command(rng.choice(list(Action)), duration_seconds=rng.choice([None, 1]))]
            )
            host.set_heat(rng.randrange(5), rng.randrange(4))
    host.disconnect("test")
    ended = [event.ticket.number for event in events if isinstance(event, Outcome)]
    assert len(ended) > 1000
    assert sorted(ended) == [ticket.number for ticket in tickets]


def test_the_c_header_is_up_to_date():
    assert c_header.HEADER.read_text() == c_header.render()


def test_the_protocol_document_gives_every_code_and_true_examples():
    text = (ROOT / "docs/protocol.md").read_text()
    for member in (*Unit, *Slot, *HeaterKind, *Result):
        assert re.search(rf"\b{int(member)} \|? ?`?{member.name}\b", text, re.IGNORECASE), member
    for kind in Kind:
        assert f"{kind.value:#04x} {kind.name}" in text
    examples = re.findall(r"^    (\w+) +((?:[0-9a-f]{2} ?)+)$", text, re.MULTILINE)
    assert len(examples) >= 4
    for name, frame in examples:
        (data,) = FrameDecoder().feed(bytes.fromhex(frame))
        assert decode_message(data).KIND.name == name


def test_the_udev_rule_names_the_board_and_keeps_modem_manager_off_it():
    lines = (ROOT / "systemd/99-aiutocuoco.rules").read_text().splitlines()
    rules = [line for line in lines if line and not line.startswith("#")]
    terms = [term for rule in rules for term in rule.split(", ")]
    assert all(re.fullmatch(r'[A-Z]+(\{\w+\})?[=!+]?="[^"]+"', term) for term in terms)
    assert {'ENV{ID_MM_DEVICE_IGNORE}="1"', 'SYMLINK+="aiutocuoco-arm"'} <= set(terms)
    assert {term.replace("GOTO", "LABEL") for term in terms if term.startswith("GOTO")} <= set(terms)
