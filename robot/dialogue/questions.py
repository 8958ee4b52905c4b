"""What must be asked before an utterance's orders can go on the agenda."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from firmware_bridge.actions import Effect, Hazard
from robot.config import LimitsConfig
from robot.dialogue import describing, phrases
from robot.italian.manners import heat_level
from robot.italian.verbs import says_switch_on
from robot.kitchen.inventory import Inventory
from robot.kitchen.planning import Proposal
from robot.kitchen.steps import Cue, Heat, Move, Plan, Step, Wait, is_gate, raises
from robot.kitchen.wire import names
from robot.language.commands import Command, any_hazardous
from robot.language.limits import command_doubts
from robot.language.meaning import Order, Unused
from robot.language.understanding import Doubt


@dataclass(frozen=True)
class Draft:
    """Orders on their way to the agenda."""

    text: str = ""  # for the history; empty where they are only being done again
    orders: tuple[Order, ...] = ()
    unsure: bool = False  # they are read back, even if nothing in them is odd
    unused: tuple[Unused, ...] = ()
    preface: str = ""
    led_in: bool = False  # a condition or a "non" may belong before them, so even less heat is asked about
    by_name: bool = False
    given_before: float = 0.0  # of the dose, where this is only the difference

    @property
    def commands(self) -> tuple[Command, ...]:
        return tuple(order.command for order in self.orders)

    @property
    def hazardous(self) -> bool:
        return any_hazardous(self.commands)

    def with_order(self, index: int, order: Order) -> "Draft":
        return replace(self, orders=(*self.orders[:index], order, *self.orders[index + 1 :]))

    def with_command(self, index: int, command: Command) -> "Draft":
        return self.with_order(index, replace(self.orders[index], command=command))


@dataclass(frozen=True)
class Question:
    """With no slot it is a read-back, which takes yes, no or a correction."""

    draft: Draft
    prompt: str
    index: int = 0
    slot: str = ""
    name: str = ""  # in that slot, and unknown or ambiguous
    options: tuple[str, ...] = ()
    hazardous: bool = False  # a yes heats or cuts, though it has no draft to tell so
    # Where it is about no draft, what to do with the chosen option, or with "" on a yes to a read-back.
    then: Callable[[str], object] | None = None


def incomplete(draft: Draft, inventory: Inventory) -> Question | None:
    """Less heat never waits on an argument or a name."""
    orders = [(index, order.command) for index, order in enumerate(draft.orders) if not order.lowers_heat]
    for index, command in orders:
        for slot in _open_slots(command):
            return ask_for(draft, index, slot)
    for index, command in orders:
        for slot, name in names(command):
            if (match := inventory.find(name, slot)).thing is None:
                return Question(
                    draft, phrases.ask_which(name, match.options), index, slot, name, match.options
                )
    return None


def ask_for(draft: Draft, index: int, slot: str) -> Question:
    several = len({command.action for command in draft.commands}) > 1
    return Question(draft, describing.ask_for(draft.commands[index], slot, several), index, slot)


def _open_slots(command: Command) -> list[str]:
    """The arm takes no "qualche minuto": a time or a temperature needs its number."""
    amounts = {"temperature": command.temperature, "duration": command.duration}
    missing = () if command.row.effect is Effect.TURNS_UP else command.missing()
    return [*missing, *(slot for slot, amount in amounts.items() if amount and amount.value is None)]


def read_back(draft: Draft, proposal: Proposal, limits: LimitsConfig) -> Question | None:
    if all(order.lowers_heat for order in draft.orders) and not draft.led_in:
        return None
    doubts = dict.fromkeys(doubt for order in draft.orders for doubt in order_doubts(order, limits))
    unused = [part for part in draft.unused if part.reason != "talk"]
    guessed = any(isinstance(step, Heat) and step.guessed for step in proposal.steps)
    if not (doubts or unused or guessed or draft.unsure or any(map(_is_a_later_hazard, proposal.plans))):
        return None
    reasons = [*map(phrases.leaving_out, unused), *(phrases.DOUBTS.get(doubt, "") for doubt in doubts)]
    what = describing.plans(proposal.plans, proposal.stove, proposal.now_s, "?")
    return Question(draft, " ".join(filter(None, [draft.preface, *reasons, what])))


def order_doubts(order: Order, limits: LimitsConfig) -> list[Doubt]:
    command = order.command
    # The agenda turns up only what stands on a lit heater, and relights only what was lit.
    settled = {"implied_heat"} if order.as_before or order.command.row.effect is Effect.TURNS_UP else set()
    level = command.manner and heat_level(" ".join(command.manner.names))
    settled |= (
        {"implied_heat"} if level and says_switch_on(command.verb) else set()
    )  # "accendi a fiamma media"
    settled |= {"temperature"} if order.relative or order.lowers_heat else set()
    return [doubt for doubt in command_doubts(order.command, limits) if doubt not in settled]


def _is_a_later_hazard(plan: Plan) -> bool:
    """Heat or a blade that would come when the cook no longer expects it."""
    gates = [
        i for i, s in enumerate(plan.steps) if is_gate(s) and not (isinstance(s, Wait) and not s.seconds)
    ]
    if not gates:
        return False
    first = plan.steps[gates[0]]
    # "Cuoci nove minuti da quando bolle" only starts a time. By any other moment the heat may have gone off.
    stays_lit = isinstance(first, Cue) or (isinstance(first, Wait) and first.kind == "cooking")
    return any(_heats_or_cuts(step, stays_lit) for step in plan.steps[gates[0] :])


def _heats_or_cuts(step: Step, stays_lit: bool) -> bool:
    if isinstance(step, Move):
        return step.command.action.hazard is Hazard.BLADE or step.command.action.effect is Effect.SWITCHES_ON
    if not (isinstance(step, Heat) and raises(step)):
        return False
    unchanged = all(h.setting and step.change.applied(h, h.setting) == h.setting for h in step.heaters)
    return not (stays_lit and unchanged)
