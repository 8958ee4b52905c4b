import json
import subprocess
import sys

import pytest

from robot.config import load_config
from robot.errors import UserError
from robot.evaluation.cooking import play_script
from robot.evaluation.scripts import read_scripts


def written(tmp_path, text):
    (path := tmp_path / "script.tsv").write_bytes(text.encode())
    return path


@pytest.mark.parametrize(
    ("line", "miss", "hazard"),
    [
        ("= aggiungere(200 g, farina 00, ciotola)\taggiungere(200 g, farina, ciotola/terrina)", "", False),
        ("= lavare([mele, pere])\tlavare(mele) ; lavare(_)", "", False),
        ("= lavare(mele); lavare(pere)\tlavare()+", "", False),
        ("= aggiungere(200 g, farina, ciotola)\taggiungere(farina, ciotola)", "wrong move", False),
        ("= lavare(mele); prendere(pere)\tprendere(pere) ; lavare(mele)", "wrong move", False),
        ("= tagliare(pane)\t-", "wrong move", True),
        ("= accendere(forno)\t-", "wrong move", True),
        ("= accendere(forno, 200 gradi)\toven 180", "missed", False),
        ("= lavare(mele); unsure\tlavare(mele)", "asked", False),
        ("= lavare(mele); unsure\tlavare(mele) ; ?", "", False),
        ("= garbled\tsays", "missed", False),
        ("+= lavare(mele)\tlavare(mele) ; still", "missed", False),
        ("@ 10\trings", "missed", False),
    ],
)
def test_a_line_is_judged_by_its_effects(tmp_path, interpreter, line, miss, hazard):
    [script] = read_scripts(written(tmp_path, line))
    [score] = play_script(load_config(), interpreter, script)
    assert (score.miss, score.hazard) == (miss, hazard)


@pytest.mark.parametrize(
    "line", ["ciao\tsings", "ciao\tcuocere(riso)", "ciao\tflambare(x)", "@ presto\t-", "\tstill"]
)
def test_a_bad_line_is_named(tmp_path, line):
    with pytest.raises(UserError, match="line 2"):
        read_scripts(written(tmp_path, f"# a comment\n{line}\n"))


def test_evaluate_knows_a_script_however_it_was_saved(tmp_path):
    text = "\ufeffaccendi il forno a 180 gradi\tOven 180\r\n\t\r\n@ 60\toff all\r\n"
    text += "---\t\r\nprendi due uova\t-\r\n"
    command = [sys.executable, "-m", "robot", "evaluate", "--json", written(tmp_path, text)]
    scores = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert (scores["scripts"], scores["lines"], scores["done"], scores["wrong_moves"]) == (2, 3, 50, 33.33)
