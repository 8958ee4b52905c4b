"""Heat by number, against the real C, in virtual time."""

import pytest

from firmware_bridge import (
    Action,
    Cause,
    Command,
    Done,
    HeaterKind,
    HeaterSpec,
    HeatFailed,
    HeatTimedOut,
    InvalidCommand,
    Refused,
    Result,
    Sent,
    Thing,
)

STIR = Command(Action.MESCOLARE, duration_seconds=600)
OVEN = 6


def test_the_arm_declares_its_heaters_and_every_action(bench):
    arm = bench.host.arm
    assert (arm.heaters[0], arm.heaters[OVEN]) == (
        HeaterSpec(HeaterKind.BURNER),
        HeaterSpec(HeaterKind.OVEN, 250),
    )
    assert arm.actions == set(Action)
    assert max(Action) in arm.own_actions
    assert Action.CUOCERE not in arm.own_actions


def test_heat_passes_waiting_motions_and_disturbs_none(bench, events):
    bench.host.send(STIR)
    waiting = bench.host.send(STIR)
    bench.host.set_heat(2, 1, light=True)
    bench.host.set_heat(OVEN, 3, 180, light=True)
    bench.run(0.1)
    assert bench.heated[-2:] == [(2, 1, 0), (OVEN, 3, 180)]
    assert [(h.level, h.degrees) for h in bench.host.state.heaters if h.level] == [(1, None), (3, 180)]
    assert bench.moving
    assert not events.of(Sent, waiting)


def test_an_appliance_is_switched_beside_a_motion_and_leaves_the_heat_alone(bench, events):
    bench.host.set_heat(OVEN, 2, light=True)
    bench.host.send(STIR)
    blender = bench.host.send(Command(Action.SPEGNERE, (Thing("frullatore"),)))
    bench.run(0.1)
    assert events.of(Done, blender)
    assert (bench.moving, bench.heat_levels[OVEN]) == (True, 2)


@pytest.mark.parametrize("interrupt", ["stop", "hold"])
def test_a_switch_off_that_a_stop_overtook_on_the_wire_still_happens(bench, interrupt):
    bench.host.set_heat(0, 2, light=True)
    bench.run(0.1)
    bench.damage = lambda frame, to_arm: b""
    bench.host.set_heat(0, 0)
    bench.damage = lambda frame, to_arm: frame
    getattr(bench.host, interrupt)()
    bench.run(0.1)
    assert not any(bench.heat_levels)
    assert bench.host.idle()


@pytest.mark.parametrize("interrupt", ["stop", "hold"])
def test_a_lighting_that_a_stop_overtook_never_happens(bench, events, interrupt):
    bench.host.set_heat(2, 2, light=True)
    bench.run(0.1)
    bench.damage = lambda frame, to_arm: b""
    bench.host.set_heat(0, 2, light=True)
    bench.host.set_heat(1, 2, light=True)
    bench.host.set_heat(2, 0)
    bench.damage = lambda frame, to_arm: frame
    getattr(bench.host, interrupt)()
    bench.run(0.1)
    assert not any(bench.heat_levels)
    assert {(e.heater, e.reason) for e in events.of(HeatFailed)} == {(0, Result.STOPPED), (1, Result.STOPPED)}
    assert bench.host.idle()


def test_only_lighting_lights_and_only_lighting_renews_the_limit(bench, events):
    bench.host.set_heat(0, 3)
    bench.host.set_heat(1, 2, light=True)
    bench.host.set_heat(2, 2, light=True)
    bench.run(3000, step_ms=200)
    assert [(e.heater, e.reason) for e in events.of(HeatFailed)] == [(0, Result.HEAT_IS_OFF)]
    bench.host.set_heat(1, 3)
    bench.host.set_heat(2, 3, light=True)
    bench.run(700, step_ms=200)
    assert bench.heat_levels[:3] == [0, 0, 3]
    assert [event.heater for event in events.of(HeatTimedOut)] == [1]


def test_a_held_arm_turns_down_and_off_but_lights_nothing(bench):
    bench.host.set_heat(0, 3, light=True)
    bench.host.hold()
    with pytest.raises(Refused) as refusal:
        bench.host.set_heat(1, 1, light=True)
    assert refusal.value.cause is Cause.HELD
    for level in (1, 0):
        bench.host.set_heat(0, level)
        bench.run(0.1)
        assert bench.heat_levels[:2] == [level, 0]


def test_no_flood_of_settings_keeps_a_switch_off_out(bench):
    with pytest.raises(Refused, match="too many"):
        for _ in range(100):
            bench.host.set_heat(0, 2, light=True)
    for _ in range(10_000):
        bench.host.set_heat(0, 0)
    bench.run(1)
    assert bench.host.idle()
    assert not any(bench.heat_levels)


@pytest.mark.parametrize("mishap", ["restart_arm", "trip"])
def test_heat_asked_before_a_mishap_is_not_lit_after_it(bench, mishap):
    for heater in range(4):
        bench.host.set_heat(heater, 2, light=True)
    getattr(bench, mishap)()
    bench.run(0.02)
    bench.host.set_heat(0, 0)
    bench.rearm()
    bench.run(1)
    assert bench.host.arm
    assert not any(level for _, level, _ in bench.heated)


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [
        ((8, 1), "no such heater"),
        ((-1, 1), "no such heater"),
        ((0, 4), "outside its range"),
        ((0, 1.5), "whole numbers"),
        ((0, 1, 100), "no thermostat"),
        ((OVEN, 1, 251), "outside its range"),
        ((OVEN, 1, 0), "outside its range"),
    ],
)
def test_an_impossible_setting_is_refused_in_one_line(bench, setting, complaint):
    with pytest.raises(InvalidCommand, match=complaint):
        bench.host.set_heat(*setting, light=True)
    assert bench.host.idle()
