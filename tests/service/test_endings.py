"""Faults that end the process: the arm is left still, and one line says why."""

import os
import re
import resource
import signal

import pytest

from tests.rigs.service import ORDER, Service, aiutocuoco, wait, write_config, write_speech
from tests.rigs.virtual_microphone import VirtualMicrophone

SEGMENTER = "robot.audio.segmenter:Segmenter.push"
RECOGNISER = "robot.asr.parakeet.recogniser:ParakeetRecogniser.transcribe"


@pytest.fixture
def orders(tmp_path, arm):
    """The arguments for a cook who goes on giving orders."""
    speech = write_speech(tmp_path / "orders.wav", *[ORDER] * 60)
    return "--config", write_config(tmp_path), "--port", arm.port, "--input", speech, "--realtime"


@pytest.mark.parametrize(("number", "status"), [(signal.SIGTERM, 0), (signal.SIGKILL, -signal.SIGKILL)])
def test_a_signal_mid_motion(arm, orders, number, status):
    with Service(*orders) as service:
        service.until(lambda: arm.moving, "a motion")
        service.process.send_signal(number)
        assert (service.finish(), service.errors) == (status, [])
        wait(lambda: not arm.moving, "a still arm")
        assert len(arm.ran) == 1


@pytest.mark.parametrize(
    ("method", "fault", "cause"),
    [
        (RECOGNISER, "raises", "unexpected RuntimeError at sabotage.py"),
        ("robot.kitchen.kitchen:Kitchen.follow", "raises", "planted fault"),
        ("firmware_bridge.host:Host.tick", "raises", "planted fault|the link to the arm has stopped"),
        (RECOGNISER, "hangs", "recognition has hung"),
        (SEGMENTER, "hangs", "listening has hung"),
        ("robot.dialogue.admission:Admission.admit", "hangs", "the conversation has hung"),
    ],
)
def test_a_stage_that_raises_or_hangs(arm, orders, method, fault, cause):
    with Service(*orders, program=("-m", "tests.service.sabotage", method, fault)) as service:
        assert service.finish() == 1
        assert len(service.errors) == 1 and re.search(cause, service.errors[0])
        assert len(arm.ran) == 1
        wait(lambda: not arm.moving, "a still arm")


def test_output_that_is_closed_mid_motion(arm, orders):
    reading, writing = os.pipe()
    with Service(*orders, stdout=writing) as service:
        os.close(writing)
        service.until(lambda: arm.moving, "a motion")
        os.close(reading)
        assert service.finish() == 1
        assert service.errors == ["aiutocuoco: cannot write to standard output: Broken pipe"]
        wait(lambda: not arm.moving, "a still arm")


def test_a_full_disk_under_the_log(arm, orders, tmp_path):
    with (tmp_path / "log").open("w") as log, Service(*orders, "--json", stdout=log) as service:
        service.until(lambda: arm.moving, "a motion")
        resource.prlimit(service.process.pid, resource.RLIMIT_FSIZE, (1, 1))
        assert service.finish() == 1
        assert service.errors == ["aiutocuoco: cannot write to standard output: File too large"]
        wait(lambda: not arm.moving, "a still arm")


def refusal(*arguments, status=1, **options):
    result = aiutocuoco("run", *arguments, **options)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (status, "", 1), result.stderr
    return result.stderr


def test_by_hand_a_missing_port_or_microphone_is_one_line(tmp_path):
    assert "is missing: is the arm plugged in?" in refusal("--port", tmp_path / "arm")
    with VirtualMicrophone() as microphone:
        microphone.kill()
        assert "No microphone found" in refusal(env=microphone.env)


def test_an_interrupted_download_is_no_model(tmp_path):
    (tmp_path / "parakeet").mkdir()
    (tmp_path / "parakeet/model.safetensors.part").write_bytes(bytes(1000))
    (tmp_path / "parakeet-int8.part").mkdir()
    assert "models fetch" in refusal("--config", write_config(tmp_path, models={"folder": tmp_path}))


@pytest.mark.parametrize(
    ("settings", "named"),
    [({"arm": {"prot": "sim"}}, "arm.port"), ({"voice": {"piper_voice": "nessuna.onnx"}}, "nessuna.onnx")],
)
def test_a_bad_config_has_a_status_of_its_own(tmp_path, settings, named):
    assert named in refusal("--config", write_config(tmp_path, **settings), status=78)
