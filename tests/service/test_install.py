"""The unit, and the installer under a scratch root."""

import json
import os
import re
import subprocess
import sys
import sysconfig
import zipfile
from importlib.metadata import version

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


def call(*command, status=0, env=OFFLINE, **options):
    result = subprocess.run(command, env=env, capture_output=True, text=True, check=False, **options)
    assert result.returncode == status, result.stdout + result.stderr
    return result


def install(root, *arguments, **options):
    return call(ROOT / "scripts/install", "--root", root, *arguments, **options)


def offer_piper(folder):
    """An empty wheel of that name, for pip to find."""
    name = f"piper_tts-{version('piper-tts')}"
    files = {
        "METADATA": f"Metadata-Version: 2.1\nName: piper-tts\nVersion: {version('piper-tts')}\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
        "RECORD": "",
    }
    with zipfile.ZipFile(folder / f"{name}-py3-none-any.whl", "w") as wheel:
        for file, text in files.items():
            wheel.writestr(f"{name}.dist-info/{file}", text)
    return OFFLINE | {"PIP_FIND_LINKS": str(folder), "PIP_REPORT": str(folder / "report.json")}


def has_piper(root):
    return any(root.glob("opt/aiutocuoco/current/lib/*/site-packages/piper_tts-*"))


def blocking_commands(text):
    return re.findall(r"systemctl (?:re)?start (?!--no-block)\S*aiutocuoco", text)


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

    env = offer_piper(elsewhere)
    said = install(root, "--models", load_config().models.folder, env=env).stdout
    (installed,) = json.loads((elsewhere / "report.json").read_text())["install"]
    assert installed["requested_extras"] == ["mic"] and not has_piper(root)
    assert "systemctl restart" in config.read_text() and not blocking_commands(said + config.read_text())
    assert enabled.is_symlink() and "aiutocuoco:" in (root / "etc/passwd").read_text()
    assert load_config(config).arm.port == "/dev/aiutocuoco-arm"
    # `verify` looks for the program, which here lies under the scratch root.
    (elsewhere / "current").symlink_to(home / "current")
    text = (root / "etc/systemd/system" / UNIT.name).read_text()
    (elsewhere / UNIT.name).write_text(text.replace("=/opt/aiutocuoco/", f"={elsewhere}/"))
    call("systemd-analyze", "verify", "--recursive-errors=no", elsewhere / UNIT.name)

    first = (home / "current").resolve()
    edited = {path: path.read_text() + "# mine\n" for path in (config, rule)}
    edited[config] = edited[config].replace("speaker: default", "piper_voice: paola.onnx")
    for path, content in edited.items():
        path.write_text(content)
    install(root, env=env)
    assert has_piper(root)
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

    assert str(rule) in install(root, "--remove").stdout
    assert set(root.rglob("*aiutocuoco*")) == {config.parent, rule}
    assert {path: path.read_text() for path in edited} == edited


def test_piper_comes_when_asked_for_and_an_unedited_rule_goes(tmp_path):
    (root := tmp_path / "root").mkdir()
    install(root, "--piper", "--models", load_config().models.folder, env=offer_piper(tmp_path))
    assert has_piper(root)
    install(root, "--remove")
    assert set(root.rglob("*aiutocuoco*")) == {root / "etc/aiutocuoco"}


def test_no_page_or_message_recommends_a_command_that_waits_for_the_microphone():
    for pattern in ("*.md", "docs/*.md", "systemd/*", "robot/**/*.py"):
        for path in ROOT.glob(pattern):
            assert not blocking_commands(path.read_text("utf-8")), path


@pytest.mark.parametrize(
    ("port", "code", "advice"),
    [
        ("serial0", "EPERM", "`DeviceAllow=/dev/null rw`"),  # DevicePolicy=
        ("/home/cook/arm", "EACCES", "sandbox"),  # ProtectHome=
        ("serial0", "EACCES", "dialout"),
    ],
)
def test_a_forbidden_port_is_blamed_on_what_forbids_it(tmp_path, port, code, advice):
    """strace answers as the kernel would."""
    (tmp_path / "serial0").symlink_to("/dev/null")
    port = tmp_path / port
    strace = "strace", "-fo", tmp_path / "trace", "-P", port, "-e", f"fault=openat:error={code}"
    arm = sys.executable, "-m", "robot", "arm", "--port", port
    complaint = call(*strace, *arm, status=1, cwd=ROOT, input="").stderr
    assert advice in complaint and ("dialout" in complaint) == (advice == "dialout")


@pytest.mark.parametrize("arguments", [["--models"], ["--models", "/nowhere"], ["--models", ROOT], ["--rm"]])
def test_bad_arguments_change_nothing(tmp_path, arguments):
    assert install(tmp_path, *arguments, status=1).stderr.count("\n") == 1
    assert not list(tmp_path.iterdir())
