"""What kind of thing a name stands for, by the tags of nouns.txt."""

import re
from typing import Literal

from robot.italian.nouns import noun
from robot.italian.words import split_words

HeatSource = Literal["hob", "oven", "heat"]  # "heat" is either: "il calore", "la temperatura"

_FLAT_VESSELS = ("tagliere", "vassoio", "placca", "leccarda")
_SEASONING = re.compile(
    r"(sale|pepe|peroncino|peperoncino|lievito|bicarbonato|cannella|noce moscata|zafferano|curry|paprika)\b"
    r"(?! (madre|grosso))"
)
_STAPLE = re.compile(r"(farina|pasta|riso|latte|acqua|brodo|patate|carne|spaghetti|ricotta|panna)\b")


def _is(name: str, *tags: str) -> bool:
    return not noun(name).tags.isdisjoint(tags)


def is_food(name: str) -> bool:
    return _is(name, "food")


def is_vessel(name: str) -> bool:
    """It holds food, as a sieve or a worktop does too. A "coppa" is more often eaten."""
    return _is(name, "vessel", "surface", "sink") and not is_food(name) or _is_strainer(name)


def _is_strainer(name: str) -> bool:
    return _is(name, "drainer") and not _is(name, "lifter")


def is_pan(name: str) -> bool:
    """A vessel that goes on the hob."""
    return _is(name, "pan")


def is_ovenware(name: str) -> bool:
    return _is(name, "tin")


def is_tool(name: str) -> bool:
    return _is(name, "tool")


def is_appliance(name: str) -> bool:
    return _is(name, "appliance") or heat_source(name) is not None


def is_place(name: str) -> bool:
    """Food may be put or cooked in it, and it is no tool: a sieve or a mixer is one first of all."""
    holds = is_vessel(name) or is_appliance(name) or _is(name, "store", "broth", "fat")
    return _is(name, "vessel", "board") or (holds and not is_tool(name))


def is_surface(name: str) -> bool:
    """Things go onto it, and not into it."""
    return _is(name, "surface") or heat_source(name) == "hob" or name.startswith(_FLAT_VESSELS)


def is_table(name: str) -> bool:
    """A place to work on, but "a tavola!" is far more often a call to dinner."""
    return bool(re.match(r"tavol[oa]\b", name))


def is_mixture(name: str) -> bool:
    """A word for whatever is being worked on: "tutto", "composto"."""
    return " " not in name and (_is(name, "whole", "concoction") or name == "pastella")


def is_sauce(name: str) -> bool:
    return _is(name, "mixture")


def is_broth(name: str) -> bool:
    """Water, stock or milk."""
    return name.startswith(("acqua", "brodo", "latte"))


def dissolves(name: str) -> bool:
    """In a liquid and with no heat, unlike butter."""
    return _is(name, "yeast", "powder", "spice")


def is_property(name: str) -> bool:
    return _is(name, "property")


def is_seasoning(name: str) -> bool:
    """A spoonful too much spoils the dish."""
    return bool(_SEASONING.match(name))


def is_staple(name: str) -> bool:
    """Nobody weighs out a few grams of it."""
    return bool(_STAPLE.match(name))


def heat_source(name: str) -> HeatSource | None:
    """Which of the stove's heaters it names. A microwave oven is none of them."""
    if _is(name, "portable"):
        return None
    if _is(name, "oven"):
        return "oven"
    if _is(name, "flame", "grill", "burner"):
        return "hob"
    if _is(name, "warmth"):  # "la temperatura del forno"
        rest = split_words(name)[1:]
        if any(_is(word, "portable") for word in rest):
            return None
        return next(filter(None, map(heat_source, rest)), "heat")
    return None


def gives_heat(name: str) -> bool:
    """The stove, or any other appliance that heats."""
    return heat_source(name) is not None or _is(name, "portable", "warmth")


def is_cold_appliance(name: str) -> bool:
    """It is switched on, and does not heat: a blender, the hood, an electric whisk."""
    return _is(name, "appliance", "beater") and not gives_heat(name)
