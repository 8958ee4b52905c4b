"""How a thing is done: "a cubetti", "delicatamente", "a fuoco basso"."""

import re

# These stand by themselves, or have kept their own preposition.
_ADVERB = re.compile(
    r"\w+mente\b|ben(e|ino|issimo)?\b|piano( piano)?$|forte|fin[eio]\b|finché|senza |sottil|spess[eio]\b"
    r"|veloc|adagio|(a|con|per|in|da) "
)
# The others have lost theirs.
_PREPOSITIONS = (
    ("al", re.compile(r"minimo|massimo|vapore|dente")),
    ("con", re.compile(r"\w+(ezza|enza)$|forza|cura|energia|vigore|calma|attenzione|moviment")),
    ("in", re.compile(r"modalità")),
    (
        "a",
        re.compile(
            r"(fuoco|fiamma) \w|cubetti|dadini|fett|rondell|pezz|listarell|strisc|spicchi|julienne|neve"
            r"|bagnomaria|basso"
        ),
    ),
)
_LEVELS = (
    (2, re.compile(r"\b(medi[oa]|moderat[oa])\b(?!.(bass|alt))")),
    (1, re.compile(r"\b(bass|minim|dolc|lent|debol)")),
    (3, re.compile(r"\b(alt([oa]|issim[oa])\b|massim|viv|fort|allegr|sostenut)")),
)


def is_manner(name: str) -> bool:
    """By its look alone, where notation does not say."""
    return bool(_ADVERB.match(name)) or any(pattern.match(name) for _, pattern in _PREPOSITIONS)


def is_flame_size(name: str) -> bool:
    """ "Fuoco basso" is how something cooks, and not what."""
    return bool(re.match(r"(fuoco|fiamma) \w", name))


def is_now_and_then(manner: str) -> bool:
    return bool(re.fullmatch(r"ogni tanto|(di )?(tanto in tanto|quando in quando)", manner))


def say_manner(manner: str) -> str:
    """With the preposition that notation drops: "a cubetti", "al dente", "con cura"."""
    if _ADVERB.match(manner):
        return manner
    return f"{next((word for word, pattern in _PREPOSITIONS if pattern.match(manner)), 'a')} {manner}"


def heat_level(manner: str) -> int | None:
    """1 is low, 2 medium and 3 high."""
    return next((level for level, pattern in _LEVELS if pattern.search(manner)), None)
