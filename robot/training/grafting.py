"""Grafts timings, qualifiers, questions and requests from requests.txt onto dialogues of plain orders.

So each of them meets the whole variety of the written corpus, and not only the grammar's sentences.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from random import Random

from robot.italian.greetings import THEN
from robot.italian.words import is_mark, is_unfinished
from robot.language.annotation import Clause
from robot.language.clauses import SLOT_ORDER
from robot.language.commands import ACTIONS
from robot.training.grammar.discourse import Mark, UnfitError
from robot.training.grammar.nouns import tagged
from robot.training.grammar.phrases import PHRASES, Cook
from robot.training.outside_text import OutsideText
from robot.training.rewriting import Dialogue, Line, read_line

_LESS_HEAT = ("spegnere", "abbassare")
_REPEATED = ("mescolare", "girare", "controllare", "aggiungere")
_OPENERS = frozenset("e è ma no poi ora adesso allora ok sì dopo quindi intanto infine prima anzi".split())
_QUESTIONS = ("?confirm", "?confirm", "?confirm", "?object", "?place", "?duration")
# How many lines of each section of requests.txt fall among a thousand others.
_INSERTED = {
    "timer": 9, "more": 7, "less": 3, "cancel": 4, "cancel_all": 1, "ask_time": 5, "ask_abilities": 2,
    "ask_activity": 2, "ask_sentence": 2, "ask_contents": 3, "ask_added": 3, "ask_heat": 3, "sleep": 1.5,
    "thanks": 1, "drop": 4, "fix": 13, "answer.object": 5, "answer.place": 5, "answer.tool": 0.5,
    "answer.duration": 3, "answer.temperature": 1.5, "option": 3, "cry": 4, "alarm": 4, "near_miss": 8,
    "half_sentence": 2, "request": 30, "remark": 6,
}  # fmt: skip
_INSERT_CHANCE = sum(_INSERTED.values()) / 1000


def _roles(marks: Sequence[Mark]) -> str:
    roles = dict.fromkeys(mark.role for mark in marks)
    return ", ".join(f"{role}={' & '.join(m.text for m in marks if m.role == role)}" for role in roles)


def _joined(*texts: str) -> str:
    return " ".join(" ".join(texts).split())


def _is_plain_order(line: Line) -> bool:
    roles = {role for clause in line.clauses for role, _ in clause.arguments}
    return all(clause.head in ACTIONS for clause in line.clauses) and roles <= set(SLOT_ORDER)


def _afterwards(line: Line) -> Line:
    """Less heat that opens with "poi" waits for what the arm is doing."""
    first, opening = line.clauses[0], THEN.match(line.text)
    if not (opening and first.head in _LESS_HEAT and _is_plain_order(line)):
        return line
    return replace(
        line, clauses=(replace(first, arguments=(*first.arguments, ("next", opening[1]))), *line.clauses[1:])
    )


class Grafter:
    def __init__(self, outside: OutsideText, rng: Random) -> None:
        self._outside, self._rng = outside, rng
        grafts: dict[Callable[[Line], Line], float] = {
            self._timed: 7, self._repeated: 2.5, self._qualified: 6, self._instead: 1.5, self._dropped: 0.7,
            self._with_timer: 1, self._insisted: 1.5, self._asked: 3,
        }  # fmt: skip
        self._grafts, self._weights = list(grafts), list(grafts.values())

    def __call__(self, dialogue: Dialogue) -> Dialogue:
        return list(self._lines(dialogue))

    def _lines(self, dialogue: Dialogue) -> Iterator[Line]:
        rng, held = self._rng, list[str]()
        releases = any(clause.head == "release" for line in dialogue for clause in line.clauses)
        for line in dialogue:
            # A written correction or answer stays next to its order.
            follows = line.clauses[0].head in ("fix", "instead", "drop") or line.clauses[0].head[0] == "?"
            try:
                if held and not follows and rng.random() < 0.4:
                    yield self._release(held.pop(rng.randrange(len(held))))
                if not follows and rng.random() < _INSERT_CHANCE:
                    yield self._inserted(rng.choices(list(_INSERTED), list(_INSERTED.values()))[0])
                if _is_plain_order(line) and rng.random() < 0.02:
                    yield self._to_other(line)
                if _is_plain_order(line) and rng.random() < sum(self._weights) / 100:
                    line = rng.choices(self._grafts, self._weights)[0](line)
                elif not follows and len(line.clauses) == 1 and not line.clauses[0].arguments:
                    line = (
                        self._asked(line)
                        if rng.random() < (0.04 if line.clauses[0].head == "talk" else 0.3)
                        else line
                    )
            except UnfitError:
                pass
            line = _afterwards(line)
            held += [] if releases else line.values("when")
            yield line

    def _draw(self, section: str, head: str = "timer") -> Line:
        """The words of a template, with its marks as the roles of one clause."""
        cook = Cook(self._rng, written=False)
        words = cook.phrase(section)
        return read_line(words, f"{head}({_roles(cook.marks)})")

    def _words(self, section: str, chance: float = 1.0) -> str:
        return self._draw(section).text if self._rng.random() < chance else ""

    def _inserted(self, kind: str) -> Line:
        rng, outside = self._rng, self._outside
        if kind in ("request", "remark"):
            lines = outside.requests if kind == "request" else outside.remarks
            return rng.choice(lines) if lines else self._inserted("near_miss")
        if kind in ("near_miss", "half_sentence", "alarm"):
            head = {"near_miss": "talk", "half_sentence": "condition", "alarm": "stop"}[kind]
            return Line(self._words(kind), (Clause(head),))
        if kind == "option":
            return self._option()
        if kind == "cry":
            return self._cry()
        head, _, slot = kind.partition(".")
        line = self._draw(f"say.{kind}", head)
        if head not in ("fix", "answer", "thanks"):
            line = replace(
                line,
                text=_joined(
                    self._words("before.request", 0.25), line.text, self._words("after.request", 0.1)
                ),
            )
        question = (
            f"?{slot}" if slot else "?confirm" if rng.random() < (0.4 if head == "fix" else 0.05) else ""
        )
        return replace(line, clauses=(Clause(question), *line.clauses)) if question else line

    def _option(self) -> Line:
        rng = self._rng
        noun = rng.choice([noun for noun in tagged("vessel,food") if len(set(noun.modifiers)) > 1])
        options = [noun.modified(word).text for word in rng.sample(sorted(set(noun.modifiers)), 2)]
        if rng.random() < 0.4:
            options = [f"il timer {food.definite('di')}" for food in rng.sample(tagged("cook"), 2)]
        elif rng.random() < 0.2:
            options = [f"quando {self._words('event')}" for _ in options]
        at = rng.randrange(2)
        telling = options[at].removeprefix(noun.text).removeprefix("il timer").removeprefix("quando")
        ordinal = ("la prima", "il primo", "la seconda", "il secondo")[2 * at + rng.randrange(2)]
        words = rng.choice(
            [options[at], telling, f"quell{noun.ending} {telling}", ordinal, telling.split()[-1]]
        )
        label = f"?object({' & '.join(options)}) ; answer(o=*{options[at]})"
        return read_line(_joined(self._words("before.answer", 0.3), words), label)

    def _cry(self) -> Line:
        action = self._rng.choice((*_LESS_HEAT, "spegnere"))
        order = self._draw(f"cry.{action}", f"{action}:")
        verb = next(word for word in order.text.split() if word.startswith(("spe", "abb", "chiud")))
        cry = self._words("cry")
        text = _joined(cry, self._words("link.cry"), order.text)
        text = text if self._rng.random() < 0.8 else _joined(order.text, ",", cry)
        return Line(text, (Clause("cry"), replace(order.clauses[0], words=verb)))

    def _release(self, condition: str) -> Line:
        if self._rng.random() < 0.35 or condition.endswith(("dico", "dico io")):
            return Line(self._words("say.release"), (Clause("release"),))
        if self._rng.random() < 0.15:
            return Line(self._words("not_yet"), (Clause("talk"),))
        words = condition.split()
        verb_at = next((i for i, word in enumerate(words) if word in ("è", "sono", "si", "bolle")), 0)
        told = " ".join(words[verb_at if self._rng.random() < 0.5 else 0 :])
        for future, present in (
            ("sarà", "è"),
            ("saranno", "sono"),
            ("diventa ", "è "),
            ("diventano", "sono"),
        ):
            told = told.replace(future, present)
        text = _joined(self._words("before.release", 0.5), told, self._words("after.release", 0.2))
        return Line(text, (Clause("release", "", (("when", told),)),))

    def _before(self, words: str, line: Line) -> str:
        rest = line.text.split()
        while rest and (rest[0] in _OPENERS or is_mark(rest[0])):
            del rest[0]
        return _joined(words, "," * (self._rng.random() < 0.3), *rest)

    def _behind(self, words: str, line: Line) -> str:
        text = line.text.rstrip(" .!?,")
        if is_unfinished(text):
            raise UnfitError
        return _joined(text, "," * (self._rng.random() < 0.15), words)

    def _with_timing(self, line: Line, section: str) -> Line:
        first, *rest = line.clauses
        timing = self._draw(section, "mescolare:")
        if not first.words or first.head == "aspettare" or " prima " in line.text or " dopo " in line.text:
            raise UnfitError
        last = not rest and len(line.text.split()) < 12 and self._rng.random() < 0.4
        text = self._behind(timing.text, line) if last else self._before(timing.text, line)
        opening = "" if last else self._words("before.timing", 0.15)
        first = replace(first, arguments=(*first.arguments, *timing.clauses[0].arguments))
        return Line(_joined(opening, text), (first, *rest))

    def _timed(self, line: Line) -> Line:
        if line.clauses[0].head in _LESS_HEAT and self._rng.random() < 0.2:
            return self._with_timing(line, "timing.next")
        return self._with_timing(line, "timing")

    def _repeated(self, line: Line) -> Line:
        if (
            line.clauses[0].head not in _REPEATED
            or line.clauses[1:]
            or any(line.values("duration", "manner"))
        ):
            raise UnfitError
        return self._with_timing(line, "timing.every")

    def _qualified(self, line: Line) -> Line:
        rng, action = self._rng, line.clauses[-1].head
        if not line.clauses[-1].words:
            raise UnfitError
        own = f"qualifier.{action}" in PHRASES and rng.random() < 0.5
        words = self._words(f"qualifier.{action}" if own else "qualifier")
        if self._outside.qualifiers and rng.random() < 0.25:
            words = read_line(rng.choice(self._outside.qualifiers), "!talk").text
        text = self._before(words, line) if not own and rng.random() < 0.1 else self._behind(words, line)
        return Line(text, (*line.clauses, Clause("left", words)))

    def _instead(self, line: Line) -> Line:
        if line.clauses[1:] or not line.clauses[0].words:
            raise UnfitError
        return Line(self._before(self._words("correcting"), line), (Clause("instead"), *line.clauses))

    def _insisted(self, line: Line) -> Line:
        verb = line.clauses[0].words
        if not line.text.startswith(verb or "#") or (
            line.clauses[0].head not in _LESS_HEAT and self._rng.random() < 0.7
        ):
            raise UnfitError
        return replace(line, text=_joined(*[verb] * self._rng.randint(1, 2), line.text))

    def _dropped(self, line: Line) -> Line:
        return Line(self._behind(self._words("never_mind"), line), (*line.clauses, Clause("drop")))

    def _with_timer(self, line: Line) -> Line:
        timer = self._draw("say.timer")
        return Line(self._behind(f"e {timer.text}", line), (*line.clauses, *timer.clauses))

    def _asked(self, line: Line) -> Line:
        """An open question changes nothing in what is no answer to it."""
        if line.clauses[0].head in ACTIONS and not line.clauses[0].words:
            return replace(line, clauses=(Clause("?confirm"), *line.clauses))
        return replace(line, clauses=(Clause(self._rng.choice(_QUESTIONS)), *line.clauses))

    def _to_other(self, line: Line) -> Line:
        person = self._words("person")
        last = len(line.text.split()) < 9 and self._rng.random() < 0.25
        text = (
            self._behind(person, line)
            if last
            else self._before(_joined(self._words("hailing", 0.2), person), line)
        )
        return Line(text, (Clause("other"), *(c for c in line.clauses[:1] if c.head in _LESS_HEAT)))
