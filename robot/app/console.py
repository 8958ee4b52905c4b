"""Commands in notation to the arm; its answers, and the frames, to the screen."""

import sys
import time
from collections.abc import Iterable
from dataclasses import fields, replace

import firmware_bridge as bridge
from firmware_bridge.arm.process import is_gcode_file
from firmware_bridge.codes import Kind
from firmware_bridge.gcode.teaching import Lesson, read_lesson
from firmware_bridge.messages import Status
from robot.app.arm import list_heaters, open_port
from robot.config import Config
from robot.errors import UserError
from robot.kitchen.contents import Contents
from robot.kitchen.inventory import Inventory
from robot.kitchen.wire import NoMixture, for_the_arm
from robot.language.notation import read_notation
from robot.printable import printable


class Console:
    def __init__(self, config: Config, show_frames: bool) -> None:
        self._config, self._show_frames = config, show_frames
        self._contents = Contents(Inventory(config.kitchen))
        self._start = time.monotonic()
        self._last_status: object = None
        self._last_quarter = 0, 0

    def run(self, lines: Iterable[str]) -> None:
        refused = 0
        with (
            open_port(self._config.arm, teaching=True) as (port, _),
            bridge.Link(port, self._event, on_frame=self._frame) as link,
        ):
            for line in filter(None, map(str.strip, lines)):
                try:
                    self._obey(line, link)
                except (UserError, bridge.BridgeError) as error:
                    refused += 1
                    print(f"not sent: {printable(error)}", file=sys.stderr)
            link.wait_idle()
        if refused and not sys.stdin.isatty():
            sys.exit(1)

    def _obey(self, line: str, link: bridge.Link) -> None:
        if line.lower() == "frames":
            self._show_frames = not self._show_frames
            return
        if lesson := read_lesson(line):
            if not is_gcode_file(self._config.arm.port):
                raise UserError(f"`{lesson}` is for a G-code arm")
            if not (arm := link.arm):
                raise bridge.Refused(bridge.Cause.LINK_DOWN)
            link.send(lesson.for_the_arm(arm))
            return
        reading = read_notation(line)
        if reading.control == "stop":
            link.stop()
            return
        if not reading.commands:
            raise UserError("only commands and `stop` go to the arm")
        for command in reading.commands:
            if missing := command.missing():
                raise UserError(f"{command} lacks its {' and '.join(missing)}")
        try:
            link.submit(for_the_arm(reading.commands, self._contents))
        except NoMixture:
            raise UserError("nothing has been mixed yet: name the vessel") from None

    def _event(self, event: bridge.LinkEvent) -> None:
        if isinstance(event, bridge.Done) and not isinstance(event.ticket.command.tag, Lesson):
            self._contents.record(event.ticket.command)
        if isinstance(event, bridge.Progress):
            quarter = event.ticket.number, event.percent // 25
            if quarter == self._last_quarter:
                return
            self._last_quarter = quarter
        values = ((field.name, getattr(event, field.name)) for field in fields(event) if field.name != "time")
        self._print(event.time, " ".join([type(event).__name__, *(_detail(*value) for value in values)]))

    def _frame(self, frame: bridge.WireFrame) -> None:
        kind = frame.message.KIND if frame.message else None
        heartbeat = kind is Kind.PING
        if isinstance(status := frame.message, Status):
            news = replace(status, count=0, clock_ms=0, percent=0, heaters=b""), status.read_heaters()
            heartbeat, self._last_status = news == self._last_status, news
        if self._show_frames and not heartbeat:
            self._print(
                frame.time,
                f"{'->' if frame.outgoing else '<-'} {kind.name if kind else '?'} {frame.data.hex(' ')}",
            )

    def _print(self, stamp: float, text: str) -> None:
        print(f"{stamp - self._start:8.3f} {printable(text)}", flush=True)


def _detail(name: str, value: object) -> str:
    match value:
        case bridge.Ticket():
            return str(value.command.tag)
        case tuple():
            return f"{name}=[{', '.join(_detail(name, part) for part in value)}]"
        case bridge.ArmInfo():
            actions = ", ".join(sorted(action.word for action in value.actions))
            return f"{value.name!r} can: {actions}; heaters: {list_heaters(value)}"
        case bridge.ArmState():
            heat = ",".join(f"{h.level}@{h.degrees}" if h.degrees else str(h.level) for h in value.heaters)
            return f"moving={value.moving} heat=[{heat}] timers={value.timers} wired_stop={value.wired_stop}"
    return f"{name}={getattr(value, 'name', value)}"
