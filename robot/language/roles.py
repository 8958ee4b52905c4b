"""Notation names no roles. They follow from slot order, the action and the look of each value."""

import math
import re
from collections.abc import Collection, Sequence
from itertools import combinations

from robot.language.amounts import guess_slot
from robot.language.commands import SLOTS, THING_SLOTS, Command
from robot.language.steps import AMOUNT_READERS
from robot.language.words import split_words

# Matched at the start of a name, so that plurals, diminutives and adjectives come along.
VESSELS = (
    r"ciotol|pentol|padell|tegam|tegli|casseruol|terrin|scodell|pirofil|tortier|stamp[oi]|piatt[oi]|vassoi"
    r"|recipient|contenitor|insalatier|zuppier|taglier|spianatoi|tavol(o|a|in)|wok|lavandin|lavell|mortaio|boule"
)
_LOOKS = {
    "place": re.compile(
        rf"{VESSELS}|piano d|piastr|grigli|forn|frigo|freezer|congelator|microonde|acqua|olio|burro|brodo"
        r"|(fuoco|fiamma|gas)$"
    ),
    "tool": re.compile(
        r"frust|forchett|cucchiai|coltell|mestol|spatol|palett|pinz|ma.+arell|mani\b|dita|setacci|colin"
        r"|passin|passaverd|schiacciap|grattugi|pelap|mezzalun|mandolin|forbic|minipimer|frullator|mixer"
        r"|sbattitor|schiumarol|pennell|pestell|coperchi|pellicol|canovacci|strofinacci|panno|stagnol"
        r"|termometr|stecc|spremiagrumi|batticarne|dorso|palmo|polpastrell|rotell|tagliapasta|coppapasta"
    ),
    "manner": re.compile(
        r"\w+mente\b|(fuoco|fiamma) \w|ben(e|ino|issimo)?\b|piano( piano)?$|forte|finché|fino |senza |con "
        r"|a |cubetti|dadini|fett|rondell|pezz|listarell|strisc|spicchi|julienne|fin[ei]|sottil|minimo"
        r"|massimo|neve|vapore|bagnomaria|spesso|veloce|adagio|dente|basso|modalità|\w+(ezza|enza)$|forza|cura"
        r"|energia|vigore|calma|attenzione|moviment|per "
    ),
    "property": re.compile(r"temperatur|cottur|consistenz|sapor|sale|sapidit|densit|color|lievitaz|doratur"),
}
# What a further thing most often is, where its look does not tell. For other actions it is the place.
_USUAL = {"passare": "tool"} | dict.fromkeys(
    "tagliare mescolare impastare girare sbucciare schiacciare lavare accendere alzare abbassare".split(),
    "manner",
)


def _cost(action: str, value: str, slot: str, required: Collection[str]) -> float:
    if value == "#":
        return 0 if slot in required else math.inf
    if value.startswith("*") and slot not in THING_SLOTS or slot == "property" and action != "controllare":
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
        return 3 if re.match(r"(fuoco|fiamma) \w", name) and action == "cuocere" else 0
    if action in ("coprire", "scoprire") and slot == "tool" and not _LOOKS["manner"].match(name):
        return -1  # anything can be a cover, a plate too
    if _LOOKS[slot].match(name):
        return 0
    return 1.5 if slot == _USUAL.get(action, "place") else 2 if slot != "tool" else 2.5


def assign_roles(
    action: str, values: Sequence[str], hints: Sequence[Collection[str]] = ()
) -> tuple[str, ...] | None:
    """The likeliest slot of each value, or None. `hints` are slots that other evidence favours."""
    required = Command(action).missing()
    costs = [{slot: _cost(action, value, slot, required) for slot in SLOTS} for value in values[: len(SLOTS)]]
    for cost, favoured in zip(costs, hints, strict=False):
        cost.update({slot: cost[slot] - 1.75 for slot in favoured})

    def total(slots: tuple[str, ...]) -> float:
        absent = sum(slot not in slots for slot in required)
        orphans = "object" not in slots and ("quantity" in slots or "property" in slots)
        bare = action == "aspettare" and "object" not in slots and "place" in slots
        return (
            sum(c[slot] for c, slot in zip(costs, slots, strict=True)) + 2.9 * absent + 3 * (orphans + bare)
        )

    best = min(combinations(SLOTS, len(values)), key=total, default=None)
    return best if best is not None and total(best) < math.inf else None
