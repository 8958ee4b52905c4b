"""Amounts, times and lists as they are said aloud."""

from collections.abc import Sequence

from robot.italian.amounts import Amount
from robot.italian.manners import say_manner
from robot.italian.nouns import noun

__all__ = ["listing", "say_dose", "say_duration", "say_manner"]

_FRACTIONS = {0.25: "un quarto di", 0.33: "un terzo di", 0.67: "due terzi di", 0.75: "tre quarti di"}
_UNIT_STEMS = {"g": ("gramm", "chil"), "ml": ("millilitr", "litr")}


def listing(items: Sequence[str], last: str = "e") -> str:
    """ "sale, pepe e olio"."""
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def _counted(value: float, name: str) -> str:
    if value == 1:
        return noun(name).indefinite()
    if value == 0.5:
        return f"{'mezza' if noun(name).feminine else 'mezzo'} {name}"
    return f"{_FRACTIONS.get(round(value, 2)) or f'{value:.10g}'.replace('.', ',')} {name}"


def say_dose(quantity: Amount, food: str) -> str:
    """ "200 grammi di zucchero", "mezza cipolla", "un pizzico di sale"."""
    value, unit = quantity.value, quantity.unit
    if unit == "q.b.":
        return f"{food} a piacere"  # "quanto basta" holds a stop word
    if value is None:
        counted = " " in unit or noun(unit).plural  # "un po'", "qualche goccia"
        return f"{unit if counted else noun(unit).indefinite()} di {food}" if unit else food
    if unit in _UNIT_STEMS:
        large = value >= 1000 and value % 500 == 0
        value = value / 1000 if large else value
        unit = _UNIT_STEMS[unit][large] + ("o" if value <= 1 else "i")
    return f"{_counted(value, unit)} di {food}" if unit else _counted(value, food)


def say_duration(seconds: float) -> str:
    """ "un'ora e 5 minuti"."""
    hours, rest = divmod(round(seconds), 3600)
    counts = (
        (hours, "un'ora", "ore"),
        (rest // 60, "un minuto", "minuti"),
        (rest % 60, "un secondo", "secondi"),
    )
    return listing([one if n == 1 else f"{n} {many}" for n, one, many in counts if n]) or "0 secondi"
