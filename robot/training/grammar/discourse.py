"""What the last three lines leave on the table, and so what an unsaid argument stands for."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from robot.italian.nouns import Noun
from robot.language.annotation import ROLE_KEYS
from robot.language.history import HISTORY_TURNS
from robot.training.grammar.frames import VerbFrame

_PRONOUN_REACH_CLAUSES = 3
REMARK = "remark"  # "l'acqua bolle": names things that a later order may take up
ASIDE = "aside"  # words that are not obeyed: they can mislead, so nothing is implied across them
_IN_THE_POT = ("aggiungere", "cuocere", "mescolare", "impastare", "stendere", "coprire")


class UnfitError(Exception):
    """The draw would be odd Italian or have no single right label: draw again."""


@dataclass(frozen=True, slots=True)
class Mark:
    """One value of a role. Marks of different groups belong to different commands."""

    role: str
    text: str
    noun: Noun | None = None
    implied: bool = False
    group: int | None = None


@dataclass(frozen=True)
class DrawnClause:
    action: str
    verb: str
    marks: tuple[Mark, ...]
    frame: VerbFrame | None = None

    def nouns(self, role: str) -> tuple[Noun, ...]:
        return tuple(mark.noun for mark in self.marks if mark.role == role and mark.noun)

    @property
    def dresses(self) -> bool:
        """It seasons or garnishes its place, which stays the thing in hand."""
        inverse = self.frame is not None and self.frame.target.role == "p"
        return inverse or (self.action == "aggiungere" and fit(self.nouns("o"), "season"))

    def has(self, text: str) -> bool:
        return any(mark.text == text for mark in self.marks)

    def annotation(self) -> str:
        commands = []
        for group in sorted({mark.group for mark in self.marks if mark.group is not None}) or [0]:
            slots = []
            for role in ROLE_KEYS:
                if marks := [m for m in self.marks if m.role == role and m.group in (None, group)]:
                    slots.append(f"{role}={'*' * marks[0].implied}{' & '.join(m.text for m in marks)}")
            commands.append(f"{self.action}:{self.verb}({', '.join(slots)})")
        return " ; ".join(commands)


def implied(role: str, nouns: tuple[Noun, ...]) -> list[Mark]:
    return [Mark(role, noun.text, noun, implied=True) for noun in nouns]


def ending(nouns: tuple[Noun, ...]) -> str:
    """The vowel of the pronoun that stands for all of these."""
    if len(nouns) == 1:
        return nouns[0].ending
    return "e" if all(noun.feminine for noun in nouns) else "i"


def fit(nouns: tuple[Noun, ...], tags: str) -> bool:
    return bool(nouns) and not any(noun.tags.isdisjoint(tags.split(",")) for noun in nouns)


@dataclass
class Discourse:
    lines: deque[list[DrawnClause]] = field(default_factory=lambda: deque(maxlen=HISTORY_TURNS))
    current: list[DrawnClause] = field(default_factory=list)

    def end_line(self) -> None:
        self.lines.append(self.current)
        self.current = []

    def recent(self) -> Iterator[DrawnClause]:
        for line in (self.current, *reversed(self.lines)):
            yield from reversed(line)

    def last(self) -> DrawnClause | None:
        return next(self.recent(), None)

    def is_cold(self) -> bool:
        """Nothing that can be handled has been named."""
        return not any(
            mark.text != "#" and not (mark.noun and "appliance" in mark.noun.tags)
            for clause in self.recent()
            for mark in clause.marks
            if mark.role in "op"
        )

    def mentioned(self, tags: str) -> list[Noun]:
        nouns = (mark.noun for clause in self.recent() for mark in clause.marks if mark.noun)
        return [noun for noun in nouns if fit((noun,), tags)]

    def antecedents(self, tags: str) -> list[tuple[Noun, ...]]:
        """What a pronoun could stand for, latest first: nothing nearer may agree with it."""
        found: list[tuple[Noun, ...]] = []
        taken = set()
        for clause in islice(self.recent(), _PRONOUN_REACH_CLAUSES):
            unlisted = clause.action == ASIDE and any(m.role == "o" and not m.noun for m in clause.marks)
            if unlisted or clause.action == "formare":  # a shape is no noun of the lexicon
                break
            for role in "op":
                if not (nouns := clause.nouns(role)):
                    continue
                fits = fit(nouns, tags)
                # What went into a dish is seldom spoken of again.
                spent = nouns[0].text == "tutto" or (clause.dresses if role == "o" else fit(nouns, "season"))
                if fits and not spent and clause.action != ASIDE and ending(nouns) not in taken:
                    found.append(nouns)
                if fits or not fit(nouns, "season,part,appliance,store,surface"):
                    taken.add(ending(nouns))
        return found[:2]

    def subject(self, role: str, tags: str) -> list[Mark]:
        """The thing last handled, for a verb with no object: "taglia a cubetti"."""
        for clause in self.recent():
            nouns = clause.nouns("o")
            if clause.dresses or fit(nouns, "part"):
                nouns = clause.nouns("p")
            if clause.action == ASIDE and nouns:
                break
            if fit(nouns, tags) and fit(nouns, "food"):
                return implied(role, nouns)
            if any("food" in noun.tags for noun in nouns):
                break
            if clause.action in ("mescolare", "impastare") and "whole" in tags and not clause.has("#"):
                return [Mark(role, "@", implied=True)]
        return self._missing(role)

    def vessel(self) -> Noun | None:
        for clause in self.recent():
            vessels = [noun for noun in clause.nouns("p") if noun.tags & {"vessel", "machine"}]
            vessels += [noun for noun in clause.nouns("o") if "vessel" in noun.tags]
            leaves = clause.frame is not None and "leaves" in clause.frame.target.flags
            if vessels and (leaves or clause.action in (ASIDE, "lavare") or len(vessels) > 1):
                raise UnfitError
            if vessels or leaves:
                return vessels[0] if vessels else None
        return None

    def container(self, role: str, adding: tuple[Noun, ...] = ()) -> list[Mark]:
        """The vessel in use, else the food being worked on, else the mixture."""
        if vessel := self.vessel():
            if vessel in adding:
                raise UnfitError
            return implied(role, (vessel,))
        own = any(noun in adding for clause in self.recent() for noun in clause.nouns("o"))
        busy = False
        for clause in self.recent():
            nouns = clause.nouns("o")
            if clause.has("#") or (clause.action == ASIDE and nouns):
                raise UnfitError
            if clause.action == "aggiungere" or fit(nouns, "part") or fit(clause.nouns("p"), "base"):
                nouns = clause.nouns("p")
            if clause.has("@") or (fit(nouns, "whole") and not fit(nouns, "food")):
                return [Mark(role, "@", implied=True)]
            if not fit(nouns, "food") or any(noun in adding for noun in nouns):
                continue
            if any("season" in noun.tags for noun in nouns) and clause.action != "cuocere":
                raise UnfitError
            if clause.action in _IN_THE_POT or not own:
                return implied(role, nouns)
            if clause.action == REMARK:
                raise UnfitError
            busy = True
        if busy:
            return [Mark(role, "@", implied=True)]
        if own and any(clause.action in _IN_THE_POT for clause in self.recent()):
            raise UnfitError
        return [Mark(role, "#")] if own else self._missing(role)

    def appliance(self, role: str, tags: str) -> list[Mark]:
        """The appliance last named, or the flame if something is cooking."""
        cooking = False
        for clause in self.recent():
            nouns = tuple(n for slot in "opt" for n in clause.nouns(slot) if "switch" in n.tags)
            if nouns:
                stale = clause.action in (ASIDE, "spegnere") or (cooking and not fit(nouns, "flame"))
                if stale or not fit(nouns[:1], tags):
                    raise UnfitError
                return implied(role, nouns[:1])
            cooking = cooking or clause.action == "cuocere"
        if cooking and "heat" in tags:
            return [Mark(role, "fuoco", implied=True)]
        if self.mentioned("pan,mixture") or any(clause.action in _IN_THE_POT for clause in self.recent()):
            raise UnfitError
        return [Mark(role, "#")]

    def _missing(self, role: str) -> list[Mark]:
        if not self.is_cold():
            raise UnfitError
        return [Mark(role, "#")]
