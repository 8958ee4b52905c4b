"""Nothing in users' text or file names reaches a terminal or a log as a control."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from robot.printable import printable
from tests.rigs.service import Service, aiutocuoco, write_config

# It sets the title, and clears the screen in its 8-bit form: click strips neither from a pipe.
NASTY = "\x1b]0;x\x07\x9b2J\u202e"
CONTROLS = re.compile("[\x1b\x07\x9b\u202e]")


@settings(derandomize=True, database=None)
@given(st.text())
def test_json_keeps_its_meaning(text):
    assert json.loads(printable(json.dumps(text, ensure_ascii=False))) == text


def test_ordinary_text_is_untouched():
    assert printable("caffè ½\t👩‍🍳\n") == "caffè ½\t👩‍🍳\n"


@pytest.mark.parametrize(
    "arguments",
    [
        ["evaluate", "FILE", "--errors"],
        ["evaluate", "FILE", "--errors", "--json"],
        ["evaluate", f"missing{NASTY}\udcff.tsv"],
        ["parse", "--audio"],
        ["parse", "--config", "FILE"],
        ["parse", f"--{NASTY}", NASTY],
        ["arm"],
        ["doctor", "--seconds", "1", "--port", NASTY],
    ],
    ids=ascii,
)
def test_a_command_shows_them_as_escapes(tmp_path, arguments):
    # A miss, a tag, and a warning that names the file.
    (path := tmp_path / f"set{NASTY}.tsv").write_text(f"lava {NASTY}\tstop\t{NASTY}\nciao\n", "utf-8")
    result = aiutocuoco(*(path if a == "FILE" else a for a in arguments), input=f"lavare(a{NASTY}a, #)\n")
    shown = result.stdout + result.stderr
    assert re.search(r"\\(u00|x)1b", shown) and not CONTROLS.search(shown)
    assert "unexpected" not in shown


def test_so_do_the_journal_and_the_status(tmp_path):
    with Service("--config", write_config(tmp_path, models={"folder": NASTY}), systemd=True) as service:
        service.until(lambda: service.errors and any("Waiting" in n for n in service.notices), "the wait")
    for shown in ("".join(service.errors), "".join(service.notices)):
        assert "\\u001b" in shown and not CONTROLS.search(shown)
