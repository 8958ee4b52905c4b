import pytest

import robot  # noqa: F401 - turns telemetry off before any test imports onnxruntime
from tests.rigs.virtual_microphone import VirtualMicrophone

pytest_plugins = ["firmware_bridge.testing.plugin"]


@pytest.fixture(scope="session", autouse=True)
def _own_state_folder(tmp_path_factory):
    """No test meets the timers of a real kitchen."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("STATE_DIRECTORY", raising=False)
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture
def rig_kind():
    return VirtualMicrophone


@pytest.fixture
def microphone_rig(rig_kind, monkeypatch):
    """A virtual microphone that this process hears. A module picks another kind by overriding `rig_kind`."""
    with rig_kind() as rig:
        for name, value in rig.variables.items():
            monkeypatch.setenv(name, value)
        yield rig


@pytest.fixture(scope="session")
def interpreter():
    """The shipped parser and gate."""
    from robot.config import load_config
    from robot.language.interpreter import Interpreter

    return Interpreter(load_config())
