"""The unit, and the installer under a scratch root."""

import os
import subprocess
import sys
import sysconfig

import pytest

from robot.config import load_config
from robot.errors import ConfigError
from tests.rigs.service import ORDERED, ROOT

UNIT = ROOT / "systemd/aiutocuoco.service"
# pip builds and installs the real wheel, and the dependencies come from this environment.
OFFLINE = os.environ | {
    "PYTHON": sys.executable,
    "PYTHONPATH": sysconfig.get_path("purelib"),
    "PIP_NO_INDEX": "1",
    "PIP_NO_DEPS": "1",
    "PIP_IGNORE_INSTALLED": "1",
    "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this one backwards
}


def call(*command, status=0, **options):
    result = subprocess.run(command, env=OFFLINE, capture_output=True, text=True, check=False, **options)
    assert result.returncode == status, result.stdout + result.stderr
    return result


def install(root, *arguments, status=0):
    return call(ROOT / "scripts/install", "--root", root, *arguments, status=status)


def test_the_unit_is_confined_yet_keeps_its_devices():
    call("systemd-analyze", "security", "--offline=true", "--threshold=25", UNIT)
    settings = [line.split("=", 1) for line in UNIT.read_text().splitlines() if "=" in line]
    for needed in ("Type=notify", "DeviceAllow=char-alsa rw", "DeviceAllow=char-ttyACM rw"):
        assert needed.split("=") in settings
    assert dict(settings)["SupplementaryGroups"] == "audio dialout" and "PrivateDevices" not in dict(settings)
    assert str(ConfigError.exit_status) in dict(settings)["RestartPreventExitStatus"].split()


def test_install_upgrade_and_remove(tmp_path):
    root, elsewhere = tmp_path / "a root", tmp_path
    root.mkdir()
    home, config = root / "opt/aiutocuoco", root / "etc/aiutocuoco/config.yaml"
    command, rule = root / "usr/local/bin/aiutocuoco", root / "etc/udev/rules.d/99-aiutocuoco.rules"
    enabled = root / "etc/systemd/system/multi-user.target.wants/aiutocuoco.service"

    install(root, "--models", load_config().models.folder)
    assert enabled.is_symlink() and "aiutocuoco:" in (root / "etc/passwd").read_text()
    assert load_config(config).arm.port == "/dev/aiutocuoco-arm"
    # `verify` looks for the program, which here lies under the scratch root.
    (elsewhere / "current").symlink_to(home / "current")
    text = (root / "etc/systemd/system" / UNIT.name).read_text()
    (elsewhere / UNIT.name).write_text(text.replace("=/opt/aiutocuoco/", f"={elsewhere}/"))
    call("systemd-analyze", "verify", "--recursive-errors=no", elsewhere / UNIT.name)

    first = (home / "current").resolve()
    edited = {path: path.read_text() + "# mine\n" for path in (config, rule)}
    for path, content in edited.items():
        path.write_text(content)
    install(root)
    assert {path: path.read_text() for path in edited} == edited
    assert list(home.glob("env-*")) == [(home / "current").resolve()] != [first]

    assert ORDERED in call(command, "parse", input="metti la padella sul fornello\n", cwd=elsewhere).stdout
    shipped = "from robot import paths as p; from robot.store.checksums import damaged; "
    shipped += "assert not damaged() and p.DEMO_RECORDING.is_file(); print(p.SHIPPED_MODELS)"
    assert call(home / "current/bin/python", "-c", shipped, cwd=elsewhere).stdout.startswith(str(home))

    (truncated,) = home.glob("current/lib/*/site-packages/robot/models/kitchen/ngrams.npz")
    os.truncate(truncated, 1000)
    refusal = call(command, "run", "--config", config, "--port", "sim", status=1, cwd=elsewhere).stderr
    assert refusal.count("\n") == 1 and "ngrams.npz is damaged" in refusal

    install(root, "--remove")
    assert set(root.rglob("*aiutocuoco*")) == {config.parent} and config.read_text() == edited[config]


@pytest.mark.parametrize("arguments", [["--models"], ["--models", "/nowhere"], ["--models", ROOT], ["--rm"]])
def test_bad_arguments_change_nothing(tmp_path, arguments):
    assert install(tmp_path, *arguments, status=1).stderr.count("\n") == 1
    assert not list(tmp_path.iterdir())
