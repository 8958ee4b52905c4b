"""The steps that the pointer network takes, which of them are legal, and the reading they build.

    reading  = control | reason | clause+ END
    clause   = (verb | NO_VERB) action argument* | request argument* | "part:"reason start end
    argument = role value (AND value)*
    value    = start end (JOIN start end)? | "thing:"name

`verb`, `start` and `end` point at words of the context; all else is a symbol. Since the network
chooses only among legal steps, it cannot emit a malformed command or a thing that nobody said.
"""

from collections.abc import Sequence

from robot.italian.verbs import CONTAINED, contains
from robot.italian.words import is_mark, join_words, split_words
from robot.language.clauses import COMMAND_ROLES, REQUESTS, TIMINGS, Pointed
from robot.language.commands import (
    ACTIONS,
    CONTROLS,
    HEAT_ACTIONS,
    MIXTURE,
    REASONS,
    THING_SLOTS,
    LeftOut,
    Reading,
)
from robot.language.history import Context
from robot.language.intents import reading_of
from robot.language.symbols import SYMBOLS, Step

MAX_CLAUSES = 10
_MAX_NAMES = 10
_MAX_SPAN_WORDS = 16
_LISTED = (*THING_SLOTS, "property", "manner")
_TOLD_IN_WORDS = ("when", "half", "end", "of")  # which may hold the object: "quando il riso è cotto scolalo"
# These small words are what makes a time a delay, or a temperature a difference, so the role uses them.
_CUES = {
    "after": ("fra", "tra", "dopo"),
    "every": ("ogni",),
    "when": ("quando", "appena"),
    "end": ("quando", "appena"),
    "by": ("di",),
}
_NEEDS = {"answer": "question", "release": "held"}  # the kind of word that the context must have


def _names(clauses: Sequence[Pointed]) -> set[str]:
    return {name for clause in clauses for name in clause.names(*THING_SLOTS)}


class ReadingBuilder:
    """Takes steps one at a time. `legal()` is empty once the reading is complete."""

    def __init__(self, context: Context, actions: Sequence[str] = SYMBOLS.actions) -> None:
        self._context, self._actions = context, actions
        self._said = [i for i in range(context.utterance_length) if not is_mark(context.words[i])]
        self._requests = [head for head in REQUESTS if _NEEDS.get(head, "said") in context.kinds]
        self.clauses: list[Pointed] = []
        self.used: set[int] = set()  # the words that the reading accounts for
        self._whole: Reading | None = None
        self._expects = "reading"
        self._role = ""
        self._start = self._verb_at = -1
        self._joined = False
        self._taken: set[int] = set()  # a word fills one slot of a command at most

    @property
    def reading(self) -> Reading:
        return self._whole or reading_of(self.clauses)

    def legal(self) -> list[Step]:
        match self._expects:
            case "reading":
                return [*CONTROLS, *REASONS, *self._clause_starts()]
            case "action":
                return list(self._actions)
            case "start":
                return self._value_starts(self._role, first=self._slot not in self.clauses[-1].values)
            case "end":
                return list(self._ends())
            case "more":
                end = ["END"] if self._has_substance() else []
                return [*self._continuations(), *self._clause_starts(), *end]
        return []

    def take(self, step: Step) -> None:
        words = self._context.words
        if self._expects == "start" and isinstance(step, int):
            self._start, self._expects = step, "end"
        elif self._expects == "end" and isinstance(step, int):
            self._add_span(self._start, step)
        elif isinstance(step, int) or step == "NO_VERB":
            self._verb_at, self._expects = step if isinstance(step, int) else -1, "action"
        elif step.startswith("thing:"):
            self._start = -1  # a symbol, to which nothing can be joined
            self._add_value([step.removeprefix("thing:")])
        elif step in ACTIONS:
            self.used.add(self._verb_at)
            self._open(Pointed(step, words[self._verb_at] if self._verb_at >= 0 else ""))
        elif step in REQUESTS:
            self._open(Pointed(step))
        elif step in ("AND", "JOIN"):
            self._joined, self._expects = step == "JOIN", "start"
        elif step in CONTROLS:
            self._whole, self._expects = Reading(control=step), ""
        elif step in REASONS:
            everything = join_words(words[: self._context.utterance_length])
            self._whole, self._expects = Reading(left_out=(LeftOut(step, everything),)), ""
        elif step == "END":
            self._expects = ""
        else:
            if step.startswith("part:"):
                self._open(Pointed(step))
            if step in _TOLD_IN_WORDS:
                self._taken = set()
            self._role, self._joined, self._expects = step, False, "start"

    @property
    def _slot(self) -> str:
        return self._role.lstrip("*")

    def _open(self, clause: Pointed) -> None:
        self.clauses.append(clause)
        self._role, self._expects, self._taken = "", "more", set()

    def _has_substance(self) -> bool:
        return any(not clause.head.startswith("part:") for clause in self.clauses)

    def _clause_starts(self) -> list[Step]:
        substance = self._has_substance()
        if len(self.clauses) >= MAX_CLAUSES and substance:
            return []
        parts = [f"part:{reason}" for reason in REASONS] if substance or not self.clauses else []
        return [*self._said, "NO_VERB", *parts, *self._requests]

    def _later_roles(self) -> Sequence[str]:
        head, slot = self.clauses[-1].head, self._slot
        if head in ACTIONS and slot in TIMINGS:
            return TIMINGS[slot]
        roles = COMMAND_ROLES if head in ACTIONS else REQUESTS.get(head, ())
        if slot:
            roles = roles[roles.index(slot) + 1 :] if slot in roles else ()
        return [role for role in roles if role != "property" or ACTIONS[head].slots.has_property]

    def _continuations(self) -> list[Step]:
        clause, slot, later = self.clauses[-1], self._slot, self._later_roles()
        if clause.head.startswith("part:"):
            return []
        steps: list[Step] = list(later)
        if clause.head in (*ACTIONS, "answer", "fix") and self._value_starts("*object", first=True):
            steps += [f"*{role}" for role in later if role in THING_SLOTS]
        if slot and self._start >= 0 and not self._joined and not self._role.startswith("*"):
            steps.append("JOIN")
        if slot in _LISTED and len(clause.values[slot]) < _MAX_NAMES and clause.values[slot] != [[MIXTURE]]:
            steps.append("AND")
        words_left = any(i not in self._taken for i in self._said)
        return [step for step in steps if words_left or str(step).startswith("*")]

    def _value_starts(self, role: str, first: bool) -> list[Step]:
        context, (*before, clause) = self._context, self.clauses
        earlier = [other for other in before if other.head in ACTIONS]
        implied = role.startswith("*")
        # Within the utterance, what is implied was named before this verb, or by an earlier command.
        named = {word for name in _names(earlier) for word in split_words(name)} if implied else set()
        anywhere = not (implied and first)  # a list may go on with what is said: "sbattile con il latte"
        steps: list[Step] = [
            i for i in self._said if anywhere or i < self._verb_at or context.words[i] in named
        ]
        things = []
        if role.lstrip("*") in THING_SLOTS and (first or not self._joined):
            things = [name for name in CONTAINED if contains(clause.verb, name) or name in named]
        if implied:
            steps += [i for i in range(context.utterance_length, len(context.words)) if context.begins(i)]
            if context.has_heat or any(other.head in HEAT_ACTIONS for other in earlier):
                things.append("fuoco")
            if (context.has_commands or earlier) and first:
                things.append(MIXTURE)
        used = _names([clause]) if things else set()
        return [step for step in steps if step not in self._taken] + [
            f"thing:{name}" for name in things if name not in used
        ]

    def _ends(self) -> list[int]:
        context, start = self._context, self._start
        if context.kinds[start] != "said":  # a remembered thing keeps its full name
            end = start
            while context.kinds[end + 1 : end + 2] == ("inside",):
                end += 1
            return [end]
        stop = len(context.words) if self._role.startswith("part:") else start + _MAX_SPAN_WORDS
        span = range(start, min(stop, len(context.words), *(i for i in self._taken if i > start)))
        return [i for i in span if context.ages[i] == context.ages[start] and not is_mark(context.words[i])]

    def _add_span(self, start: int, end: int) -> None:
        words = self._context.words
        self._taken.update(range(start, end + 1))
        cues = [i for i in range(max(start - 3, 0), start) if words[i] in _CUES.get(self._role, ())]
        self.used.update(range(start, end + 1), cues[-1:])
        self.clauses[-1].before.setdefault(self._slot, words[:start])
        sign = self._role == "temperature" and start > 0 and words[start - 1] == "-"  # "a -18 gradi"
        self._add_value(words[start - sign : end + 1])

    def _add_value(self, words: Sequence[str]) -> None:
        clause, self._expects = self.clauses[-1], "more"
        values = clause.values.setdefault(self._slot, [])
        if self._joined:
            values[-1] += words
        else:
            values.append(list(words))
        if self._slot != self._role:
            clause.implied.add(self._slot)


def anchors(steps: Sequence[Step]) -> list[tuple[int, int]]:
    """After each step: the word last pointed at, and the current verb. The decoder measures from them."""
    found, last, verb = [], -1, -1
    for step in steps:
        if isinstance(step, int):
            last = step
        elif step in ACTIONS:
            verb = last
        found.append((last, verb))
    return found
