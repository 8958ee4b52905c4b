import json
import os
import time

import pytest

from robot.app.rehearsal import Rehearsal
from robot.app.timer_file import TimerFile
from robot.app.typed import type_line
from robot.config import load_config
from robot.dialogue.inputs import Kept, KeptTimer
from robot.kitchen.agenda import MAX_STEPS

RICE = Kept((KeptTimer("riso", 600, 700),))


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("STATE_DIRECTORY", str(tmp_path))
    return TimerFile("run")


def kitchen(*meanings):
    events = []
    cook = Rehearsal(load_config(), None, events.append)
    for meaning in meanings:
        type_line(cook, f"= {meaning}")
    return cook, lambda name, key: [event.details[key] for event in events if event.name == name]


def later_by(monkeypatch, seconds):
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + seconds)


def test_after_a_restart_timers_go_on_and_nothing_moves_or_heats(file, monkeypatch):
    before, _ = kitchen(
        "timer(10 minuti, riso)", "cuocere(sugo, tegame, 20 minuti)", "after(5 minuti) mescolare(sugo)"
    )
    file.save(before.conversation.to_keep(), before.clock())
    later_by(monkeypatch, 60)
    after, seen = kitchen()
    after.take(TimerFile("run").load(after.clock()))
    assert seen("said", "text") == [
        "Sono ripartito da zero. Il calore si è spento. Non ho finito di mescolare il sugo."
    ]
    after.let_pass(530)
    assert seen("chime", "kind") == []
    after.let_pass(620)
    assert (seen("chime", "kind"), seen("sent", "command")) == (["timer", "timer"], [])


@pytest.mark.parametrize(("away_seconds", "left"), [(700, [-100]), (-86_400, [600]), (86_400, [])])
def test_a_timer_that_ended_meanwhile_rings_unless_it_is_old_and_none_grows(
    file, monkeypatch, away_seconds, left
):
    file.save(RICE, 100)
    later_by(monkeypatch, away_seconds)
    assert [timer.ends_s for timer in file.load(0).timers] == pytest.approx(left, abs=5)


def test_a_full_agenda_of_long_names_comes_back(file):
    cook, _ = kitchen(*[f"timer(10 minuti, {'è' * 700})"] * MAX_STEPS)
    file.save(cook.conversation.to_keep(), 0)
    assert len(file.load(0).timers) == MAX_STEPS


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: b"\xff\0" * 100_000,
        lambda data: json.dumps(json.loads(data) | {"version": 2}).encode(),
        lambda data: data.replace(b'"seconds_left":600', b'"seconds_left":1e999'),
    ],
)
def test_a_damaged_file_costs_only_the_timers(file, caplog, damage):
    file.save(RICE, 100)
    file.path.write_bytes(damage(file.path.read_bytes().replace(b".0,", b",").replace(b".0}", b"}")))
    again = TimerFile("run")
    assert again.load(0) == Kept()
    assert "damaged, or of another version" in caplog.text
    again.save(RICE, 100)
    assert [timer.name for timer in again.load(0).timers] == ["riso"]


def test_a_write_that_fails_leaves_the_old_file_and_is_told_once(file, monkeypatch, caplog):
    def full(_):
        raise OSError(28, "No space left on device")

    file.save(RICE, 100)
    monkeypatch.setattr(os, "fsync", full)
    file.save(Kept(), 100)
    file.save(Kept(heat_was_on=True), 100)
    assert [timer.name for timer in file.load(0).timers] == ["riso"]
    assert caplog.text.count("No space left") == 1
