"""The units and measures of the kitchen."""

import re
from collections.abc import Mapping
from typing import TypeVar

T = TypeVar("T")


def by_word(rows: Mapping[str, T]) -> dict[str, T]:
    """A table whose keys are several words each, with one key a word."""
    return {word: value for words, value in rows.items() for word in words.split()}


# Each word's size, in the unit of the notation.
METRIC = by_word(
    {
        "g gr grammo grammi": (1, "g"),
        "hg etto etti ettogrammo ettogrammi": (100, "g"),
        "kg chilo chili chiletto chiletti kilo kili chilogrammo chilogrammi": (1000, "g"),
        "ml cc millilitro millilitri": (1, "ml"),
        "cl centilitro centilitri": (10, "ml"),
        "dl decilitro decilitri": (100, "ml"),
        "quartino quartini": (250, "ml"),
        "l lt litro litri litrozzo": (1000, "ml"),
    }
)
TIME = by_word(
    {
        "s sec secondo secondi secondini": (1, "s"),
        "m min minuto minuti minutino minutini minutetto minutetti": (60, "s"),
        "h ora ore oretta orette": (3600, "s"),
        "mezzora mezzoretta mezzorata mezora": (1800, "s"),
        "giorno giorni": (86400, "s"),
    }
)
DEGREES = by_word({"gradi grado ° c centigradi": (1, "gradi")})
VAGUE = frozenset(
    "pizzico pizzichino filo filino manciata manciatina goccio goccino noce presa spolverata "
    "spolveratina spruzzata spruzzatina spruzzo idea ombra giro velo".split()
)
SPOON_GRAMS = by_word({"cucchiaio cucchiai": 15, "cucchiaino cucchiaini": 5})
LARGE = frozenset("bicchiere bicchieri tazza tazze mestolo mestoli pacco pacchi".split())
# Stems, with their plurals and diminutives.
_MEASURE = re.compile(
    r"g|ml|brick|(bacc|baccell|barattol|baston?cin|bicchier|bott?igli|branc|bust|calic|cartocc|caspi?|cesp|cest"
    r"|chicc|ciotol|cim|ciuff|confezion|copp|cost|cub|cucchia[ir]?|cuciar|cuppin|dad|disc|dit|dos|fasci?"
    r"|fett|fial|fiasc|fil|fiocc|fogli|frust|gamb|gherigli|gir|gocci?|gott?|gran|grappol|gratt|lacrim|lattin"
    r"|macin|manci|mazz|mestol|misurin|nid|noc|nocciol|pacc|palett|pallin|panett|part|pezz|pizzic|porzion"
    r"|pres|pugn|punt|quadr|quadrat|ramaiol|ramett|rondell|rotol|sacc|scagli|scatol|schizz|scodell|scorz|sors"
    r"|spicchi|spolver|spruzz|stecc|strat|strisci?|tagli|tavolett|tazz|test|tocc|tranci?|trecci?|tubett|vasc"
    r"|vasett|zest|zollett|inter|medi|grand|mezz)(h?(in|ett|on|ott|at|ol))*h?[aeio]?"
)


def is_measure(unit: str) -> bool:
    """Any other noun after a number may be a misheard unit."""
    return bool(_MEASURE.fullmatch(unit))
