import json

import pytest

from robot.errors import UserError
from robot.language.commands import ACTIONS
from robot.language.parser import Parser
from robot.language.symbols import SYMBOLS
from robot.paths import SHIPPED_MODELS

SHIPPED = SHIPPED_MODELS / "parser"
REFUSAL = "does not fit this version .*: rebuild it with `aiutocuoco train`$"


@pytest.fixture
def folder(tmp_path):
    """As 0.2.0 left a trained parser: with no symbols."""
    for name in ("encoder.onnx", "decoder.onnx", "tokenizer.json"):
        (tmp_path / name).symlink_to(SHIPPED / name)
    return tmp_path


def test_a_parser_works_beside_a_table_with_more_actions():
    parser = Parser()
    assert set(parser.actions) <= set(ACTIONS)
    assert str(parser.parse("taglia la cipolla con il coltello")) == "tagliare(cipolla, coltello)"


def test_a_parser_trained_with_0_2_0_is_refused_with_the_command(folder):
    with pytest.raises(UserError, match=REFUSAL):
        Parser(folder)


@pytest.mark.parametrize(
    ("key", "old", "new", "cause"),
    [
        ("outputs", "lavare", ["flambare"], "'flambare', which is unknown"),
        ("outputs", "JOIN", [], "never learnt 'JOIN'"),
        ("outputs", "lavare", [], "another network's"),
        ("word_kinds", "tool", [], "another layout"),
    ],
)
def test_symbols_that_do_not_fit_are_refused(folder, key, old, new, cause):
    stored = json.loads((SHIPPED / "symbols.json").read_bytes())
    at = stored[key].index(old)
    stored[key][at : at + 1] = new
    (folder / "symbols.json").write_text(json.dumps(stored))
    with pytest.raises(UserError, match=REFUSAL) as refusal:
        Parser(folder)
    assert cause in str(refusal.value)


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"outputs": 3}', '{"outputs": [[]], "word_kinds": []}'])
def test_damaged_symbols_are_refused(folder, text):
    (folder / "symbols.json").write_text(text)
    with pytest.raises(UserError, match=REFUSAL):
        Parser(folder)


def test_symbols_are_read_as_they_were_saved(tmp_path):
    SYMBOLS.save(tmp_path)
    assert SYMBOLS.load(tmp_path).names == SYMBOLS.names
