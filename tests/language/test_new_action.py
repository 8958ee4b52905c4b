"""The steps of "Adding an action" in docs/commands.md, taken on a copy of the source."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from firmware_bridge.actions import Action

ROOT = Path(__file__).parents[2]
FRAME = "== flambare\n900 | flambare | o - fruit +object |\n"
FOLLOW = """
from random import Random

from firmware_bridge import Action, Command, Thing, VirtualLink, c_header
from robot.italian.verbs import first_person
from robot.language.notation import read_notation
from robot.language.parser import Parser
from robot.language.symbols import SYMBOLS
from robot.training.alignment import align_dialogue
from robot.training.grammar import generate

typed = read_notation("flambare(banane, rum)")
assert typed.hazardous and typed.commands[0].tool.names == ("rum",)

[taught] = align_dialogue([("fiammeggiale col rum", "flambare:fiammeggiale(o=#, t=rum)")])
assert "flambare" in taught.steps and "flambare" in SYMBOLS.actions
assert taught.reading.commands[0].missing() == ("object",)
assert first_person(taught.reading.commands[0].lemma) == "fiammeggio"
assert any("flambare:" in label for seed in range(5) for _, label in generate(Random(seed)))

assert str(Parser().parse("taglia la cipolla")) == "tagliare(cipolla)"

assert f"AC_FLAMBARE = {Action.FLAMBARE:d}," in c_header.render()
link, order = VirtualLink(on_event=lambda event: None), Command(Action.FLAMBARE, (Thing("banane"),))
link.send(order)
assert list(link.ran) == [order]
"""


def test_one_row_and_its_sentences_reach_from_the_parser_to_the_arm(tmp_path):
    for package in ("robot", "firmware_bridge"):
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("corpus"))
    for name in ("config.yaml", "models"):
        (tmp_path / name).symlink_to(ROOT / name)
    row = re.search(r"FLAMBARE = .*", (ROOT / "docs/commands.md").read_text("utf-8"))[0]
    assert f"= {max(Action) + 1}," in row
    table = tmp_path / "firmware_bridge/actions.py"
    table.write_text(table.read_text("utf-8").replace("    # fmt: on", f"    {row}\n    # fmt: on"), "utf-8")
    with (tmp_path / "robot/training/grammar/frames.txt").open("a") as frames:
        frames.write(FRAME)
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    subprocess.run([sys.executable, "-c", FOLLOW], cwd=tmp_path, env=environment, check=True)


def test_the_docs_list_every_action_of_the_table():
    actions = (ROOT / "docs/commands.md").read_text("utf-8").split("## Actions")[1].split("## Arguments")[0]
    cells = " ".join(re.findall(r"^\| (`.*?) \|", actions, re.MULTILINE))
    assert re.findall(r"\w+", cells) == [action.word for action in Action]
