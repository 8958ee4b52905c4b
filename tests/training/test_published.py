import random

import pytest
import torch
from tokenizers import Tokenizer, models

from robot.evaluation.gold import to_notation
from robot.evaluation.scores import score_line
from robot.italian.words import split_words
from robot.language.transcript import Transcript
from robot.training.embeddings import DIMENSIONS, WordVectors, nearest_neighbours
from robot.training.published.convolutional import Convolutional
from robot.training.published.memory_pointer import MemoryPointer
from robot.training.published.rows import ROWS, Trainer, untrained
from robot.training.published.sequences import SYMBOLS, pairs, read_tokens
from robot.training.published.table import PublishedListener
from robot.training.rewriting import read_line

RECIPE = [
    ("taglia la cipolla", "tagliare:taglia(o=cipolla)"),
    ("mettila nell'olio d'oliva", "aggiungere:mettila(o=*cipolla, p=olio d'oliva)"),
    ("che profumo!", "!talk"),
    ("due etti di riso in pentola", "aggiungere:(q=due etti, o=riso, p=pentola)"),
    ("lava mele e pere, poi mescola", "lavare:lava(o=mele & pere) ; mescolare:mescola(o=*@)"),
    ("fermo", "stop"),
]


@pytest.fixture(scope="module")
def vectors():
    """Letters for pieces, with random vectors, so that nothing is downloaded."""
    letters = {letter: i for i, letter in enumerate("?#$'abcdefghijklmnopqrstuvwxyz")}
    pieces = torch.randn(len(letters), DIMENSIONS, generator=torch.Generator().manual_seed(0))
    return WordVectors(Tokenizer(models.BPE(letters, [], unk_token="?")), pieces)


def as_pairs(*dialogues, banned=()):
    return list(pairs(([read_line(*line) for line in lines] for lines in dialogues), banned))


def trained(kind, examples, vectors, steps):
    torch.manual_seed(0)
    network = untrained(kind, examples, vectors)
    network.fit(examples, steps, random.Random(0), "test", kind.RATE)
    return network


def test_the_source_is_four_utterances_with_elisions_written_out():
    assert " ".join(as_pairs(RECIPE)[4].source) == (
        "mettila nello olio di oliva # che profumo # due etti di riso in pentola # "
        "lava mele e pere , poi mescola $"
    )


def test_held_out_and_broken_lines_are_not_trained_on():
    lines = [*RECIPE[:3], ("lava il", "lavare:lava(o=riso)")]
    assert as_pairs(lines, banned={"che profumo"}) == as_pairs(RECIPE[:2])


def test_any_row_of_tokens_gives_a_reading_that_can_be_scored():
    rng, said = random.Random(0), tuple(split_words("un po' d'olio, (200 g) # e poi"))
    for _ in range(500):
        tokens = [rng.choice(rng.choice([SYMBOLS, (*said, "#", "$")])) for _ in range(rng.randrange(20))]
        assert score_line("stop", str(read_tokens(tokens, said))).utterances == 1


@pytest.mark.parametrize("kind", [MemoryPointer, Convolutional])
def test_each_system_learns_a_recipe_by_heart(kind, vectors):
    listener = PublishedListener(trained(kind, as_pairs(RECIPE) * 3, vectors, 90))
    for utterance, annotation in RECIPE:
        assert str(listener.understand(Transcript.typed(utterance))[0]) == to_notation(
            annotation.replace(":(", ":metti(")
        )


def test_the_pointer_copies_a_word_that_it_has_never_seen(vectors):
    foods = ["riso", "pane", "mela", "pera", "uva", "tonno", "aglio", "porro"]
    examples = as_pairs(*([(f"taglia il {food}", f"tagliare:taglia(o={food})")] for food in foods))
    network = trained(MemoryPointer, examples, vectors, 40)
    assert "topinambur" not in network.vocabulary.tokens
    assert (
        str(PublishedListener(network).understand(Transcript.typed("taglia il topinambur"))[0])
        == "tagliare(topinambur)"
    )


def test_a_saved_row_is_loaded_and_not_trained_again(vectors, tmp_path):
    fine_tuned = next(row for row in ROWS if row.start)
    first = Trainer(2, 0, tmp_path, vectors).network(fine_tuned)
    written = {path: path.stat().st_mtime_ns for path in tmp_path.iterdir()}
    second = Trainer(2, 0, tmp_path, vectors).network(fine_tuned)
    assert len(written) == 2  # and the row that it started from
    assert {path: path.stat().st_mtime_ns for path in tmp_path.iterdir()} == written
    torch.testing.assert_close(second.state_dict(), first.state_dict())


def test_a_word_has_five_neighbours_and_is_not_one_of_them(vectors):
    found = nearest_neighbours(
        ["cipolla", "cipolle", "uva", "tonno", "pane", "riso", "burro", "200", ","], vectors
    )
    assert found["cipolla"][0] == "cipolle"
    assert "200" not in found
    assert all(len(set(others) - {word}) == 5 for word, others in found.items())


def test_they_keep_to_the_actions_that_they_had():
    lines = [
        read_line("lega l'arrosto", "legare:lega(o=arrosto)"),
        read_line("lavalo", "lavare:lavalo(o=*arrosto)"),
    ]
    assert [pair.target[0] for pair in pairs([lines])] == ["LAVARE"]
    assert "ASPETTARE" in SYMBOLS and "LEGARE" not in SYMBOLS
