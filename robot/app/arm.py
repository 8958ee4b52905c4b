"""The port that the settings name: a real arm's, or that of a simulated one."""

from collections.abc import Iterator
from contextlib import contextmanager

from firmware_bridge import BridgeError, SimulatedArm
from robot.config import ArmConfig
from robot.errors import UserError

# Nobody wants to watch a simulation stir for ten minutes. Its timers keep true time.
_SIM_MAX_MOTION_SECONDS = 5.0


@contextmanager
def open_port(config: ArmConfig) -> Iterator[tuple[str, SimulatedArm | None]]:
    """The bridge's errors leave it as errors for the user."""
    try:
        if config.port.lower() == "sim":
            with SimulatedArm(max_motion_seconds=_SIM_MAX_MOTION_SECONDS) as sim:
                yield sim.port, sim
        else:
            yield config.port, None
    except BridgeError as error:
        raise UserError(str(error)) from error
