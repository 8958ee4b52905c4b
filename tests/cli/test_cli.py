"""The commands, as users call them."""

import json
import subprocess
import sys

import numpy as np
import pytest
import soundfile
import soxr

from robot.paths import DEMO_RECORDING
from tests.rigs.service import ORDER, ORDERED, ROOT, aiutocuoco, demo_utterances, write_speech


def test_parse_prints_a_line_for_each_line_and_forgets_at_a_rule():
    lines = "\ufefflava le zucchine\r\nstrizzale\r\n\r\n---\r\nstrizzale\r\nsì"
    printed = [line.removeprefix("? ") for line in aiutocuoco("parse", input=lines).stdout.splitlines()]
    assert printed == ["lavare(zucchine)", "spremere(*zucchine*)", "-", "---", "spremere(#)", "sì"]


def test_parse_answers_at_once_and_without_the_training_libraries():
    command = [sys.executable, "-X", "importtime", "-m", "robot", "parse", "--json"]
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen(command, cwd=ROOT, text=True, stderr=subprocess.STDOUT, **pipes) as process:
        print("versa 30 g di latte nella ciotola ma non mescolare", file=process.stdin, flush=True)
        imported = ""
        while not (line := process.stdout.readline()).startswith("{"):
            assert line
            imported += line
    answer = json.loads(line)
    assert "torch" not in imported and "robot.training" not in imported
    assert answer["commands"][0]["verb"] == "versa"
    assert answer["commands"][0]["quantity"] == {"value": 30, "unit": "g"}
    assert answer["commands"][0]["place"] == {"names": ["ciotola"], "implied": False}
    assert (answer["verdict"], answer["left_out"][0]["reason"]) == ("ask", "negation")


def test_recordings_of_any_format_are_transcribed_and_parsed(tmp_path):
    plain = write_speech(tmp_path / "plain.wav", ORDER)
    speech = soxr.resample(demo_utterances()[ORDER] / 32768, 16_000, 44_100)
    soundfile.write(tmp_path / "stereo.flac", np.stack([speech, speech], 1), 44_100, "PCM_24")
    soundfile.write(tmp_path / "quiet.wav", np.zeros(16_000), 16_000)
    files = [plain, tmp_path / "stereo.flac", tmp_path / "quiet.wav"]
    heard = aiutocuoco("transcribe", *files).stdout.lower().replace(".", "").split("\n")
    assert heard == ["metti la padella sul fornello"] * 2 + ["", ""]
    assert aiutocuoco("parse", "--audio", input="\n".join(map(str, files))).stdout.splitlines() == [
        ORDERED,
        ORDERED,
        "-",
    ]


@pytest.mark.parametrize("command", [["transcribe"], ["run", "--input"]])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"", "empty"),
        (b"ciao", "not a WAV"),
        (DEMO_RECORDING.read_bytes()[:9000], "truncated"),
    ],
    ids=["missing", "empty", "text", "truncated"],
)
def test_a_bad_recording_is_one_line(tmp_path, command, content, cause):
    if content is not None:
        (tmp_path / "x.flac").write_bytes(content)
    result = aiutocuoco(*command, tmp_path / "x.flac")
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
    assert cause in result.stderr and "x.flac" in result.stderr


def test_a_missing_model_is_one_line(tmp_path):
    (tmp_path / "config.yaml").write_text("models: {folder: nowhere}")
    result = aiutocuoco("transcribe", "--config", tmp_path / "config.yaml", DEMO_RECORDING)
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1) and "models fetch" in result.stderr


def test_evaluate_scores_a_file_by_tag(tmp_path):
    (tmp_path / "set.tsv").write_text(
        "lava le mele\tlavare(mele)\tright\nlava le pere\tlavare(mele)\twrong\n"
    )
    report = json.loads(aiutocuoco("evaluate", tmp_path / "set.tsv", "--json", "--errors").stdout)
    assert (report["exact"], report["tags"]["right"]["exact"]) == (50, 100)
    assert [miss["prediction"] for miss in report["misses"]] == ["lavare(pere)"]


def test_the_console_sends_notation_and_shows_the_frames():
    result = aiutocuoco("arm", "--port", "sim", "--frames", input="aggiungere(sale, #)\nlavare(mele)\n")
    assert (
        "-> ORDER" in result.stdout and "Done lavare(mele)" in result.stdout and "sale" not in result.stdout
    )
    assert result.returncode == 1 and "lacks its place" in result.stderr


def test_the_console_stops_the_arm():
    result = aiutocuoco("arm", "--port", "sim", input="mescolare(ciotola, 10 minuti)\nstop\n")
    assert result.returncode == 0 and "Stopped" in result.stdout and "Done" not in result.stdout
