import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

SALT = ("aggiungi il sale", "aggiungere(sale, #)")
MILK = ("versa il latte", "aggiungere(200 g, latte, ciotola)", "ask")
YES, NO = ("sì", "sì"), ("no", "no")


@pytest.mark.parametrize(
    ("order", "question", "reply", "done"),
    [
        ("aggiungere(sale, #)", "Dove?", "Nella ciotola.", "aggiungere(sale, ciotola)"),
        ("aggiungere(sale, #)", "Dove?", "pentola grande", "aggiungere(sale, pentola grande)"),
        ("aggiungere(sale, #)", "Dove?", "in una ciotola, per favore", "aggiungere(sale, ciotola)"),
        ("aggiungere(torta, #)", "Dove?", "in forno", "mettere(torta, forno)"),
        ("mettere(riso, #)", "Dove?", "dentro la pentola", "aggiungere(riso, pentola)"),
        ("lavare(#)", "Che cosa lavo?", "le mele e l'uva", "lavare([mele, uva])"),
        ("prendere(#)", "Che cosa prendo?", "due etti di farina", "prendere(200 g, farina)"),
        ("aspettare(impasto, #)", "Per quanto tempo?", "mezz'ora", "aspettare(impasto, 30 minuti)"),
        ("aspettare(#)", "Per quanto tempo?", "per un'ora", "aspettare(60 minuti)"),
        ("cuocere(riso, qualche minuto)", "Per quanto tempo?", "cinque minuti", "cuocere(riso, 5 minuti)"),
    ],
)
def test_it_asks_for_what_is_missing_and_takes_the_answer(scene, order, question, reply, done):
    assert scene.say("fai così", order) == question
    assert (scene.state, scene.settle()) == ("asking", [])
    scene.say(reply)
    assert scene.settle() == scene.antecedents == [done]


def test_one_place_serves_a_list_and_gaps_are_asked_in_turn(scene):
    scene.say("metti", "[aggiungere(2, uova, #), aggiungere(#, #)]")
    assert scene.say("nella ciotola") == "Che cosa aggiungo?"
    scene.say("il sale")
    assert scene.settle() == ["aggiungere(2, uova, ciotola)", "aggiungere(sale, ciotola)"]


def test_an_answer_that_the_parser_takes_for_an_order_is_still_an_answer(scene):
    scene.say(*SALT)
    scene.say("nella ciotola", "*mettere*(#, ciotola)")
    assert scene.settle() == ["aggiungere(sale, ciotola)"]


@pytest.mark.parametrize(
    ("order", "reply", "confidence"),
    [
        (SALT[1], "in Italia", 0.9),
        (SALT[1], "A tavola!", 0.9),
        (SALT[1], "Ma il forno?", 0.9),
        ("tagliare(#)", "il tagliere", 0.9),
        ("accendere(#)", "la ciotola", 0.9),
        (SALT[1], "dalla ciotola", 0.9),
        (SALT[1], "nella ciotola", 0.2),
        (SALT[1], "non lo so", 0.9),
        (SALT[1], "la ciotola è sporca", 0.9),
        (SALT[1], "padella sul fuoco", 0.9),
        ("prendere(#)", "buonissimo", 0.9),
        ("tagliare(#)", "la corrente", 0.9),
        ("prendere(#)", "il caramello sta bruciando", 0.9),
        ("prendere(#)", "cento grammi d'olio anzi novanta", 0.9),
        ("prendere(#)", "il frullatore eviterei di usarlo", 0.9),
        ("aspettare(#)", "ora modella le polpette", 0.9),
        ("aspettare(#)", "due ore di coda in tangenziale", 0.9),
        ("aspettare(#)", "dieci", 0.9),
        ("aspettare(#)", "tre giorni", 0.9),
        ("aspettare(#)", "ho aspettato dieci minuti", 0.9),
    ],
)
def test_a_doubtful_answer_moves_nothing(scene, order, reply, confidence):
    scene.say("fai così", order)
    scene.say(reply, confidence=confidence)
    assert (scene.settle(), scene.state) == ([], "asking")


def test_a_counted_food_keeps_its_whole_name(scene):
    scene.say("prendi", "prendere(#)")
    assert scene.say("due uova grandi") == "Prendo 2 uova grandi?"


def test_a_doubted_order_is_read_back_once_it_is_complete(scene):
    scene.say(*SALT, "ask")
    assert scene.say("nella ciotola") == "Aggiungo il sale nella ciotola?"


@pytest.mark.parametrize("question", [SALT, MILK])
@pytest.mark.parametrize(
    ("text", "notation"),
    [
        ("prendi la padella", "prendere(padella)"),
        ("nella padella metti l'olio", "aggiungere(olio, padella)"),
        ("padella sul fuoco", "*mettere*(padella, fuoco)"),
        ("olio in padella", "*aggiungere*(olio, padella)"),
        ("e un pizzico di pepe", "*aggiungere*(pizzico, pepe, *ciotola*)"),
        ("trecento grammi di farina", "*aggiungere*(300 g, farina, *ciotola*)"),
        ("due uova", "*prendere*(2, uova)"),
    ],
)
def test_an_order_replaces_the_question(scene, question, text, notation):
    scene.say(*question)
    scene.say(text, notation)
    scene.say(*YES)
    assert scene.settle() == [notation]


@pytest.mark.parametrize("words", [NO, ("no grazie", "no"), ("no no lascia", "no"), ("fermo", "stop")])
def test_what_is_refused_is_neither_done_nor_an_antecedent(scene, words):
    scene.say(*MILK)
    scene.say(*words)
    scene.say(*YES)
    assert (set(scene.settle()) - {"stop"}, scene.antecedents) == (set(), [])


def test_an_order_that_corrects_may_refer_to_the_question_and_takes_its_place(scene):
    scene.say(*MILK)
    scene.say("no, mettilo nella pentola", "aggiungere(*latte*, pentola)")
    assert str(scene.histories[-1][-1].commands[0]) == MILK[1]
    assert scene.antecedents == ["aggiungere(*latte*, pentola)"]


def test_silence_drops_a_question(scene):
    scene.say(*MILK)
    scene.wait(14)
    assert scene.state == "asking"
    scene.wait(2)
    scene.say(*YES)
    assert (scene.said[-1], scene.settle(), scene.antecedents) == ("Allora niente.", [], [])


def test_a_late_yes_is_too_late_even_with_no_tick(scene):
    scene.say(*MILK)
    scene.say(*YES, during=(scene.now_s + 20, scene.now_s + 21))
    assert scene.settle() == []


def test_ripeti_repeats_the_question_and_talk_leaves_it_open(scene):
    question = scene.say(*MILK)
    assert question == "Aggiungo 200 grammi di latte nella ciotola?"
    assert scene.say("ripeti", "ripeti") == question
    assert scene.say("chi ha suonato?") == ""
    scene.say(*YES)
    assert scene.settle() == [MILK[1]]


@pytest.mark.parametrize("verdict", ["ask", "garbled", "ignore"])
def test_a_doubtful_yes_confirms_nothing(scene, verdict):
    scene.say(*MILK)
    scene.say(*YES, verdict)
    assert (scene.settle(), scene.state) == ([], "asking")


def test_yes_does_not_fill_a_gap(scene):
    scene.say(*SALT)
    assert scene.say("sì certo", "sì") == "Non ho capito. Dove?"


@pytest.mark.parametrize(
    ("order", "correction", "done"),
    [
        (MILK[1], "No, trecento.", "aggiungere(300 g, latte, ciotola)"),
        (MILK[1], "no, un etto e mezzo circa", "aggiungere(150 g, latte, ciotola)"),
        ("prendere(riso, pentola)", "no, dalla padella", "prendere(riso, padella)"),
        (MILK[1], "no, cento grammi soltanto", "aggiungere(100 g, latte, ciotola)"),
        (MILK[1], "anzi mezzo litro", "aggiungere(500 ml, latte, ciotola)"),
        ("accendere(forno, 180 gradi)", "No, duecento gradi", "accendere(forno, 200 gradi)"),
        (MILK[1], "no, nella pentola", "aggiungere(200 g, latte, pentola)"),
        (MILK[1], "Sì, ma nella padella.", "aggiungere(200 g, latte, padella)"),
        ("prendere(2, uova)", "no, tre uova", "prendere(3, uova)"),
        ("accendere(forno, 800 gradi)", "no, 180", "accendere(forno, 180 gradi)"),
        ("cuocere(riso, 60 secondi)", "no, sedici minuti", "cuocere(riso, 16 minuti)"),
        ("cuocere(riso, 6 minuti)", "no, sedici", "cuocere(riso, 16 minuti)"),
    ],
)
def test_a_plain_correction_is_done(scene, order, correction, done):
    scene.say("fai così", order, "ask")
    scene.say(correction)
    assert scene.settle() == scene.antecedents == [done]


@pytest.mark.parametrize(
    ("order", "correction", "question"),
    [
        (MILK[1], "no, sei", "Aggiungo 6 grammi di latte"),
        ("prendere(5000 g, farina)", "no, quindici", "Prendo 15 grammi di farina?"),
        ("prendere(50 g, burro)", "no, mezzo", "Prendo mezzo grammo di burro?"),
        ("cuocere(ragù, 120 minuti)", "no, dieci", "Cuocio il ragù per 10 minuti?"),
        (MILK[1], "no, dalla padella", "Aggiungo 200 grammi di latte nella padella?"),
        (MILK[1], "no, novemila", "La dose è insolita. Aggiungo 9 chili di latte"),
        (MILK[1], "no, la panna", "Aggiungo 200 grammi di panna nella ciotola?"),
        (MILK[1], "no, trecento di panna", "Aggiungo 300 grammi di panna nella ciotola?"),
        (MILK[1], "no, trecento grammi farina", "Aggiungo 300 grammi di farina nella ciotola?"),
        (MILK[1], "no, la metà", "La dose è insolita."),
        ("tagliare(cipolla)", "No, il tagliere", "Taglio il tagliere?"),
        ("lavare(cipolla)", "No, la ciotola", "Lavo la ciotola?"),
        ("cuocere(riso, pentola)", "no, nella padella", "Cuocio il riso nella padella?"),
        (MILK[1], "trecento", "Aggiungo 300 grammi"),
        (
            "cuocere(torta, 180 gradi, 20 minuti)",
            "no, trenta",
            "Cuocio la torta in forno a 180 gradi per 30 minuti?",
        ),
        (
            "cuocere(torta, 180 gradi, 20 minuti)",
            "no, duecento",
            "Cuocio la torta in forno a 200 gradi per 20 minuti?",
        ),
        ("[prendere(mele), lavare(*mele*)]", "no, le pere", "Prendo le pere, poi lavo le pere?"),
    ],
)
def test_a_correction_that_takes_a_guess_is_read_back(scene, order, correction, question):
    scene.say("fai così", order, "ask")
    assert scene.say(correction).startswith(question)
    assert scene.settle() == []


@pytest.mark.parametrize(
    ("order", "talk"),
    [
        ("tagliare(cipolla)", "Ma il forno?"),
        ("cuocere(riso, 10 minuti)", "Scusa, un secondo"),
        (MILK[1], "A tavola!"),
    ],
)
def test_talk_corrects_nothing(scene, order, talk):
    scene.say("fai così", order, "ask")
    assert scene.say(talk) == ""
    scene.say("robot, sì", "sì")
    assert scene.settle() == [order]


@pytest.mark.parametrize(("pause_s", "sent"), [(1, 0), (4, 1)])
@pytest.mark.parametrize("order", ["aggiungere(pasta, pentola)", "spegnere(fuoco)"])
@pytest.mark.parametrize(("lead_in", "reason"), [("Quando bolle,", "condition"), ("Non…", "talk")])
def test_what_may_be_half_a_sentence_is_read_back(scene, lead_in, reason, order, pause_s, sent):
    scene.say(lead_in, left_out=(reason, lead_in))
    scene.say("fai così", order, during=(scene.now_s + pause_s, scene.now_s + pause_s + 1))
    assert (len(scene.settle()), scene.state == "asking") == (sent, not sent)


def test_it_says_a_corrected_order_in_full(scene):
    scene.say(*MILK)
    assert scene.say("no, trecento") == "Aggiungo 300 grammi di latte nella ciotola."


def test_a_fragment_that_is_no_reply_is_not_obeyed_as_an_order(scene):
    scene.say(*MILK)
    scene.say("lì nella padella", "*aggiungere*(*ciotola*, padella)")
    assert (scene.settle(), scene.state) == ([], "asking")


def test_it_says_what_it_leaves_out(scene):
    reply = scene.say("scalda l'acqua e…", "cuocere(acqua)", left_out=("condition", "quando bolle sala"))
    assert reply == "Non so attendere una condizione. Tralascio: quando bolle sala. Cuocio l'acqua?"


def test_only_narration_joins_the_history(scene):
    scene.say("la panna è in frigo")
    scene.say("sottotitoli a cura di", confidence=0.1)
    scene.say("prendi la pomma", "prendere(pomma)", "garbled")
    scene.say("non salare il riso", left_out=("negation", "non salare il riso"))
    scene.say("prendila", "prendere(*panna*)")
    assert [turn.text for turn in scene.histories[-1]] == ["la panna è in frigo"]
    assert scene.conversation.expected_words() == ["robot", "panna"]


@pytest.mark.parametrize(
    "words",
    [
        "non metterlo",
        "ma no, non così",
        "no, trecento grammi nella padella",
        "no, trecento grammi di latte in padella",
        "no, cento grammi in meno",
        "no, siamo in quattro",
    ],
)
def test_a_refusal_that_is_only_partly_understood_drops_the_question(scene, words):
    scene.say(*MILK)
    assert scene.say(words) == "Allora niente."
    scene.say("va bene", "sì")
    assert scene.settle() == []


def test_a_cook_who_missed_the_question_or_has_no_answer_hears_it_again(scene):
    question = scene.say(*MILK)
    assert scene.say("non ho capito") == question
    scene.say(*SALT)
    assert scene.say("non lo so") == "Non ho capito. Dove?"


@pytest.mark.parametrize("order", ["accendere(forno)", "tagliare(pane)"])
def test_a_yes_that_may_answer_someone_else_neither_heats_nor_cuts(scene, order):
    question = scene.say("fai così", order, "ask")
    scene.say("vuoi un caffè?")
    assert (scene.say(*YES), scene.settle()) == (question, [])
    scene.say(*YES)
    assert scene.settle() == [order]


def test_a_bare_name_answers_and_is_no_order_of_its_own(scene):
    scene.say("lava", "lavare(#)")
    assert scene.say("mele", "*prendere*(mele)") == "Lavo le mele?"
    scene.say("sì", "sì")
    assert scene.settle() == ["lavare(mele)"]


@pytest.mark.parametrize(
    ("asked", "then", "reply"),
    [
        ("accendere(forno)", "prendere(sale)", "Rinuncio ad accendere il forno. Prendo il sale."),
        ("accendere(forno)", "accendere(forno, 180 gradi)", "Accendo il forno a 180 gradi."),
        ("lavare(riso)", "prendere(sale)", "Prendo il sale."),
    ],
)
def test_it_tells_when_a_question_about_heat_is_passed_over(scene, asked, then, reply):
    scene.say("fai così", asked, "ask")
    assert scene.say("fai cosà", then) == reply


WORDS = "no sì anzi , e di d' un una la nella con per a zero tre 200 1/2 mezzo grammi ore gradi po' sale"


@settings(max_examples=200, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.sampled_from(
        [SALT[1], MILK[1], "prendere(#)", "aspettare(#)", "cuocere(2, uova, 90 gradi, 3 minuti)"]
    ),
    st.lists(st.sampled_from(WORDS.split()), max_size=6).map(" ".join) | st.text(max_size=20),
)
def test_any_reply_leaves_a_question_or_commands_that_the_arm_takes(stage, order, text):
    scene = stage()
    scene.say("fai così", order, "ask")
    scene.say(text)
    assert scene.state != "asking" or any(sentence.endswith("?") for sentence in scene.said)
    assert not any("#" in command for command in scene.settle())
