import math
import threading

import pytest

from firmware_bridge import (
    Action,
    Cancelled,
    Command,
    Done,
    Failed,
    HeaterKind,
    HeatTimedOut,
    LinkDown,
    LinkUp,
    Outcome,
    Refused,
    Restarted,
    Result,
    Unknown,
    VirtualLink,
    WiredStop,
)

STIR, WASH = Command(Action.MESCOLARE, duration_seconds=600), Command(Action.LAVARE)


@pytest.fixture
def link(events):
    return VirtualLink(events.append)


def test_it_is_up_at_once_with_four_burners_an_oven_and_no_thread():
    threads = threading.active_count()
    link = VirtualLink()
    assert [spec.kind for spec in link.arm.heaters] == [HeaterKind.BURNER] * 4 + [HeaterKind.OVEN]
    assert (link.now, link.due, link.arm.actions) == (0, math.inf, set(Action))
    assert threading.active_count() <= threads


def test_hours_pass_in_one_step_for_each_thing_that_happens(link, events):
    link.advance(0.1)
    link.set_heat(4, 2, 180, light=True)
    link.send(STIR)
    link.send(WASH)
    assert (link.state.moving, link.state.heaters[4].degrees) == (True, 180)
    moments = []
    while link.now < 86_400:
        link.advance(86_400)
        moments.append(link.now)
    assert moments == pytest.approx([600.1, 601.1, 10_800.1, 86_400])
    assert [event.time for event in events if isinstance(event, Done | HeatTimedOut)] == moments[:3]
    assert (link.ran, link.heat_on, events.of(LinkDown)) == ([STIR, WASH], False, [])


def test_a_callback_may_send_the_next_command(events):
    def follow(event):
        if isinstance(event, Done) and len(link.ran) < 3:
            link.send(WASH)
        events.append(event)

    link = VirtualLink(follow, motion_seconds=0)
    link.send(WASH)
    assert [event.ticket.number for event in events.of(Done)] == [1, 2, 3]


def test_a_failure_and_a_stop_are_known_when_the_call_returns(link, events):
    link.failures[Action.LAVARE] = Result.UNKNOWN_THING
    assert events.of(Failed, link.send(WASH))[0].reason is Result.UNKNOWN_THING
    stirring = link.send(STIR)
    assert link.stop() == (stirring,)
    assert events.of(Cancelled, stirring)[0].started
    assert link.due == math.inf


@pytest.mark.parametrize(
    ("mishap", "remedy", "outcome", "news"),
    [
        ("unplug", "plug", Unknown, [LinkDown, Restarted, LinkUp]),
        ("reset", "release", Unknown, [LinkDown, Restarted, LinkUp]),
        ("trip_wired_stop", "rearm", Failed, [WiredStop, WiredStop]),
    ],
)
def test_a_mishap_turns_everything_off_and_it_recovers(link, events, mishap, remedy, outcome, news):
    link.set_heat(0, 2, light=True)
    stirring = link.send(STIR)
    events.clear()
    getattr(link, mishap)()
    assert not (link.moving or link.heat_on or link.state.heat_on)
    if mishap != "reset":
        with pytest.raises(Refused):
            link.send(WASH)
    link.stop()
    getattr(link, remedy)()
    assert [type(event) for event in events.of(Outcome, stirring)] == [outcome]
    assert [type(e) for e in events if isinstance(e, LinkDown | Restarted | LinkUp | WiredStop)] == news
    link.send(WASH)
    assert link.ran == [STIR, WASH]
