"""The cooking scripts in scripts/, played with the real parser and gate."""

import re
from pathlib import Path

import pytest

from robot.config import load_config
from robot.dialogue.states import diagram
from robot.evaluation.cooking import play_script
from robot.evaluation.scripts import read_scripts
from robot.language.meaning_notation import read_meaning, write_meaning

HERE = Path(__file__).parent
SCRIPTS = {
    f"{path.stem}:{script[0].number}": script
    for path in sorted(HERE.glob("scripts/*.tsv"))
    for script in read_scripts(path)
}


@pytest.mark.parametrize("script", SCRIPTS)
def test_every_line_comes_out_right(interpreter, script):
    scores = play_script(load_config(), interpreter, SCRIPTS[script])
    assert [(score.line.text, score.seen) for score in scores if not score.right] == []


def test_the_docs_show_the_table_of_states():
    assert diagram() in (HERE.parents[1] / "docs/conversation.md").read_text("utf-8")


def test_every_meaning_in_the_docs_is_read_and_written_back():
    rows = (HERE.parents[1] / "docs/chat.md").read_text("utf-8").partition("type `=` and")[2]
    meanings = [read_meaning(line) for line in re.findall(r"`([^`]*\([^`]*)`", rows)]
    assert len(meanings) > 15
    assert [read_meaning(write_meaning(meaning)) for meaning in meanings] == meanings
