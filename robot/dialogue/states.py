"""The states of the conversation, and every way from one to another. The docs' diagram is drawn from here."""

from typing import Literal

State = Literal["asleep", "attentive", "busy", "asking", "stopped"]
Trigger = Literal[
    "its name", "a ring or a motion", "idle, or told to sleep", "work begins", "work is done", "it asks",
    "question closed", "a stop", "an order, or riprendi", "the arm is reset",
]  # fmt: skip

TRANSITIONS: dict[State, dict[Trigger, State]] = {
    "asleep": {"its name": "attentive", "a ring or a motion": "attentive"},
    "attentive": {
        "work begins": "busy",
        "it asks": "asking",
        "a stop": "stopped",
        "idle, or told to sleep": "asleep",
    },
    "busy": {
        "work is done": "attentive",
        "it asks": "asking",
        "a stop": "stopped",
        "idle, or told to sleep": "asleep",
    },
    "asking": {"question closed": "attentive", "a stop": "stopped", "idle, or told to sleep": "asleep"},
    "stopped": {
        "an order, or riprendi": "attentive",
        "the arm is reset": "attentive",
        "it asks": "asking",
        "idle, or told to sleep": "asleep",
    },
}


class Machine:
    def __init__(self, state: State) -> None:
        self._state = state

    @property
    def state(self) -> State:
        return self._state

    def fire(self, trigger: Trigger) -> bool:
        """Whether it led anywhere. A trigger that the state has no row for changes nothing."""
        before, self._state = self._state, TRANSITIONS[self._state].get(trigger, self._state)
        return self._state != before


def diagram() -> str:
    """In Mermaid's notation."""
    rows = (f"    {a} --> {b}: {trigger}" for a, ways in TRANSITIONS.items() for trigger, b in ways.items())
    return "\n".join(["stateDiagram-v2", *rows])
