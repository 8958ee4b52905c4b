"""Why an order cannot go on the agenda."""

from typing import Literal

from firmware_bridge import Cause

Trouble = Literal[
    "cannot", "too long for the arm", "no such heater", "no burner free", "not lit", "no thermostat",
    "too hot", "too long on the heat", "bad time", "no time running", "full",
]  # fmt: skip


class Impossible(Exception):
    def __init__(self, trouble: Trouble | Cause, name: str = "") -> None:
        super().__init__(trouble.value if isinstance(trouble, Cause) else trouble)
        self.trouble, self.name = trouble, name
