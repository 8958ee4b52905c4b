"""Notation names no roles. They follow from slot order, the action and the look of each value."""

import math
from collections.abc import Callable, Collection, Sequence
from itertools import combinations

from firmware_bridge.actions import Action, Effect
from robot.italian import things
from robot.italian.amounts import AMOUNT_READERS, guess_slot
from robot.italian.manners import is_flame_size, is_manner
from robot.italian.words import split_words
from robot.language.commands import ACTIONS, SLOTS, THING_SLOTS

_LOOKS: dict[str, Callable[[str], bool]] = {
    "place": lambda name: things.is_place(name) and not is_manner(name),  # "piano", "fuoco basso"
    "tool": things.is_tool,
    "manner": is_manner,
    "property": things.is_property,
}


def _cost(action: Action, value: str, slot: str) -> float:
    if value == "#":
        return 0 if slot in action.slots.required else math.inf
    if (
        value.startswith("*")
        and slot not in THING_SLOTS
        or slot == "property"
        and not action.slots.has_property
    ):
        return math.inf
    name = value.strip("*[] ")
    amount = None if "[" in value or "*" in value else guess_slot(split_words(name))
    if slot in AMOUNT_READERS:
        if amount or "[" in value:
            return 0 if slot == amount else math.inf
        return 3 if slot == "quantity" else 6  # a measure that no list has
    if amount:  # "tagliare(pane, 4 fette)", "prendere(1, noce)"
        if slot == "manner" and amount == "quantity":
            return 2
        return math.inf if name[0].isdigit() else 4
    if slot == "object":
        return 3 if is_flame_size(name) and action.effect is Effect.COOKS else 0
    if action in (Action.COPRIRE, Action.SCOPRIRE) and slot == "tool" and not is_manner(name):
        return -1  # anything can be a cover, a plate too
    if _LOOKS[slot](name):
        return 0
    return 1.5 if slot == action.slots.usual else 2 if slot != "tool" else 2.5


def assign_roles(
    action: str, values: Sequence[str], hints: Sequence[Collection[str]] = ()
) -> tuple[str, ...] | None:
    """The likeliest slot of each value, or None. `hints` are slots that other evidence favours."""
    row = ACTIONS[action]
    costs = [{slot: _cost(row, value, slot) for slot in SLOTS} for value in values[: len(SLOTS)]]
    for cost, favoured in zip(costs, hints, strict=False):
        cost.update({slot: cost[slot] - 1.75 for slot in favoured})

    def total(slots: tuple[str, ...]) -> float:
        absent = sum(slot not in slots for slot in row.slots.required)
        orphans = "object" not in slots and ("quantity" in slots or "property" in slots)
        bare = row.effect is Effect.WAITS and "object" not in slots and "place" in slots
        return (
            sum(c[slot] for c, slot in zip(costs, slots, strict=True)) + 2.9 * absent + 3 * (orphans + bare)
        )

    best = min(combinations(SLOTS, len(values)), key=total, default=None)
    return best if best is not None and total(best) < math.inf else None
