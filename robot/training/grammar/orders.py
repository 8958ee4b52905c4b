"""Utterances that give orders. Each returns its words and leaves its clauses in the discourse."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import accumulate

from robot.italian.verbs import inflect
from robot.training.grammar.clauses import PREPARING, ClausePlan, Mood, arrange, draft, say, verb_words
from robot.training.grammar.discourse import DrawnClause, Mark, UnfitError, fit
from robot.training.grammar.frames import FRAMES, VerbFrame
from robot.training.grammar.nouns import tagged
from robot.training.grammar.phrases import PHRASES, Cook, tidy

_ATTEMPTS = 12
_REFERENCES = ("said", "dislocated", "pronoun", "omitted")
_SELECTIONS: dict[str, Callable[[VerbFrame], bool]] = {
    "order": lambda frame: frame.action != "unsupported" and bool(frame.verbs[0].lemma),
    "unsupported": lambda frame: frame.action == "unsupported",
    "verbless": lambda frame: not frame.verbs[0].lemma,
    "preparing": lambda frame: frame.action in PREPARING and not frame.target.preposition,
    "gerund": lambda frame: "gerund" in frame.target.flags,
    "shared": lambda frame: "again" in frame.target.flags,
}


@cache
def _selection(name: str) -> tuple[list[VerbFrame], list[float]]:
    frames = [frame for frame in FRAMES if _SELECTIONS[name](frame)]
    return frames, list(accumulate(frame.weight for frame in frames))


def choose(cook: Cook, selection: str = "order", reference: str = "", brief: bool = False) -> ClausePlan:
    """Draw frames until one suits the discourse."""
    frames, weights = _selection(selection)
    shares = (34, 0, 36, 30) if cook.discourse.current else (60, 0 if cook.written else 5, 16, 19)
    reference = reference or cook.rng.choices(_REFERENCES, shares)[0]
    for _ in range(_ATTEMPTS):
        try:
            return draft(cook, cook.rng.choices(frames, cum_weights=weights)[0], reference, brief)
        except UnfitError:
            continue
    raise UnfitError


def add(cook: Cook, plan: ClausePlan, mood: Mood, opening: bool = False) -> str:
    words, clause = say(cook, plan, mood, opening)
    cook.discourse.current.append(clause)
    return words


def _following(mood: Mood) -> Mood:
    """In "devi lavare e tagliare" the second verb has no lead of its own."""
    return Mood(mood.form) if mood.form in ("infinitive", "wish") else mood


def single(cook: Cook, mood: Mood, opening: bool = True, brief: bool = False) -> str:
    reference = cook.rng.choice(("dislocated", "pronoun")) if mood.form == "passive" else ""
    if reference and cook.discourse.current:
        reference = "pronoun"
    plan = choose(cook, reference=reference, brief=brief)
    can_keep = "keep" in plan.frame.target.flags and f"keep.{mood.form}" in PHRASES and not mood.lead
    if can_keep and cook.chance(0.12):
        mood = Mood("infinitive", cook.phrase(f"keep.{mood.form}"))
    words = add(cook, plan, mood, opening)
    if plan.frame.action in ("cuocere", "aggiungere") and cook.chance(0.12 if cook.written else 0.04):
        stirring = choose(cook, "gerund", cook.rng.choice(("omitted", "omitted", "pronoun")))
        gerund = Mood("infinitive", "continuando a") if cook.chance(0.15) else Mood("gerund")
        return tidy(words + "," * cook.chance(0.5), add(cook, stirring, gerund))
    purpose = f"purpose.{plan.frame.action}"
    return tidy(words, cook.phrase(purpose if purpose in PHRASES else "purpose", 0.05))


def chain(cook: Cook, mood: Mood, count: int, words: str = "") -> str:
    """Add `count` more clauses to those already said."""
    for left in reversed(range(count)):
        if words:
            link = cook.phrase("link.last" if left == 0 else "link")
            words = tidy(words, link, single(cook, _following(mood), False, brief=count > 2))
        else:
            words = single(cook, mood, brief=count > 2)
    return words


def sequence(cook: Cook, mood: Mood) -> str:
    return chain(
        cook, mood, cook.rng.choices((1, 2, 3, 4), (30, 40, 22, 8) if cook.written else (68, 26, 5, 1))[0]
    )


def _partner(cook: Cook, plan: ClausePlan, selection: str) -> VerbFrame:
    """The frame of another action that suits the same object."""
    nouns = plan.clause("").nouns("o")
    frames = [
        frame
        for frame in _selection(selection)[0]
        if frame.action != plan.frame.action and frame.target.role == "o" and fit(nouns, frame.target.tags)
        if all(probability < 1 for _, probability in frame.slots) and frame.action != "aggiungere"
    ]
    cook.require(bool(frames) and plan.frame.target.role == "o")
    return cook.rng.choice(frames)


def shared_object(cook: Cook, mood: Mood) -> str:
    """As in "Lava e taglia le zucchine"."""
    plan = choose(cook, "shared", "said")
    cook.require(not plan.clitic and plan.frame.action not in ("prendere", "aggiungere"))
    marks = tuple(mark for mark in plan.marks if mark.role in "qo")
    verbs = []
    frames = dict.fromkeys(_partner(cook, plan, "preparing") for _ in range(1 + cook.chance(0.3)))
    cook.require(all(mark.group is None for mark in marks))
    for frame in frames:
        first = replace(plan, frame=frame, marks=marks)
        words, name = verb_words(first, frame.verb(cook.rng), mood)
        cook.discourse.current.append(first.clause(name))
        verbs.append(words)
        mood = _following(mood)
    words, name = verb_words(plan, plan.frame.verb(cook.rng), mood)
    cook.discourse.current.append(plan.clause(name))
    words = tidy(", ".join(verbs), "e", words, plan.direct, *plan.slots)
    return chain(cook, mood, cook.chance(0.3), words)


def gapped(cook: Cook, mood: Mood) -> str:
    """As in "Taglia le carote a rondelle e le zucchine a cubetti"."""
    first = choose(cook, "shared", "said")
    cook.require(len(first.slots) == 1 and len(first.clause("").nouns("o")) == 1)
    verb, name = verb_words(first, first.frame.verb(cook.rng), mood)
    cook.discourse.current.append(first.clause(name))
    for _ in range(_ATTEMPTS):
        second = draft(cook, first.frame, "said")
        said = [{mark.role for mark in plan.marks if not mark.implied} - {"q"} for plan in (first, second)]
        if said[0] == said[1] and not second.clitic and second.slots != first.slots:
            cook.discourse.current.append(second.clause(name))
            return tidy(verb, first.direct, *first.slots, "e", second.direct, *second.slots)
    raise UnfitError


def before_after(cook: Cook, mood: Mood) -> str:
    """As in "Prima di …" and "dopo aver …", before or after the main clause."""
    before, main_first = cook.chance(0.5), cook.chance(0.5)
    minor = Mood("infinitive", "prima di") if before else Mood("participle", "dopo aver")
    moods = (mood, minor) if main_first else (minor, mood)
    swapped = before != main_first
    first = add(cook, choose(cook, "order" if swapped else "shared", "said", brief=True), moods[0])
    plan = choose(cook, "preparing" if swapped else "order", "pronoun" if cook.chance(0.75) else "said", True)
    if plan.reference == "pronoun":
        cook.require(plan.clause("").nouns(plan.frame.target.role) == cook.discourse.current[0].nouns("o"))
    second = add(cook, plan, moods[1])
    if swapped:
        # The history shows the commands in the order in which they were done.
        cook.discourse.current.reverse()
    return tidy(first + "," * (not main_first and cook.chance(0.5)), second)


def corrected_verb(cook: Cook, mood: Mood) -> str:
    """As in "Taglia, anzi grattugia le carote"; "taglia le carote, anzi grattugiale"."""
    plan = choose(cook, "shared", "said")
    wrong, _ = verb_words(plan, _partner(cook, plan, "shared").verb(cook.rng), mood)
    oops = cook.phrase("oops")
    if cook.chance(0.5) or plan.clitic or any(mark.role == "q" for mark in plan.marks):
        return tidy(wrong, oops, add(cook, plan, _following(mood)))
    marks = tuple(replace(mark, implied=True) if mark.role == "o" else mark for mark in plan.marks)
    right = replace(plan, reference="pronoun", marks=marks, clitic="l" + plan.topic.ending, direct="")
    return tidy(wrong, plan.direct, oops, add(cook, right, _following(mood)))


def amounts_last(cook: Cook, mood: Mood) -> str:
    """As in "Aggiungi farina 300 g, zucchero 100 g"."""
    cook.take_marks()
    foods = cook.rng.sample(tagged("powder,fat,cheese,liquid"), cook.rng.randint(2, 4))
    weights = [cook.phrase("weight") for _ in foods]
    place = cook.phrase("into_vessel")
    marks = cook.take_marks()
    for group, (food, weight) in enumerate(zip(foods, weights, strict=True)):
        marks += [Mark("q", weight, group=group), Mark("o", food.text, food, group=group)]
    verb = inflect(
        cook.rng.choice(("aggiungere", "mettere", "versare", "unire")), "voi" if cook.written else "tu"
    )
    cook.discourse.current.append(DrawnClause("aggiungere", verb, tuple(marks)))
    listed = ", ".join(f"{food.text} {weight}" for food, weight in zip(foods, weights, strict=True))
    return tidy(verb, *((place, listed) if cook.chance(0.5) else (listed, place)))


def needed(cook: Cook, mood: Mood) -> str:
    """As in "Mi servono due uova"."""
    plan = draft(cook, next(frame for frame in FRAMES if frame.action == "prendere"), "said", brief=True)
    cook.require(not plan.slots)
    words = cook.phrase("need")
    cook.discourse.current.append(plan.clause(words.split()[-1]))
    return tidy(words, plan.direct)


def verbless(cook: Cook, mood: Mood) -> str:
    """As in "Padella sul fuoco"; or "anche le zucchine", which repeats the last action."""
    last = cook.discourse.last()
    frame = last.frame if last and cook.discourse.lines[-1] else None
    repeats = frame is not None and "again" in frame.target.flags and frame.action != "aggiungere"
    if frame and repeats and cook.chance(0.5):
        plan, lead = draft(cook, frame, "said", brief=True), cook.phrase("likewise")
        cook.require(frame.action == "prendere" or not fit(plan.clause("").nouns("o"), "season"))
    else:
        plan, lead = choose(cook, "verbless", "said" if cook.chance(0.9) else "omitted"), ""
        if plan.frame.action == "aggiungere" and any(m.implied or m.text == "#" for m in plan.marks):
            cook.require(
                last is not None and last.action in ("aggiungere", "mescolare", "cuocere", "mettere")
            )
            cook.require(not repeats or fit(plan.clause("").nouns("o"), "season"))
            lead = cook.phrase("likewise", 0.7)
    cook.require(not plan.clitic)
    cook.discourse.current.append(plan.clause(""))
    words = tidy(lead, arrange(cook, plan, "", opening=True))
    return chain(cook, Mood("tu"), mood.form == "tu" and cook.chance(0.15), words)
