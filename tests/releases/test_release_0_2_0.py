"""What users stored with 0.2.0 opens whole. `0.2.0/` holds that release's config.yaml, a folder that its
recorder wrote, and settings and labels written from its docs. None of them is ever to be edited."""

import re
from pathlib import Path

import pytest
import soundfile
import yaml

from robot.audio.files import read_clip
from robot.config import load_config
from robot.evaluation.gold import plain_label
from robot.evaluation.labelled import read_dialogues
from robot.language.transcript import Transcript
from robot.training.importing import read_data

STORED = Path(__file__).parent / "0.2.0"
RECORDED = STORED / "recordings/labels.tsv"


@pytest.mark.parametrize("name", ["config.yaml", "own.yaml"])
def test_every_setting_keeps_its_value(name):
    config = load_config(STORED / name)
    for section, settings in yaml.safe_load((STORED / name).read_bytes()).items():
        for key, value in settings.items():
            # Paths and the kitchen are tested below. The recogniser may be chosen anew by a later release.
            if section not in ("kitchen", "recogniser") and key != "folder":
                assert getattr(getattr(config, section), key) == value, f"{section}.{key}"


def test_the_kitchen_and_the_choice_of_vosk_are_kept():
    config = load_config(STORED / "own.yaml")
    shelves = config.kitchen.ingredients | config.kitchen.vessels | config.kitchen.tools
    assert [item.number for item in shelves.values()] == [1, 2, None, 20, 21, 22, 30]
    assert list(shelves["parmigiano"].synonyms) == ["grana"]
    assert (config.recogniser.engine, config.recogniser.threads) == ("vosk", 2)
    assert config.recording.folder == RECORDED.parent


@pytest.mark.parametrize(
    ("data_home", "expected"),
    [("/data", "/data"), ("", "/home/cook/.local/share"), (None, "/home/cook/.local/share")],
)
def test_the_models_stay_where_they_were(monkeypatch, data_home, expected):
    monkeypatch.setenv("HOME", "/home/cook")
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    if data_home is not None:
        monkeypatch.setenv("XDG_DATA_HOME", data_home)
    for config in (load_config(STORED / "config.yaml"), load_config()):
        assert config.models.folder == Path(expected, "aiutocuoco/models")
    assert load_config(STORED / "own.yaml").models.folder == Path(expected, "cucina")


def test_a_labelled_file_is_scored_and_learnt_from_whole():
    path = STORED / "labelled.tsv"
    assert [[plain_label(row, path) for row in rows] for rows in read_dialogues(path)] == [
        [
            "prendere(2, porri)",
            "tagliare(*porri*)",
            "aggiungere(sale, *porri*/*[ingredienti]*)",
            "mescolare(uova, frusta)",
            "mescolare(pasta) | girare(pasta)",
        ],
        ["-", "-", "stop"],
    ]
    imported = read_data(path, pytest.fail)
    assert (imported.used, imported.faults) == (8, ())


def test_recordings_are_read_to_the_last_sample_and_learnt_from():
    heard = dict(re.findall(r"(\S+\.flac)\t.*\theard: (.*)", RECORDED.read_text("utf-8")))

    def transcribe(path):
        """The words are those that 0.2.0 noted, since recognition is tested elsewhere."""
        assert len(read_clip(path)) >= soundfile.info(path).frames > 16_000
        return Transcript.typed(heard.pop(path.name))

    imported = read_data(RECORDED, transcribe)
    assert (imported.used, imported.faults, heard) == (2, (), {})
    assert [line.clauses[0].head for line in imported.dialogues[0]] == ["mettere", "aggiungere"]
