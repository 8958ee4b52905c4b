import shutil

import numpy as np
import pytest

from robot.config import load_config
from robot.doctor.models import known_answers
from robot.doctor.sound import judge_level
from robot.language.interpreter import Interpreter
from robot.language.transcript import Transcript
from robot.paths import DEMO_RECORDING, SHIPPED_MODELS
from robot.store import checksums
from tests.rigs.loopback import Loopback
from tests.rigs.service import aiutocuoco, write_config
from tests.rigs.virtual_microphone import NAME


def test_a_sound_set_up_passes(arm):
    with Loopback() as microphone:
        player = microphone.play(DEMO_RECORDING, wait=False)
        result = aiutocuoco("doctor", "--port", arm.port, "--seconds", 4, env=microphone.env)
        player.kill()
        player.wait()
    assert result.returncode == 0, result.stdout + result.stderr
    for expected in (NAME, "dBFS", "answers on", "ok    checksums", "ok    known answers", "an utterance"):
        assert expected in result.stdout
    assert arm.ran == []


def test_every_failure_is_found_in_one_go_and_has_its_fix(tmp_path):
    absent = "assente"
    config = write_config(
        tmp_path, microphone={"name": absent}, voice={"speaker": absent}, models={"folder": absent}
    )
    with Loopback() as microphone:
        result = aiutocuoco("doctor", "--config", config, "--port", tmp_path / absent, env=microphone.env)
    lines = [line.split() for line in result.stdout.splitlines()]
    failures = {words[1]: lines[i + 1][0] for i, words in enumerate(lines) if words[0] == "FAIL"}
    assert failures == dict.fromkeys(["microphone", "speaker", "arm", "recogniser"], "fix")
    assert (result.returncode, result.stderr) == (1, "")


@pytest.mark.parametrize(
    ("noise", "speech", "verdict", "fix"),
    [
        (30, 3000, "ok", ""),
        (0, 0, "FAIL", "unmute"),
        (30, 30_000, "FAIL", "lower"),
        (2000, 3000, "warn", "nearer"),
        (3, 60, "warn", "raise"),
    ],
)
def test_levels(noise, speech, verdict, fix):
    frames = np.random.default_rng(0).normal(size=(100, 320)) * np.repeat([noise, speech], 50)[:, None]
    finding = judge_level(frames.clip(-32768, 32767).astype(np.int16))
    assert finding.verdict == verdict and fix in finding.fix


def test_a_recogniser_that_computes_wrongly_fails_the_known_answers():
    class Saturated:
        def transcribe(self, samples):
            return Transcript("e e e e", 0.9)

        def reset(self):
            pass

    finding = next(known_answers(Saturated(), Interpreter(load_config())))
    assert finding.verdict == "FAIL" and "e e e e" in finding.text


def test_the_checksums_are_those_of_the_shipped_models():
    recorded = (SHIPPED_MODELS / checksums.SUMS).read_text()
    assert recorded == checksums.listing(), "run `python -m robot.store.checksums`"


def test_a_truncated_or_missing_file_is_named(tmp_path):
    folder = shutil.copytree(SHIPPED_MODELS, tmp_path / "models")
    (folder / checksums.SUMS).write_text(checksums.listing(folder))
    (folder / "gate/gate.onnx").unlink()
    (folder / "kitchen/ngrams.npz").write_bytes(b"PK")
    assert checksums.damaged(folder) == [folder / "gate/gate.onnx", folder / "kitchen/ngrams.npz"]
