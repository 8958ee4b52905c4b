from pathlib import Path

import pytest

import robot.training
from robot.training.check import faults

FILES = sorted((Path(robot.training.__file__).parent / "corpus").glob("*.tsv"))


def test_the_corpus_is_there():
    assert FILES


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_every_line_aligns(path):
    assert list(faults(path)) == []


def test_a_thing_that_was_not_said_is_found_out(tmp_path):
    path = tmp_path / "bad.tsv"
    path.write_text("lava il riso\tlavare:lava(o=riso)\nlava il farro\tlavare:lava(o=orzo)\n")
    (fault,) = faults(path)
    assert ":2: 'orzo'" in fault
