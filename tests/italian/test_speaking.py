import pytest

from robot.italian.amounts import read_quantity
from robot.italian.greetings import is_lead_in, is_thanks
from robot.italian.manners import heat_level
from robot.italian.speaking import listing, say_dose, say_duration, say_manner
from robot.italian.words import split_words


@pytest.mark.parametrize(
    ("amount", "food", "spoken"),
    [
        ("due etti", "zucchero", "200 grammi di zucchero"),
        ("un litro", "latte", "un litro di latte"),
        ("un", "arancia", "un'arancia"),
        ("mezza", "noce moscata", "mezza noce moscata"),
        ("una noce", "burro", "una noce di burro"),
        ("uno spicchio", "aglio", "uno spicchio di aglio"),
        ("un terzo", "impasto", "un terzo di impasto"),
        ("un po'", "sale", "un po' di sale"),
        ("quanto basta", "pepe", "pepe a piacere"),
        ("2,5 cucchiai", "olio", "2,5 cucchiai di olio"),
    ],
)
def test_a_dose_is_said(amount, food, spoken):
    assert say_dose(read_quantity(split_words(amount)), food) == spoken


def test_times_lists_and_manners_are_said():
    assert [say_duration(s) for s in (0, 60, 3900)] == ["0 secondi", "un minuto", "un'ora e 5 minuti"]
    assert listing(["sale", "pepe", "olio"]) == "sale, pepe e olio"
    manners = ("cubetti", "dente", "bene", "cura", "fuoco basso")
    assert list(map(say_manner, manners)) == ["a cubetti", "al dente", "bene", "con cura", "a fuoco basso"]


def test_a_manner_gives_the_level_of_heat():
    manners = ("minimo", "fuoco medio-basso", "fiamma moderata", "fuoco vivace", "fiamma alta", "altro lato")
    assert list(map(heat_level, manners)) == [1, 1, 2, 3, 3, None]


def test_what_may_come_before_a_name():
    assert all(is_lead_in(split_words(text)) for text in ("", "Ehi,", "ok, senti un po'", "buona sera"))
    assert not any(is_lead_in(split_words(text)) for text in ("il", "ieri il", "ok ok ok"))


def test_thanks_stand_alone():
    assert is_thanks(split_words("Perfetto, grazie mille!"))
    assert not is_thanks(split_words("grazie, ora taglia il pane"))
