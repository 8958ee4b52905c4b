"""A run as it happens in a terminal: events scroll, and below them stand the heaters, timers and plans."""

import math

from rich.console import Group
from rich.live import Live
from rich.text import Text

from robot.events import Board, Event, Status
from robot.printable import printable_line

_METER_CELLS = 24
_METER_FLOOR_DBFS = -66
_LEVELS = {1: "low", 2: "medium", 3: "high"}
_MAX_ROWS = 6  # of timers, and of plans
# The label, its style, and the details that are shown.
_ROWS = {
    "heard": ("heard", "bold", ("text",)),
    "sent": ("sent", "bold green", ("command",)),
    "said": ("says", "cyan", ("text",)),
    "ignored": ("ignored", "dim", ("reason",)),
    "refused": ("refused", "yellow", ("reason",)),
    "done": ("done", "dim", ("command",)),
    "timer": ("timer", "yellow", ("command",)),
}
_UNSHOWN = ("state", "chime")


def event_row(event: Event) -> Text | None:
    if event.name in _UNSHOWN:
        return None
    label, style, keys = _ROWS.get(event.name, (event.name, "yellow", tuple(event.details)))
    if event.name == "timer":
        label = "rings" if event.details["rang"] else "cancelled"
    details = "  ".join(printable_line(event.details[key]) for key in keys)
    return Text.assemble((f"{event.time_s:7.2f}  ", "dim"), (f"{label:9} {details}", style))


def board_rows(board: Board) -> list[tuple[str, str]]:
    """The colour and the text of each line."""
    rows = []
    for lit in board.heat:
        setting = f"{lit.degrees} °C" if lit.degrees else _LEVELS.get(lit.level, str(lit.level))
        rows.append(
            ("red", f"heat   {lit.heater}, {setting}" + f": {', '.join(lit.holds)}" * bool(lit.holds))
        )
    for time in board.times[:_MAX_ROWS]:
        minutes, seconds = divmod(max(math.ceil(time.seconds_left), 0), 60)
        rows.append(("yellow", f"timer  {minutes}:{seconds:02}  {time.name}"))
    rows += [("blue", f"plan   {plan}") for plan in board.plans[:_MAX_ROWS]]
    if more := len(board.times[_MAX_ROWS:]) + len(board.plans[_MAX_ROWS:]):
        rows.append(("blue", f"       and {more} more"))
    return [(colour, "".join(filter(str.isprintable, text))) for colour, text in rows]


def state_text(status: Status, name: str) -> str:
    state = f'asleep: say "{name}"' if status.state == "asleep" else status.state
    return f"{state}   arm: {status.arm}"


class Terminal:
    def __init__(self, name: str) -> None:
        self._name = name
        self._live = Live(auto_refresh=False, transient=True)
        self._live.start()

    def show(self, event: Event) -> None:
        if row := event_row(event):
            self._live.console.print(row)

    def refresh(self, status: Status) -> None:
        cells = round(_METER_CELLS * min(1, max(0, 1 - status.level_dbfs / _METER_FLOOR_DBFS)))
        meter = ("█" * cells, "green" if status.speech else "blue"), ("·" * (_METER_CELLS - cells), "dim")
        line = Text.assemble(
            "level ", *meter, f" {status.level_dbfs:4.0f} dB   {state_text(status, self._name)}"
        )
        board = (
            Text(text, colour, no_wrap=True, overflow="ellipsis") for colour, text in board_rows(status.board)
        )
        self._live.update(Group(*board, line), refresh=True)

    def close(self) -> None:
        self._live.stop()
