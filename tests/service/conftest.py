import pytest

from firmware_bridge import SimulatedArm


@pytest.fixture
def arm():
    """Its motions outlast any test, so if it is still, it was stopped."""
    with SimulatedArm(motion_seconds=3600) as simulated:
        yield simulated
