"""The shipped int8 parser, and the gate behind it."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from robot.app.reader import Reader
from robot.config import load_config
from robot.evaluation.running import evaluate
from robot.italian.words import split_words
from robot.language.commands import Command, Phrase, Reading
from robot.language.gate import Odds, decide
from robot.language.history import remember
from robot.language.interpreter import Interpreter, weigh
from robot.language.notation import read_notation
from robot.language.parser import Parser
from robot.language.steps import CONTAINED
from robot.language.transcript import Transcript
from robot.paths import SHIPPED_MODELS

SETS = Path(__file__).parents[2] / "benchmarks/sets"


@pytest.fixture(scope="module")
def parser():
    return Parser()


def last_reading(parser, dialogue):
    history = ()
    for text in dialogue.split(" / "):
        reading = parser.parse(text, history)
        history = remember(history, text, reading.commands)
    return reading


@pytest.mark.parametrize(
    ("dialogue", "notation"),
    [
        ("versa due etti di farina nella terrina", "aggiungere(200 g, farina, terrina)"),
        ("Tagliate il topinambur a lamelle con la mandolina.", "tagliare(topinambur, mandolina, lamelle)"),
        ("inforna la teglia a 180 gradi per mezz'ora", "cuocere(teglia, forno, 180 gradi, 30 minuti)"),
        ("lava le zucchine / tagliale a rondelle", "tagliare(*zucchine*, rondelle)"),
        ("versa il latte nel pentolino / e un pizzico di sale", "*aggiungere*(pizzico, sale, *pentolino*)"),
        ("versa il latte nel pentolino / È un pizzico di sale.", "*aggiungere*(pizzico, sale, *pentolino*)"),
        ("lava le zucchine / che caldo / mah / va be' / tagliale", "tagliare(#)"),
        ("aggiungi il sale", "aggiungere(sale, #)"),
        ("prendi la ciotola / metti il sale nella", "aggiungere(sale, #)"),
        ("pesa duecento anzi trecento grammi di riso", "prendere(300 g, riso)"),
        ("pesa trecento venti grammi di riso", "prendere(320 g, riso)"),
        ("controlla la temperatura dell'olio", "controllare(temperatura, olio)"),
        ("basta così, grazie", "stop"),
        ("vai avanti", "riprendi"),
        ("sì", "sì"),
    ],
)
def test_the_language(parser, dialogue, notation):
    assert str(last_reading(parser, dialogue)) == notation


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("ieri ho messo troppo sale", "talk"),
        ("se si attacca abbassa il fuoco", "condition"),
        ("flamba le crêpes", "unsupported"),
        ("mescola " * 100, "too_long"),
        ("a" * 1_000_000, "too_long"),
    ],
    ids=lambda value: value[:20],
)
def test_it_says_why_it_does_nothing(parser, text, reason):
    reading = parser.parse(text)
    assert (str(reading), reading.left_out[0].reason) == ("-", reason)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.text(max_size=40)
    | st.lists(
        st.sampled_from("metti tagliale sala il 2 di nella e poi non xyz forno g , ?".split()), max_size=30
    ).map(" ".join)
)
def test_any_text_gives_a_well_formed_reading_of_things_that_were_said(parser, text):
    reading = parser.parse(text)
    said = {*split_words(text), *CONTAINED, "fuoco", "ingredienti"}
    assert all(word in said for c in reading.commands for name in c.things() for word in split_words(name))
    assert 0 <= reading.confidence <= reading.said_confidence <= 1
    if reading.commands and not any(
        c.quantity or c.duration or c.temperature or c.manner for c in reading.commands
    ):
        assert [c.action for c in read_notation(str(reading)).commands] == [
            c.action for c in reading.commands
        ]


@pytest.mark.parametrize(("name", "least_exact"), [("spoken", 88), ("written", 80)])
def test_recipes_it_was_not_trained_on(name, least_exact):
    reader = Reader(load_config())
    scores = evaluate(SETS / f"{name}.tsv", reader, reader.transcribe).total.metrics()
    assert scores["exact"] >= least_exact and scores["roles"] >= 98 and scores["implied"] >= 98
    assert scores["wrong_moves"] <= 5


def test_the_weights_keep_to_their_budgets():
    def megabytes(folder):
        return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6

    assert megabytes(SHIPPED_MODELS / "parser") <= 26 and megabytes(SHIPPED_MODELS) <= 55


def test_a_second_hypothesis_never_bends_talk_into_an_order(parser):
    rivals = (("ho tagliato le carote", 0.51), ("taglia le carote", 0.49))
    assert str(weigh(parser, Transcript(rivals[0][0], 0.8, (0.8,) * 4, rivals), ()).reading) == "-"


def test_the_gate_asks_when_the_recogniser_cannot_tell_two_orders_apart():
    interpreter, text = Interpreter(load_config()), "taglia le pere"
    sure = Transcript(text, 0.99, (0.99,) * 3, ((text, 1.0),))
    torn = Transcript(
        text, 0.5, (0.7, 0.6, 0.2), ((text, 0.4), ("taglia le mele", 0.35), ("taglia il pepe", 0.25))
    )
    assert interpreter.understand(sure, ()).verdict == "act"
    assert interpreter.understand(torn, ()).verdict != "act"


def test_what_is_at_stake_sets_the_bar():
    gate = load_config().gate
    between = (gate.act + gate.act_on_heat_or_blade) / 2
    verdicts = {
        action: decide(
            Odds(between, 0, 1 - between), Reading((Command(action, object=Phrase(("x",))),)), gate
        )
        for action in ("lavare", "tagliare", "cuocere")
    }
    assert verdicts == {"lavare": "act", "tagliare": "ask", "cuocere": "ask"}
    low = (gate.act_on_handling + gate.act) / 2
    fetching, pouring = (Reading((Command(action),)) for action in ("prendere", "aggiungere"))
    assert [decide(Odds(low, 0, 1 - low), reading, gate) for reading in (fetching, pouring)] == ["act", "ask"]
    assert decide(Odds(1, 0, 0), Reading((Command("tagliare"),), confidence=0.6), gate) == "ask"
    assert decide(Odds(0, 0.9, 0.1), Reading(), gate) == "garbled"
    assert decide(Odds(0, 0.1, 0.9), Reading(), gate) == "ignore"
