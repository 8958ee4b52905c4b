"""One line of a set-up file's G-code, as its code and its words."""

import re
import unicodedata
from dataclasses import dataclass

AXES = "xyzabc"
NUMBER = r"(?:\d{1,6}(?:\.\d{0,6})?|\.\d{1,6})"
_CODE = re.compile(r"([gm])0*(\d{1,3})(?![\d.])")
_WORD = re.compile(rf"\s*(?:(?P<letter>[a-z])\s*)?(?P<value>[+-]?{NUMBER}(?![\d.])|\{{[^{{}}]+\}})")


@dataclass(frozen=True, slots=True)
class Line:
    code: str  # such as "G1"
    words: dict[str, str]  # by their small letter; a whole `{point}` has none

    def allow(self, *letters: str) -> None:
        for letter, value in self.words.items():
            if letter not in letters:
                raise ValueError(f"{self.code} cannot take {letter.upper()}{value}")

    def number(self, letter: str, default: float | None = None) -> float:
        value = self.words.get(letter, default)
        if value is None or "{" in str(value):
            raise ValueError(f"{self.code} needs a plain number for {letter.upper()}")
        return float(value)


def fold(text: str) -> str:
    """The form in which names are compared."""
    return " ".join(unicodedata.normalize("NFC", text).lower().replace("’", "'").split())


def without_comment(text: str) -> str:
    return fold(re.sub(r"\([^()]*\)|[;#].*", " ", text))


def read_line(text: str) -> Line:
    text = without_comment(text)
    if not (code := _CODE.match(text)):
        raise ValueError("a line starts with a G or M code")
    words, at = dict[str, str](), code.end()
    while at < len(text):
        if not (word := _WORD.match(text, at)) or not (word["letter"] or "{" in word["value"]):
            raise ValueError(f"cannot read {text[at:].strip()!r:.40}")
        letter, at = word["letter"] or "", word.end()
        if letter in words:
            raise ValueError(f"it has {letter.upper() or 'a point'} twice")
        words[letter] = word["value"]
    return Line(code[1].upper() + code[2], words)
