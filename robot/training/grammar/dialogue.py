"""Whole dialogues: orders, mixed with talk, control words and orders that must not be obeyed."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from random import Random

from robot.training.grammar import orders
from robot.training.grammar.clauses import Mood, say
from robot.training.grammar.discourse import ASIDE, REMARK, DrawnClause, UnfitError
from robot.training.grammar.phrases import Cook, tidy

Line = tuple[str, str]
MAX_WORDS = 34
_CONTROL_WORDS = {"stop": 8, "riprendi": 3, "ripeti": 3, "sì": 3, "no": 3}
_WRITTEN_FORMS = {"voi": 45, "tu": 25, "infinitive": 24, "noi": 4, "si": 2, "passive": 0.5}
_SPOKEN_FORMS = {
    "tu": 56, "modal": 13, "lead": 6, "noi": 7, "infinitive": 6, "voi": 3, "you": 4, "lei": 1.5, "si": 1.5,
    "passive": 4.5, "wish": 1,
}  # fmt: skip


def _pick(rng: Random, weights: Mapping[str, float]) -> str:
    return rng.choices(list(weights), list(weights.values()))[0]


def _mood(cook: Cook, form: str) -> Mood:
    if form in ("modal", "lead"):
        return Mood("infinitive", cook.phrase(form), climbs=form == "modal" and cook.chance(0.5))
    return Mood(form, cook.phrase(form) if form in ("passive", "wish") else "")


def _commands(cook: Cook) -> str:
    return " ; ".join(clause.annotation() for clause in cook.discourse.current)


def _padded(cook: Cook, words: str) -> str:
    if cook.written:
        return tidy(cook.phrase("opening.written", 0.3), words)
    return tidy(cook.phrase("opening", 0.45), words, cook.phrase("closing", 0.15))


def _order(build: Callable[[Cook, Mood], str]) -> Callable[[Cook, Mood], Line]:
    def line(cook: Cook, mood: Mood) -> Line:
        words = build(cook, mood)
        return _padded(cook, words), _commands(cook)

    return line


def _unobeyed(cook: Cook, mood: Mood, selection: str = "order", reference: str = "") -> str:
    """A clause that gives no command. Only the things it says aloud are remembered."""
    words, clause = say(cook, orders.choose(cook, selection, reference, brief=True), mood)
    cook.discourse.current.append(
        DrawnClause(ASIDE, "", tuple(mark for mark in clause.marks if not mark.implied))
    )
    return words


def _remark(cook: Cook, name: str, action: str = ASIDE) -> str:
    cook.take_marks()
    words = cook.phrase(name)
    cook.discourse.current.append(DrawnClause(action, "", tuple(cook.take_marks())))
    return words


def _negated(cook: Cook, mood: Mood) -> str:
    if mood.form in ("voi", "noi", "lei", "si", "passive"):
        return "non " + _unobeyed(cook, mood, reference="pronoun" * (mood.form == "passive"))
    if cook.discourse.current and cook.chance(0.4):
        return "senza " + _unobeyed(
            cook, Mood("infinitive"), reference=cook.rng.choice(("omitted", "pronoun"))
        )
    if cook.chance(0.1):
        return "non " + _unobeyed(cook, Mood("infinitive", "", climbs=True), reference="pronoun")
    return _unobeyed(cook, Mood("infinitive", cook.phrase("negation")))


def _conditional(cook: Cook, mood: Mood) -> str:
    condition = _remark(cook, "condition")
    words = _unobeyed(cook, mood)
    if cook.chance(0.25):
        words = tidy(words, cook.phrase("link.last"), _unobeyed(cook, mood))
    return tidy(condition + "," * cook.chance(0.5), words)


def _held(cook: Cook, mood: Mood) -> Line:
    """As in "Quando la cipolla è dorata toglila", perhaps behind an order for now."""
    current = cook.discourse.current
    now = (
        orders.single(cook, mood, brief=True) + " " + cook.phrase("link.condition")
        if cook.chance(0.25)
        else ""
    )
    at = len(current)
    condition = _remark(cook, "awaited", REMARK)
    words = orders.single(cook, mood, opening=False)
    remark, first = current.pop(at), current[at]
    cook.require(all(mark.group is None for mark in first.marks))
    current[at] = replace(first, marks=(*first.marks, *(m for m in remark.marks if m.role == "when")))
    words = orders.chain(cook, mood, cook.chance(0.25), tidy(now, condition + "," * cook.chance(0.5), words))
    return _padded(cook, words), _commands(cook)


def _forbidden(cook: Cook, mood: Mood) -> Line:
    """A negated order by itself takes back what may be planned."""
    plan = orders.choose(cook, brief=True)
    words, clause = say(cook, plan, Mood("infinitive", cook.phrase("negation")))
    if cook.chance(0.3):
        words = words.replace(clause.verb, f"{clause.verb} più", 1)
    said = tuple(mark for mark in clause.marks if not mark.implied)
    cook.discourse.current.append(DrawnClause(ASIDE, "", said))
    name = next((f"o={mark.text}" for mark in said if mark.role == "o" and mark.text in words), "")
    return _padded(cook, words), f"drop:{clause.verb}({name})"


def _unsupported(cook: Cook, mood: Mood) -> str:
    return _unobeyed(cook, mood, "unsupported")


def _nothing(reason: str, build: Callable[[Cook, Mood], str]) -> Callable[[Cook, Mood], Line]:
    return lambda cook, mood: (_padded(cook, build(cook, mood)), f"!{reason}")


def _condition_last(cook: Cook, mood: Mood) -> str:
    return tidy(_unobeyed(cook, mood), _remark(cook, "condition.last"))


def _partial(cook: Cook, mood: Mood) -> Line:
    """Orders beside a part that is left out."""
    reason = _pick(cook.rng, {"negation": 3, "condition": 4, "unsupported": 5})
    build = {"negation": _negated, "condition": _conditional, "unsupported": _unsupported}[reason]
    current = cook.discourse.current
    cook.require(not mood.lead)
    left_out_first = reason != "condition" and cook.chance(0.4)
    words = "" if left_out_first else orders.chain(cook, mood, 1 + cook.chance(0.3))
    left_out = build(cook, mood)
    notes = [clause.annotation() for clause in current if clause.action != ASIDE]
    notes.append(f"!{reason}({left_out.replace(', ', ' ')})")
    link = "" if left_out.startswith("senza") else cook.phrase(f"link.{reason}")
    words = tidy(words, link, left_out) if words else left_out
    if left_out_first or (reason == "unsupported" and cook.chance(0.25)):
        start = len(current)
        if left_out_first and reason == "unsupported" or cook.chance(0.5):
            # "forma le polpette e friggile": what was left out still supplies the pronoun.
            current[-1] = replace(current[-1], action=REMARK)
        link = "," if reason == "negation" else cook.phrase("link.last")
        words = tidy(words, link, orders.single(cook, mood, opening=False))
        notes += [clause.annotation() for clause in current[start:]]
        current[start - 1] = replace(current[start - 1], action=ASIDE)
    return _padded(cook, words), " ; ".join(notes)


def _remark_and_order(cook: Cook, mood: Mood) -> Line:
    """As in "L'acqua bolle, butta la pasta"."""
    remark = _remark(cook, "remark", REMARK)
    words = orders.single(cook, mood)
    annotation = " ; ".join(clause.annotation() for clause in cook.discourse.current[1:])
    # Beside a command, the remark's words are not in the annotation, so later lines cannot take them up.
    cook.discourse.current[0] = replace(cook.discourse.current[0], action=ASIDE)
    return _padded(cook, f"{remark}, {words}"), annotation


def _narration(cook: Cook, mood: Mood) -> Line:
    form = _pick(
        cook.rng, {"participle": 8, "infinitive": 6, "io": 3, "imperfect": 2, "he": 2, "you": 1, "gerund": 1}
    )
    opening, _, lead = cook.phrase(f"told.{form}").partition("_")
    lead, _, closing = lead.partition("_")
    reference = (
        "said" if form in ("participle", "gerund", "he") else cook.rng.choice(("said", "said", "pronoun"))
    )
    words = _unobeyed(cook, Mood(form, lead.strip()), reference=reference)
    return tidy(cook.phrase("opening.talk", 0.2), opening, words, closing), "!talk"


def _talk(cook: Cook, mood: Mood) -> Line:
    words = _remark(cook, "remark", REMARK) if cook.chance(0.35) else _remark(cook, "talk")
    return tidy(cook.phrase("opening.talk", 0.2), words), "!talk"


def _control(cook: Cook, mood: Mood) -> Line:
    word = _pick(cook.rng, _CONTROL_WORDS)
    if word == "stop" and cook.chance(0.12):
        return _unobeyed(cook, Mood("infinitive", cook.phrase("cease"))), word
    words = cook.phrase(word)
    if " " not in words and cook.chance(0.25):
        words = " ".join([words] * cook.rng.choice((2, 2, 3)))
    return tidy(cook.phrase(f"before.{word}", 0.3), words, cook.phrase(f"after.{word}", 0.3)), word


# How often each kind of line is drawn, in speech and in a written recipe.
_KINDS: tuple[tuple[Callable[[Cook, Mood], Line], float, float], ...] = (
    (_order(orders.sequence), 66, 72),
    (_order(orders.shared_object), 2, 7),
    (_order(orders.gapped), 2.5, 5),
    (_order(orders.before_after), 2, 3),
    (_order(orders.corrected_verb), 1.2, 0),
    (_order(orders.verbless), 11, 0),
    (_order(orders.needed), 0.8, 0),
    (_order(orders.amounts_last), 0.8, 0.8),
    (_remark_and_order, 2, 0),
    (_partial, 3, 5),
    (_forbidden, 2.5, 1),
    (_held, 2.5, 4),
    (_nothing("condition", _conditional), 1, 2),
    (_nothing("condition", _condition_last), 0.7, 0.7),
    (_nothing("unsupported", _unsupported), 0.7, 1),
    (_nothing("unsupported", lambda cook, mood: _remark(cook, "request")), 0.7, 0),
    (_narration, 3, 0),
    (_talk, 3.5, 0),
    (lambda cook, mood: (tidy(_remark(cook, "talk.written")), "!talk"), 0, 2),
    (_control, 4, 0),
)
_BUILDERS, _SPOKEN_SHARES, _WRITTEN_SHARES = zip(*_KINDS, strict=True)


def generate(rng: Random) -> list[Line]:
    """One dialogue of 4 to 20 lines, as (utterance, annotation) pairs in the corpus format."""
    cook = Cook(rng, written=rng.random() < 0.35)
    habit = _pick(rng, _WRITTEN_FORMS if cook.written else _SPOKEN_FORMS)
    lines: list[Line] = []
    length = rng.randint(4, 20)
    while len(lines) < length:
        form = habit if cook.written or cook.chance(0.3) else _pick(rng, _SPOKEN_FORMS)
        build = rng.choices(_BUILDERS, _WRITTEN_SHARES if cook.written else _SPOKEN_SHARES)[0]
        try:
            utterance, annotation = build(cook, _mood(cook, form))
            cook.require(0 < len(utterance.split()) <= MAX_WORDS)
        except UnfitError:
            cook.discourse.current.clear()
            continue
        lines.append((utterance, annotation))
        cook.discourse.end_line()
    return lines
