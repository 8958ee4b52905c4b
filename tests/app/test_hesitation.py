import pytest

from robot.app.listener import Heard
from robot.app.rehearsal import Rehearsal
from robot.config import load_config
from robot.language.transcript import Transcript
from robot.voice.echo import _own_stretch


@pytest.fixture
def speak(interpreter):
    """Says two things with a pause between them. Gives its last sentence, and the heaters that are lit."""

    def both(first, pause_s, second):
        events = []
        rehearsal = Rehearsal(load_config(), interpreter, events.append)
        for text, wait_s in ((first, 0), (second, pause_s)):
            rehearsal.let_pass(wait_s + 1)
            rehearsal.hear(Heard(Transcript(text, 1.0), rehearsal.link.now - 1, rehearsal.link.now))
        said = [event.details["text"] for event in events if event.name == "said"]
        return said[-1], [lit.heater for lit in rehearsal.board().heat]

    return both


def test_an_order_that_goes_on_within_two_seconds_is_one_order(speak):
    assert speak("Accendi il forno.", 1.8, "Fra dieci minuti.") == ("Fra 10 minuti accendo il forno?", [])
    assert speak("Accendi il forno.", 1, "A duecento gradi.") == ("Accendo il forno a 200 gradi.", ["forno"])
    assert "Tralascio: tranne i funghi." in speak("Lava tutto.", 0.6, "Tranne i funghi.")[0]


@pytest.mark.parametrize(
    ("pause_s", "second"), [(4, "Fra dieci minuti."), (1, "Che fame."), (1, "Fra dieci minuti lava il riso.")]
)
def test_later_words_talk_and_a_new_order_leave_it_standing(speak, pause_s, second):
    assert speak("Accendi il forno.", pause_s, second)[1] == ["forno"]


def test_the_echo_of_one_of_its_two_sentences_is_its_own():
    own = "Quando bolle butto la pasta nella pentola. Dimmelo tu, quando è il momento giusto."
    assert _own_stretch("quando bolle butto la pasta nella pentola".split(), own)[:2] == (0, 7)
    assert _own_stretch("spegni il fuoco sotto la pentola".split(), own)[:2] == (0, 0)
