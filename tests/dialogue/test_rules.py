"""The rules that nothing overrides hold on random walks, and the walk notices when one is broken."""

import math
from collections import Counter
from dataclasses import replace

import pytest

from robot.config import load_config
from robot.dialogue import admission, ordering, stopping, taking_back, timers
from robot.dialogue.questions import Draft
from robot.kitchen import agenda
from robot.kitchen.kitchen import Kitchen
from tests.dialogue.walk import Broken, Walk

CONFIG, SEEDS, STEPS = load_config(), range(150), 80


def test_no_walk_breaks_a_rule():
    checked = sum((Walk(CONFIG, seed).run(STEPS) for seed in SEEDS), Counter())
    assert all(checked[rule] > 100 for rule in (1, 2, 3, 5)), checked


def broken_rules():
    for seed in SEEDS:
        try:
            Walk(CONFIG, seed).run(STEPS)
        except Broken as broken:
            yield broken.rule


def nothing(*_, **__):
    return None


def restore_and_trust(checkpoint, now, restore=taking_back.Checkpoint.restore):
    return replace(restore(checkpoint, now), doubted=False)


DEFECTS = {
    "a cry does not reach the arm": (1, stopping, "halt", nothing),
    "a stop leaves what was planned": (1, agenda.Agenda, "suspend", lambda *_: []),
    "less heat is lost with a cry, or asleep": (2, admission, "_cool", nothing),
    "less heat waits for the rest of its sentence": (2, ordering, "_less_heat_at_once", lambda _: []),
    "a cry of burning is talk": (2, stopping, "put_out", nothing),
    "a stop or a failure cancels a switch-off": (3, agenda, "_going_on", lambda _: []),
    "a later order holds up a switch-off": (3, Kitchen, "_keep_promise", nothing),
    "a dropped question takes its switch-off along": (
        3,
        ordering,
        "abandon_question",
        lambda now: now.asking.close(),
    ),
    "ancora is taken at its word": (5, stopping, "Draft", lambda **draft: Draft(**draft | {"unsure": False})),
    "an utterance that goes on is done twice": (5, taking_back.Checkpoint, "restore", restore_and_trust),
    "more time relights however late": (5, timers, "JUST_ENDED_SECONDS", math.inf),
}


@pytest.mark.parametrize("defect", DEFECTS)
def test_the_walk_finds_a_planted_defect(monkeypatch, defect):
    rule, *patch = DEFECTS[defect]
    monkeypatch.setattr(*patch)
    assert rule in broken_rules()
