"""Order, overtaking, timers and heat: the host's logic against the real C, in virtual time."""

import pytest

from firmware_bridge import (
    Action,
    Cancelled,
    Cause,
    Command,
    Done,
    Failed,
    HeatTimedOut,
    LinkDown,
    Quantity,
    Refused,
    Result,
    Sent,
    Stopped,
    Thing,
    TimerEnded,
    Unknown,
)
from firmware_bridge.events import HEAT_ACTIONS
from firmware_bridge.host import QUEUE_LIMIT
from firmware_bridge.script.sequencer import MAX_TIMERS


@pytest.fixture
def say(bench):
    """say("mescolare 600", "lavare") submits one utterance and lets 0.1 s pass."""

    def command(text):
        name, _, seconds = text.partition(" ")
        action = Action[name.upper()]
        return Command(
            action,
            (Thing("fuoco" if action in HEAT_ACTIONS else "sugo"),),
            quantity=Quantity(action + 1),
            duration_seconds=int(seconds) if seconds else None,
        )

    def say(*texts):
        tickets = bench.host.submit([command(text) for text in texts])
        bench.run(0.1)
        return tickets[0] if len(tickets) == 1 else tickets

    return say


def ran(bench):
    return " ".join(Action(amount - 1).name.lower() for amount in bench.started)


def cause(events, ticket):
    (cancelled,) = events.of(Cancelled, ticket)
    return cancelled.cause


def test_a_failure_cancels_the_rest_of_its_utterance_only(bench, say, events):
    say("mescolare 1")
    failing, following = say("alzare", "lavare")
    say("tagliare")
    bench.run(2)
    assert events.of(Failed, failing)[0].reason is Result.HEAT_IS_OFF
    assert cause(events, following) is Cause.EARLIER_FAILED
    assert ran(bench) == "mescolare alzare tagliare"


def test_spegnere_does_not_wait_for_a_long_motion_nor_disturb_it(bench, say):
    say("accendere")
    say("mescolare 600")
    assert bench.heat_levels[0]
    say("spegnere")
    assert (bench.heat_levels[0], bench.moving) == (0, True)


@pytest.mark.parametrize(
    ("urgent", "undoing"),
    [("spegnere", "accendere"), ("spegnere", "cuocere"), ("abbassare", "alzare"), ("togliere", "mettere")],
)
def test_what_would_undo_an_overtaking_command_never_runs(bench, say, events, urgent, undoing):
    say("mescolare 1")
    _, undone, following = say("lavare", undoing, "tagliare")
    say(urgent)
    bench.run(3)
    assert ran(bench) == f"mescolare {urgent} lavare"
    assert cause(events, undone) is cause(events, following) is Cause.OVERTAKEN


def test_spegnere_also_cancels_heat_that_waits_for_a_timer(bench, say):
    say("aspettare 2", "accendere")
    say("spegnere")
    bench.run(3)
    assert ran(bench) == "aspettare spegnere"


def test_heat_ordered_after_spegnere_still_runs(bench, say):
    say("mescolare 1")
    say("lavare", "spegnere")
    say("accendere")
    bench.run(2)
    assert ran(bench) == "mescolare lavare spegnere accendere"


def test_only_the_urgent_head_of_an_utterance_overtakes(bench, say):
    say("mescolare 1")
    say("lavare")
    say("spegnere", "tagliare")
    bench.run(2)
    assert ran(bench) == "mescolare spegnere lavare tagliare"


@pytest.mark.parametrize(("seconds", "outcome"), [(2, Done), (600, Cancelled)])
def test_togliere_lets_a_short_motion_finish_and_halts_a_long_one(bench, say, events, seconds, outcome):
    motion = say(f"mescolare {seconds}")
    say("lavare")
    say("togliere")
    bench.run(4)
    assert events.of(outcome, motion)
    assert ran(bench) == "mescolare togliere lavare"


def test_a_full_queue_refuses_whole_utterances_but_not_spegnere(bench, say):
    say("mescolare 600")
    say(*["lavare"] * (QUEUE_LIMIT - 1))
    with pytest.raises(Refused) as refusal:
        say("lavare", "lavare")
    assert refusal.value.cause is Cause.QUEUE_FULL
    say("lavare")
    say("spegnere")
    assert ran(bench) == "mescolare spegnere"


def test_a_timer_frees_the_arm_and_holds_back_only_its_own_utterance(bench, say, events):
    waiting, _ = say("aspettare 2", "girare")
    say("lavare")
    assert bench.host.idle()
    assert not bench.host.idle(timers=True)
    say("mescolare 3", "tagliare")
    bench.run(4)
    assert events.of(TimerEnded, waiting)[0].rang
    assert ran(bench) == "aspettare lavare mescolare tagliare girare"


def test_heat_lasts_until_the_last_cooking_timer_ends(bench, say):
    say("cuocere 3")
    say("cuocere 1")
    bench.run(2)
    assert bench.heat_levels[0]
    bench.run(1)
    assert not bench.heat_levels[0]


def test_spegnere_cuts_the_cooking_timer_and_what_waited_for_it(bench, say, events):
    cooking, following = say("cuocere 60", "separare")
    say("spegnere")
    assert not events.of(TimerEnded, cooking)[0].rang
    assert cause(events, following) is Cause.TIMER_CUT


def test_one_timer_too_many_fails_and_lights_nothing(bench, say, events):
    for _ in range(MAX_TIMERS):
        say("aspettare 60")
    assert events.outcome(say("cuocere 60")).reason is Result.NO_TIMER_FREE
    assert not bench.heat_levels[0]


def test_heat_ends_at_its_limit_whatever_alzare_or_stop_do(bench, say, events):
    assert events.outcome(say("cuocere 3601")).reason is Result.OUT_OF_RANGE
    say("accendere")
    bench.run(3590, step_ms=200)
    say("alzare")
    bench.host.stop()
    bench.run(1)
    assert bench.heat_levels[0] == 3
    bench.run(10)
    assert bench.heat_levels[0] == 0
    assert len(events.of(HeatTimedOut)) == 1


def test_an_order_that_a_stop_overtook_on_the_wire_never_runs(bench, say, events):
    delayed = []
    bench.damage = lambda frame, to_arm: (delayed.append(frame) or b"") if to_arm else frame
    ticket = say("tagliare")
    bench.damage = lambda frame, to_arm: frame + b"".join(delayed) if to_arm else frame
    bench.host.stop()
    bench.run(1)
    assert ran(bench) == ""
    assert not events.of(Cancelled, ticket)[0].started
    assert events.of(Stopped)[0].interrupted == (ticket,)


def test_a_command_that_beat_the_stop_is_not_called_interrupted(bench, say, events):
    bench.damage = lambda frame, to_arm: frame if to_arm else b""
    first, second = say("tagliare", "lavare")
    bench.damage = lambda frame, to_arm: frame
    bench.host.stop()
    bench.run(1)
    assert events.of(Done, first)
    assert events.of(Stopped)[0].interrupted == (second,)


def test_a_lost_stop_is_repeated(bench, say):
    say("mescolare 600")
    bench.damage = lambda frame, to_arm: b""
    bench.host.stop()
    bench.damage = lambda frame, to_arm: frame
    bench.run(0.1)
    assert not bench.moving


@pytest.mark.parametrize("broken_to_arm", [True, False])
def test_a_wire_broken_one_way_turns_everything_off_and_nothing_is_replayed(
    bench, say, events, broken_to_arm
):
    say("accendere")
    running, waiting = say("mescolare 600", "lavare")
    bench.damage = lambda frame, to_arm: b"" if to_arm == broken_to_arm else frame
    bench.run(0.5 if broken_to_arm else 1)
    assert (bench.moving, bench.heat_levels[0]) == (False, 0)
    bench.damage = lambda frame, to_arm: frame
    bench.run(2)
    assert bench.host.arm
    assert events.of(Unknown, running)
    assert cause(events, waiting) is Cause.LINK_DOWN
    assert (len(events.of(LinkDown)), len(events.of(Sent)), ran(bench)) == (1, 2, "accendere mescolare")
