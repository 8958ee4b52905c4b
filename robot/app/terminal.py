"""A run as it happens in a terminal: events scroll, and a line below shows the level and the arm."""

from rich.live import Live
from rich.text import Text

from robot.events import Event, Status

_METER_CELLS = 24
_METER_FLOOR_DBFS = -66
# The label, its style, and the details that are shown.
_ROWS = {
    "heard": ("heard", "bold", ("text",)),
    "sent": ("sent", "bold green", ("command",)),
    "said": ("says", "cyan", ("text",)),
    "ignored": ("ignored", "dim", ("reason",)),
    "done": ("done", "dim", ("command",)),
}
_UNSHOWN = ("state", "chime")


class Terminal:
    def __init__(self, name: str) -> None:
        self._name = name
        self._live = Live(auto_refresh=False, transient=True)
        self._live.start()

    def show(self, event: Event) -> None:
        if event.name not in _UNSHOWN:
            label, style, keys = _ROWS.get(event.name, (event.name, "yellow", tuple(event.details)))
            details = "  ".join(str(event.details[key]) for key in keys)
            text = "".join(character for character in details if character.isprintable())
            self._live.console.print(
                Text.assemble((f"{event.time_s:7.2f}  ", "dim"), (f"{label:9} {text}", style))
            )

    def refresh(self, status: Status) -> None:
        cells = round(_METER_CELLS * min(1, max(0, 1 - status.level_dbfs / _METER_FLOOR_DBFS)))
        meter = ("█" * cells, "green" if status.speech else "blue"), ("·" * (_METER_CELLS - cells), "dim")
        state = f'asleep: say "{self._name}"' if status.state == "asleep" else status.state
        line = Text.assemble(
            "level ", *meter, f" {status.level_dbfs:4.0f} dB   {state}   arm: ", (status.arm, "bold")
        )
        self._live.update(line, refresh=True)

    def close(self) -> None:
        self._live.stop()
