"""The states, with the parser's reading and the gate's verdict given by the test."""

import pytest

from firmware_bridge import Action, Result
from robot.dialogue.inputs import Missed
from robot.kitchen.agenda import MAX_STEPS

EGGS = ("prendi due uova", "prendere(2, uova)")
STOP = ("fermo", "stop")
YES = ("sì", "sì")
AGAIN = ("ancora", "ripeti")
RESUME = ("riprendi", "riprendi")


def chimes(scene):
    return [event.details["kind"] for event in scene.named("chime")]


def test_asleep_it_ignores_orders_and_keeps_their_words_private(stage):
    scene = stage(attentive=False)
    assert scene.say(*EGGS) == ""
    assert (scene.settle(), scene.state, scene.named("heard")) == ([], "asleep", [])
    assert not any("uova" in event.line() for event in scene.events)
    assert scene.antecedents == []


@pytest.mark.parametrize(
    "call",
    [
        "Robot,",
        "robot",
        "Ehi robot,",
        "Robò,",
        "Ro bot",
        "Robbot!",
        "ok, robotte",
        "Robotti,",
        "Per piacere, robot,",
        "Dunque, senti un po' robot",
    ],
)
def test_its_name_wakes_it_and_leaves_no_trace(stage, call):
    scene = stage(attentive=False)
    scene.say(f"{call} prendi due uova", "prendere(2, uova)")
    assert (scene.settle(), scene.texts, chimes(scene)) == ([EGGS[1]], [EGGS[0]], ["wake"])


@pytest.mark.parametrize(
    "text",
    [
        "il robot prende",
        "guarda il robot",
        "ho visto robot",
        "ora il robot gira",
        "roba buona",
        "Roberto, vieni",
        "robot da cucina nuovo",
        "robusto",
        "robiola",
    ],
)
def test_words_like_its_name_do_not_wake_it(stage, text):
    scene = stage(attentive=False)
    scene.say(text, EGGS[1])
    assert scene.state == "asleep"


def test_the_name_is_a_setting_and_wakes_it_alone(stage):
    scene = stage("dialogue: {name: Mastro Gino}", attentive=False)
    scene.say("Robot!")
    assert scene.state == "asleep"
    scene.say("Mastro Gino!")
    assert scene.state == "attentive"


def test_a_stop_works_asleep_and_does_not_wake_it(stage):
    scene = stage(attentive=False)
    assert scene.say("basta", "stop") == ""
    scene.spot_stop(scene.now_s + 1)
    scene.wait(5)
    scene.say(*EGGS)
    assert (scene.settle(), scene.state) == (["stop", "stop"], "asleep")


def test_it_dozes_off_when_only_talk_has_happened(stage):
    scene = stage(attentive=False)
    scene.say("robot prendi due uova", EGGS[1])
    scene.settle()
    scene.wait(280)
    scene.say("che bella giornata")
    assert scene.state == "attentive"
    scene.wait(20)
    assert (scene.state, chimes(scene), scene.antecedents) == ("asleep", ["wake", "doze"], [])


@pytest.mark.parametrize(
    ("notation", "state"),
    [
        ("accendere(forno)", "attentive"),
        ("aspettare(30 minuti)", "attentive"),
        ("aspettare(600 minuti)", "asleep"),
    ],
)
def test_it_stays_attentive_while_the_cooking_goes_on(stage, notation, state):
    scene = stage(attentive=False)
    scene.say("robot fai questo", notation)
    scene.settle()
    scene.wait(1000)
    assert scene.state == state


def test_always_listening_it_never_dozes(scene):
    scene.wait(100_000)
    assert scene.state == "attentive"


@pytest.mark.parametrize(
    ("verdict", "reply", "sent"),
    [
        ("act", "Prendo 2 uova.", [EGGS[1]]),
        ("ask", "Prendo 2 uova?", []),
        ("garbled", "Non ho capito.", []),
        ("ignore", "", []),
    ],
)
def test_attentive_it_does_as_the_gate_says(scene, verdict, reply, sent):
    assert scene.say(*EGGS, verdict) == reply
    assert scene.settle() == sent
    assert [(e.details["text"], e.private) for e in scene.named("heard")] == [(EGGS[0], not sent)]


def test_heard_comes_before_what_follows_from_it(scene):
    scene.say(*EGGS)
    scene.settle()
    assert [e.name for e in scene.events if e.name not in ("arm", "state")] == [
        "heard",
        "said",
        "sent",
        "done",
    ]


def test_ripeti_redoes_the_last_finished_command_for_a_minute(scene):
    scene.say("prendi e gira", "[prendere(frittata), girare(*frittata*)]")
    scene.settle()
    scene.wait(50)
    scene.say(*AGAIN)
    assert scene.settle()[1:] == ["girare(*frittata*)"] * 2
    scene.wait(60)
    assert scene.say(*AGAIN) == "Non ho niente da rifare."
    assert len(scene.settle()) == 3


@pytest.mark.parametrize(
    ("verdict", "reply"), [("ask", "Prendo 2 uova?"), ("garbled", "Non ho capito."), ("ignore", "")]
)
def test_a_doubtful_ripeti_moves_nothing(scene, verdict, reply):
    scene.say(*EGGS)
    scene.settle()
    assert scene.say(*AGAIN, verdict) == reply
    assert len(scene.settle()) == 1


def test_ripeti_confirms_an_odd_amount_again(scene):
    scene.say("un chilo di sale", "aggiungere(1000 g, sale, pentola)")
    scene.say(*YES)
    scene.settle()
    assert scene.say(*AGAIN).startswith("La dose è insolita.")


def test_busy_it_queues_orders_but_spegnere_overtakes(slow):
    slow.say("accendi il forno", "accendere(forno)")
    assert slow.say(*EGGS) == "Poi prendo 2 uova."
    assert slow.say(*AGAIN) == "Sto lavorando."
    assert slow.say("spegni il forno", "spegnere(forno)") == "Spengo il forno."
    assert slow.heat == {}
    assert slow.state == "busy"
    assert slow.settle() == ["mescolare(sugo)", "accendere(forno)", "spegnere(forno)", EGGS[1]]
    assert slow.state == "attentive"


def test_a_full_agenda_is_refused_aloud_and_still_takes_a_switch_off(slow):
    slow.say("accendi il forno", "accendere(forno)")
    replies = [slow.say(*EGGS) for _ in range(MAX_STEPS)]
    assert replies[-2:] == ["Poi prendo 2 uova.", "Ho troppe cose in programma."]
    assert slow.mean("timer(5 minuti)") == "Ho troppe cose in programma."
    assert slow.mean("after(10 minuti) spegnere(forno)") == "Fra 10 minuti spengo il forno."
    slow.wait(601)
    assert slow.heat == {}
    assert slow.settle().count(EGGS[1]) == MAX_STEPS - 1


def test_stop_halts_and_an_order_releases_it(slow):
    slow.say(*EGGS)
    assert slow.say(*STOP) == "In pausa."
    assert (slow.settle(), slow.state, slow.arm.moving) == (["mescolare(sugo)", "stop"], "stopped", False)
    assert slow.say(*AGAIN) == "Non ho niente da rifare."
    slow.say("lava il riso", "lavare(riso)")
    assert (slow.settle()[2:], slow.state) == (["lavare(riso)"], "attentive")
    assert slow.say(*RESUME) == "Non ho niente in sospeso."


def test_stop_leaves_the_heat_on_and_says_so(scene):
    scene.say("accendi il forno", "accendere(forno)")
    scene.settle()
    assert scene.say(*STOP) == "In pausa. Il calore resta acceso."
    scene.settle()
    assert scene.arm.heat_on


def test_riprendi_reads_back_and_sends_anew_on_yes(slow):
    slow.say(*EGGS)
    slow.say(*STOP)
    slow.say(*STOP)
    slow.settle()
    assert slow.say(*RESUME, "ignore") == ""
    assert slow.say(*RESUME) == "Avevo già cominciato. Mescolo il sugo, poi prendo 2 uova?"
    slow.say("no", "no")
    assert (slow.settle()[3:], slow.state) == ([], "stopped")
    slow.say(*RESUME)
    slow.say(*YES)
    assert slow.settle()[3:] == ["mescolare(sugo)", EGGS[1]]


def test_what_waited_for_a_timer_still_waits_when_resumed(scene):
    scene.say("cuoci e scola", "[cuocere(pasta, 10 minuti), separare(*pasta*)]")
    scene.settle()
    scene.wait(114)
    scene.say(*STOP)
    scene.settle()
    assert scene.say(*RESUME) == "Quando suona separo la pasta?"


def test_a_timer_leaves_the_arm_free_and_its_end_is_announced(scene):
    scene.say("cuoci e scola", "[cuocere(pasta, 10 minuti), separare(*pasta*)]")
    scene.settle()
    assert (scene.state, scene.say(*EGGS)) == ("attentive", "Prendo 2 uova.")
    scene.settle()
    scene.wait(600)
    assert chimes(scene) == ["timer"]
    assert scene.said[-2:] == [
        "Tempo scaduto per la pasta. Spengo il fuoco sotto la pasta.",
        "Ora separo la pasta.",
    ]


def test_the_fast_stop_is_not_sent_twice(slow):
    slow.spot_stop(slow.now_s + 2)
    slow.say(*STOP)
    assert (slow.settle(), slow.state, slow.said[1:]) == (
        ["mescolare(sugo)", "stop"],
        "stopped",
        ["In pausa."],
    )


def test_orders_spoken_before_a_fast_stop_are_dropped(scene):
    scene.spot_stop(110)
    scene.say(*EGGS, during=(107, 109))
    assert (scene.settle(), scene.state, scene.antecedents) == (["stop"], "stopped", [])


def test_an_order_that_set_off_the_fast_stop_is_asked_about(scene):
    scene.spot_stop(110)
    assert scene.say("accendi il forno", "accendere(forno)", during=(110, 111)) == "Accendo il forno?"
    scene.say(*YES)
    assert scene.settle() == ["stop", "accendere(forno)"]


def test_damaged_speech_can_only_stop(scene):
    assert scene.say(*EGGS, flaw="damaged") == "Non ho capito."
    scene.say(*EGGS, "ask")
    scene.say(*YES, flaw="damaged")
    scene.say(*STOP, flaw="damaged")
    assert scene.settle() == ["stop"]


def test_while_deaf_it_holds_the_arm(slow):
    slow.set_hearing(False)
    assert (slow.settle()[1:], slow.arm.moving) == (["stop"], False)
    assert "microfono" in slow.said[1]
    assert slow.say(*EGGS) == "Non mi muovo finché non sento bene."
    slow.set_hearing(True)
    slow.say(*RESUME)
    slow.say(*YES)
    assert slow.settle()[2:] == ["mescolare(sugo)"]


def test_no_word_releases_the_wired_stop(slow):
    slow.say(*EGGS, "ask")
    slow.arm.trip_wired_stop()
    slow.wait(0)
    assert "Pulsante di emergenza premuto. È tutto spento." in slow.said
    for words in (YES, RESUME, YES, AGAIN):
        slow.say(*words)
    assert slow.say(*EGGS) == "Non posso: il pulsante di emergenza è premuto."
    assert slow.settle() == ["mescolare(sugo)"]


def test_a_lost_link_is_told_and_nothing_is_replayed(slow):
    slow.arm.unplug()
    slow.wait(0)
    assert slow.say(*EGGS) == "Non posso: il braccio è scollegato."
    slow.arm.plug()
    slow.wait(0)
    assert slow.say(*RESUME) == "Non ho niente in sospeso."
    assert sum("Ho perso" in sentence for sentence in slow.said) == 1


def test_a_failure_is_explained_and_forgotten(scene):
    scene.arm.failures[Action.PRENDERE] = Result.UNKNOWN_THING
    scene.say("prendi e lava", "[prendere(riso), lavare(*riso*), tagliare(pane)]")
    scene.settle()
    assert scene.said[1:] == [
        "Non riesco a prendere il riso: il braccio non sa dov'è.",
        "Tralascio il resto.",
    ]
    assert (scene.antecedents, scene.say(*AGAIN)) == ([], "Non ho niente da rifare.")


def test_it_says_what_the_arm_cannot_do(stage):
    scene = stage(actions=[Action.PRENDERE])
    assert (
        scene.say("prendi e taglia", "[prendere(pane), tagliare(*pane*)]")
        == "Questo braccio non sa tagliare."
    )
    assert (scene.settle(), scene.antecedents) == ([], [])


def test_a_command_too_long_for_the_wire_is_refused(scene):
    assert scene.say("prendi", f"prendere({'x' * 300})") == "Il braccio non può ricevere quest'ordine."


def test_it_tells_when_the_heat_ran_out_its_limit(stage):
    scene = stage(heat_limit_seconds=60)
    scene.say("accendi il forno", "accendere(forno)")
    scene.wait(61)
    assert scene.said[1] == "Ho spento il forno: era acceso da troppo tempo."


@pytest.mark.parametrize(("reason", "reply"), [("condition", "momento"), ("unsupported", "non lo so fare")])
def test_it_says_why_it_does_nothing(scene, reason, reply):
    assert reply in scene.say("quando bolle flamba", left_out=(reason, "quando bolle flamba"))


@pytest.mark.parametrize("during", [(107, 109), (109, 111)])
def test_spegnere_is_done_despite_a_stop_and_does_not_release_it(slow, during):
    slow.spot_stop(110)
    slow.say("spegni il fuoco", "spegnere(fuoco)", during=during)
    assert (slow.settle()[1:], slow.state) == (["stop", "spegnere(fuoco)"], "stopped")
    assert slow.say(*RESUME).endswith("Mescolo il sugo?")


def test_it_wakes_before_it_does_what_waited_for_a_long_timer(stage):
    scene = stage(attentive=False)
    scene.say("robot aspetta e accendi", "[aspettare(120 minuti), accendere(forno)]")
    scene.say(*YES)
    scene.settle()
    scene.wait(1000)
    assert scene.state == "asleep"
    scene.wait(6300)
    assert (scene.state != "asleep", chimes(scene)) == (True, ["wake", "doze", "wake", "timer"])


@pytest.mark.parametrize(
    ("order", "confidence", "sent"),
    [("tagliare(pane)", 0.85, 1), ("tagliare(pane)", 0.95, 2), ("lavare(riso)", 0.85, 2)],
)
def test_ripeti_needs_more_confidence_for_heat_or_a_blade(scene, order, confidence, sent):
    scene.say("fai così", order)
    scene.settle()
    scene.gate_confidence = confidence
    scene.say(*AGAIN)
    assert len(scene.settle()) == sent


def test_what_never_began_is_no_antecedent_until_it_is_resumed(slow):
    slow.say(*EGGS)
    slow.say(*STOP)
    slow.settle()
    assert slow.antecedents == ["mescolare(sugo)"]
    slow.say(*RESUME)
    slow.say(*YES)
    assert slow.antecedents == ["mescolare(sugo)", EGGS[1]]


def test_always_listening_the_history_and_the_contents_still_expire(scene):
    scene.say("sala", "aggiungere(sale, pentola)")
    scene.settle()
    scene.wait(301)
    assert scene.antecedents == []
    assert scene.say("mescola", "mescolare(*[ingredienti]*)") == "Che cosa mescolo?"


def test_a_missed_utterance_stops_a_busy_arm_with_one_apology(slow):
    for _ in range(2):
        slow.rehearsal.take(Missed())
        slow.settle()
    assert (slow.sent[1:], slow.state, len(slow.named("dropped"))) == (["stop"], "stopped", 2)
    assert slow.said[1:] == ["Scusa, mi è sfuggito qualcosa.", "In pausa."]


def test_asleep_a_missed_utterance_is_only_reported(stage):
    scene = stage(attentive=False)
    scene.rehearsal.take(Missed())
    assert (scene.settle(), scene.said, len(scene.named("dropped"))) == ([], [], 1)


def test_called_by_name_it_always_answers(scene):
    assert scene.say("robot, non salare", left_out=("negation", "non salare")) == "Allora niente."
    assert scene.say("robot, sì", "sì") == "Non ho capito."
    assert scene.say("robot, ancora", "ripeti", "ignore") == "Non ho capito."


def test_talk_stays_private_whatever_else_is_wrong_with_it(stage):
    scene, talk = stage(audible=True), "la zia è in ospedale"
    scene.say(*EGGS, "ask")
    scene.say(talk, during=(scene.now_s + 0.5, scene.now_s + 3))
    scene.say(talk, flaw="damaged")
    scene.spot_stop(scene.now_s + 10)
    scene.say(talk)
    reasons = [event.details["reason"] for event in scene.named("ignored")]
    assert reasons == ["overlapped", "damaged", "before the stop"]
    assert not any("zia" in event.line() for event in scene.events)
