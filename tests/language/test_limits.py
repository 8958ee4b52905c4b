import pytest

from robot.config import load_config
from robot.italian.amounts import read_quantity
from robot.language.commands import Command, LeftOut, Phrase, Reading
from robot.language.limits import doubts
from robot.language.notation import read_notation

LIMITS = load_config().limits


@pytest.mark.parametrize(
    ("notation", "doubt"),
    [
        ("aggiungere(1000 g, farina, ciotola)", None),
        ("aggiungere(30000 g, farina, ciotola)", "quantity"),
        ("aggiungere(2 g, farina, ciotola)", "quantity"),
        ("aggiungere(10 g, sale, ciotola)", None),
        ("aggiungere(200 g, sale, ciotola)", "quantity"),
        ("aggiungere(1 bicchiere, pepe, ciotola)", "quantity"),
        ("aggiungere(200 g, peperoni, ciotola)", None),
        ("prendere(200, uova)", "quantity"),
        ("prendere(0, uova)", "quantity"),
        ("accendere(forno, 220 gradi)", None),
        ("accendere(forno, 800 gradi)", "temperature"),
        ("accendere(forno, 18 gradi)", "temperature"),
        ("mettere(crema, frigo, 4 gradi)", None),
        ("cuocere(ragù, 120 minuti)", None),
        ("cuocere(riso, 600 minuti)", "duration"),
        ("mescolare(sugo, 120 minuti)", "duration"),
        ("aspettare(impasto, 720 minuti)", None),
        ("cuocere(riso, qualche minuto)", "duration"),
        ("cuocere(*zucchine*)", None),
        ("*cuocere*(zucchine, padella)", "implied_heat"),
        ("accendere(*fuoco*)", "implied_heat"),
        ("accendere(*frullatore*)", None),
        ("alzare(*fiamma*)", None),
        ("alzare(temperatura del forno)", None),
        ("alzare(volume)", "implied_heat"),
        ("spegnere(*fuoco*)", None),
        ("aggiungere(sale, #)", None),
    ],
)
def test_what_is_implausible(notation, doubt):
    assert doubts(read_notation(notation), LIMITS) == ((doubt,) if doubt else ())


@pytest.mark.parametrize(
    ("said", "odd"),
    [
        *(
            (said, False)
            for said in ("un pizzico", "un po'", "quanto basta", "qualche foglia", "pochi grammi")
        ),
        *((said, False) for said in ("3 bicchieri", "2 cucchiaini", "due pizzichi", "un mazzetto", "tre")),
        *((said, True) for said in ("3 bicchiai", "20 grami", "un bicchiere e un dito", "3 da 100 grammi")),
        *((said, True) for said in ("ducento grammi", "grammi", "due letti", "200 rami", "venti gradi")),
    ],
)
def test_a_misheard_number_is_odd_and_a_vague_measure_is_not(said, odd):
    command = Command("prendere", "prendi", read_quantity(said.split()), object=Phrase(("burro",)))
    assert bool(doubts(Reading((command,)), LIMITS)) == odd


def test_half_an_order_is_a_doubt_and_no_order_is_none():
    left_out = (LeftOut("condition", "quando bolle"),)
    assert doubts(Reading(read_notation("cuocere(acqua)").commands, left_out=left_out), LIMITS) == (
        "partial",
    )
    assert doubts(Reading(left_out=left_out), LIMITS) == ()


@pytest.mark.parametrize(
    ("verb", "thing", "asks"),
    [
        *((verb, "forno", False) for verb in ("accendi", "preriscaldare", "porta", "riaccendilo", "partire")),
        *((verb, "forno", True) for verb in ("apri", "pulisci", "svuota", "")),
        ("aziona", "frullatore", False),
    ],
)
def test_only_a_verb_for_switching_on_lights_anything_unasked(verb, thing, asks):
    reading = Reading((Command("accendere", verb, object=Phrase((thing,))),))
    assert doubts(reading, LIMITS) == (("implied_heat",) if asks else ())
