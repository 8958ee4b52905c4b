"""Ranking, on model-written Italian lists in Vosk's format. It says nothing of Vosk's accuracy."""

import math

import pytest

from robot.asr.expectation import Expectation
from robot.asr.nbest import Hypothesis, choose, join, read_phrase
from robot.language.kitchen_model import KitchenModel
from robot.language.transcript import Transcript

KITCHEN = KitchenModel()


def listed(*rivals):
    """Each text with how many nats it lies behind. A word takes a second, and "_" is a silent one."""
    entries = []
    for text, behind in rivals:
        words = [{"word": w, "start": at, "end": at + 1} for at, w in enumerate(text.split()) if w != "_"]
        entries.append({"confidence": 900 - behind} | ({"result": words} if words else {}))
    return read_phrase(entries)


def hear(*rivals, names=(), assistant="Aiutocuoco"):
    expectation = Expectation(KITCHEN, assistant)
    expectation.expect(names)
    return choose(listed(*rivals), expectation)


@pytest.mark.parametrize(("behind", "verb"), [(0.5, "scola"), (1.01, "scuola")])
def test_the_kitchen_decides_only_between_close_rivals(behind, verb):
    assert hear(("scuola la pasta", 0), ("scola la pasta", behind)).text == f"{verb} la pasta"


def test_the_kitchen_cannot_make_a_toss_up_sure():
    heard = hear(("scuola la pasta", 0), ("scola la pasta", 0))
    (text, chance), (rival, rest) = heard.alternatives
    assert (text, rival) == (heard.text, "scuola la pasta")
    assert 0.5 < chance < 0.75 and chance + rest == pytest.approx(1)
    assert heard.word_confidences == pytest.approx((0.5, 1, 1))


def test_an_expected_name_wins_a_close_call():
    rivals = ("prendi il gordon", 0), ("prendi il gorlok", 0.3)
    assert hear(*rivals, names=["gordon"]).text == "prendi il gordon"
    assert hear(*rivals, names=["gorlok"]).text == "prendi il gorlok"


def test_the_assistants_name_wins_a_close_call():
    rivals = ("gastone scola la pasta", 0), ("bastone scola la pasta", 0.3)
    for name in ("Gastone", "Bastone"):
        assert hear(*rivals, assistant=name).text.startswith(name.lower())


def test_talk_on_other_subjects_stays_as_heard():
    talk = "il parlamento ha votato la riforma elettorale del"
    assert hear((f"{talk} senato", 0), (f"{talk} sedano", 0.2)).text == f"{talk} senato"


def test_a_stop_is_not_talked_away():
    assert hear(("stop la pasta", 0), ("scola la pasta", 0.1)).text == "stop la pasta"


def test_noise_is_not_made_into_words():
    assert hear(("", 0), ("mescola", 0.1)) == Transcript("", 0.0)
    assert hear(("mescola", 0), ("", 0)).word_confidences == (0.5,)


def test_a_word_is_backed_only_by_hypotheses_that_have_it_at_that_time():
    heard = hear(("gira il sugo", 0), ("_ il gira", math.log(3)))
    assert heard.word_confidences == pytest.approx((0.75, 1, 0.75))


def test_phrases_join_with_their_rivals_and_confidences():
    joined = join(listed(("metti", 0), ("getti", 2)), listed(("sale", 0), ("sole", 1)))
    assert [h.text for h in joined] == ["metti sale", "metti sole", "getti sale", "getti sole"]
    assert joined[0].confidences == pytest.approx((0.881, 0.731), abs=1e-3)


def test_many_pauses_leave_few_hypotheses_all_different():
    joined = [Hypothesis()]
    for _ in range(50):
        joined = join(joined, listed(("gira", 0), ("tira", 1), ("", 0.5)))
        assert len({h.text for h in joined}) == len(joined) <= 8
    assert joined[0].words == ("gira",) * 50
