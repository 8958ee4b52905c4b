"""Faults that one process outlives, as under systemd. It starts with no model, microphone, speaker or arm."""

import resource
import time
from types import SimpleNamespace

import pytest

from firmware_bridge import SimulatedArm
from robot.asr.store import model_folder
from robot.config import load_config
from tests.rigs.service import ORDER, Service, aiutocuoco, wait, write_config, write_speech
from tests.rigs.virtual_microphone import VirtualMicrophone

DEAF = "STATUS=no audio from the microphone"


@pytest.fixture(scope="module")
def kitchen(tmp_path_factory):
    folder, whole = tmp_path_factory.mktemp("kitchen"), model_folder(load_config())
    (folder / whole.name).mkdir()
    for file in whole.iterdir():
        (folder / whole.name / file.name).symlink_to(file)
    truncated = folder / whole.name / "encoder.weights"
    truncated.unlink()
    truncated.write_bytes(bytes(1000))
    config = write_config(
        folder, models={"folder": folder}, voice={"speaker": "assente"}, recording={"folder": "kept"}
    )
    with VirtualMicrophone() as microphone, SimulatedArm(motion_seconds=3600) as arm:
        microphone.kill()
        arm.unplug()
        arguments = "--config", config, "--port", arm.port, "--always-listen"
        with Service(*arguments, env=microphone.env, systemd=True) as service:
            wait_twice(service, "encoder.weights is damaged")
            truncated.unlink()
            truncated.symlink_to(whole / truncated.name)
            wait_twice(service, "No microphone found")
            early_notices = list(service.notices)
            microphone.restart()
            service.until_logged("is the arm plugged in?")
            service.until(lambda: "STATUS=attentive; arm: not connected" in service.notices, "a status")
            arm.plug()
            service.until_logged("status='up'")
            yield SimpleNamespace(
                service=service,
                microphone=microphone,
                arm=arm,
                folder=folder,
                order=write_speech(folder / "order.wav", ORDER, pause_seconds=0.1),
                early_notices=early_notices,
                early_log=[*service.lines, *service.errors],
            )


def wait_twice(service, cause):
    """So that a cause which is logged at every try would show."""
    service.until_logged(cause)
    seen = len(service.notices)
    service.until(lambda: sum("EXTEND" in n for n in service.notices[seen:]) >= 2, "two more tries")


def say_order(kitchen):
    lines = kitchen.service.count(" utterance ")
    kitchen.microphone.play(kitchen.order)
    kitchen.service.until_logged(" utterance ", lines + 1)
    kitchen.service.until(lambda: kitchen.arm.moving, "a motion")
    time.sleep(0.5)  # A microphone that is lost any sooner may have cut the sentence short.


@pytest.fixture
def moving(kitchen):
    """Mid-motion before the fault, and able to take an order after it."""
    if not kitchen.arm.moving:
        say_order(kitchen)
    ran = len(kitchen.arm.ran)
    yield kitchen
    assert not kitchen.arm.moving and len(kitchen.arm.ran) == ran
    say_order(kitchen)


def test_what_is_absent_at_the_start_is_waited_for_and_reported_once(kitchen):
    for cause in ("is damaged", "No microphone found", "is the arm plugged in?"):
        assert sum(cause in line for line in kitchen.early_log) == 1
    assert not {"READY=1", "WATCHDOG=1"} & set(kitchen.early_notices)
    assert any(notice.startswith("STATUS=Waiting: No microphone") for notice in kitchen.early_notices)
    kitchen.service.until(lambda: "WATCHDOG=1" in kitchen.service.notices, "the watchdog's food")
    assert kitchen.service.notices.count("READY=1") == 1


@pytest.mark.parametrize(("fault", "cure"), [("kill", "restart"), ("freeze", "thaw")])
def test_the_microphone_vanishes_or_freezes(moving, fault, cure):
    service, seen = moving.service, len(moving.service.notices)
    lost, back = service.count("status='lost'"), service.count("status='back'")
    getattr(moving.microphone, fault)()
    service.until(lambda: not moving.arm.moving, "a still arm")
    service.until(lambda: f"{DEAF}; arm: still" in service.notices[seen:], "a status")
    getattr(moving.microphone, cure)()
    service.until_logged("status='back'", back + 1)
    cured = len(service.notices)
    service.until(lambda: "WATCHDOG=1" in service.notices[cured:], "the watchdog's food")
    assert service.count("status='lost'") == lost + 1
    status = ""
    for notice in service.notices[seen:]:
        status = notice if notice.startswith("STATUS") else status
        assert not (notice == "WATCHDOG=1" and status.startswith(DEAF))


def test_the_port_vanishes(moving):
    service = moving.service
    down, up = service.count("status='down'"), service.count("status='up'")
    moving.arm.unplug()
    service.until_logged("status='down'", down + 1)
    moving.arm.plug()
    service.until_logged("status='up'", up + 1)
    assert service.count("status='down'") == down + 1


def test_the_board_resets_mid_command(moving):
    service = moving.service
    restarts, up, unknown = map(service.count, ("status='restarted'", "status='up'", " unknown "))
    moving.arm.reset()
    service.until_logged("status='up'", up + 1)
    assert (service.count("status='restarted'"), service.count(" unknown ")) == (restarts + 1, unknown + 1)


def test_a_second_instance_is_refused_and_disturbs_nothing(kitchen):
    if not kitchen.arm.moving:
        say_order(kitchen)
    second = aiutocuoco("run", "--port", kitchen.arm.port, env=kitchen.microphone.env)
    assert second.returncode == 1 and second.stderr.count("\n") == 1
    assert "a second aiutocuoco" in second.stderr
    assert kitchen.arm.moving


def test_a_full_disk_pauses_only_the_recording(kitchen):
    service, kept = kitchen.service, kitchen.folder / "kept"
    wait(lambda: len(rows(kept)) == service.count(" utterance heard="), "the last recording")
    before = rows(kept)
    limits = resource.prlimit(service.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(service.process.pid, resource.RLIMIT_FSIZE, (5000, limits[1]))
    say_order(kitchen)
    service.until_logged("not recording")
    resource.prlimit(service.process.pid, resource.RLIMIT_FSIZE, limits)
    say_order(kitchen)
    service.until(lambda: len(rows(kept)) == len(before) + 1, "a new recording")
    assert rows(kept) == {path.name for path in kept.glob("*.flac")}
    assert service.count("not recording") == 1


def rows(folder):
    lines = [line for path in folder.glob("*.tsv") for line in path.read_text().splitlines()]
    return {line.split("\t")[0] for line in lines} - {"---"}


def test_a_missing_speaker_is_reported_once(kitchen):
    if not kitchen.arm.moving:
        say_order(kitchen)
    kitchen.service.until_logged("going on without a voice")
    causes = [line for line in kitchen.service.errors if "speaker" in line]
    assert len(causes) == len(set(causes))
