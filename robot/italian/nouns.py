"""Nouns: gender, number and kind from nouns.txt or else from the ending, and the articles that they take."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path

from robot.italian.particles import articled, forms
from robot.italian.sections import read_sections
from robot.italian.words import join_words, split_words

_COMPLEMENT = re.compile(r"(di|a|da|in|per|al|dal|dai|del|dei|della|fuori|[A-Z].*|\w+'.*)$")
_INVARIABLE = {"non", "ben", "già", "più", "bio", "noce", "abate", "cuore"}
_VOWEL_ONSET = re.compile(r"[aeouàèéìòùh]|i(?![aeou])")
_IMPURE_ONSET = re.compile(r"s[^aeiouàèéìòù]|[zxy]|gn|ps|i[aeou]")
_PLURAL_ENDINGS = (
    ("ovo", "ova"), ("ccia", "cce"), ("ncia", "nce"), ("scia", "sce"), ("ggia", "gge"), ("ca", "che"),
    ("ga", "ghe"), ("a", "e"), ("io", "i"), ("gico", "gici"), ("stico", "stici"), ("co", "chi"),
    ("go", "ghi"), ("o", "i"), ("e", "i"),
)  # fmt: skip
# Spelling cannot tell these from the rule: "asparagi", "farmaci", "ciliege".
_OTHER_PLURAL_ENDINGS = (("co", "ci"), ("go", "gi"), ("cia", "ce"), ("gia", "ge"))
# A word in -e is a feminine plural, and one in -i a masculine plural, but for these endings.
_FEMININE_SUFFIX = re.compile(r"\w+(zion|sion|tric)[ei]|\w+tà")
_MASCULINE_SUFFIX = re.compile(r"\w+one|\w*[aeiouyr]\w*(ore|iere|ame|ume|ale|ile|ente|ante)")
_VERB_COMPOUND = re.compile(r"(?:pela|schiaccia|spremi|passa|batti|trita|tosta|taglia|scola|apri)(\w{4,})")
_ALTERED = re.compile(r"(\w{3,}?)h?(?:c?in|ett|ell|on|ott|acci)[aeio]")
_LINKS = forms("di", "da", "a", "per", "con")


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

    @property
    def elides(self) -> bool:
        return bool(_VOWEL_ONSET.match(self.text))

    @property
    def article(self) -> str:
        if self.elides and not self.plural:
            return "l'"
        if self.feminine:
            return "le" if self.plural else "la"
        if self.elides or _IMPURE_ONSET.match(self.text):
            return "gli" if self.plural else "lo"
        return "i" if self.plural else "il"

    def definite(self, preposition: str = "") -> str:
        """After a preposition and its article: "nell'olio", "con le mani"."""
        return self._behind(articled(preposition, self.article))

    def indefinite(self) -> str:
        """After "un", "uno", "una" or "un'", or after "dei" and the like if it is plural."""
        if self.plural:
            return self.definite("di")
        if self.feminine:
            return self._behind("un'" if self.elides else "una")
        return self._behind("uno" if _IMPURE_ONSET.match(self.text) else "un")

    def partitive(self) -> str:
        """As it follows a measure: "di farina", "d'olio"."""
        return self._behind("d'" if self.elides else "di")

    def after(self, stem: str) -> "Noun":
        """The noun behind an adjective such as "altr-", to be given an article."""
        return replace(self, text=f"{stem}{self.ending} {self.text}")

    def modified(self, modifier: str) -> "Noun":
        if self.feminine:
            modifier = _inflect(modifier, (("o", "a"),))
        if self.plural:
            modifier = plural_of(modifier)
        return replace(self, text=f"{self.text} {modifier}", modifiers=())

    def _behind(self, word: str) -> str:
        return word + self.text if word.endswith("'") else f"{word} {self.text}"


def _inflect(phrase: str, endings: Sequence[tuple[str, str]]) -> str:
    """Change the ending of each word up to the first complement."""
    words = phrase.split()
    for index, word in enumerate(words):
        if _COMPLEMENT.match(word):
            break
        if word not in _INVARIABLE and not word.endswith("mente") or (index, word) == (0, "noce"):
            words[index] = next((word[: -len(a)] + b for a, b in endings if word.endswith(a)), word)
    return " ".join(words)


def plural_of(name: str) -> str:
    return _inflect(name, _PLURAL_ENDINGS)


def _plurals(word: str) -> set[str]:
    return {plural_of(word), _inflect(word, _OTHER_PLURAL_ENDINGS)}


def same_word(one: str, other: str) -> bool:
    """Equal but for number. A hard c or g stays hard, so "pesca" is not "pesce"."""
    return one == other or other in _plurals(one) or one in _plurals(other)


def same_name(one: str, other: str) -> bool:
    ones, others = one.split(), other.split()
    return len(ones) == len(others) and all(map(same_word, ones, others))


def has_words(name: str, part: str) -> bool:
    """Whether every word of `part` is in `name`, in either number."""
    words, wanted = split_words(name), [word for word in split_words(part) if word not in _LINKS]
    return bool(wanted) and all(any(same_word(one, word) for word in words) for one in wanted)


def qualifying_tail(name: str) -> str:
    """The "a testa" of "pasta a testa". The lexicon knows that "a velo" is part of a name."""
    tail = re.search(r"\b(a|per|come|solo) \w+", name)
    known = (text for item in listed() for text in (item.text, *item.modifiers))
    return name[tail.start() :] if tail and not any(tail[0] in text for text in known) else ""


@cache
def listed() -> tuple[Noun, ...]:
    """Those of nouns.txt, in its order and with its repeats."""
    return tuple(_read_nouns())


def _read_nouns() -> Iterator[Noun]:
    for header, lines in read_sections(Path(__file__).with_name("nouns.txt")):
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
                    yield Noun(plural_of(word), kind[0] == "f", True, own, extra)


@cache
def _forms_by_head() -> dict[str, tuple[bool, bool]]:
    """Whether each first word is feminine, and whether plural. Listed forms come before derived ones."""
    known = {_head(entry.text): (entry.feminine, entry.plural) for entry in reversed(listed())}
    other_number = {
        head[:-1] + ("e" if plural else "i"): (feminine, not plural)
        for head, (feminine, plural) in known.items()
        if head.endswith("i" if plural else "e") and (feminine or not plural)
    }
    return other_number | known


@cache
def _tags_by_name() -> dict[str, frozenset[str]]:
    known: dict[str, frozenset[str]] = defaultdict(frozenset)
    for entry in listed():
        known[entry.text.lower()] |= entry.tags
    return {plural_of(name): tags for name, tags in known.items()} | known


def _head(name: str) -> str:
    return re.split(r"(?<=\w)[ ']", name.lower())[0]


def _form(head: str) -> tuple[bool, bool]:
    known = _forms_by_head()
    if head in known:
        return known[head]
    if _FEMININE_SUFFIX.fullmatch(head):
        return True, head.endswith("i")
    compound = _VERB_COMPOUND.fullmatch(head)
    if _MASCULINE_SUFFIX.fullmatch(head) or (compound and compound[1] in known):
        return False, False
    return head.endswith(("a", "e")), head.endswith(("e", "i"))


def _tags(name: str) -> frozenset[str]:
    """Of the longest listed name that begins this one; a "teglietta" counts as a "teglia"."""
    known, words = _tags_by_name(), split_words(name)[:6]
    candidates = [join_words(words[:length]) for length in range(len(words), 0, -1)]
    if words and (altered := _ALTERED.fullmatch(words[0])):
        candidates += [altered[1] + ending for ending in ("a", "o", "e", "ia", "io")]
    return next((known[candidate] for candidate in candidates if candidate in known), frozenset())


@lru_cache(maxsize=4096)
def noun(name: str) -> Noun:
    """Any name as the cook says it, listed or not."""
    return Noun(name, *_form(_head(name)), _tags(name))


def definite(name: str, preposition: str = "") -> str:
    """ "la ciotola", or with "in", "nella ciotola"."""
    determined = name.startswith(("tutt", "ogni ")) or name[:1].isdigit()
    if determined and not (name == "tutto" and preposition):
        return f"{preposition} {name}".strip()
    return noun(name).definite(preposition)


def indefinite(name: str) -> str:
    return noun(name).indefinite()
