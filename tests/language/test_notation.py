import random

import pytest

from robot.errors import UserError
from robot.italian.amounts import Amount
from robot.language.commands import Command, Phrase
from robot.language.notation import Call, close_calls, read_calls, read_notation

ROLES = {
    "aggiungere(30 g, latte, ciotola)": "quantity object place",
    "*aggiungere*(pizzico, sale, *[ingredienti]*)": "quantity object place",
    "aggiungere([uova, latte], #)": "object",
    "aggiungere(#, *[acqua, lievito]*)": "place",
    "aggiungere(noce, burro, padella)": "quantity object place",
    "aggiungere(noce moscata, purè)": "object place",
    "prendere(1, noce)": "quantity object",
    "prendere(farina 00, dispensa)": "object place",
    "controllare(temperatura, olio)": "property object",
    "controllare(arrosto, forno)": "object place",
    "coprire(pentola, piatto)": "object tool",
    "mescolare(uova, frusta, bene)": "object tool manner",
    "mescolare(uova, ciotola)": "object place",
    "tagliare(0.5, cipolla, losanghe)": "quantity object manner",
    "tagliare(pane, 4 fette)": "object manner",
    "cuocere(riso, fuoco basso, 10 minuti)": "object manner duration",
    "cuocere(torta, forno, 180 gradi, 90 secondi)": "object place temperature duration",
    "togliere(padella, fuoco)": "object place",
    "aspettare(10 minuti)": "duration",
    "aspettare(impasto, qualche minuto)": "object duration",
    "aspettare(impasto, #)": "object",
}


@pytest.mark.parametrize(("text", "roles"), ROLES.items())
def test_roles_follow_from_order_action_and_look(text, roles):
    reading = read_notation(text)
    assert [slot for slot, _ in reading.commands[0].arguments()] == roles.split()
    assert str(reading) == text


def test_values_are_typed():
    assert read_notation(" Cuocere( 2 etti,[riso,orzo], *pentola*, 1 ora ) ").commands == (
        Command(
            "cuocere",
            "cuocere",
            quantity=Amount(200, "g"),
            object=Phrase(("riso", "orzo")),
            place=Phrase(("pentola",), implied=True),
            duration=Amount(3600, "s"),
        ),
    )


@pytest.mark.parametrize("text", ["-", "stop", "sì", "[prendere(2, uova), aprire(*uova*, ciotola)]"])
def test_whole_lines(text):
    assert str(read_notation(text)) == text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "expected action"),
        ("? cuocere(riso)", "expected action"),
        ("lavare(riso) e poi basta", "expected action"),
        ("cuocere(riso", "bracket"),
        ("cucere(riso)", "did you mean cuocere"),
        ("aggiungere(sale)", "lacks its place"),
        ("aspettare(impasto)", "lacks its duration"),
        ("lavare()", "lacks its object"),
        ("lavare(riso,,lavello)", "empty"),
        ("lavare(*riso)", "not an argument"),
        ("lavare(riso/orzo)", "not an argument"),
        ("lavare(ri\x1bso)", "not an argument"),
        ("prendere(0,5, cipolla)", "with a point"),
        ("cuocere(riso, 10 minuti, 180 gradi)", "in the order"),
        ("cuocere(riso, -5 minuti)", "negative"),
        ("cuocere(10 minuti, riso)", "in the order"),
        (f"lavare({'a' * 2000})", "too long"),
    ],
)
def test_errors_name_the_cause(text, cause):
    with pytest.raises(UserError, match=cause):
        read_notation(text)


def test_a_damaged_line_is_refused_or_read_consistently():
    rng, accepted = random.Random(0), 0
    for _ in range(1500):
        characters = list(rng.choice(list(ROLES)))
        for _ in range(rng.randint(1, 2)):
            at = rng.randrange(len(characters))
            characters[at : at + rng.randint(0, 3)] = rng.choice("[]()*#,/ 1.a")
        try:
            printed = str(read_notation("".join(characters)))
        except UserError as error:
            assert "\n" not in str(error)
        else:
            accepted += 1
            assert str(read_notation(printed)) == printed
    assert 50 < accepted < 1000


@pytest.mark.parametrize(
    "label",
    [
        "[lavare(riso), *cuocere*([a, b],pentola)]",
        "[lavare(riso), *cuocere*([a, b], pentola)",
        "lavare(riso), *cuocere*([a, b], pentola)] ",
        "[lavare(riso, *cuocere*([a, b], pentola)]",
        "Lavare(riso), *cuocere*([a, b], pentola",
    ],
)
def test_labels_are_read_despite_lost_brackets(label):
    assert read_calls(close_calls(label)) == [
        Call("lavare", ("riso",)),
        Call("cuocere", ("[a, b]", "pentola"), implied=True),
    ]
