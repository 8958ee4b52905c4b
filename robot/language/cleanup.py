"""Tidy a transcript for the parser, without changing its meaning or the things as they were said."""

import re

from robot.italian.greetings import PLEASE
from robot.italian.particles import ARTICLES, PREPOSITIONS

MAX_CHARACTERS = 2000  # Longer text is only spaced: the parser refuses it anyway.


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w'-])(?:{pattern})(?![\w'-])", re.IGNORECASE)


_SOUNDS = r"(?:music|risat|ride|applaus|rumor|silenzio|toss|sospir|incomprensibil|inudibil)[\w ]*"
_NOISE = re.compile(
    rf"\[(?:{_SOUNDS}|unk|noise|blank_audio|laughter)\]|<[\w|./ ]*>|[(*]{_SOUNDS}[)*]|[♪♫]", re.IGNORECASE
)
# "mm" is also millimetres, and "e" a word: a filler has an h, or is drawn out.
_FILLER = r"e+h+m*|e+m{2,}|e{3,}|u+h+m*|u+m+|a+h+m*|m+h+m*|h+m+|m{3,}|(?<!va )(?:beh|be')"
_COURTESY = (
    rf"{'|'.join(PLEASE)}|se non ti (?:di)?spiace"
    r"|(?:ti|la) ringrazio(?! (?:per|di)\b)|grazie(?: mille| tante)?(?=\s*(?:[,.;!?]|$))"
)
_ASIDE = re.compile(
    rf"(?P<before>, ?)?{_words(f'{_FILLER}|{_COURTESY}').pattern}(?P<after>,|\.{{2,}}|…)?", re.IGNORECASE
)
_STRAY_START = re.compile(
    r"^(?:(?:allora|dunque|insomma)(?:,? |\.{2,} ?)|(?:ecco|senti|ascolta), )+", re.IGNORECASE
)
_STRAY_END = re.compile(r"(?:, (?:ecco|insomma|diciamo))+(?=[.!]*$)", re.IGNORECASE)
_SMALL = "|".join(sorted(word for word in ARTICLES | PREPOSITIONS | {"e"} if not word.endswith("'")))
# Doubled words that carry meaning ("piano piano", "cous cous") never end in a small word, bar "a uno a uno".
_RESTART = _words(rf"(?!ad? un[oa] )((?:[^\W\d]+ ){{0,3}}(?:{_SMALL}))(?:(?:,|\.{{2,}}|…)? \1)+")
_FRAGMENT = re.compile(r"(?<![\w'-])([^\W\d]{2,})- (?=\1\w)", re.IGNORECASE)
_CONTRACTIONS = (
    (_words(r"(un(?: bel| altro)?) p[oòó]"), r"\1 po'"),
    (_words(r"'(st[oaie])"), r"que\1"),
    (_words(r"[x×]ch[eéè]"), "perché"),
)


def clean(text: str) -> str:
    """Fillers and courtesies stay where they are all there is; noises alone give the empty string."""
    text = " ".join(text.replace("’", "'").split())
    if len(text) > MAX_CHARACTERS:
        return text
    spoken = _tidy(_NOISE.sub(" ", text))
    text = _tidy(_ASIDE.sub(_close_gap, spoken))
    text = _STRAY_END.sub("", _STRAY_START.sub("", text))
    text = _RESTART.sub(r"\1", _FRAGMENT.sub("", text))
    for pattern, written_out in _CONTRACTIONS:
        text = pattern.sub(written_out, text)
    return _tidy(text) or spoken


def _close_gap(aside: re.Match[str]) -> str:
    """One comma stays, since it may part the items of a list or a number from its correction."""
    return ", " if aside["before"] or aside["after"] else " "


def _tidy(text: str) -> str:
    text = re.sub(r" (?=[,.;:!?](?!\d))", "", " ".join(text.split()))
    text = re.sub(r",+(?=[,.;:!?])|(?<=[.!?]),|(?<=[.!?])(?<!\.\.)(?<!b\.) ?[!?]", "", text)
    text = re.sub(r"^[,.;:!?… ]+(?!\d)", "", text).rstrip(", ")
    return text if re.search(r"\w", text) else ""
