import pytest

from firmware_bridge.actions import Action
from robot.italian.cries import find_cry, without_stop_words
from robot.italian.verbs import first_person, inflect, lemma_of, says_switch_on, takes_place
from robot.language.commands import Command, Phrase


@pytest.mark.parametrize(
    ("lemma", "form", "clitic", "word"),
    [
        ("tagliare", "noi", "le", "tagliamole"),
        ("mantecare", "lei", "lo", "lo mantechi"),
        ("unire", "tu", "vi", "uniscivi"),
        ("coprire", "tu", "la", "coprila"),
        ("ridurre", "infinitive", "le", "ridurle"),
        ("riporre", "they", "", "ripongono"),
        ("togliere", "participle-a", "", "tolta"),
        ("cuocere", "lei", "", "cuocia"),
        ("fare", "tu", "me la", "fammela"),
        ("dare", "tu", "gli", "dagli"),
        ("mettere", "wish", "ce lo", "ce lo mettessi"),
    ],
)
def test_verbs_are_conjugated(lemma, form, clitic, word):
    assert inflect(lemma, form, clitic) == word


@pytest.mark.parametrize(
    ("action", "said", "spoken"),
    [
        ("separare", "scolatela", "scolo"),
        ("aggiungere", "versaci", "verso"),
        ("aggiungere", "metticelo", "metto"),
        ("mettere", "riponili", "ripongo"),
        ("togliere", "estrai", "estraggo"),
        ("togliere", "tolga", "tolgo"),
        ("prendere", "tira", "tiro fuori"),
        ("lavare", "pulite", "pulisco"),
        ("foderare", "rivesti", "rivesto"),
        ("cuocere", "sciogliere", "sciolgo"),
        ("mescolare", "girata", "giro"),
        ("spegnere", "spegnilo", "spengo"),
        ("scartare", "butta", "butto via"),
        # These verbs would say something else of the action's object.
        ("coprire", "metti", "copro"),
        ("spegnere", "chiudi", "spengo"),
        ("prendere", "passami", "prendo"),
        ("aggiungere", "sala", "aggiungo"),
        ("tagliare", "", "taglio"),
        ("tagliare", "taia", "taglio"),
        ("aspettare", "aspetta", "attendo"),
    ],
)
def test_it_answers_in_the_cooks_own_verb_where_that_fits(action, said, spoken):
    assert first_person(Command(action, said).lemma) == spoken


@pytest.mark.parametrize(
    ("place", "lemma"),
    [
        (Phrase(("insalata",)), "condire"),
        (Phrase(("insalata",), implied=True), "condire"),
        (Phrase(("ciotola",), implied=True), "aggiungere"),
        (None, "aggiungere"),
    ],
)
def test_a_verb_that_takes_the_place_needs_one_that_it_can_take(place, lemma):
    assert Command("aggiungere", "condisci", object=Phrase(("olio",)), place=place).lemma == lemma
    assert takes_place(lemma) == (lemma == "condire")


@pytest.mark.parametrize("action", Action, ids=lambda action: action.word)
def test_each_verb_of_the_table_is_found_again_and_is_safe_to_say(action):
    for lemma in action.verbs:
        assert lemma_of(inflect(lemma.split()[0], "voi", "lo"), action.verbs) == lemma
        for spoken in (lemma, first_person(lemma)):
            assert without_stop_words(spoken) == spoken and not find_cry(spoken.split())


def test_each_verb_for_switching_on_says_so():
    assert all(says_switch_on(inflect(lemma, "tu")) for lemma in Action.ACCENDERE.verbs)
    assert not says_switch_on("apri")
