from collections import Counter
from random import Random

import pytest

from robot.language.clauses import REQUESTS, TIMINGS
from robot.language.meaning_notation import write_value
from robot.language.symbols import Use
from robot.training import data
from robot.training.alignment import align_dialogue
from robot.training.grafting import Grafter
from robot.training.outside_text import OutsideText, read_outside_text
from robot.training.rewriting import examples


def test_every_request_and_timing_is_taught_and_nearly_all_of_it_aligns():
    rng = Random(3)
    graft = Grafter(OutsideText(), rng)
    dialogues = [graft(data.generated(rng)) for _ in range(400)]
    aligned = [example for dialogue in dialogues for example in examples(dialogue)]
    assert len(aligned) > 0.96 * sum(map(len, dialogues))
    steps = Counter(step for example in aligned for step in example.steps)
    assert [name for name in (*REQUESTS, *TIMINGS, "by", "for", "of") if not steps[name]] == []
    assert sum(Use.LEFT in example.uses.values() for example in aligned) > 50


@pytest.mark.parametrize(
    ("utterance", "annotation", "meaning"),
    [
        (
            "spegni il forno fra un'ora",
            "spegnere:spegni(o=forno, after=un'ora)",
            "after(60 minuti) spegnere(forno)",
        ),
        (
            "alza il forno di venti gradi",
            "alzare:alza(o=forno, by=venti gradi)",
            "relative alzare(forno, 20 gradi)",
        ),
        ("togli due minuti al riso", "less(d=due minuti, o=riso)", "moretime(-2 minuti, name=riso)"),
        ("non girarlo più", "drop:girarlo()", "drop(verb=girare)"),
        ("no, cento grammi", "fix(q=cento grammi)", "reply(amount=100 g, corrects)"),
        ("dal frigo", "?place ; answer(p=frigo)", "reply(things=frigo, slot=place, marked, source)"),
        ("Anna, taglia il pane", "other() ; tagliare:taglia(o=pane)", ""),
        ("taglia il pane fra qualche minuto", "tagliare:taglia(o=pane, after=qualche minuto)", ""),
    ],
)
def test_an_annotation_becomes_typed_values(utterance, annotation, meaning):
    [example] = align_dialogue([(utterance, annotation)])
    assert "; ".join(map(write_value, example.reading.intents)) == meaning


def test_each_word_of_an_order_is_read_idle_or_left():
    [example] = align_dialogue(
        [("ora lava tutto tranne i funghi", "lavare:lava(o=tutto) ; !left(tranne i funghi)")]
    )
    assert list(example.uses.values()) == [Use.IDLE, Use.READ, Use.READ, Use.LEFT, Use.LEFT, Use.LEFT]


def test_rules_label_outside_text(tmp_path):
    requests, prose = tmp_path / "requests.txt", tmp_path / "prose.txt"
    requests.write_text("svegliami fra venti minuti\nche tempo fa a bari\nspegni subito il forno\n")
    prose.write_text(
        "Questo piatto è buono assai e piace a molti nel mio paese.\n\n"
        "Tritate ogni cosa assai fine colla lunetta, fuorché il sedano, e salate.\n"
    )
    text = read_outside_text(requests, prose)
    assert [line.clauses[0].head for line in text.requests] == ["timer", "talk"]
    assert [line.text.split()[0] for line in text.remarks] == ["questo"]
    assert text.qualifiers == ("fuorché il sedano",)
