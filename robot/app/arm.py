"""The port that the settings name: a board's, that of an arm in a file, or that of a simulated one."""

from collections.abc import Iterator
from contextlib import contextmanager

from firmware_bridge import ArmInfo, ArmProcess, BridgeError, SimulatedArm
from firmware_bridge.arm.process import is_arm_file
from robot.config import ArmConfig
from robot.errors import UserError

# Nobody wants to watch a simulation stir for ten minutes.
_SIM_MAX_MOTION_SECONDS = 5.0


@contextmanager
def open_port(config: ArmConfig, *, teaching: bool = False) -> Iterator[tuple[str, SimulatedArm | None]]:
    """The bridge's errors leave it as errors for the user."""
    try:
        if config.port.lower() == "sim":
            with SimulatedArm(max_motion_seconds=_SIM_MAX_MOTION_SECONDS) as sim:
                yield sim.port, sim
        elif is_arm_file(config.port):
            with ArmProcess(config.port, teaching=teaching) as process:
                yield process.port, None
        else:
            yield config.port, None
    except BridgeError as error:
        raise UserError(str(error)) from error


def list_heaters(arm: ArmInfo) -> str:
    """By the numbers that the settings and the firmware know them by."""
    heaters = (
        f"{number} {spec.kind.name.lower()}" + (f" to {spec.max_degrees} degrees" if spec.max_degrees else "")
        for number, spec in enumerate(arm.heaters)
    )
    return ", ".join(heaters) or "none"
