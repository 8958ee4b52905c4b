import random

import pytest

from robot.italian.cries import STOP_WORDS, find_cry, says_burning, without_cries, without_stop_words
from robot.italian.words import split_words

STOPS = """\
ho la mano dentro, aspetta!|ho detto basta|vuoi fermarti?|si fermi|fermatevi tutti|non ti muovere|smettila
smetti di girare|aspetta un secondo|aspetta un attimo|aspetta che la sposto|aspetta ora|bloccalo|annulla
si ferma a cena|monta a neve, ferma!|non così, fermati|non puoi fermarti?|sale quanto basta, basta!
aspetta, due minuti|fermo che suona il timer|aspetta due secondi|fermete|aspetta che ne ho messi due"""
ALARMS = """\
ahia!|ahiaaa|ahi che male|attento!|stai attenta alla mano|no no no|no, no, no!|occhio!|aiuto|oddio
mi fai male|mi sono scottata|mi stai schiacciando il dito|mi brucio"""
NO_CRIES = """\
sale quanto basta|quanto ne basta|monta a neve ferma|a neve ben ferma|aspetta due minuti|aspetta un minuto
aspetta ancora un quarto d'ora|aspetta mezz'ora|aspetta qualche minuto|aspetta 10-12 minuti e poi scola
aspetta per altri cinque minuti|annulla il timer del riso|ferma la sveglia|mescola senza fermarti
non ti fermare|senza mai smettere|giralo con molta attenzione|facendo attenzione ai grumi|sale a occhio
uova all'occhio di bue|mi tagli la cipolla?|mi dai una mano|ti aiuto io|aiuto cuoco|no no, cento grammi
non è male|aggiungi l'olio ai ceci|conferma|non muoverli|aspetta tra i 25 e i 30 minuti"""


def each(texts):
    return pytest.mark.parametrize("text", texts.replace("\n", "|").split("|"))


@each(STOPS)
def test_a_stop_word_counts_anywhere(text):
    assert find_cry(split_words(text)) == "stop"


@each(ALARMS)
def test_pain_and_alarm_are_cries(text):
    assert find_cry(split_words(text)) == "alarm"


@each(NO_CRIES)
def test_these_are_no_cries(text):
    assert find_cry(split_words(text)) is None
    assert without_cries(split_words(text))[-1] == split_words(text)[-1]


@each("fermo!|ok, basta così|ferma tutto|adesso fermati che arrivo|aspetta un attimo|ahia|non ti muovere")
def test_at_rest_an_exclamation_counts(text):
    assert find_cry(split_words(text), moving=False)


@each("si ferma a cena|basta un pizzico|ti aspetta fuori|tieni fermo il tagliere|aiuto")
def test_at_rest_a_statement_is_talk(text):
    assert find_cry(split_words(text), moving=False) is None


def test_no_talk_around_it_hides_a_stop_word():
    rng, talk = random.Random(0), split_words(NO_CRIES.replace("|", " "))
    for _ in range(500):
        before, after = (rng.choices(talk, k=rng.randrange(12)) for _ in range(2))
        assert find_cry([*before, ",", rng.choice(STOP_WORDS), "!", *after]) == "stop"


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("fermo, spegni tutto!", "spegni tutto !"),
        ("ferma tutto e spegni il forno", "spegni il forno"),
        ("no no no abbassa il fuoco", "abbassa il fuoco"),
        ("spegni, ahia", "spegni ,"),
        ("stop stop!", ""),
    ],
)
def test_the_rest_of_a_cry_is_kept(text, rest):
    assert without_cries(split_words(text)) == rest.split()


@each("brucia!|si sta bruciando il sugo|sa di bruciato|è bruciata|va a fuoco|non vedi che brucia?")
def test_burning(text):
    assert says_burning(split_words(text))


@each("gira, sennò brucia|mi sono bruciata|senza farlo bruciare|togli le parti bruciate|non brucia")
def test_not_burning(text):
    assert not says_burning(split_words(text))


def test_the_assistant_says_no_stop_word():
    assert without_stop_words("Monto a neve ferma, sale quanto basta.") == "Monto a neve, sale a piacere."
