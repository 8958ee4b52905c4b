"""Italian nouns: their kind, their number, and the article that they take."""

import re

from robot.italian import things

_APPLIANCE = re.compile(
    r"(fuoc(o|hi)|fiamm[ae]|gas|fornell[oi]|forn(o|etto)|microonde|grill|piastra|induzione|calore|frigo\w*"
    r"|freezer|congelatore|frullatore|mixer|planetaria|impastatrice|friggitrice)\b"
)
_MIXTURE = re.compile(r"(tutto|composto|impasto|pastella|miscuglio|preparato|ingredienti)$")

# The ending tells gender and number, but for these.
_MASCULINE = re.compile(
    r"\w+(?<!zi)(?<!si)one|\w*[aeiouyr]\w*(ore|iere|ame|ume|ale|ile|ente|ante)|latte|sale|pepe|pane|pesce|miele"
    r"|dolce|cece|seme|fiore|cuore|grana|gorgonzola|scolapasta|microonde|sedano|kiwi|wasabi|brie"
    r"|(pela|schiaccia|spremi|passa|batti|trita|tosta|taglia)\w{4,}"
)
_FEMININE = re.compile(r"\w+(zione|sione|trice)|carne|noce|polvere|neve|maionese|senape|alice|radice|met[aà]")
_FEMININE_PLURAL = re.compile(r"uova|noci|alici|radici|carni|forbici|mani|dita|parti|pelli|polveri|ali")
_JOINED = {"in": "ne", "su": "su", "da": "da", "di": "de", "a": "a"}
_PLURAL_ENDINGS = (
    *(("o", "i"), ("a", "e"), ("e", "i"), ("io", "i"), ("ovo", "ova")),
    *(("co", "chi"), ("go", "ghi"), ("ca", "che"), ("ga", "ghe"), ("cia", "ce"), ("gia", "ge")),
)


def is_appliance(name: str) -> bool:
    return bool(_APPLIANCE.match(name))


def is_vessel(name: str) -> bool:
    return things.is_vessel(name)


def is_table(name: str) -> bool:
    """A place to work on, but "a tavola!" is far more often a call to dinner."""
    return bool(re.match(r"tavol[oa]\b", name))


def is_mixture(name: str) -> bool:
    return bool(_MIXTURE.match(name))


def is_plain_name(name: str, adjectives: int = 0) -> bool:
    """Like "sale" or "olio d'oliva": too short to be a piece of a sentence."""
    return bool(re.fullmatch(rf"\w+(( \w+){{0,{adjectives}}}| (di |d'|da |a )\w+)", name))


def same_word(one: str, other: str) -> bool:
    """Equal but for number. A hard c or g stays hard, so "pesca" is not "pesce"."""
    return one == other or other in _plurals(one) or one in _plurals(other)


def same_name(one: str, other: str) -> bool:
    ones, others = one.split(), other.split()
    return len(ones) == len(others) and all(map(same_word, ones, others))


def _plurals(word: str) -> set[str]:
    endings = [(one, many) for one, many in _PLURAL_ENDINGS if word.endswith(one)]
    endings = [(one, many) for one, many in endings if one != "a" or word[-2:] not in ("ca", "ga")]
    return {word.removesuffix(one) + many for one, many in endings}


def article(name: str) -> str:
    head = re.split(r"[ ']", name)[0]
    vowel = bool(re.match(r"[aeiouàèéìòùh]", head))
    impure = bool(re.match(r"s[^aeiouàèéìòù]|[zxy]|gn|ps", head))
    if _FEMININE_PLURAL.fullmatch(head):
        return "le"
    if not _MASCULINE.fullmatch(head) or _FEMININE.fullmatch(head):
        if head.endswith("a") or _FEMININE.fullmatch(head):
            return "l'" if vowel else "la"
        if head.endswith("e"):
            return "le"
        if head.endswith("i"):
            return "gli" if vowel or impure else "i"
    return "l'" if vowel else "lo" if impure else "il"


def definite(name: str, preposition: str = "") -> str:
    """ "la ciotola", or with "in", "nella ciotola"."""
    if name.startswith(("tutt", "ogni ")) or name[:1].isdigit():
        return f"{preposition} {name}".strip()
    word = article(name)
    if preposition in _JOINED:
        word = _JOINED[preposition] + {"il": "l", "i": "i", "gli": "gli"}.get(word, f"l{word}")
    elif preposition:
        word = f"{preposition} {word}"
    return word + name if word.endswith("'") else f"{word} {name}"
