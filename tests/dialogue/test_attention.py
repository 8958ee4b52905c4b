"""With the microphone's rules, an order needs the name unless the cook has just spoken to it."""

import random

import pytest

from robot.app.listener import Heard
from robot.app.rehearsal import Rehearsal
from robot.config import load_config
from robot.dialogue.inputs import Continued
from robot.dialogue.phrases import CALL_ME
from robot.language.meaning_notation import read_meaning
from robot.language.transcript import Transcript

EGGS = "prendere(2, uova)"
PASTA = "aggiungere(pasta, pentola)"
SHOW = [
    "accendere(forno, 200 gradi)",
    "tagliare(cipolla)",
    "mescolare(sugo); unsure",
    "aggiungere(#, pentola)",
    "alzare(fuoco)",
    "timer(1 minuti)",
    "moretime(5 minuti)",
    "release()",
    "release(è dorata)",
    "query(time)",
    "query(sentence)",
    "abbassare(fuoco)",
    "cry=certain",
    *(f"signal({kind})" for kind in ("yes", "yes", "no", "resume", "resume", "again", "thanks")),
    "garbled",
]


def speak(scene, meaning, after_seconds=2, called=False):
    scene.wait(after_seconds + 1)
    meant = read_meaning(meaning + "; addressee=assistant" * called)
    heard = Heard(Transcript("parole", 0.9), scene.now_s - 1, scene.now_s, meaning=meant)
    return scene.reply_to(lambda: scene.rehearsal.hear(heard))


@pytest.fixture
def kitchen(stage):
    """The cook has called it, and a lit burner keeps it awake."""
    scene = stage(attentive=False)
    speak(scene, "cuocere(sugo, padella)", called=True)
    scene.settle()
    scene.events.clear()
    assert scene.heat
    return scene


def test_each_exchange_gives_thirty_seconds_more(kitchen):
    for _ in range(20):
        speak(kitchen, EGGS, 29)
    assert speak(kitchen, PASTA, 31) == CALL_ME
    assert speak(kitchen, PASTA) == ""
    assert kitchen.settle() == [EGGS] * 20
    assert [event.details["reason"] for event in kitchen.named("ignored")] == ["no name"] * 2
    assert all(event.private for event in kitchen.named("heard")[-2:])


def test_the_name_alone_is_enough_for_the_next_order(kitchen):
    kitchen.wait(100)
    kitchen.say("Robot!")
    speak(kitchen, EGGS)
    assert kitchen.settle() == [EGGS]


def test_talk_does_not_keep_the_time_open(kitchen):
    for _ in range(3):
        kitchen.say("che bella giornata")
        speak(kitchen, "signal(yes)", 8)
    speak(kitchen, EGGS)
    assert kitchen.settle() == []


@pytest.mark.parametrize("last", [EGGS, f"{EGGS}; unsure", f"upon(bolle) {PASTA}", "cuocere(sugo, 2 minuti)"])
@pytest.mark.parametrize("seed", range(5))
def test_a_show_that_starts_after_forty_seconds_moves_and_heats_nothing(kitchen, last, seed):
    speak(kitchen, last)
    kitchen.wait(38)
    rng, before = random.Random(seed), len(kitchen.sent)
    kitchen.say("benvenuti nella mia cucina")
    for _ in range(60):
        heat = kitchen.heat
        speak(kitchen, rng.choice(SHOW), rng.uniform(0, 3))
        assert all(level <= heat.get(heater, 0) for heater, level in kitchen.heat.items())
    assert set(kitchen.settle()[before:]) <= {"stop", "abbassare(fuoco)", "spegnere(fuoco)"}


def test_anyone_may_stop_it_but_only_the_cook_starts_it_again(stage):
    scene = stage(attentive=False, motion_seconds=300)
    speak(scene, "mescolare(sugo)", called=True)
    assert speak(scene, "cry=certain", 60) == "In pausa."
    assert speak(scene, "signal(resume)") == CALL_ME
    speak(scene, "signal(yes)")
    assert scene.sent == ["mescolare(sugo)", "stop"]
    speak(scene, "signal(resume)", called=True)
    speak(scene, "signal(yes)")
    assert scene.sent == ["mescolare(sugo)", "stop", "mescolare(sugo)"]


def test_anyone_may_lower_the_heat_and_nothing_else_in_that_sentence(kitchen):
    speak(kitchen, f"spegnere(fuoco); {EGGS}", 100)
    assert (kitchen.heat, kitchen.settle()) == ({}, ["spegnere(fuoco)"])


@pytest.mark.parametrize(("minutes", "state"), [(30, "attentive"), (600, "asleep")])
def test_anyone_may_ask_about_a_timer(stage, minutes, state):
    scene = stage(attentive=False)
    speak(scene, f"timer({minutes} minuti)", called=True)
    assert "mancano" in speak(scene, "query(time)", 600)
    speak(scene, EGGS)
    assert (scene.state, scene.settle()) == (state, [])


@pytest.mark.parametrize("words", [["release(bolle)"], ["release()"], ["signal(resume)", "signal(yes)"]])
def test_a_held_order_is_released_with_no_name(kitchen, words):
    speak(kitchen, f"upon(bolle) {PASTA}")
    kitchen.wait(400)
    for meaning in [*words, EGGS]:
        speak(kitchen, meaning)
    assert kitchen.settle() == [PASTA]


def test_amid_talk_only_its_own_word_releases_a_held_order(kitchen):
    speak(kitchen, f"upon(bolle) {PASTA}")
    kitchen.wait(400)
    kitchen.say("che bella giornata")
    assert speak(kitchen, "release()") == CALL_ME
    speak(kitchen, "release(bolle)")
    assert kitchen.settle() == [PASTA]


@pytest.mark.parametrize(("seconds", "relit"), [(20, True), (40, False)])
def test_a_ring_may_be_answered_with_no_name(kitchen, seconds, relit):
    speak(kitchen, "cuocere(sugo, 2 minuti)")
    speak(kitchen, "moretime(5 minuti)", 120 + seconds)
    assert bool(kitchen.heat) == relit


def test_a_call_that_goes_on_as_an_advert_is_taken_back(stage):
    scene = stage(attentive=False)
    scene.say("Robot")
    scene.rehearsal.take(Continued())
    scene.say("Robot aspirapolvere in offerta")
    speak(scene, EGGS)
    assert scene.settle() == []


def test_a_lone_name_that_was_heard_with_no_confidence_is_no_call(stage):
    scene = stage(attentive=False)
    scene.say("Robot.", confidence=0.005)
    assert scene.state == "asleep"


def test_always_listening_it_needs_no_name(scene):
    speak(scene, EGGS, 1000)
    assert scene.settle() == [EGGS]


@pytest.mark.parametrize(
    ("text", "rivals", "wakes"),
    [
        ("Robot aspirapolvere in offerta a soli 199 euro.", (), False),
        ("Robot da mille watt, frulla e monta in un attimo.", (), False),
        ("Robot e intelligenza artificiale cambiano il lavoro.", (), False),
        ("Robot, il nuovo film da giovedì al cinema.", (), False),
        ("Robot, prendi il sale.", ("Roberto, prendi il sale.", "Robert, prendi il sale."), False),
        ("Robot, prendi il sale.", ("Robot, prendi il sole.", "Robert, prendi il sale."), True),
        ("robot con la frusta monta la panna", (), True),
        ("Robot, ci sei?", (), True),
        ("robot mi senti", (), True),
        ("Ciao robot, buongiorno.", (), True),
    ],
)
def test_only_a_call_wakes_it(interpreter, text, rivals, wakes):
    cook = Rehearsal(load_config(), interpreter, lambda _: None, attentive=False)
    alternatives = ((text, 0.4), *((rival, 0.3) for rival in rivals))
    cook.hear(Heard(Transcript(text, 0.9, alternatives=alternatives), 0, 0))
    assert (cook.state != "asleep") == wakes
