import pytest

from firmware_bridge import Action, Result, Thing
from robot.errors import UserError
from robot.italian.things import is_vessel

KITCHEN = """
kitchen:
  ingredients:
    uova: 1
    zucchina: 2
    latte: {number: 3, synonyms: [latte intero]}
    parmigiano: {number: 4, synonyms: [Grana]}
    pesce: 5
    olio d'oliva: 6
    farina 00: 7
    sale:
  vessels: {ciotola grande: 20, ciotola piccola: 21, padella: 22}
  tools: {frusta: 30}
"""


@pytest.fixture
def listed(stage):
    return stage(KITCHEN)


def test_names_reach_the_arm_as_listed_with_their_numbers(listed):
    spoken = {
        "uovo": Thing("uova", 1),
        "zucchine": Thing("zucchina", 2),
        "zuchina": Thing("zucchina", 2),
        "grana": Thing("parmigiano", 4),
        "parmiciano": Thing("parmigiano", 4),
        "olio": Thing("olio d'oliva", 6),
        "olio di oliva": Thing("olio d'oliva", 6),
        "ciotole piccole": Thing("ciotola piccola", 21),
        "sale": Thing("sale"),
    }
    for name in spoken:
        listed.say("prendi", f"prendere({name}, frigo)")
    assert listed.settle() == [f"prendere({name}, frigo)" for name in spoken]
    assert [command.objects[0] for command in listed.arm.ran] == list(spoken.values())
    assert {"robot", "grana", "frusta"} <= set(listed.conversation.expected_words())


@pytest.mark.parametrize(
    ("name", "question", "reply", "number"),
    [
        ("ciotola", "Intendi la ciotola grande o la ciotola piccola?", ("quella piccola",), 21),
        ("ciotola", "Intendi la ciotola grande o la ciotola piccola?", ("la prima",), 20),
        ("latte di cocco", "Intendi il latte?", ("sì", "sì"), 3),
        ("farina 0", "Intendi la farina 00?", ("sì", "sì"), 7),
        ("tofu", "Non conosco il tofu. Che cosa intendi?", ("il grana",), 4),
    ],
)
def test_an_unknown_or_ambiguous_name_is_asked_about(listed, name, question, reply, number):
    assert listed.say("prendi", f"prendere({name})") == question
    assert listed.settle() == []
    listed.say(*reply)
    listed.settle()
    assert [command.objects[0].number for command in listed.arm.ran] == [number]


def test_a_name_in_place_of_the_one_that_was_offered_is_taken(listed):
    assert listed.say("prendi", "prendere(pesca)") == "Intendi il pesce?"
    assert listed.say("no, le zucchine").startswith("Prendo le zucchine")
    listed.say("sì", "sì")
    listed.settle()
    assert [command.objects[0].number for command in listed.arm.ran] == [2]


def test_turning_heat_off_never_waits_on_a_name(listed):
    listed.say("spegni il sugo", "spegnere(sugo)")
    assert listed.settle() == ["spegnere(sugo)"]


def test_an_empty_list_lets_any_name_of_its_kind_pass(stage):
    scene = stage("kitchen: {vessels: {padella: 1}}")
    assert scene.say("metti", "aggiungere(tofu, padella)") == "Aggiungo il tofu nella padella."
    assert scene.say("metti", "aggiungere(tofu, teglia)").startswith("Non conosco la teglia.")


def test_the_mixture_reaches_the_arm_as_its_vessel(listed):
    listed.say("a", "[aprire(2, uova, ciotola grande), mescolare(*[ingredienti]*, frusta)]")
    listed.say("b", "aggiungere(latte, *[ingredienti]*)")
    listed.say("c", "aggiungere(sale, padella)")
    listed.say("d", "aggiungere(*[ingredienti]*, padella)")
    assert listed.settle()[1] == "mescolare(*[ingredienti]*, frusta)"
    bowl, ran = (Thing("ciotola grande", 20),), listed.arm.ran
    assert (ran[1].objects, ran[2].places, ran[4].objects) == (bowl, bowl, bowl)
    assert listed.say("Cosa c'è nella padella?") == "Nella padella ho messo sale, uova e latte."
    assert listed.say("che cosa c'è nella ciotola grande") == "Nella ciotola grande non ho messo niente."


def test_with_nothing_worked_on_the_mixture_is_asked_about(scene):
    assert scene.say("mescola", "mescolare(*[ingredienti]*)") == "Che cosa mescolo?"
    scene.say("il sugo")
    assert scene.settle() == ["mescolare(sugo)"]


def test_contents_follow_what_the_arm_really_did(stage):
    scene = stage(motion_seconds=60)
    scene.say(
        "a", "[aggiungere([aglio, riso], pentola), aggiungere(brodo, *riso*), separare(aglio, pentola)]"
    )
    scene.settle()
    scene.say("b", "[aggiungere(vino, pentola), aggiungere(burro, pentola)]")
    scene.wait(0)
    scene.say("fermo", "stop")
    scene.settle()
    assert scene.say("cosa c'è dentro?") == "Nella pentola ho messo riso e brodo, e forse vino."


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("kitchen: {vessels: {padella: 1}, tools: {frusta: 1}}", "1 is given to two things"),
        ("kitchen: {vessels: {padella: zero}}", "kitchen.vessels.padella"),
        ("kitchen: {vessels: [padella]}", "kitchen.vessels"),
        ("dialogue: {name: r2}", "dialogue.name"),
    ],
)
def test_a_bad_setting_is_named(stage, settings, message):
    with pytest.raises(UserError, match=message):
        stage(settings)


@pytest.mark.parametrize(
    ("then", "question"),
    [
        ("[lavare(ciotola), mescolare(*[ingredienti]*)]", "Che cosa mescolo?"),
        ("aggiungere(*[ingredienti]*, ciotola)", "Che cosa aggiungo?"),
        ("aggiungere(*[ingredienti]*, riso)", "Che cosa aggiungo?"),
        ("mettere(*[ingredienti]*, ciotola)", "Che cosa metto?"),
    ],
)
def test_the_mixture_is_neither_a_washed_vessel_nor_put_into_itself(scene, then, question):
    scene.say("a", "aggiungere(riso, ciotola)")
    scene.settle()
    assert scene.say("b", then) == question


def test_a_mixture_that_is_gone_by_the_yes_is_asked_about(stage):
    scene = stage("dialogue: {question_seconds: 120}", motion_seconds=20)
    scene.arm.failures[Action.AGGIUNGERE] = Result.UNKNOWN_THING
    scene.say("a", "[lavare(ciotola), aggiungere(riso, ciotola)]")
    assert scene.say("b", "mescolare(*[ingredienti]*)", "ask") == "Mescolo il composto?"
    scene.settle()
    assert scene.say("sì", "sì") == "Che cosa mescolo?"


def test_it_can_ask_for_a_tool(scene):
    scene.say("copri", "coprire(pentola, *[ingredienti]*)")
    assert scene.said == ["Con che cosa?"]
    scene.say("con il coperchio")
    scene.say("sì", "sì")
    assert scene.settle() == ["coprire(pentola, coperchio)"]


@pytest.mark.parametrize("text", ["Togli la torta che ho messo nel forno", "togli quello che c'è nel forno"])
def test_an_order_with_a_relative_clause_is_no_question(scene, text):
    scene.say(text, "togliere(torta, forno)")
    assert scene.settle() == ["togliere(torta, forno)"]


def test_broccoli_are_no_jug():
    assert (is_vessel("brocca"), is_vessel("broccoli")) == (True, False)


def test_a_short_name_is_never_taken_for_another(stage):
    scene = stage("kitchen: {ingredients: {mele: 1}}")
    assert (scene.say("prendi il miele", "prendere(miele)"), scene.settle()) == ("Intendi le mele?", [])


def test_a_choice_that_sounds_like_talk_chooses_nothing(listed):
    listed.say("prendi", "prendere(ciotola)")
    assert (listed.say("ma prima"), listed.settle(), listed.state) == ("", [], "asking")


@pytest.mark.parametrize(
    "question",
    [
        "Cosa c'è nella ciotola adesso?",
        "cosa c'è ora nella ciotola",
        "che cosa hai già messo nella ciotola, finora?",
        "Nella ciotola, cosa c'è?",
        "cosa contiene la ciotola",
    ],
)
def test_ways_to_ask_what_is_in_a_vessel(scene, question):
    scene.say("a", "aggiungere(riso, ciotola)")
    scene.settle()
    assert scene.say(question) == "Nella ciotola ho messo riso."


def test_it_tells_what_it_put_in_the_oven_and_does_not_call_the_fridge_empty(scene):
    scene.say("a", "mettere(torta, forno)")
    scene.settle()
    assert scene.say("cosa c'è nel forno?") == "Nel forno ho messo torta."
    assert scene.say("cosa c'è nel frigo?") == "Non so che cosa c'è nel frigo."


@pytest.mark.parametrize("talk", ["cosa c'è in tv stasera", "cosa hai messo nella valigia di Anna?"])
def test_a_question_about_no_vessel_is_talk(scene, talk):
    assert (scene.say(talk), scene.named("heard")[0].private) == ("", True)
