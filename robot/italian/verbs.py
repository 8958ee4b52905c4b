"""Italian verbs in the forms that give, report or ask about an order, with their clitics."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import product

from robot.italian.particles import CLITIC_PAIRS, CLITICS

# "tu", "voi", "noi" and "lei" are imperative; "io", "you", "he" and "they" are present indicative;
# "wish" is the subjunctive of "vorrei che tu tagliassi".
FORMS = ("tu", "voi", "noi", "infinitive", "gerund", "lei", "you", "he", "they", "io", "imperfect", "wish")
# Each form with each clitic, and the participles.
SHAPES = (
    *product(FORMS, ("", *CLITICS, *CLITIC_PAIRS)),
    *((f"participle-{ending}", "") for ending in "oaie"),
)
# A thing that a verb can contain, and the stems of such verbs.
CONTAINED = {
    "sale": ("sal",),
    "pepe": ("pep", "impep"),
    "burro": ("imburr", "burr"),
    "farina": ("infarin", "farin"),
    "zucchero": ("zuccher", "inzuccher"),
    "olio": ("oli",),
    "forno": ("inforn", "sforn", "forn", "rinforn", "reinforn", "preriscald"),
}
DRESSING = tuple(
    "condire insaporire aromatizzare spolverare spolverizzare cospargere guarnire decorare sfumare bagnare "
    "irrorare allungare ungere spennellare riempire farcire".split()
)
_SWITCHES_ON = re.compile(
    r"(pre)?(ri)?(acce[ns]|scald|avvi|azion|attiv|attacc|partir|impost|port|mett|regol|appicc|add[uù]m|impi[sz])"
)
_ENDINGS = {
    "are": "a ate iamo are ando i i a ano o ava assi at",
    "ere": "i ete iamo ere endo a i e ono o eva essi ut",
    "ire": "i ite iamo ire endo a i e ono o iva issi it",
    "isc": "isci ite iamo ire endo isca isci isce iscono isco iva issi it",
}
_WITHOUT_ISC = ("prire", "bollire", "servire", "empire", "vertire", "vestire", "cucire")
# The end of an infinitive: its regular stand-in, and the stem before -a, -o and -ono.
_STEMS = {
    "porre": ("ponere", "pong"),
    "durre": ("ducere", "duc"),
    "trarre": ("traere", "tragg"),
    "gliere": ("gliere", "lg"),
    "cuocere": ("cuocere", "cuoci"),
    "spegnere": ("spegnere", "speng"),
}
_PARTICIPLES = {
    "porre": "post", "durre": "dott", "trarre": "tratt", "gliere": "lt", "cuocere": "cott",
    "spegnere": "spent", "mettere": "mess", "endere": "es", "rompere": "rott", "prire": "pert",
    "ngere": "nt", "ergere": "ers", "argere": "ars", "orgere": "ort", "friggere": "fritt",
    "idere": "is", "udere": "us", "fondere": "fus", "muovere": "moss", "olgere": "olt",
    "correggere": "corrett", "stringere": "strett", "vedere": "vist",
}  # fmt: skip
_IRREGULAR = {
    "fare": "fai fate facciamo fare facendo faccia fai fa fanno faccio faceva facessi fatt",
    "dare": "dai date diamo dare dando dia dai dà danno do dava dessi dat",
    "avviare": "avvia avviate avviamo avviare avviando avvii avvii avvia avviano avvio avviava "
    "avviassi avviat",
    "riempire": "riempi riempite riempiamo riempire riempiendo riempia riempi riempie riempiono riempio"
    " riempiva riempissi riempit",
}
_ENCLITIC_FORMS = ("tu", "voi", "noi", "infinitive", "gerund")


def _attach(stem: str, ending: str, hard: bool) -> str:
    if ending[0] == "i" and stem[-1] == "i":
        return stem + ending[1:]
    return stem + "h" + ending if hard and ending[0] == "i" and stem[-1] in "cg" else stem + ending


@cache
def conjugate(lemma: str) -> dict[str, str]:
    """Each of `FORMS`, and the participle without its last vowel."""
    names = (*FORMS, "participle")
    if lemma in _IRREGULAR:
        return dict(zip(names, _IRREGULAR[lemma].split(), strict=True))
    end = next((end for end in _STEMS if lemma.endswith(end)), "")
    regular = lemma.removesuffix(end) + _STEMS[end][0] if end else lemma
    kind = "isc" if regular.endswith("ire") and not regular.endswith(_WITHOUT_ISC) else regular[-3:]
    words = [_attach(regular[:-3], ending, kind == "are") for ending in _ENDINGS[kind].split()]
    forms = dict(zip(names, words, strict=True), infinitive=lemma)
    if end:
        strong = lemma.removesuffix(end) + _STEMS[end][1]
        forms.update(lei=strong + "a", io=strong + "o", they=strong + "ono")
    if end := max((end for end in _PARTICIPLES if lemma.endswith(end)), key=len, default=""):
        forms["participle"] = lemma.removesuffix(end) + _PARTICIPLES[end]
    return forms


def inflect(lemma: str, form: str, clitic: str = "") -> str:
    """A form ("participle-a" for "tagliata") with its clitic, which is apart ("ce la") if it leads."""
    if form.startswith("participle"):
        word = conjugate(lemma)["participle"] + form[-1]
    else:
        word = conjugate(lemma)[form]
    if not clitic:
        return word
    if form not in _ENCLITIC_FORMS:
        return f"{clitic} {word}"
    clitic = clitic.replace(" ", "")
    if form == "infinitive":
        word = word[:-2] if word.endswith("rre") else word[:-1]
    elif word in ("fai", "dai"):
        word = word[:2] + ("" if clitic.startswith("gli") else clitic[0])
    return word + clitic


def first_person(lemma: str) -> str:
    """ "scolare" gives "scolo", and "tirare fuori" "tiro fuori"."""
    head, *tail = lemma.split()
    return " ".join([conjugate(head)["io"], *tail])


@cache
def word_forms(lemma: str) -> frozenset[str]:
    """Every single word that is this verb, with or without a clitic."""
    return frozenset(inflect(lemma, form, clitic).split()[-1] for form, clitic in SHAPES)


def lemma_of(word: str, lemmas: Iterable[str]) -> str | None:
    """Which of these verbs was said: "scolala" is "scolare", and "tira" may be "tirare fuori"."""
    return next((lemma for lemma in lemmas if word in word_forms(lemma.split()[0])), None)


def takes_place(lemma: str) -> bool:
    """Whether its direct object is the place: "condisco l'insalata con l'olio"."""
    return lemma in DRESSING


def contains(verb: str, name: str) -> bool:
    """Whether the verb, as said, already names the thing: "sforna" and "forno"."""
    return verb.startswith(CONTAINED.get(name, ()))


def oven_in_verb(verb: str) -> bool:
    return contains(verb, "forno")


def says_switch_on(verb: str) -> bool:
    """Of an appliance: "accendi" and "scalda" do, in any form or dialect, and "apri" does not."""
    return bool(_SWITCHES_ON.match(verb))
