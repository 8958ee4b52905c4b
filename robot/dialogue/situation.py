"""What the parts of the conversation share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from robot.config import Config
from robot.dialogue.asking import Asking
from robot.dialogue.effects import Outbox
from robot.dialogue.memory import Memory
from robot.dialogue.states import Machine
from robot.kitchen.agenda import Agenda
from robot.kitchen.heaters import Heater, Setting
from robot.kitchen.kitchen import Kitchen
from robot.kitchen.steps import Plan, Step
from robot.language.commands import Command
from robot.language.meaning import Order

FRESH_SECONDS = 120.0  # after this, "no, tre" is more likely talk


@dataclass
class LastOrder:
    """What a correction is about. A timer has steps and no orders, and an order that never began no steps."""

    utterance: int
    orders: tuple[Order, ...]
    steps: tuple[Step, ...]
    at_s: float
    given_before: float = 0.0  # of the dose, where this order is only the difference
    talked_over: bool = False

    def is_stale(self, now_s: float) -> bool:
        return self.talked_over or now_s - self.at_s >= FRESH_SECONDS

    def plans(self, agenda: Agenda) -> list[Plan]:
        return [plan for plan in agenda.plans if plan.steps[-1].utterance == self.utterance]


@dataclass
class TurnState:
    """The utterance in hand."""

    number: int = 0  # even; the one before it goes to the less heat of a question that it drops
    called: bool = False
    unsure: bool = False  # nothing moves or heats without a read-back
    doubted: bool = False  # its first part began to add something, or said yes, and was taken back
    led_in: bool = False  # it may be the second half of "quando bolle, …" or "non…"
    accepted: list[Command | Literal["stop"]] = field(default_factory=list)
    carried_out: bool = False
    undo: list[Callable[[], object]] = field(default_factory=list)  # should the cook not have finished
    turned_down_from: dict[Heater, Setting] = field(default_factory=dict)  # by its own first part


@dataclass
class Situation:
    config: Config
    machine: Machine
    out: Outbox
    kitchen: Kitchen
    asking: Asking
    memory: Memory = field(default_factory=Memory)
    turn: TurnState = field(default_factory=TurnState)
    last: LastOrder | None = None
    hearing: bool = True

    @property
    def now_s(self) -> float:
        return self.kitchen.now_s
