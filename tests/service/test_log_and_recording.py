import json
import re

import pytest

from robot.app.reader import Reader
from robot.config import load_config
from robot.training.importing import read_data
from tests.rigs.service import ORDER, ORDERED, STOP, TALK, aiutocuoco, write_config, write_speech


def run(folder, places, **recording):
    config = write_config(folder, recording={"folder": "kept", **recording})
    result = aiutocuoco("run", "--config", config, "--input", write_speech(folder / "in.wav", *places))
    assert result.returncode == 0, result.stderr
    return result


@pytest.fixture(scope="module")
def cooked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cooked")
    return run(folder, [ORDER, TALK, STOP]), folder / "kept/labels.tsv"


def test_one_line_for_each_utterance_and_none_for_talk(cooked):
    result, _ = cooked
    lines = [line for line in result.stdout.splitlines() if line.split()[1] not in ("listening", "arm")]
    assert len(lines) == 2 and result.stderr == ""
    assert re.search(r"heard='Metti la padella sul fornello", lines[0], re.IGNORECASE)
    assert f"decided='{ORDERED}'" in lines[0] and f"sent='{ORDERED}'" in lines[0]
    times = dict(re.findall(r"(\w+)_ms=(\d+)", lines[0]))
    assert list(times) == ["speech", "recognition", "understanding", "latency"]
    assert all(int(value) > 0 for value in times.values())
    assert "sent='stop'" in lines[1]
    assert "frittata" not in result.stdout


def test_the_recordings_can_be_corrected_scored_and_learnt_from(cooked):
    _, labels = cooked
    assert "frittata" not in labels.read_text() and len(list(labels.parent.glob("*.flac"))) == 1
    assert read_data(labels, Reader(load_config()).transcribe).used == 1
    labels.write_text(labels.read_text().replace(ORDERED, "mettere(pentola, fornello)"))
    misses = aiutocuoco("evaluate", labels, "--errors", "--json").stdout
    assert "pentola" in json.dumps(json.loads(misses))


def test_recording_stops_at_its_limit_and_deletes_nothing(tmp_path):
    (tmp_path / "kept").mkdir()
    (tmp_path / "kept/old.flac").write_bytes(bytes(299_000))
    result = run(tmp_path, [TALK, ORDER, ORDER], max_megabytes=1, keep_ignored=True)
    assert result.stderr.count("\n") == 1 and "recording.max_megabytes" in result.stderr
    assert len(list((tmp_path / "kept").glob("*.flac"))) == 2
    assert "frittata" in (tmp_path / "kept/labels.tsv").read_text()
    assert result.stdout.count(f"sent='{ORDERED}'") == 2 and "frittata" not in result.stdout


def test_nothing_is_recorded_unless_asked_for():
    assert load_config().recording.folder is None
