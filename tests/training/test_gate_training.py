from dataclasses import replace

import numpy as np
import pytest

from robot.italian.words import Sentence
from robot.language.gate import gate_inputs
from robot.language.sentence_vectors import SentenceVectors
from robot.paths import SHIPPED_MODELS
from robot.store.sessions import open_session
from robot.training.gate.classifier import Classifier, Item, Label, d_scores, unambiguous


def test_d_counts_a_false_accept_of_the_wrong_meaning_three_times():
    cells = [(True, Label.CORRECT, 8000), (False, Label.CORRECT, 2000), (False, Label.WRONG_MEANING, 6000)]
    cells += [(True, Label.WRONG_LANGUAGE, 1000), (True, Label.WRONG_MEANING, 1000)]
    accepted, labels = (np.repeat([cell[i] for cell in cells], [cell[2] for cell in cells]) for i in (0, 1))
    assert d_scores(accepted, labels) == pytest.approx((0.6 / 0.2, 6**0.5), rel=1e-3)


def test_duplicates_are_counted_and_items_with_divided_labels_are_dropped():
    good, either = Item("a", "b", Label.CORRECT, 0), Item("a", "c", Label.CORRECT, 0)
    dissent = [replace(item, label=Label.WRONG_MEANING) for item in (good, either)]
    assert unambiguous([*dissent, *[good] * 5, either]) == [replace(good, count=5)]


def test_it_learns_any_table_and_gives_the_same_odds_in_onnx(tmp_path):
    replies = {"lava": Label.CORRECT, "musica": Label.WRONG_LANGUAGE, "ieri": Label.WRONG_MEANING}
    items = [
        Item(f"lavare {n}", f"{word} {n}", label, n) for n in range(150) for word, label in replies.items()
    ]
    classifier = Classifier(items, SentenceVectors.load(SHIPPED_MODELS / "gate"), threshold=0.5)
    new = [Item("lavare 999", f"{word} 999", label, 0) for word, label in replies.items()]
    chances = classifier.chance_correct(new)
    assert list(chances > 0.5) == [True, False, False]
    classifier.save(tmp_path)
    row = gate_inputs(SentenceVectors.load(tmp_path), Sentence(new[0].prompt), Sentence(new[0].response), [])
    odds = open_session(tmp_path / "gate.onnx").run(None, {"inputs": row[None]})[0]
    assert odds[0, Label.CORRECT] == pytest.approx(chances[0], abs=1e-4)
