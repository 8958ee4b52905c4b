import pytest

from robot.italian import things
from robot.italian.nouns import definite, indefinite, listed, noun, same_word


@pytest.mark.parametrize(
    "phrase",
    [
        *"le tagliatelle,i tagliolini,i passatelli,la tagliata,il tagliere,il pelapatate,lo scolapasta".split(
            ","
        ),
        *"le uova,l'uovo,le noci,la noce,le carni,il latte,la carne,il pesce,le pesche,il grana".split(","),
        *"gli spinaci,gli gnocchi,lo zucchero,lo yogurt,l'olio d'oliva,gli albumi,le alici,il kiwi".split(
            ","
        ),
        *"il purè,la metà,la maionese,le mani,il salmone,le cosce di pollo,l'acqua,il limone".split(","),
        # No list has these.
        *"le sagne,gli strangozzi,lo zampone,la riduzione,le porzioni,il passapomodoro,la mostarda".split(
            ","
        ),
    ],
)
def test_a_name_takes_its_article(phrase):
    name = phrase[2:] if phrase.startswith("l'") else phrase.partition(" ")[2]
    assert definite(name) == phrase


def test_each_listed_name_keeps_its_gender_and_number_when_it_is_said():
    inflected = (entry for entry in listed() if entry.text.split()[0][-1] in "aeio")  # not "hamburger"
    assert [entry.text for entry in inflected if noun(entry.text).ending != entry.ending] == []


def test_prepositions_articles_and_adjectives_agree():
    assert definite("olio", "in") == "nell'olio"
    assert definite("spinaci", "a") == "agli spinaci"
    assert definite("zucchero", "con") == "con lo zucchero"
    assert definite("tagliatelle", "su") == "sulle tagliatelle"
    assert (definite("tutto"), definite("tutto", "su")) == ("tutto", "sul tutto")
    assert [indefinite(name) for name in ("arancia", "uovo", "spicchio")] == [
        "un'arancia",
        "un uovo",
        "uno spicchio",
    ]
    assert noun("uova").modified("fresco").text == "uova fresche"
    assert noun("carote").modified("tritato finemente").text == "carote tritate finemente"


def test_number_does_not_make_another_word():
    assert same_word("uovo", "uova") and same_word("asparagi", "asparago") and same_word("pesca", "pesche")
    assert not same_word("pesca", "pesce")


@pytest.mark.parametrize(
    ("name", "source"),
    [
        *((name, "hob") for name in ("fuoco", "fuochi", "fiamma", "gas", "fornello grande", "induzione")),
        *((name, "oven") for name in ("forno", "forno già caldo", "grill", "temperatura del forno")),
        ("calore", "heat"),
        *((name, None) for name in ("frullatore", "microonde", "forno a microonde", "carta forno")),
        *((name, None) for name in ("teglia da forno", "potenza del microonde", "coperchio", "")),
    ],
)
def test_a_heat_source_is_the_stoves_own(name, source):
    assert things.heat_source(name) == source


@pytest.mark.parametrize(
    ("kind", "yes", "no"),
    [
        (
            things.is_vessel,
            "ciotola grande,teglietta,pentolone,wok,scolapasta,tavolo",
            "pasta,coppa,forno,mestolo",
        ),
        (things.is_pan, "pentola,padelle,tegamino,casseruola", "ciotola,teglia"),
        (things.is_appliance, "forno,frigo,frullatore,calore", "padella,panna"),
        (
            things.is_cold_appliance,
            "frullatore,cappa,fruste elettriche,luce",
            "forno,bollitore,microonde,coso",
        ),
        (things.is_mixture, "tutto,composto,ingredienti", "sugo,impasto della pizza"),
        (things.is_surface, "fuoco,tagliere,piano di lavoro", "forno,ciotola"),
    ],
)
def test_kinds_of_thing(kind, yes, no):
    assert [name for name in (*yes.split(","), *no.split(",")) if kind(name)] == yes.split(",")
