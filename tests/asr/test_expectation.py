import random

import pytest

from robot.asr.expectation import Expectation, Spelling
from robot.language.kitchen_model import KitchenModel

KITCHEN = KitchenModel()


def spelt(expectation, text):
    return expectation.follow([(Spelling(), f"{text} $")])[0]


def test_a_text_scores_the_same_however_it_is_cut():
    expectation, rng = Expectation(KITCHEN, "robot"), random.Random(0)
    expectation.expect(["olio d'argan"])
    text = "ehi robot versa l'olio d'argan nella ciotola $"
    whole = expectation.follow([(Spelling(), text)])[0]
    for _ in range(30):
        cuts, spelling = sorted(rng.choices(range(len(text)), k=6)), Spelling()
        for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True):
            [_, spelling] = expectation.follow([(Spelling(), "x"), (spelling, text[start:end])])
        assert spelling == (whole.text, whole.key, pytest.approx(whole.bonus))


@pytest.mark.parametrize("name", ["robot", "Gustavo", "capo cuoco"])
def test_any_name_is_favoured_as_a_call_and_nowhere_else(name):
    named, other = Expectation(KITCHEN, name), Expectation(KITCHEN, "zzz")
    for call in ("{}", "ehi {}", "{} lava il riso"):
        text = call.format(name.lower())
        assert spelt(named, text).bonus > max(0, spelt(other, text).bonus)
    text = f"lava il {name.lower()}"
    assert spelt(named, text).bonus == spelt(other, text).bonus


def test_the_cooks_own_names_are_favoured_while_they_are_expected():
    expectation = Expectation(KITCHEN, "robot")
    unknown = spelt(expectation, "aggiungi il gochujang").bonus
    expectation.expect(["Gochujang"])
    assert spelt(expectation, "aggiungi il gochujang").bonus > unknown + 5
    expectation.expect([])
    assert spelt(expectation, "aggiungi il gochujang").bonus == unknown


def test_other_subjects_are_left_to_the_recogniser():
    expectation = Expectation(KITCHEN, "robot")
    rivals = [
        spelt(expectation, f"il parlamento {word} approvo l'emendamento") for word in ("uzbeko", "usbeco")
    ]
    assert abs(rivals[0].bonus - rivals[1].bonus) > 0.5
    assert rivals[0].bounded_bonus(45) == pytest.approx(rivals[1].bounded_bonus(45), abs=0.01)


def test_a_stop_word_said_alone_beats_the_kitchen_word_that_it_sounds_like():
    expectation = Expectation(KITCHEN, "robot")
    expectation.expect(["pasta", "forno"])
    for stop, other in [("basta", "pasta"), ("fermo", "forno"), ("stop", "scopri"), ("alt", "alza")]:
        assert spelt(expectation, stop).bounded_bonus(5) > spelt(expectation, other).bounded_bonus(5) + 1
    order, misheard = (spelt(expectation, f"{word} in pentola") for word in ("pasta", "basta"))
    assert order.bounded_bonus(16) > misheard.bounded_bonus(16)
