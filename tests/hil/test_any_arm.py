"""Through a Link, on the simulated arm, the sketch in simavr, or a real board."""

from dataclasses import replace

import pytest

from firmware_bridge import (
    Accepted,
    Action,
    Cancelled,
    Cause,
    Command,
    Done,
    Failed,
    Link,
    LinkDown,
    LinkUp,
    PortError,
    Progress,
    Refused,
    Restarted,
    Result,
    Sent,
    Stopped,
    TimerEnded,
    Unknown,
    WiredStop,
)
from firmware_bridge.testing.waiting import wait_until


@pytest.fixture
def light(light, link):
    if not link.arm.heaters:
        pytest.skip("the arm has no heater")
    return light


@pytest.fixture
def cooking(link, events, stir, request):
    """The heat is on if it has any, one motion runs and another waits. Gives those two."""
    lighting = [request.getfixturevalue("light")] if link.arm.heaters else []
    *_, running, waiting = link.submit([*lighting, stir, stir])
    events.wait_for(Accepted, running)
    wait_until(lambda: link.state.heat_on == bool(lighting) and link.state.moving, "motion and heat")
    return running, waiting


def test_it_starts_still_and_says_what_it_is(link):
    assert link.arm.name
    assert link.arm.instant_actions < link.arm.actions
    assert not link.state.moving
    assert not link.state.heat_on


def test_commands_run_in_order_and_report_each_step(link, events, stir):
    first, second = link.submit([replace(stir, duration_seconds=1)] * 2)
    assert link.wait_idle(300)  # a real arm may have to home, and to travel
    steps = [(type(e), e.ticket) for e in events if isinstance(e, Sent | Accepted | Done)]
    assert steps == [(kind, ticket) for ticket in (first, second) for kind in (Sent, Accepted, Done)]
    percents = [event.percent for event in events.of(Progress, first)]
    assert percents
    assert percents == sorted(percents)


def test_a_failure_gives_its_reason_and_cancels_the_rest(link, events, light, stir):
    too_long = replace(light, duration_seconds=link.arm.heat_limit_seconds + 1)
    failing, following = link.submit([too_long, stir])
    assert events.wait_for(Failed, failing).reason is Result.OUT_OF_RANGE
    assert events.wait_for(Cancelled, following).cause is Cause.EARLIER_FAILED
    assert not link.state.heat_on


def test_stop_halts_motion_and_empties_the_queue_but_leaves_the_heat(link, events, cooking, stir):
    assert link.stop() == cooking
    assert events.wait_for(Stopped).interrupted == cooking
    assert [events.outcome(ticket).started for ticket in cooking] == [True, False]
    assert (link.state.moving, link.state.heat_on) == (False, bool(link.arm.heaters))
    events.wait_for(Accepted, *link.submit([stir]))


def test_spegnere_overtakes(link, events, cooking, light):
    events.wait_for(Done, *link.submit([Command(Action.SPEGNERE, light.objects)]))
    wait_until(lambda: not link.state.heat_on, "the heat to go off")
    assert not events.of(Sent, cooking[1])


@pytest.mark.usefixtures("light")
def test_heat_is_set_by_number_beside_a_motion_and_through_a_stop(link, events, stir):
    events.wait_for(Accepted, link.send(stir))
    link.set_heat(0, 3, light=True)
    wait_until(lambda: link.state.moving and link.state.heaters[0].level == 3, "motion and heat")
    link.set_heat(0, 1)
    link.stop()
    assert link.wait_idle(20)
    assert (link.state.moving, link.state.heaters[0].level) == (False, 1)


def test_timed_heat_leaves_the_arm_free_and_ends_by_itself(link, events, light, stir):
    (timed,) = link.submit([replace(light, duration_seconds=1)])
    (motion,) = link.submit([stir])
    assert events.wait_for(TimerEnded, timed).rang
    assert events.of(Sent, motion)
    wait_until(lambda: not link.state.heat_on, "the heat to go off")


def test_the_port_is_exclusive(link, events, cooking):
    with pytest.raises(PortError, match="in use"):
        Link(link.port).open()
    events.wait_for(Progress, cooking[0])
    assert not events.of(LinkDown)


def test_closing_turns_everything_off_and_reports_it(rig, link, events, cooking):
    link.close()
    assert [events.wait_for(Cancelled, ticket).cause for ticket in cooking] == [Cause.CLOSED] * 2
    wait_until(lambda: not rig.moving and not rig.heat_on, "everything off")


def test_after_a_reset_it_is_still_and_nothing_is_replayed(rig, link, events, cooking):
    rig.reset()
    events.wait_for(LinkUp, nth=2)
    assert link.wait_idle(20)
    assert events.of(Restarted)
    assert [type(events.outcome(ticket)) for ticket in cooking] == [Unknown, Cancelled]
    assert (len(events.of(Sent)), rig.moving, rig.heat_on) == (2, False, False)


def test_it_is_found_again_after_a_replug(rig, link, events, cooking, stir):
    rig.unplug()
    events.wait_for(Unknown, cooking[0])
    wait_until(lambda: not rig.moving and not rig.heat_on, "everything off")
    rig.plug()
    events.wait_for(LinkUp, nth=2)
    assert link.wait_idle(20)
    assert (len(events.of(Sent)), len(events.of(LinkDown))) == (2, 1)
    events.wait_for(Accepted, *link.submit([stir]))


def test_the_wired_stop_turns_everything_off_and_only_rearming_releases_it(rig, link, events, cooking, stir):
    rig.trip_wired_stop()
    assert events.wait_for(Failed, cooking[0]).reason is Result.WIRED_STOP
    assert events.wait_for(Cancelled, cooking[1]).cause is Cause.WIRED_STOP
    wait_until(lambda: not rig.moving and not rig.heat_on, "everything off")
    link.stop()
    rig.reset()
    events.wait_for(LinkUp, nth=2)
    with pytest.raises(Refused, match="wired"):
        link.submit([stir])
    rig.rearm()
    assert not events.wait_for(WiredStop, nth=2).engaged
    assert not rig.moving
    events.wait_for(Accepted, *link.submit([stir]))
