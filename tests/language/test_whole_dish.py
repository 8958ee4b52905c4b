"""What `parse` prints for plans, requests and words that are left, with the shipped parser and gate."""

import re
from pathlib import Path

import pytest

from robot.app.reader import Reader
from robot.config import load_config
from robot.evaluation.labelled import read_dialogues
from robot.language.transcript import Transcript

ROOT = Path(__file__).parents[2]
SHOWN = (ROOT / "docs/commands.md").read_text("utf-8").partition("| after the tab |")[2].partition("\n\n")[0]


@pytest.fixture(scope="module")
def parse():
    reader = Reader(load_config())

    def last_line(dialogue):
        reader.forget()
        return [str(reader.read(Transcript.typed(text))) for text in dialogue.split(" / ")][-1]

    return last_line


@pytest.mark.parametrize(("text", "now", "rest"), re.findall(r"\| (.+) \| `(.+)` \| `(.+)` \|", SHOWN))
def test_the_table_in_the_docs(parse, text, now, rest):
    text, held = text.partition(" (")[::2]
    assert (
        parse(("quando bolle scola il riso / " if held else "") + text).removeprefix("? ") == f"{now}\t{rest}"
    )


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("accendi il forno fra mezz'ora a 180 gradi", "-"),
        ("spegni il fuoco dopo cinque minuti", "-"),
        ("aggiungi il sale nella pentola cinque minuti prima della fine", "-"),
        ("spegni tutto tranne il fuoco", "-"),
        ("lava tutto tranne i funghi", "-"),
        (
            "versa farina 300 g, burro 50 g nella ciotola",
            "[aggiungere(300 g, farina, ciotola), aggiungere(50 g, burro, ciotola)]",
        ),
        ("pesa mille e duecento grammi di farina", "prendere(1200 g, farina)"),
        (
            "aggiungi due virgola cinque grammi di lievito nella ciotola",
            "aggiungere(2.5 g, lievito, ciotola)",
        ),
        ("cuoci il brasato per 2h15", "cuocere(brasato, 135 minuti)"),
        ("aggiungi un terzo uovo nella ciotola", "aggiungere(1, uovo, ciotola)"),
        ("accendi il forno a 200 gradi / riduci la temperatura di 30 gradi", "-"),
        ("cuoci la pasta due minuti in meno", "-"),
        ("inforna la torta per trenta minuti / aggiungi dieci minuti", "-"),
        ("scalda l'olio a 270 gradi Fahrenheit", "cuocere(olio, 132 gradi)"),
        ("accendi la piastra all'80%", "-"),
        ("metti il gelato in freezer a meno diciotto gradi", "mettere(gelato, freezer, -18 gradi)"),
        ("accendi i faretti", "-"),
        ("aggiungi due litri di latte al carrello", "-"),
        ("togli il latte dalla lista", "-"),
        ("Marco, taglia il pane", "-"),
    ],
)
def test_what_release_0_2_0_misread_is_now_right_or_asked_about(parse, text, right):
    now = parse(text).partition("\t")[0]
    assert now == right or now.startswith("? ")


def test_it_says_which_words_it_left(interpreter):
    meaning = interpreter.understand(Transcript.typed("lava tutto tranne i funghi"), ()).meaning
    assert [(part.reason, part.words) for part in meaning.unused] == [("unread", "tranne i funghi")]


def test_most_qualifiers_of_kinds_that_training_never_saw_move_nothing(parse):
    lines = [parse(row.utterance) for [row] in read_dialogues(ROOT / "benchmarks/sets/qualifiers.tsv")]
    assert sum(line.startswith(("?", "-")) for line in lines) >= 0.7 * len(lines)
