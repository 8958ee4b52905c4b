"""Unlabelled text that people wrote: requests to another assistant, and a cookbook. Rules label it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from robot.evaluation.labelled import read_text
from robot.italian.amounts import read_duration
from robot.italian.cries import find_cry
from robot.italian.verbs import word_forms
from robot.italian.words import join_words, split_words
from robot.training.grammar.frames import FRAMES
from robot.training.rewriting import Line, read_line
from robot.training.speech.texts import read_sentences

_TIMER = re.compile(r"\b(timer|sveglia\w*|avvisa\w*|ricorda\w*|promemoria)\b")
_DELAY = re.compile(
    r"\b(?:[tf]ra|di|dopo|per) ((?:\w+ |un'|mezz')(?:minut[oi]|or[ae]|secondi))\b(?! prima| dopo)"
)
# Such a request may be one of ours, or a control word.
_MAY_BE_OURS = re.compile(
    r"timer|forno|fornell|fuoco|cucina|caffè|ripet|riprend|continu|annulla|grazie|sai fare|dormi|lascia|manca"
)
_QUALIFIER = re.compile(
    r"\b(?:invece d|fuorché|salvo |tranne|eccett|a seconda d|per ogni|in ragione d|in proporzione"
    r"|oppure|ovvero|purché|non più d|non meno d|in mancanza d|a meno che|soltanto se|oltre a|in luogo d)"
    r"[^,.;:()_]{3,40}(?=[,.;])"
)
_PLURAL_ORDER = re.compile(r"[aei]te(l[aeio]|ne|[cv]i|[cv]el[aeio]|gli\w*)?$")
_LISTED = re.compile(r"\d|grammi|quanto basta| n\.|\(")  # an ingredient, or an entry of the index
_REQUEST_WORDS, _PROSE_WORDS = range(3, 20), range(9, 26)


@dataclass(frozen=True)
class OutsideText:
    requests: tuple[Line, ...] = ()
    remarks: tuple[Line, ...] = ()
    qualifiers: tuple[str, ...] = ()  # to be put behind orders, as words that no role can hold


def read_outside_text(requests: Path | None, prose: Path | None) -> OutsideText:
    sentences = read_sentences(prose) if prose and read_text(prose) else []
    return OutsideText(
        tuple(_requests(read_text(requests).splitlines())) if requests else (),
        tuple(_remarks(sentences)),
        tuple(found for sentence in sentences for found in _QUALIFIER.findall(sentence.lower())),
    )


def _requests(lines: list[str]) -> Iterator[Line]:
    """Timers are ours, and the rest is talk."""
    for words in map(split_words, lines):
        text = join_words(words)
        delay = _DELAY.search(text) if _TIMER.search(text) else None
        if delay and read_duration(split_words(delay[1])).value:
            yield read_line(text, f"timer(d={delay[1]})")
        elif len(words) in _REQUEST_WORDS and not (_MAY_BE_OURS.search(text) or find_cry(words)):
            yield read_line(text, "!talk")


def _remarks(sentences: list[str]) -> Iterator[Line]:
    """A sentence with no verb of the kitchen, and none in the plural imperative, gives no order."""
    lemmas = {lemma for frame in FRAMES for verb in frame.verbs for lemma in (verb.lemma, verb.tail)}
    verbs = frozenset().union(*(word_forms(lemma) for lemma in lemmas if re.fullmatch(r"\w+re", lemma)))
    for sentence in sentences:
        words = split_words(sentence)
        may_order = not verbs.isdisjoint(words) or any(map(_PLURAL_ORDER.search, words)) or find_cry(words)
        if len(words) in _PROSE_WORDS and not (may_order or _LISTED.search(sentence)):
            yield read_line(sentence, "!talk")
