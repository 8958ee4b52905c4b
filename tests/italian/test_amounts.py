import random

import pytest
from num2words import num2words

from robot.italian.amounts import Amount, guess_slot, read_duration, read_quantity, read_temperature
from robot.italian.words import split_words

QUANTITIES = """
due etti=200 g; mezzo chilo=500 g; un litro e mezzo=1500 ml; due cucchiai=2 cucchiai; uno spicchio=1 spicchio
mezzo bicchiere=0.5 bicchiere; un pizzico=pizzico; filo=filo; una bella manciata=manciata; goccio=goccio
una noce=noce; un po'=un po'; un pochino=un po'; quanto basta=q.b.; q.b.=q.b.; una=1; un paio=2; mezza=0.5
5 cl=50 ml; 2 dl=200 ml; una dozzina=12; mezza dozzina=6; una quarantina=40; una bustina=1 bustina
una cinquantina di grammi=50 g; un centinaio di grammi=100 g; un cinquanta grammi=50 g; du' etti=200 g
un etto e mezzo=150 g; mezz'etto=50 g; un chilo e due=1200 g; un chilo e duecento=1200 g; un chiletto=1000 g
tre quarti di litro=750 ml; un quartino=250 ml; 1,5 kg=1500 g; 1.500 g=1500 g; 1½ tazze=1.5 tazze
uno virgola cinque litri=1500 ml; zero virgola zero cinque litri=50 ml; due o tre cucchiai=2 cucchiai
due o trecento grammi=200 g; poco più di un litro=1000 ml; più o meno due etti=200 g; a volontà=q.b.
quanto ne serve=q.b.; qualche goccia=qualche goccia; tre manciate=3 manciate; un giro=giro
quattr'etti=400 g; sete eti=sete eti; due scatole da 400 grammi=2 scatole; una da 500 grammi=500 g
cento e venti grammi=120 g; due e mezzo cucchiai=2.5 cucchiai; due cucchiai o tre=2 cucchiai
"""
DURATIONS = """
trenta secondi=30 secondi; dieci minuti=10 minuti; un minuto=1 minuto; un paio di minuti=2 minuti
circa 5 min=5 minuti; mezz'ora=30 minuti; un'oretta=60 minuti; un quarto d'ora=15 minuti; 2 ore=120 minuti
un'ora e venti=80 minuti; due ore e mezza=150 minuti; un minuto e mezzo=90 secondi; 10-15 minuti=10 minuti
una ventina di minuti=20 minuti; una quarantina di minuti=40 minuti; tra dieci e quindici minuti=10 minuti
sette otto minuti=7 minuti; vent'ore=1200 minuti
"""
TEMPERATURES = "centottanta=180 gradi; 180°C=180 gradi; duecento gradi=200 gradi; 170-180°=170 gradi"
EXAMPLES = [
    (read, *pair.strip().split("="))
    for read, table in (
        (read_quantity, QUANTITIES),
        (read_duration, DURATIONS),
        (read_temperature, TEMPERATURES),
    )
    for pair in table.strip().replace("\n", ";").split(";")
]


@pytest.mark.parametrize(("read", "said", "notation"), EXAMPLES)
def test_examples(read, said, notation):
    amount = read(split_words(said))
    assert str(amount) == notation
    assert read(split_words(notation)) == amount


@pytest.mark.parametrize(
    ("read", "unit", "scale", "base"),
    [
        (read_quantity, "grammi", 1, "g"),
        (read_quantity, "centilitri", 10, "ml"),
        (read_quantity, "", 1, ""),
        (read_temperature, "gradi", 1, "gradi"),
        (read_duration, "minuti", 60, "s"),
    ],
)
def test_words_and_digits_give_the_same_value(read, unit, scale, base):
    for number in [*range(2, 200), *random.Random(0).sample(range(200, 10_000), 150)]:
        spelt = num2words(number, lang="it").replace("dicotto", "diciotto")  # it misspells 118, 218, …
        for spelling in (str(number), spelt):
            assert read(split_words(f"{spelling} {unit}")) == Amount(number * scale, base), spelling


@pytest.mark.parametrize(
    ("read", "said"),
    [
        (read_quantity, "due cucchiai e un cucchiaino"),
        (read_quantity, "un bicchiere e due dita"),
        (read_quantity, "un litro e due bicchieri"),
        (read_quantity, "3 da 100 grammi"),
        (read_quantity, "due da tre etti"),
        (read_quantity, "due cinquanta grammi"),
        (read_quantity, "due e cinquanta grammi"),
        (read_duration, "un'ora meno dieci"),
        (read_duration, "dieci minuti un quarto d'ora"),
        (read_duration, "dieci"),
        (read_duration, "qualche minuto"),
        (read_duration, "tutta la notte"),
        (read_temperature, "80%"),
        (read_temperature, "al massimo"),
    ],
)
def test_what_is_unclear_is_not_guessed(read, said):
    assert read(split_words(said)) == Amount(None, said)


def test_any_words_give_an_amount_that_prints():
    rng = random.Random(0)
    pool = split_words(f"{QUANTITIES} {DURATIONS} {TEMPERATURES} 0 1/0 9.999.999.999.999 virgola miliardi")
    for _ in range(1500):
        words = [word for word in rng.choices(pool, k=rng.randint(1, 6)) if word != ";"] or ["un"]
        assert guess_slot(words) in (None, "quantity", "temperature", "duration")
        for read in (read_quantity, read_duration, read_temperature):
            amount = read(words)
            assert amount.value is None or abs(amount.value) < float("inf"), words
            assert read is read_temperature or (amount.value or 0) >= 0, words
            assert str(amount) or set(words) <= {"-", ".", ","}, words


@pytest.mark.parametrize(
    ("read", "said", "notation"),
    [
        (read_temperature, "350 gradi Fahrenheit", "177 gradi"),
        (read_temperature, "350°F", "177 gradi"),
        (read_temperature, "meno diciotto gradi", "-18 gradi"),
        (read_temperature, "due gradi sotto zero", "-2 gradi"),
        (read_quantity, "1 200 grammi", "1200 g"),
        (read_quantity, "mille e duecento grammi", "1200 g"),
        (read_duration, "2h15", "135 minuti"),
        (read_duration, "trenta-cinque minuti", "35 minuti"),
        (read_duration, "diciotto-venti minuti", "18 minuti"),
        (read_duration, "dai 10 ai 12 minuti", "10 minuti"),
    ],
)
def test_ranges_and_the_spellings_of_recognisers(read, said, notation):
    assert str(read(split_words(said))) == notation
