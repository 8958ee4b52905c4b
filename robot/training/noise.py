"""What recognisers do to a sentence: punctuation, number spelling, word boundaries, near-homophones."""

import random
import re
from dataclasses import replace

from num2words import num2words

from robot.italian.particles import CLITICS
from robot.italian.words import is_mark, is_unfinished
from robot.language.commands import ACTIONS, Command
from robot.training.rewriting import Dialogue, Line

_CONFUSIONS = re.findall(
    r"(\w+)>(\w+)",
    "t>d d>t p>b b>p c>g g>c v>b f>v m>n n>m l>r r>l s>z z>s e>i i>e o>u u>o a>e gli>li gn>n sc>c",
)
_CLITIC = re.compile(rf"(\w{{3,}}?)({'|'.join(CLITICS)})")
_PREFIX = re.compile(r"(in|a|ri|di|con|se)(\w{4,})")
_SPELLED = {str(n): num2words(n, lang="it").replace("dicotto", "diciotto") for n in range(2, 1001)}
_NUMBERS = _SPELLED | {word: digits for digits, word in _SPELLED.items()}
_LINKS = ("e", "poi", "anzi", "ma", "quindi", "che", "per", "così", "no", "grazie", "robot")


def mishear(word: str, rng: random.Random) -> str:
    """A word that sounds almost the same."""
    if len(word) < 4 or not word.isalpha():
        return word
    if rng.random() < 0.12:  # the first consonant of a pair is lost
        return re.sub(r"[lmnrs](?=[bcdfgptv])", "", word, count=1)
    if rng.random() < 0.35:  # double consonants come and go
        doubled = re.sub(r"(?<=[aeiou])([bcdfglmnprstvz])(?=[aeiou])", r"\1\1", word, count=1)
        single = re.sub(r"(\w)\1", r"\1", word, count=1)
        return doubled if single == word else single
    places = [(m.start(), old, new) for old, new in _CONFUSIONS for m in re.finditer(old, word[:-1])]
    at, old, new = rng.choice(places or [(0, "", "")])
    return word[:at] + new + word[at + len(old) :]


def _respell(word: str, rng: random.Random) -> str:
    """Digits for words and words for digits, or a long number in two: "trecento venti"."""
    if rng.random() < 0.25:
        return re.sub(r"(cento|venti|[ae]nta)(?=[a-z]{3})", r"\1 ", _SPELLED.get(word, word), count=1)
    return _NUMBERS.get(word, word)


def _punctuate(line: Line, style: str, rng: random.Random) -> Line:
    words = line.text.split()
    if line.clauses[-1].head in ("ask_added", "ask_heat") and rng.random() < 0.8:
        return line  # Only its mark tells "il forno è acceso?" from a statement.
    if style == "none":
        words = [word for word in words if word == "-" or not is_mark(word)]
    elif style == "any":
        words = [word for word in words if word != "," or rng.random() < 0.6]
        for i in reversed(range(1, len(words))):
            if not is_mark(words[i - 1]) and rng.random() < (0.3 if words[i] in _LINKS else 0.04):
                words.insert(i, rng.choice(",,,,."))
        if not is_mark(words[-1]):
            words.append(rng.choices(".!?", (20, 2, 1))[0])
    return replace(line, text=" ".join(words))


def _garble_verb(line: Line, rng: random.Random) -> Line:
    verbs = [clause.words for clause in line.clauses if clause.head in ACTIONS and clause.words]
    if not verbs:
        return line
    verb = rng.choice(verbs)
    following = re.search(rf"(?:^| ){re.escape(verb)} (la|le|lo|il|i|a|al)\b(?!')", line.text)
    said, heard, kind = verb, mishear(verb, rng), rng.random()
    head = heard
    if kind < 0.6 and (cut := _CLITIC.fullmatch(verb)) and cut[1][-1] in "aeio":  # "trita la fine"
        heard, head = f"{cut[1]} {cut[2]}", cut[1]
    elif kind < 0.3 and (cut := _PREFIX.fullmatch(verb)):  # "in farina"
        heard, head = f"{cut[1]} {cut[2]}", cut[2]
    elif kind < 0.6 and following:  # "tagliala cipolla"
        said = f"{verb} {following[1]}"
        heard = head = verb + following[1].replace("il", "l")
    return line.with_verb(verb, head).swap(said, heard)


def _garble_small_word(line: Line, rng: random.Random) -> Line:
    """Drop, repeat or bend a word; the line is passed over later if the label needed it."""
    words = line.text.split()
    small = [i for i, word in enumerate(words) if len(word) <= 5 and word not in ("non", "no", "se", "mai")]
    if len(words) < 4 or not small:
        return line
    at = rng.choice(small)
    words[at] = rng.choice(["", f"{words[at]} {words[at]}", mishear(words[at], rng)])
    return replace(line, text=" ".join(" ".join(words).split()))


def _cut_off(line: Line) -> Line:
    """ "Metti il sale nella": the required argument that was coming must be asked for, not implied."""
    *earlier, last = line.clauses
    for role, value in last.arguments:
        rest = line.text.rstrip(" .!?").removesuffix(f" {value}")
        if last.head in ACTIONS and role in Command(last.head).missing() and is_unfinished(rest):
            arguments = tuple(argument for argument in last.arguments if argument[0] != role)
            return Line(rest, (*earlier, replace(last, arguments=arguments)))
    return line


def add_noise(dialogue: Dialogue, rng: random.Random) -> Dialogue:
    for name in sorted({name for line in dialogue for name in line.values("object", "place", "tool")}):
        if rng.random() < 0.04:
            heard = " ".join(mishear(word, rng) for word in name.split())
            dialogue = [line.swap(name, heard) for line in dialogue]
    style = rng.choices(("kept", "none", "any"), (4, 3, 3))[0]
    noisy = []
    for line in dialogue:
        for amount in line.values("quantity", "temperature", "duration", "by", "after", "every", "for"):
            if rng.random() < 0.3:
                line = line.swap(amount, " ".join(_respell(word, rng) for word in amount.split()))
        if rng.random() < 0.1:
            line = _garble_verb(line, rng)
        if rng.random() < 0.04:
            line = _garble_small_word(line, rng)
        if line.text.startswith("e ") and line.clauses[0].head in ACTIONS and rng.random() < 0.35:
            line = replace(line, text=f"è{line.text[1:]}")
        if rng.random() < 0.025:
            line = _cut_off(line)
        noisy.append(_punctuate(line, style, rng))
    return noisy
