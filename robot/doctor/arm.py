"""The serial ports, and the arm's handshake."""

from collections.abc import Iterator
from pathlib import Path

from serial.tools.list_ports import comports

from firmware_bridge import Link
from firmware_bridge.arm.process import is_arm_file, is_gcode_file
from firmware_bridge.gcode.setup import load_setup
from robot.app.arm import list_heaters, open_port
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
            raise UserError(f"the arm on {config.port} answered, and then fell silent")
    except UserError as error:
        board = "its firmware, the cable, the udev rule and the `dialout` group"
        fix = f"check arm.port, {'and that file' if is_arm_file(config.port) else board}; {STOP_THE_SERVICE}"
        yield Finding("FAIL", "arm", str(error), fix)
        return
    if sim:
        yield Finding("warn", "arm", "it is simulated", "set arm.port to drive a real one")
    elif latched:
        yield Finding("FAIL", "arm", "its wired stop is engaged", "close the stop's loop, and rearm it")
    else:
        has = f"{len(arm.actions)} actions; heaters: {list_heaters(arm)}"
        yield Finding("ok", "arm", f"{arm.name!r} answers on {config.port}, and has {has}")
        if is_gcode_file(config.port) and not load_setup(Path(config.port)).auto_home:
            only = "it will move only in `aiutocuoco arm`, after `home`"
            yield Finding("warn", "homing", only, f"set auto_home = true in {config.port}")
