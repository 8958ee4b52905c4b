"""Quantities, temperatures and durations: from the words that were said to numbers."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import takewhile

from text_to_num import text2num

from robot.italian.measures import DEGREES, METRIC, TIME, VAGUE, by_word
from robot.italian.words import is_mark, join_words, split_words


@dataclass(frozen=True)
class Amount:
    """A count has no unit; a vague amount ("pizzico", "qualche minuto") has no value."""

    value: float | None
    unit: str = ""

    def __str__(self) -> str:
        if self.value is None:
            return self.unit
        value, unit = self.value, self.unit
        if unit == "s":
            value, unit = (value / 60, "minuti") if value and value % 60 == 0 else (value, "secondi")
            unit = unit[:-1] + "o" if value == 1 else unit
        return f"{f'{value:.2f}'.rstrip('0').rstrip('.')} {unit}".strip()


# These multiply the number before them: "tre quarti", "mezza dozzina", "un paio".
_GROUPS = by_word(
    {
        "mezzo mezza mezz' metà": 0.5,
        "terzo terzi": 1 / 3,
        "quarto quarti quarticello": 0.25,
        "paio par coppia": 2.0,
        "decina diecina decine": 10.0,
        "dozzina dozzine": 12.0,
        "quindicina": 15.0,
        "ventina": 20.0,
        "trentina": 30.0,
        "quarantina": 40.0,
        "cinquantina": 50.0,
        "sessantina": 60.0,
        "settantina": 70.0,
        "ottantina": 80.0,
        "novantina": 90.0,
        "centinaio": 100.0,
    }
)
_SET_PHRASES = by_word(
    {
        "po' po pò poco poca pochino pochina pochetto pochettino pochissimo pochissima": "un po'",
        "q.b. basta bastano serve servono occorre piacere piacimento volontà": "q.b.",
    }
)
_PADDING = frozenset(
    "di d' da de del della dello dell' dei degli delle a ad al alla per il la lo i gli le circa almeno "
    "quasi altro altra altri altre altr' bel bello bella bei belle bell' buon buona buoni buone solo "
    "abbondante abbondanti generoso generosa generosi generose scarso scarsa scarsi piccolo piccola "
    "piccoli piccole grosso grossa grossi grosse raso rasi colmo colmi eh ehm tipo diciamo".split()
)
_DIALECT = by_word({"un' na nu n n'": "un", "du du' do doi dui doie duje": "due", "mezo menzu": "mezzo"})
_SOME = frozenset({"qualche", "alcuni", "alcune", "pochi", "poche"})
_RANGE = frozenset({"-", "o", "oppure"})
_GARBLED_NUMBER = re.compile(r"\d|cent[oi]|mila|mille|[a-z]{3}anta\b|dici|^vent|^trent")
_UNITS = frozenset((*METRIC, *TIME, *DEGREES)) - {"ora", "secondo", "l", "c", "m", "s"}
_FAHRENHEIT = re.compile(r"\b(f|fah?ren?h?[ae]i\w*)\b")
_BELOW_ZERO = re.compile(r"^(meno|-) (?!di )| ?sotto ?(lo )?zero$")
_MAX_RANGE_RATIO = 4  # "due cinquanta grammi" is no range


def _number(text: str) -> float | None:
    if re.fullmatch(r"[1-9]\d{0,2}(\.\d{3}){1,2}", text):  # Italian thousands
        return float(text.replace(".", ""))
    if re.fullmatch(r"\d{1,9}([.,]\d{1,9}|/[1-9]\d{0,2})?", text):
        return float(Fraction(text.replace(",", ".")))
    if tens := re.fullmatch(r"(\w+nt|quattr|ott)'", text):  # "vent'", "quattr'"
        return _number(tens[1] + "a") or _number(tens[1] + "i") or _number(tens[1] + "o")
    try:
        return float(text2num(text.replace("centottant", "centoottant"), "it"))  # it misses 181 and 188
    except ValueError:
        return None


def has_number(words: Sequence[str]) -> bool:
    return any(word in _GROUPS or _number(word) is not None for word in words)


def continues_number(words: Sequence[str]) -> bool:
    """Whether the last word belongs to the same amount as the first, with at most one word between them."""
    first, *between, last = words
    if "virgola" in (first, last) or "%" in (first, last):
        return not between and has_number([first, last])
    is_number = [word in _GROUPS or _number(word) is not None for word in (first, last)]
    if last in ("un", "uno", "una", "un'") or first in ("un", "una", "un'"):  # articles, more often
        return False
    if between in (["in"], ["di"]) and last in ("meno", "più"):  # its sign
        return is_number[0] or first in _UNITS
    if is_number[0] and not between:
        return is_number[1] or last in _UNITS or bool(_FAHRENHEIT.match(last))
    if first in _UNITS:  # "2 h 15", "un litro e mezzo", "gradi Fahrenheit"
        more = is_number[1] and not between or (between == ["e"] and last in ("mezzo", "mezza"))
        return more or bool(_FAHRENHEIT.match(last))
    return all(is_number) and between in (["e"], ["virgola"])


def _leading_number(words: list[str]) -> tuple[float | None, list[str]]:
    """The longest run of number words at the start, and the words after it."""
    value, rest = None, words
    for length in range(min(len(words), 4), 0, -1):
        if words[length - 1] != "e" and (value := _number(" ".join(words[:length]))) is not None:
            rest = words[length:]
            break
    if value is not None and rest[:1] == ["virgola"]:
        zeros = "0" * len(list(takewhile(lambda word: word in ("zero", "0"), rest[1:])))
        decimals, rest = _leading_number(rest[1 + len(zeros) :])
        value += float(f"0.{zeros}{int(decimals or 0)}")
    if value is not None and rest and "/" in rest[0]:  # "1 1/2"
        value, rest = value + (_number(rest[0]) or 0), rest[1:]
    while rest and rest[0] in _GROUPS:
        value, rest = (1 if value is None else value) * _GROUPS[rest[0]], rest[1:]
    return value, rest


def _term(words: list[str]) -> tuple[float | None, str, list[str]]:
    """A number, its unit as said, and the rest. Of a range, the lower end counts; of an absurd one, NaN."""
    if words[:1] in (["un"], ["una"]) and words[1:] and _number(words[1]) is not None:
        words = words[1:]  # "un cinquanta grammi" is about fifty
    value, rest = _leading_number(words)
    if value is not None and rest:
        upper, after = _leading_number(rest[1:] if rest[0] in _RANGE else rest)
        if upper is not None:
            if value < upper / 100 < 10:  # "due o trecento" starts at two hundred
                value *= 100
            low, high = sorted((value, upper))
            value, rest = low if high <= low * _MAX_RANGE_RATIO else math.nan, after
    if rest and rest[0] != "e":
        return value, rest[0], rest[1:]
    return value, "", rest


def _bare(said: Sequence[str]) -> list[str]:
    """The words that bear on the value."""
    text = re.sub(r"\b(un )?(poco|po') (più|meno) d\S*|\bpiù o meno\b", "", " ".join(said))
    text = re.sub(r"\b([1-9]) (\d{3})\b", r"\1\2", text)  # "1 200"
    text = re.sub(r"^[tf]ra (.+?) e ", r"\1 o ", text)
    text = re.sub(r"^(?:da\w* )?(\w+) (?:ai|agli|alle) ", r"\1 o ", text)  # "dai 10 ai 12 minuti"
    # "Trenta-cinque" is one number, "diciotto-venti" a range.
    text = re.sub(r"(\w+)-(\w+)", lambda m: f"{m[1]} {'' if _number(f'{m[1]} {m[2]}') else '-'} {m[2]}", text)
    words = [_DIALECT.get(w, w) for w in text.split() if w == "-" or not is_mark(w)]
    return [word for i, word in enumerate(words) if word not in _PADDING or _counts_packs(words, i)]


def _counts_packs(words: list[str], i: int) -> bool:
    """The "da" of "tre da cento grammi", without which it would read as a range."""
    return i > 0 and words[i] == "da" and words[i - 1] not in ("un", "una") and has_number([words[i - 1]])


def _measure(said: Sequence[str], units: Mapping[str, tuple[int, str]]) -> Amount:
    """Words that do not add up to one value are kept as they are, with none."""
    unclear = Amount(None, join_words(said))
    value, noun, rest = _term(_bare(said))
    extra, extra_noun = 0.0, ""
    if rest[:1] == ["e"] or (noun in units and rest and rest[0] not in _RANGE):
        more, extra_noun, rest = _term(rest[1:] if rest[0] == "e" else rest)
        extra = more or 0.0
    elif rest and (rest[0] in _RANGE or (units is METRIC and rest[-1] in units and noun != "da")):
        rest = []  # "due cucchiai o tre", "due scatole da 400 grammi"
    if has_number(rest) or math.isnan((value or 0) + extra):
        return unclear
    if not noun:  # "due e mezzo cucchiai", "cento e venti grammi"; not "due e cinquanta"
        if extra >= 1 and (value or 0) % 100:
            return unclear
        value, noun, extra, extra_noun = (value or 0) + extra or value, extra_noun, 0.0, ""
    if extra and extra_noun not in ("", noun) and not _same_kind(noun, extra_noun, units):
        return unclear
    if noun not in units:
        return Amount(None if value is None else value + extra, noun)
    scale, unit = units[noun]
    if value is None:
        if noun.endswith(("i", "ore", "orette")):  # a plural with no number
            return Amount(None, noun)
        value = 1
    if extra_noun in units:
        extra_scale = units[extra_noun][0]
    elif extra < 1:  # "un litro e mezzo"
        extra_scale = scale
    elif unit == "s":  # "un'ora e venti"
        extra_scale = max(scale // 60, 1)
    else:  # "un chilo e due" counts etti; "un chilo e duecento", grams
        extra_scale = 100 if scale == 1000 and extra < 10 else 1
    if extra * extra_scale >= scale:  # "dieci minuti, un quarto d'ora" is no sum
        return unclear
    return Amount(round(value * scale + extra * extra_scale, 2), unit)


def _same_kind(one: str, other: str, units: Mapping[str, tuple[int, str]]) -> bool:
    return one in units and other in units and units[one][1] == units[other][1]


def read_quantity(words: Sequence[str]) -> Amount:
    for word in _bare(words):
        if word in _SET_PHRASES:
            return Amount(None, _SET_PHRASES[word])
    amount = _measure(words, METRIC)
    if amount.unit in VAGUE and amount.value in (None, 1):
        return Amount(None, amount.unit)
    if amount.value is None and (not amount.unit or len(_bare(words)) > 1):  # "qualche goccia"
        return Amount(None, join_words(words))
    return amount


def read_temperature(words: Sequence[str], difference: bool = False) -> Amount:
    """In degrees Celsius, with its sign. With any other unit it stays vague, so that it is asked about."""
    text, fahrenheit = _FAHRENHEIT.subn("", " ".join(words))
    text, below_zero = _BELOW_ZERO.subn("", text)
    amount = _measure(text.split(), DEGREES)
    value = amount.value if amount.unit in ("", "gradi") else None
    if value is not None:
        value = -value if below_zero else value
        value = round((value - (0 if difference else 32)) / 1.8) if fahrenheit else value
    return Amount(None, join_words(words)) if value is None else Amount(value, "gradi")


def read_duration(words: Sequence[str]) -> Amount:
    """In seconds. With no known unit it stays vague, so that it is asked about and not guessed."""
    amount = _measure(words, TIME)
    return amount if amount.unit == "s" else Amount(None, join_words(words))


AMOUNT_READERS: dict[str, Callable[[Sequence[str]], Amount]] = {
    "quantity": read_quantity,
    "temperature": read_temperature,
    "duration": read_duration,
}


def has_lost_number(vague: Amount) -> bool:
    """Whether an amount with no value holds a number that was not read, or a unit that needs one."""
    words = split_words(vague.unit)
    unread = _GARBLED_NUMBER.search(vague.unit) or (vague.unit != "un po'" and has_number(words))
    bare_unit = any(word in METRIC and word.endswith("i") for word in words) and words[0] not in _SOME
    return bool(unread or bare_unit)


def guess_slot(words: Sequence[str]) -> str | None:
    """Whether words that stand alone look like a quantity, a temperature or a duration."""
    bare = _bare(words)
    if not bare:
        return None
    value, noun, rest = _term(bare)
    if value is not None and noun in DEGREES:
        return "temperature"
    if noun in TIME or (bare[-1] in TIME and noun in _SOME) or bare[-1] == "notte":
        return "duration"
    if value is not None or noun in _SOME or bare[-1] in _SET_PHRASES or (noun in VAGUE and not rest):
        return "quantity"
    return None
