"""The nouns of the kitchen, and the articles and adjectives that agree with them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache

from robot.training.grammar.frames import verb_synonyms
from robot.training.grammar.sections import read_sections

__all__ = ["FOODS", "TOOLS", "VESSELS", "Noun", "articulate", "indefinite", "tagged", "verb_synonyms"]

_COMPLEMENT = re.compile(r"(di|a|da|in|per|al|dal|dai|del|dei|della|fuori|[A-Z].*|\w+'.*)$")
_INVARIABLE = {"non", "ben", "già", "più", "bio", "noce", "abate", "cuore"}
_IMPURE_ONSET = re.compile(r"s[^aeiou]|z|gn|ps|x|y")
_STEMS = {"di": "de", "a": "a", "da": "da", "in": "ne", "su": "su"}
_PLURAL_ENDINGS = (
    ("ccia", "cce"), ("ncia", "nce"), ("scia", "sce"), ("ca", "che"), ("ga", "ghe"), ("a", "e"),
    ("io", "i"), ("gico", "gici"), ("stico", "stici"), ("co", "chi"), ("go", "ghi"), ("o", "i"), ("e", "i"),
)  # fmt: skip


@dataclass(frozen=True)
class Noun:
    text: str
    feminine: bool
    plural: bool
    tags: frozenset[str] = frozenset()
    modifiers: tuple[str, ...] = field(default=(), repr=False, compare=False)

    @property
    def ending(self) -> str:
        """The vowel of an adjective, participle or pronoun that agrees with this noun."""
        return "oaie"[self.feminine + 2 * self.plural]

    @property
    def is_one(self) -> bool:
        """One countable thing, which needs an article: not "uova" or "farina"."""
        return "count" in self.tags and not self.plural

    def after(self, stem: str) -> "Noun":
        """The noun behind an adjective such as "altr-", to be given an article."""
        return replace(self, text=f"{stem}{self.ending} {self.text}")

    def modified(self, modifier: str) -> "Noun":
        if self.feminine:
            modifier = _inflect(modifier, (("o", "a"),))
        if self.plural:
            modifier = _inflect(modifier, _PLURAL_ENDINGS)
        return replace(self, text=f"{self.text} {modifier}", modifiers=())


@cache
def _inflect(phrase: str, endings: tuple[tuple[str, str], ...]) -> str:
    """Change the ending of each word up to the first complement."""
    words = phrase.split()
    for index, word in enumerate(words):
        if _COMPLEMENT.match(word):
            break
        if word not in _INVARIABLE and not word.endswith("mente") or (index, word) == (0, "noce"):
            words[index] = next((word[: -len(a)] + b for a, b in endings if word.endswith(a)), word)
    return " ".join(words)


def _join(word: str, text: str) -> str:
    return word + text if word.endswith("'") else f"{word} {text}"


def _elides(noun: Noun) -> bool:
    return noun.text[0] in "aeiouh"


def article(noun: Noun) -> str:
    if _elides(noun) and not noun.plural:
        return "l'"
    if noun.feminine:
        return "le" if noun.plural else "la"
    if _elides(noun) or _IMPURE_ONSET.match(noun.text):
        return "gli" if noun.plural else "lo"
    return "i" if noun.plural else "il"


def articulate(preposition: str, noun: Noun) -> str:
    """The noun after a preposition ("" for none) and its definite article: "nell'olio", "con le mani"."""
    word = article(noun)
    if preposition in _STEMS:
        word = _STEMS[preposition] + ("l" if word == "il" else "l" + word if word[0] == "l" else word)
    elif preposition:
        word = f"{preposition} {word}"
    return _join(word, noun.text)


def indefinite(noun: Noun) -> str:
    """The noun after "un", "uno", "una" or "un'", or after "dei" and the like if it is plural."""
    if noun.plural:
        return articulate("di", noun)
    if noun.feminine:
        return _join("un'" if _elides(noun) else "una", noun.text)
    return _join("uno" if _IMPURE_ONSET.match(noun.text) else "un", noun.text)


def partitive(noun: Noun) -> str:
    """The noun as it follows a measure: "di farina", "d'olio"."""
    return _join("d'" if _elides(noun) else "di", noun.text)


def _read_nouns() -> Iterator[Noun]:
    for header, lines in read_sections("nouns.txt"):
        tags = frozenset(header.split())
        rows = [(kind, rest.split(", ")) for kind, rest in (line.split(": ") for line in lines)]
        modifiers = tuple(word for kind, words in rows if kind == "with" for word in words)
        for kind, words in rows:
            for word in words if kind != "with" else ():
                own = tags | {"count"} if kind.endswith("+") or "egg" in tags else tags
                # A name that already has a complement seldom takes another.
                extra = modifiers if word.count(" ") < 2 else ()
                yield Noun(word, kind[0] == "f", kind.endswith("p"), own, extra)
                if kind.endswith("+"):
                    yield Noun(_inflect(word, _PLURAL_ENDINGS), kind[0] == "f", True, own, extra)


# A noun that is listed more than once is drawn more often.
_NOUNS = tuple(_read_nouns())


@cache
def tagged(tags: str) -> tuple[Noun, ...]:
    """The nouns that have any of the comma-separated tags."""
    wanted = set(tags.split(","))
    return tuple(noun for noun in _NOUNS if noun.tags & wanted)


@cache
def look_up(text: str) -> Noun | None:
    """The noun whose name begins these words: "forno" for "forno già caldo"."""
    head = text.split()[0]
    return next((replace(noun, text=text, modifiers=()) for noun in _NOUNS if noun.text == head), None)


FOODS, VESSELS, TOOLS = (
    tuple({noun.text: noun for noun in tagged(tag)}.values()) for tag in ("food", "vessel", "tool")
)
