import pytest

import robot  # noqa: F401 - turns telemetry off before any test imports onnxruntime
from tests.rigs.virtual_microphone import VirtualMicrophone

pytest_plugins = ["firmware_bridge.testing.plugin"]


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
