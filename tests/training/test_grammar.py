import re
from collections import Counter
from random import Random

import pytest

from robot.language.annotation import AnnotationError
from robot.language.parser import Parser
from robot.training.alignment import align_dialogue
from robot.training.grammar import generate
from robot.training.grammar.discourse import ASIDE, Discourse, DrawnClause, Mark, UnfitError
from robot.training.grammar.frames import FRAMES, verb_synonyms
from robot.training.grammar.nouns import FOODS, TOOLS, VESSELS
from robot.training.grammar.phrases import PHRASES

NOUNS = {noun.text: noun for noun in FOODS + VESSELS + TOOLS}


@pytest.fixture(scope="module")
def dialogues():
    rng = Random(7)
    return [generate(rng) for _ in range(500)]


@pytest.fixture(scope="module")
def lines(dialogues):
    return [line for dialogue in dialogues for line in dialogue]


def test_the_seed_decides_the_dialogue():
    assert generate(Random(1)) == generate(Random(1)) != generate(Random(2))


def test_every_annotation_aligns_with_its_words_and_history(dialogues):
    for dialogue in dialogues:
        assert 4 <= len(dialogue) <= 20
        for line, result in zip(dialogue, align_dialogue(dialogue), strict=True):
            assert not isinstance(result, AnnotationError), (line, result)


def test_no_template_syntax_reaches_an_utterance(lines):
    assert [words for words, _ in lines if re.search(r"[][(){}<>|~*#=+_]|  ", words)] == []


def test_every_action_and_every_reason_to_do_nothing_is_taught(lines):
    heads = Counter(re.split("[:(]", part)[0] for _, label in lines for part in label.split(" ; "))
    reasons = {
        "!talk",
        "!negation",
        "!condition",
        "!unsupported",
        "stop",
        "riprendi",
        "ripeti",
        "sì",
        "no",
        "drop",
    }
    assert reasons <= set(heads)
    assert (
        set(heads) - reasons == {frame.action for frame in FRAMES} - {"unsupported"} >= set(Parser().actions)
    )
    assert min(heads.values()) >= 10
    assert 0.12 < sum(":" not in label or label.startswith("drop") for _, label in lines) / len(lines) < 0.22


@pytest.mark.parametrize(
    "feature", ["=#", "*@", "*fuoco", " + ", " & ", ":(", "k=", "!negation(", "!condition("]
)
def test_each_device_of_the_format_is_taught(lines, feature):
    assert any(feature in label for _, label in lines)


def test_an_enclitic_agrees_with_its_antecedent(lines):
    found = [
        match for _, label in lines for match in re.findall(r":\w+(?:te|r|mo)l([oaie])\(o=\*([^,)]+)", label)
    ]
    checked = [(vowel, NOUNS[name].ending) for vowel, name in found if name in NOUNS and name[-1] != "ò"]
    assert len(checked) > 10
    assert all(said == wanted for said, wanted in checked)


def test_every_slot_of_a_frame_has_a_phrase():
    assert {name for frame in FRAMES for name, _ in frame.slots} <= set(PHRASES)


def test_synonyms_keep_the_form_the_clitic_and_the_frame():
    assert "affettatele" in verb_synonyms("tagliare", "Tagliatele")
    assert "tagliatele" not in verb_synonyms("tagliare", "tagliatele")
    assert "insaporisci" in verb_synonyms("aggiungere", "condisci")
    assert "versa" not in verb_synonyms("aggiungere", "condisci")
    assert verb_synonyms("aggiungere", "sala") == verb_synonyms("tagliare", "canta") == []


def discourse_after(*history):
    discourse = Discourse()
    for action, slots in history:
        marks = tuple(Mark(role, name, NOUNS[name]) for role, name in slots.items())
        discourse.current.append(DrawnClause(action, "", marks))
        discourse.end_line()
    return discourse


@pytest.mark.parametrize(("lines_between", "place"), [(2, "padella"), (3, "carote")])
def test_the_vessel_is_forgotten_after_three_lines(lines_between, place):
    cutting = [("tagliare", {"o": "carote"})] * lines_between
    discourse = discourse_after(("aggiungere", {"o": "olio", "p": "padella"}), *cutting)
    assert [mark.text for mark in discourse.container("p")] == [place]


def test_an_empty_history_supplies_nothing():
    assert Discourse().container("p") == [Mark("p", "#")]


def test_a_nearer_noun_that_agrees_hides_a_farther_one():
    discourse = discourse_after(*(("lavare", {"o": name}) for name in ("carote", "porro", "zucchine")))
    assert discourse.antecedents("cut") == [(NOUNS["zucchine"],), (NOUNS["porro"],)]


def test_no_vessel_is_implied_from_words_that_were_not_obeyed():
    with pytest.raises(UnfitError):
        discourse_after((ASIDE, {"o": "olio", "p": "padella"})).container("p")
