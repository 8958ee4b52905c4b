"""An utterance is acted on at the first pause. If the cook goes on, it is taken back, to come whole."""

import time

import pytest

from robot.dialogue.inputs import Continued


def go_on(scene, meaning):
    scene.rehearsal.take(Continued())
    return scene.mean(meaning)


def test_a_lighting_that_was_meant_for_later_goes_off_again(scene):
    scene.mean("accendere(forno)")
    assert go_on(scene, "after(10 minuti) accendere(forno)") == "Fra 10 minuti accendo il forno?"
    assert scene.heat == {}
    assert scene.playbacks[0].hushed


def test_an_order_that_has_not_begun_is_done_once_as_it_was_meant(slow):
    slow.mean("prendere(uova)")
    go_on(slow, "prendere(uova, frigo)")
    assert slow.settle() == slow.antecedents == ["mescolare(sugo)", "prendere(uova, frigo)"]


def test_a_motion_that_has_begun_halts_and_starts_anew(stage):
    scene = stage(motion_seconds=5)
    scene.mean("mescolare(sugo)")
    go_on(scene, "mescolare(sugo, 2 minuti)")
    assert scene.settle() == ["mescolare(sugo)", "stop", "mescolare(sugo, 2 minuti)"]
    assert scene.state == "attentive"


def test_a_dose_that_has_begun_is_asked_about(stage):
    scene = stage(motion_seconds=5)
    scene.mean("aggiungere(100 g, farina, ciotola)")
    assert go_on(scene, "aggiungere(150 g, farina, ciotola)").endswith("?")
    assert scene.settle() == ["aggiungere(100 g, farina, ciotola)", "stop"]


def test_the_question_that_half_an_order_raised_is_withdrawn(scene):
    assert scene.mean("aggiungere(sale, #)") == "Dove?"
    go_on(scene, "aggiungere(sale, pentola)")
    assert (scene.playbacks[0].hushed, scene.settle()) == (True, ["aggiungere(sale, pentola)"])


def test_a_yes_that_goes_on_confirms_nothing(scene):
    scene.mean("accendere(forno, 180 gradi); unsure")
    scene.mean("signal(yes)")
    assert go_on(scene, "reply(amount=200 gradi, corrects)") == "Accendo il forno a 200 gradi?"
    assert scene.heat == {}


def test_a_timer_is_set_once(scene):
    scene.mean("timer(10 minuti)")
    go_on(scene, "timer(10 minuti, riso)")
    scene.mean("moretime(2 minuti)")
    go_on(scene, "moretime(3 minuti, riso)")
    assert [(t.name, t.seconds_left) for t in scene.rehearsal.board().times] == [("il timer del riso", 780)]


def test_heat_is_turned_down_once(scene):
    scene.mean("cuocere(sugo, tegame, fuoco alto)")
    scene.mean("abbassare(fuoco)")
    go_on(scene, "abbassare(fuoco, tegame)")
    assert scene.heat == {"fuoco 1": 2}


def test_a_stop_and_a_switch_off_stay_done(slow):
    slow.mean("accendere(forno)")
    slow.mean("spegnere(forno); cry=certain")
    go_on(slow, "unused(talk, boh)")
    assert (slow.arm.moving, slow.heat, slow.state) == (False, {}, "stopped")


def test_it_makes_no_sound_until_the_cook_has_surely_finished(scene):
    began = time.monotonic()
    scene.say("prendi le uova", "prendere(uova)", during=(0, 1), settled_s=61)
    assert scene.sent == ["prendere(uova)"]
    assert began + 60 <= scene.playbacks[0].not_before <= time.monotonic() + 60


@pytest.mark.parametrize(
    ("notation", "reply"),
    [("lavare(riso)", "La frase è troppo lunga. Dimmela un pezzo alla volta."), ("-", "")],
)
def test_an_order_that_was_cut_at_the_length_limit_is_asked_for_in_pieces(scene, notation, reply):
    assert (scene.say("e poi e poi", notation, flaw="too long"), scene.settle()) == (reply, [])
