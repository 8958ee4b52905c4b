"""One clause: a verb in some mood, its object said or left to the history, and its other slots."""

from dataclasses import dataclass, replace

from robot.italian.nouns import Noun
from robot.training.grammar.discourse import DrawnClause, Mark, UnfitError, ending, fit, implied
from robot.training.grammar.frames import Verb, VerbFrame
from robot.training.grammar.phrases import Cook, tidy

PREPARING = ("tagliare", "sbucciare", "lavare", "grattare", "spremere", "schiacciare", "passare")
_ONLY_IN = {"impastare": "dough,powder,whole,bowl,machine", "scoprire": "vessel,dough,mixture"}


@dataclass(frozen=True)
class Mood:
    """A form of `verbs.FORMS`, "si", "passive" or "participle", and the words that lead the verb."""

    form: str
    lead: str = ""
    climbs: bool = False  # the clitic goes before the lead: "la puoi girare"


@dataclass(frozen=True)
class ClausePlan:
    """The arguments of a clause, waiting for a verb."""

    frame: VerbFrame
    reference: str
    marks: tuple[Mark, ...]
    topic: Noun
    clitic: str
    direct: str
    slots: tuple[str, ...]

    def clause(self, verb: str) -> DrawnClause:
        return DrawnClause(self.frame.action, verb, self.marks, self.frame)


def _agreeing(vowel: str) -> Noun:
    return Noun("", vowel in "ae", vowel in "ie")


def _refer(cook: Cook, frame: VerbFrame, reference: str) -> tuple[str, str]:
    """Mark the direct object, and give its words and its clitic."""
    target, discourse = frame.target, cook.discourse
    if "none" in target.flags:
        cook.require(reference != "pronoun")
        return "", ""
    if reference in ("said", "dislocated"):
        cook.require("unsaid" not in target.flags)
        if reference == "dislocated":
            cook.require(not target.preposition)
            target = replace(target, flags=target.flags & {"list"} | {"the"})
        if cook.chance(0.025) and not cook.written and reference == "said":
            wrong = f"{cook.things(replace(target, flags=frozenset()))} {cook.phrase('oops')} "
            cook.take_marks()
            words = wrong + cook.things(target)
        else:
            words = cook.things(target)
        nouns = tuple(mark.noun for mark in cook.marks if mark.noun)
        cook.topic = nouns[0] if len(nouns) == 1 else _agreeing(ending(nouns))
        return words, "l" + cook.topic.ending if reference == "dislocated" else ""
    cook.require("said" not in target.flags)
    if reference == "omitted":
        cook.require("object" not in target.flags)
        if "pot" in target.flags:
            last = discourse.last()
            marks = discourse.container(target.role)
            held = tuple(mark.noun for mark in marks if mark.noun)
            if (
                last
                and fit(held, "vessel,machine")
                and held != last.nouns("p")
                and fit(last.nouns("o"), "food")
            ):
                # "Taglia le zucchine e cuoci" could mean them as well as the pan.
                stirs = frame.action in ("mescolare", "coprire", "aggiungere")
                cook.require(not discourse.current and (stirs or last.action not in (*PREPARING, "prendere")))
            if held and frame.action in _ONLY_IN:
                cook.require(fit(held, _ONLY_IN[frame.action]))
            cook.marks += marks
        elif "appliance" in target.flags:
            cook.marks += discourse.appliance(target.role, target.tags)
        elif "optional" not in target.flags:
            cook.marks += discourse.subject(target.role, target.tags)
        nouns = tuple(mark.noun for mark in cook.marks if mark.noun and "food" in mark.noun.tags)
        cook.topic = _agreeing(ending(nouns) if nouns else "o")
        return "", "gli" if target.preposition == "a" and cook.chance(0.3) else ""
    cook.require(not target.preposition and "unsaid" not in target.flags)
    options = discourse.antecedents(target.tags)
    if not options:
        cook.topic = _agreeing(cook.rng.choice("oaie"))
        cook.require(discourse.is_cold())
        cook.require(all(noun.ending != cook.topic.ending for noun in discourse.mentioned("appliance")))
        cook.marks.append(Mark(target.role, "#"))
        return "", "l" + cook.topic.ending
    nouns = options[0] if cook.chance(0.7) else cook.rng.choice(options)
    cook.marks += implied(target.role, nouns)
    cook.topic = _agreeing(ending(nouns))
    last = discourse.last()
    if target.flags & {"amount", "number"} and last and nouns == last.nouns("o") and cook.chance(0.1):
        cook.require(len(nouns) == 1 and fit(nouns, "food") and target.role == "o")
        return cook.phrase("some.count" if "count" in nouns[0].tags else "some.mass"), "ne"
    return "", "l" + cook.topic.ending


def _slots(cook: Cook, frame: VerbFrame, brief: bool) -> list[str]:
    slots = []
    for name, probability in frame.slots:
        if probability < 1 and not cook.chance(probability * (0.3 if brief else 1.2 if cook.written else 1)):
            continue
        start, topic = len(cook.marks), cook.topic
        words = cook.phrase(name)
        if not cook.written and cook.chance(0.025):
            wrong, cook.marks[start:] = cook.marks[start:], []
            right = cook.phrase(name)
            cook.require([mark.role for mark in wrong] == [mark.role for mark in cook.marks[start:]])
            cook.require(bool(wrong and words) and wrong != cook.marks[start:])
            words = f"{words} {cook.phrase('oops')} {right}"
        cook.topic = topic
        slots.append(words)
    if cook.chance(0.25):
        cook.rng.shuffle(slots)
    return slots


def _with_companion(marks: list[Mark], own: int) -> list[Mark]:
    """In "rosola la cipolla con un filo d'olio" a quantity makes two commands of one list."""
    if any(mark.group is not None for mark in marks):
        raise UnfitError
    if all(mark.role != "q" for mark in marks):
        return marks
    return [replace(m, group=int(i >= own)) if m.role in "qo" else m for i, m in enumerate(marks)]


def draft(cook: Cook, frame: VerbFrame, reference: str, brief: bool = False) -> ClausePlan:
    """`reference` is how the direct object is given: said, dislocated, pronoun or omitted."""
    flags = frame.target.flags
    cook.take_marks()
    cook.require("wet" not in flags or reference == "said" or not cook.discourse.mentioned("turn"))
    direct, clitic = _refer(cook, frame, reference)
    own = len(cook.marks)
    slots = _slots(cook, frame, brief)
    marks = cook.take_marks()
    if frame.target.role == "o" and own and any(mark.role == "o" for mark in marks[own:]):
        cook.require(reference == "said")
        marks = _with_companion(marks, own)
    things = tuple(mark.noun for mark in marks if mark.role == "o" and mark.noun)
    cook.require(not any(mark.role != "o" and mark.noun in things for mark in marks))
    inside = any(
        mark.role == "p" and mark.noun and not mark.noun.tags & {"appliance", "surface", "store"}
        for mark in marks
    )
    cook.require(not (inside and fit(things, "vessel,machine")))
    placed = any(mark.role == "p" for mark in marks)
    if "ci" in flags and not placed and clitic[:1] in ("", "l") and cook.chance(0.16):
        place = "v" if cook.written and cook.chance(0.7) else "c"
        clitic = f"{place}e {clitic}" if clitic else f"{place}i"
        pointer = cook.phrase("over" if frame.action != "aggiungere" else "pointer", 0.5)
        direct = f"{pointer} {direct}" if reference == "said" else direct
        slots = slots if reference == "said" else [pointer, *slots]
        marks.append(Mark("p", "*"))
    elif "ne" in flags and not placed and cook.chance(0.25):
        last = cook.discourse.last()
        cook.require(last is not None and fit(last.nouns("o"), "solid"))
        marks += cook.discourse.subject("p", "solid")
        clitic = "ne" if cook.written or cook.chance(0.3) else cook.rng.choice(("gli", "ci"))
    elif frame.action == "aggiungere" and not placed:
        marks.append(Mark("p", "*"))
    elif (direct or clitic) and clitic[:1] in ("", "l") and not cook.written:
        # "Passami il sugo" would be a request to hand it over.
        allowed = frame.verbs[0].lemma and not frame.target.preposition and frame.action != "passare"
        if allowed and cook.chance(0.2 if "mi" in flags else 0.03):
            clitic = f"me {clitic}" if clitic else "mi"
    if "me" in flags and not clitic.startswith("m"):
        clitic = f"me {clitic}" if clitic else "mi"
    resolved: list[Mark] = []
    for mark in marks:
        if mark.text == "*":
            resolved += cook.discourse.container(mark.role, things)
        elif mark.text.startswith("*"):
            cook.require(bool(cook.discourse.mentioned(mark.text[1:])))
            resolved += cook.discourse.appliance(mark.role, mark.text[1:])
        else:
            resolved.append(mark)
    # Without this, most first lines would lack an argument.
    cook.require(all(mark.text != "#" or mark.role == "d" for mark in resolved) or cook.chance(0.4))
    return ClausePlan(frame, reference, tuple(resolved), cook.topic, clitic, direct, tuple(slots))


def verb_words(plan: ClausePlan, verb: Verb, mood: Mood) -> tuple[str, str]:
    """The verb with its lead and clitic, and the word that names the action."""
    clitic, topic = plan.clitic, plan.topic
    if mood.form == "si":
        if clitic[:1] not in ("", "l") or plan.frame.target.preposition:
            raise UnfitError
        plural = topic.plural and not clitic and plan.reference == "said"
        words, name = verb.say("they" if plural else "he")
        return f"{clitic} si {words}", name
    if mood.form == "passive":
        if clitic != "l" + topic.ending:
            raise UnfitError
        words, name = verb.say("infinitive" if mood.lead.endswith("da") else f"participle-{topic.ending}")
        return f"{mood.lead.split('/')[topic.plural]} {words}", name
    if mood.form == "participle":
        # "dopo averle lavate", "le ho lavate"
        if clitic[:1] not in ("", "l"):
            raise UnfitError
        words, name = verb.say("participle-" + (topic.ending if clitic else "o"))
        if mood.lead.endswith("aver"):
            return f"{mood.lead}{clitic} {words}", name
        return f"{clitic} {mood.lead} {words}", name
    if mood.climbs:
        words, name = verb.say(mood.form)
        return f"{clitic} {mood.lead} {words}", name
    words, name = verb.say(mood.form, clitic)
    lead = mood.lead + "d" if mood.lead.endswith(" a") and words.startswith("a") else mood.lead
    return f"{lead} {words}", name


def arrange(cook: Cook, plan: ClausePlan, verb: str, opening: bool) -> str:
    """Put the words in order. A slot is moved before the verb only at the opening of a sentence."""
    slots, front, direct = list(plan.slots), "", plan.direct
    if plan.reference == "dislocated":
        if cook.chance(0.8):
            front, direct = direct, ""
    elif slots and opening and cook.chance(0.15):
        movable = slots[0].split()[:1] in (["in"], ["nella"], ["nel"], ["con"], ["per"], ["sul"], ["sulla"])
        front = slots.pop(0) + "," * cook.chance(0.4) if movable else ""
    if slots and direct and plan.clitic != "ne" and cook.chance(0.5 if len(slots[0].split()) == 1 else 0.12):
        verb = f"{verb} {slots.pop(0)}"
    if verb.strip() and direct and not front and cook.chance(0.1):
        verb = f"{verb} {cook.phrase('also' if cook.written or cook.chance(0.6) else 'hesitation')}"
    return tidy(front, verb, direct, *slots)


def say(cook: Cook, plan: ClausePlan, mood: Mood, opening: bool = False) -> tuple[str, DrawnClause]:
    words, name = verb_words(plan, plan.frame.verb(cook.rng), mood)
    return arrange(cook, plan, words, opening), plan.clause(name)
