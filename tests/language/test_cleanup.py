from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import robot.training
from robot.evaluation.labelled import read_dialogues
from robot.language.cleanup import clean
from robot.training.alignment import Example, align_dialogue


@pytest.mark.parametrize(
    ("heard", "cleaned"),
    [
        ("  prendi \t le\nuova ", "prendi le uova"),
        ("[Musica] prendi <unk> le uova (risate) ♪", "prendi le uova"),
        ("[musica].", ""),
        ("Ehm, taglia, ehm, le mele, per favore.", "taglia, le mele."),
        ("Allora, gira la frittata, ecco.", "gira la frittata."),
        ("Sì, grazie.", "Sì."),
        ("metti il metti il sale nella nella pentola", "metti il sale nella pentola"),
        ("lava le zuc- zucchine", "lava le zucchine"),
        ("un pò di 'sto sale", "un po' di questo sale"),
    ],
)
def test_it_tidies(heard, cleaned):
    assert clean(heard) == cleaned


@pytest.mark.parametrize(
    "text",
    [
        "Grazie.",
        "versa l'olio d'oliva piano piano",
        "duecento, anzi, no, trecento grammi",
        "Non salare!",
        "mettila nella",
        "stendi a 4 mm",
        "1,5 kg di cous cous (quello fine), sale q.b.",
        "immergile a una a una",
        "senti se è cotto",
        "pepe a piacere",
        "sale, scusa, zucchero",
        "venti venti",
    ],
)
def test_it_keeps_what_carries_meaning(text):
    assert clean(text) == text


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from("non no anzi la la di ehm grazie allora 200 , . sale [musica] eh".split()), max_size=9
    )
)
def test_it_never_loses_a_negation_a_number_or_a_thing(words):
    kept = clean(" ".join(words)).replace(",", " ").replace(".", " ").split()
    vital = {"non", "no", "anzi", "200", "sale"}
    assert set(kept) & vital == set(words) & vital


def test_the_corpus_reads_the_same_after_it():
    changed = 0
    for path in (Path(robot.training.__file__).parent / "corpus").glob("*.tsv"):
        for rows in read_dialogues(path):
            if any(clean(row.utterance) != row.utterance for row in rows):
                changed += 1
                before = align_dialogue((row.utterance, row.label) for row in rows)
                after = align_dialogue((clean(row.utterance), row.label) for row in rows)
                for row, old, new in zip(rows, before, after, strict=True):
                    if isinstance(old, Example):
                        assert isinstance(new, Example), row.utterance
                        assert str(new.reading) == str(old.reading)
    assert changed > 50
