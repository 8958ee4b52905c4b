"""The serial ports, and the arm's handshake."""

from collections.abc import Iterator

from serial.tools.list_ports import comports

from firmware_bridge import Link
from robot.app.arm import open_port
from robot.config import ArmConfig
from robot.doctor.finding import STOP_THE_SERVICE, Finding
from robot.errors import UserError


def check(config: ArmConfig) -> Iterator[Finding]:
    ports = ", ".join(f"{port.device} ({port.description})" for port in sorted(comports()))
    yield Finding("ok", "serial ports", ports or "none")
    try:
        with open_port(config) as (port, sim), Link(port) as link:
            arm, latched = link.arm, link.state.wired_stop
        if arm is None:
            raise UserError(f"the arm on {port} answered, and then fell silent")
    except UserError as error:
        fix = f"check arm.port, the cable, the udev rule and the `dialout` group; {STOP_THE_SERVICE}"
        yield Finding("FAIL", "arm", str(error), fix)
        return
    if sim:
        yield Finding("warn", "arm", "it is simulated", "set arm.port to drive a real one")
    elif latched:
        yield Finding("FAIL", "arm", "its wired stop is engaged", "close the stop's loop, and rearm it")
    else:
        yield Finding("ok", "arm", f"{arm.name!r} answers on {port}, and has {len(arm.actions)} actions")
