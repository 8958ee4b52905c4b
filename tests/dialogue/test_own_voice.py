"""The microphone hears the speaker. Here each sentence plays for a second from when it is said."""

import re

import pytest

from robot.dialogue import phrases

EGGS = ("prendi due uova", "prendere(2, uova)")


@pytest.fixture
def aloud(stage):
    return stage(audible=True)


def over(scene, start_s=0.05, end_s=1.1):
    """Counted from the start of its last sentence."""
    began_s = scene.playbacks[-1].started
    return began_s + start_s, began_s + end_s


@pytest.mark.parametrize("echo", ["Prendo le uova.", "prendi le uova", "Prendole uova"])
def test_the_echo_of_an_acknowledgement_is_no_order(aloud, echo):
    aloud.say(*EGGS)
    assert aloud.say(echo, "prendere(uova)", during=over(aloud)) == ""
    assert (aloud.settle(), len(aloud.named("heard"))) == ([EGGS[1]], 1)


def test_a_misheard_echo_never_moves_the_arm_and_dies_out(aloud):
    aloud.say(*EGGS)
    for text, notation in [
        ("taglia il pane", "tagliare(pane)"),
        ("sì", "sì"),
        ("lava tutto", "lavare(tutto)"),
    ] * 3:
        aloud.say(text, notation, during=over(aloud))
    assert (aloud.settle(), len(aloud.said)) == ([EGGS[1]], 2)


def test_yes_over_the_question_is_asked_for_again(aloud):
    aloud.say(*EGGS, "ask")
    assert aloud.say("sì", "sì", during=over(aloud, 0.5, 0.9)) == "Stavo parlando. Prendo 2 uova?"
    assert aloud.settle() == []


def test_yes_before_the_question_does_not_answer_it(aloud):
    aloud.say(*EGGS, "ask")
    aloud.say("sì", "sì", during=over(aloud, -0.8, -0.4))
    assert (aloud.settle(), aloud.state) == ([], "asking")


@pytest.mark.parametrize(
    ("heard", "span", "sent"),
    [
        ("Prendo 2 uova? Sì.", (0, 1.7), 1),
        ("Sì.", (1.1, 1.5), 1),
        ("Prendo 2 uova? Sì.", (0, 1.2), 0),
        ("Prendo 2 uo sì", (0, 1.7), 0),
    ],
)
def test_a_quick_yes_counts_only_if_it_outlasts_the_question(aloud, heard, span, sent):
    aloud.say(*EGGS, "ask")
    aloud.say(heard, "sì", during=over(aloud, *span))
    assert len(aloud.settle()) == sent


@pytest.mark.parametrize("heard", ["Prendo le uova. Apri le uova", "apri le uova"])
def test_an_overlapped_order_is_read_back(aloud, heard):
    aloud.say(*EGGS)
    assert aloud.say(heard, "aprire(uova)", during=over(aloud, 0, 2)) == "Apro le uova?"
    assert aloud.texts[-1] == "apri le uova"
    aloud.say("sì", "sì")
    assert aloud.settle() == [EGGS[1], "aprire(uova)"]


def test_an_overlapped_order_that_cannot_be_read_is_not_lost_silently(aloud):
    aloud.say(*EGGS)
    reply = aloud.say("pren taglia uo la", "tagliare(uo)", "garbled", during=over(aloud, 0, 2))
    assert reply == "Stavo parlando. Come dici?"


def test_stop_is_heard_in_the_middle_of_its_sentence(aloud):
    aloud.say(*EGGS, "ask")
    aloud.say("Prendo 2 fermo uova", during=over(aloud))
    assert (aloud.settle(), aloud.state) == (["stop"], "stopped")


@pytest.mark.parametrize("word", ["basta", "annulla", "aspetta", "aspetta un secondo", "ferma", "smettila"])
def test_no_stop_word_is_taken_for_its_own(aloud, word):
    aloud.say("Robot")
    aloud.say(word.capitalize(), during=over(aloud))
    aloud.say(*EGGS)
    aloud.say(f"Prendo, {word}, le uova", during=over(aloud))
    assert aloud.settle().count("stop") == 2


@pytest.mark.parametrize(
    "heard", ["sale quanto basta", "aspetta due minuti", "aspetta un quarto d'ora", "a neve ferma"]
)
def test_an_overlapped_order_may_hold_a_stop_word(aloud, heard):
    aloud.say(*EGGS)
    aloud.say(heard, "aspettare(2 minuti)", during=over(aloud, 0, 2))
    assert (aloud.settle(), aloud.state) == ([EGGS[1]], "asking")


@pytest.mark.parametrize("verdict", ["act", "ask"])
def test_spegnere_is_done_over_its_voice_and_its_echo_dies_out(aloud, verdict):
    aloud.say(*EGGS, verdict)
    for _ in range(3):
        aloud.say("chiudi tutto", "spegnere(gas)", during=over(aloud))
    assert aloud.settle().count("spegnere(gas)") == 1


def test_a_chime_does_not_spoil_the_order_that_it_falls_in(stage):
    scene = stage(attentive=False, audible=True)
    scene.say("Robot")
    scene.say(*EGGS, during=over(scene, -0.5, 1.0))
    assert scene.settle() == [EGGS[1]]


def test_it_never_says_a_stop_word_or_yes(scene):
    for notation in [
        "aspettare(10 minuti)",
        "mescolare(albumi, neve ferma)",
        "aggiungere(q.b., sale, pentola)",
        "cuocere(sugo, finché basta)",
    ]:
        scene.say("fai", notation, "ask")
        scene.say("sì", "sì")
    fixed = {name: value for name, value in vars(phrases).items() if name.isupper()}
    sentences = [list(value.values()) if isinstance(value, dict) else value for value in fixed.values()]
    everything = f"{scene.said} {sentences}"
    assert "neve" in everything
    assert not re.search(r"ferm|stop\b|basta|aspett|annull|smett|\balt\b|\bsì\b", everything, re.IGNORECASE)


@pytest.mark.parametrize(
    ("notation", "sentence"),
    [
        (
            "aggiungere(0.5 bicchiere, vino, *[ingredienti]*)",
            "Aggiungo mezzo bicchiere di vino nel composto?",
        ),
        ("aggiungere(pizzico, sale, acqua)", "Aggiungo un pizzico di sale nell'acqua?"),
        ("aggiungere(1500 ml, brodo, tegame)", "Aggiungo 1,5 litri di brodo nel tegame?"),
        ("tagliare(1, cipolla, tagliere, cubetti)", "Taglio una cipolla sul tagliere a cubetti?"),
        ("togliere([spinaci, carne], fuoco)", "Tolgo gli spinaci e la carne dal fuoco?"),
        (
            "mescolare(zucchero, frusta, bene, 90 secondi)",
            "Mescolo lo zucchero con la frusta bene per un minuto e 30 secondi?",
        ),
        ("controllare(temperatura, olio)", "Controllo la temperatura dell'olio?"),
        ("aspettare(impasto, 120 minuti)", "Lascio riposare l'impasto per 2 ore?"),
    ],
)
def test_read_backs_are_italian(scene, notation, sentence):
    scene.say("a", "aggiungere(riso, pentola)")
    scene.settle()
    assert scene.say("fai così", notation, "ask") == sentence
