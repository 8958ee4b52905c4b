"""Articles, prepositions and pronouns, and how they join."""

DEFINITE = frozenset("il lo la l' i gli le".split())
INDEFINITE = frozenset("un uno una un'".split())
ARTICLES = DEFINITE | INDEFINITE
DEMONSTRATIVES = frozenset(
    "questo questa questi queste quest' quel quello quella quelli quelle quell' quei quegli".split()
)
# Those that a verb takes. Of two, the first stands apart only before the verb: "ce la metti", "metticela".
CLITICS = ("lo", "la", "li", "le", "ci", "vi", "ne", "mi", "gli", "ti")
CLITIC_PAIRS = tuple(f"{first} l{ending}" for first in ("ce", "me", "ve") for ending in "oaie")

_JOINING = {"di": "de", "a": "a", "da": "da", "in": "ne", "su": "su"}
_VARIANTS = {"di": ("d'",), "a": ("ad",), "con": ("col", "coi")}


def articled(preposition: str, article: str) -> str:
    """ "in" and "la" give "nella"; "con" and "la", "con la"."""
    if preposition in _JOINING:
        return _JOINING[preposition] + {"il": "l", "i": "i", "gli": "gli"}.get(article, f"l{article}")
    return f"{preposition} {article}".strip()


def forms(*prepositions: str) -> frozenset[str]:
    """Every word that is one of these prepositions, alone or joined with an article."""
    joined = (articled(p, article) for p in prepositions if p in _JOINING for article in DEFINITE)
    variants = (variant for p in prepositions for variant in _VARIANTS.get(p, ()))
    return frozenset((*prepositions, *joined, *variants))


PREPOSITIONS = forms(*_JOINING, "con", "per", "tra", "fra")
