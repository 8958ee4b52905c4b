"""Turn a label in plain notation into clauses: find its verbs, roles and words in the utterance."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import product

from robot.errors import UserError
from robot.italian.amounts import AMOUNT_READERS
from robot.italian.particles import ARTICLES, INDEFINITE, forms
from robot.italian.verbs import CONTAINED
from robot.italian.words import split_words, without_marks
from robot.language.annotation import AnnotationError, Clause
from robot.language.commands import CONTROLS, MIXTURE, REASONS, THING_SLOTS, Reason
from robot.language.history import History, lay_out
from robot.language.notation import Call, close_calls, read_calls, read_phrase, read_roles, split_list
from robot.training.verb_finding import verb_likelihood

_MIN_LIKENESS = 0.72  # one wrong letter in four
_MIN_VERB_LIKELIHOOD = 0.002
_MAX_AMOUNT_WORDS = 7
_DETERMINERS = ARTICLES | {"altro", "altra"}
_ROLE_MARKERS = (
    (forms("in", "su", "da") | {"dentro", "sopra", "sotto"}, ("place",)),
    (forms("con") | {"usando"}, ("tool",)),
    ({"a", "ad", "per"}, ("manner",)),
)
_CUES: tuple[tuple[Reason, set[str]], ...] = (
    ("condition", {"quando", "appena", "se"}),
    ("negation", {"non", "niente", "senza"}),
)
# The slots for which the vessel, the food in it and the mixture are all right.
_MIXTURE_SLOTS = {("aggiungere", "place")} | {
    (action, "object") for action in ("mescolare", "impastare", "cuocere", "coprire")
}


def _words(text: str) -> list[str]:
    return without_marks(split_words(text))


def _spans(length: int, longest: int) -> Iterator[tuple[int, int]]:
    return ((i, i + size) for size in range(1, longest + 1) for i in range(length - size + 1))


def _likeness(name: Sequence[str], heard: Sequence[str]) -> float:
    """Spaces do not count, since recognisers move word boundaries."""
    matcher = SequenceMatcher(None, "".join(name), "".join(heard))
    return matcher.ratio() if matcher.real_quick_ratio() >= _MIN_LIKENESS else 0.0


class _Grounder:
    def __init__(self, utterance: str, history: History) -> None:
        self.words = _words(utterance)
        self.context = lay_out([], history)
        self.verb_at, self.action = -1, ""

    def said(self, name: str, exactly: bool = False) -> tuple[int, int] | None:
        """The words most like the name; of equals, the first after the verb."""
        wanted = _words(name)
        spans = [
            (likeness, start > self.verb_at, -start, (start, end))
            for start, end in _spans(len(self.words), len(wanted) + 1)
            if (likeness := 2.0 if self.words[start:end] == wanted else 0.0)
            or not exactly
            and not start <= self.verb_at < end
            and (likeness := _likeness(wanted, self.words[start:end])) >= _MIN_LIKENESS
        ]
        return max(spans)[-1] if spans else None

    def remembered(self, name: str) -> tuple[float, str]:
        """The thing of the history that is most like the name, and how like it is."""
        context, wanted = self.context, _words(name)
        found = [(0.0, "")]
        for start, end in _spans(len(context.words), len(wanted) + 5):
            kinds, words = context.kinds[start:end], context.words[start:end]
            if kinds[0] in THING_SLOTS:
                if set(kinds[1:]) <= {"inside"} and context.kinds[end : end + 1] != ("inside",):
                    shortened = _MIN_LIKENESS if list(words[: len(wanted)]) == wanted else 0.0
                    found.append((max(_likeness(wanted, words), shortened), " ".join(words)))
            elif set(kinds) == {"said"} and context.ages[start] == context.ages[end - 1]:
                found.append((_likeness(wanted, words), " ".join(words)))
        return max(found, key=lambda entry: entry[0])

    def thing(self, name: str, role: str, implied: bool) -> tuple[str, bool]:
        """Its words, and whether it is implied. The label's star is trusted only where it fits."""
        if name == MIXTURE:
            return "@", True
        likeness, earlier = self.remembered(name) if role in THING_SLOTS else (0.0, "")
        if span := self.said(name, exactly=True):
            before = span[0] < self.verb_at or likeness >= _MIN_LIKENESS
            return " ".join(self.words[slice(*span)]), implied and before
        if name in CONTAINED and not implied and any(word.startswith(CONTAINED[name]) for word in self.words):
            return name, False
        if implied and (likeness == 1 or name == "fuoco"):
            return name if likeness < 1 else earlier, True
        span = self.said(name)
        if span and (not implied or likeness < _MIN_LIKENESS):
            return " ".join(self.words[slice(*span)]), implied and span[0] < self.verb_at
        if likeness >= _MIN_LIKENESS:
            return earlier, True
        if implied and (self.action, role) in _MIXTURE_SLOTS:
            return "@", True
        raise AnnotationError(f"'{name}' was not said, here or in the three previous utterances")

    def things(self, value: str, role: str) -> str:
        phrase = read_phrase(value)
        found = dict(self.thing(name, role, phrase.implied) for name in phrase.names)
        return "* " * any(found.values()) + ("@" if "@" in found else " & ".join(found))

    def amount(self, value: str, role: str) -> str:
        """The fewest words that have the label's value, with the article and unit that go with them."""
        read, words = AMOUNT_READERS[role], self.words
        wanted = str(amount := read(split_words(value)))
        spans = list(_spans(len(words), _MAX_AMOUNT_WORDS))
        found = []
        for start, end in (span for span in spans if str(read(words[slice(*span)])) == wanted):
            size = end - start
            takes_article = amount.value is not None or wanted == "un po'"
            if start and takes_article and words[start - 1] in INDEFINITE:
                start -= str(read(words[start - 1 : end])) == wanted
            start -= words[start - 1 : end] in (["quanto", "basta"], ["a", "piacere"])
            while role == "temperature" and words[end : end + 1] in (["gradi"], ["°"], ["c"]):
                end += 1
            found.append((size, start - end, start < self.verb_at, " ".join(words[start:end])))
        if found:
            return min(found)[-1]
        # A correction gives the number alone: "duecento grammi, anzi trecento".
        for (start, end), unit in product(spans[: 2 * len(words)], words):
            if unit in words[:start] and str(read([*words[start:end], unit])) == wanted:
                return f"{' '.join(words[start:end])} + {unit}"
        raise AnnotationError(f"no words of the utterance have the value '{value}'")

    def hint(self, value: str) -> tuple[str, ...]:
        """The roles that the preposition before the value speaks for."""
        names = read_phrase(value).names
        span = self.said(names[0]) if names and "*" not in value else None
        if span is None:
            return ()
        if self.words[span[0] - 1] in INDEFINITE and self.words[span[1] : span[1] + 1] in (["di"], ["d'"]):
            return ("quantity",)
        before = [word for word in self.words[: span[0]] if word not in _DETERMINERS]
        return next((roles for markers, roles in _ROLE_MARKERS if before and before[-1] in markers), ())

    def find_verb(self, call: Call, values: dict[str, str]) -> int:
        """The likeliest verb, favouring one after the previous verb and shortly before the object."""
        spoken = {
            role: span
            for role, value in values.items()
            if "*" not in value and (span := self.said(value, exactly=True))
        }
        taken = {i for span in spoken.values() for i in range(*span)}
        stems = tuple(stem for role in values.keys() - spoken for stem in CONTAINED.get(values[role], ()))
        object_at = spoken["object"][0] if "object" in spoken else None

        def likelihood(i: int) -> float:
            weight = 0.1 if i in taken else 1.0
            if i <= self.verb_at:
                weight *= 0.4 if i == self.verb_at and call.action == self.action else 0.05
            if object_at is None:
                weight *= 0.93 ** abs(i - self.verb_at)
            else:
                weight *= 0.97 ** (object_at - i) if i < object_at else 0.2 * 0.9 ** (i - object_at)
            contains = i not in taken and self.words[i].startswith(stems)
            return weight * (verb_likelihood(self.words[i], call.action) + contains)

        best = max(range(len(self.words)), key=likelihood)
        return best if likelihood(best) >= _MIN_VERB_LIKELIHOOD else -1

    def clause(self, call: Call) -> Clause:
        first = tuple(_options(argument)[0] for argument in call.arguments)
        plain = Call(call.action, first)
        verb_at = -1 if call.implied else self.find_verb(call, read_roles(plain))
        self.verb_at, self.action = self.verb_at if verb_at < 0 else verb_at, call.action
        roles = read_roles(plain, tuple(map(self.hint, first)))
        arguments = tuple(
            (role, self.value(argument, role)) for role, argument in zip(roles, call.arguments, strict=True)
        )
        return Clause(call.action, self.words[verb_at] if verb_at >= 0 else "", arguments)

    def value(self, argument: str, role: str) -> str:
        """Of `a/b`, the first that can be found."""
        errors = []
        for option in _options(argument):
            try:
                find = self.amount if role in AMOUNT_READERS else self.things
                return option if option == "#" else find(option, role)
            except AnnotationError as error:
                errors.append(error)
        raise errors[0]


def _options(argument: str) -> list[str]:
    options = [argument] if re.search(r"\b\d/\d\b", argument) else split_list(argument, "/")
    # A star that lost its partner still marks the value as implied.
    starred = (f"*{option.strip('*{}')}*" if "*" in option else option.strip("{}") for option in options)
    return [option for option in starred if option.strip("*")] or ["#"]


def ground(utterance: str, label: str, history: History = (), tags: Sequence[str] = ()) -> tuple[Clause, ...]:
    """Raises AnnotationError where the label cannot be found in the words."""
    grounder = _Grounder(utterance, history)
    if not grounder.words:
        raise AnnotationError("the utterance has no words")
    calls = read_calls(close_calls(label))
    if calls[0].action in CONTROLS:
        return (Clause(calls[0].action),)
    if calls[0].action == "-":  # notation does not say why, but a tag or the wording may
        tagged = (reason for reason in REASONS for tag in tags if tag.startswith(reason))
        cued = (reason for reason, cues in _CUES if cues & set(grounder.words[:3]))
        return (Clause(next(tagged, None) or next(cued, "talk")),)
    try:
        return tuple(map(grounder.clause, calls))
    except UserError as error:
        raise AnnotationError(str(error)) from error
