"""Applies a reply to the commands that were asked about."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from robot.dialogue.kitchen import Kitchen, has_words, likeness
from robot.dialogue.nouns import is_appliance, is_plain_name, is_table
from robot.dialogue.orders import lowers_heat, names
from robot.dialogue.phrases import TAKING_ACTIONS
from robot.dialogue.questions import Draft, Question
from robot.dialogue.replies import (
    Reply,
    choice,
    is_correction,
    is_hedged,
    is_one_dose,
    read_reply,
    reply_words,
)
from robot.italian.amounts import AMOUNT_READERS, Amount
from robot.italian.words import join_words
from robot.language.commands import HAZARDOUS_ACTIONS, THING_SLOTS, Command, Phrase


def answer(
    question: Question, text: str, kitchen: Kitchen, familiar: Callable[[str], bool], strict: bool
) -> Draft | None:
    """The draft as the reply leaves it, or None if this is no reply. A guess comes back `unsure`.

    `strict` is for words that also read as an order or a control word: they need the form of an answer.
    """
    words = reply_words(text)
    if chosen := choice(question.options, words):
        renamed = rename(question, chosen)
        return replace(renamed, unsure=renamed.unsure or is_hedged(text))
    reply = read_reply(words) if words else None
    if reply is None:
        return None
    known = all(map(familiar, reply.things))
    names_it = question.slot == "object" and len(words) == 1  # "Che cosa lavo?" "Mele"
    if strict and reply.things and not (reply.marked or names_it or (known and len(words) <= 2)):
        return None
    if not question.slot:
        draft = _correct(question.draft, reply, is_correction(text) and not is_hedged(text), kitchen)
        trusted = True
    else:
        draft = _complete(question, reply, kitchen)
        trusted = not is_hedged(text) and _is_likely(question, reply, known, kitchen)
    if draft and reply.source:  # "Dalla padella" does not say where something is to go.
        trusted &= all(command.action in TAKING_ACTIONS for command in draft.commands)
    return replace(draft, unsure=True) if draft and not trusted else draft


def _is_likely(question: Question, reply: Reply, known: bool, kitchen: Kitchen) -> bool:
    """Any talk could be taken for a new name: it takes the form of an answer, and a harmless action."""
    command, things = question.draft.commands[question.index], reply.things
    if question.slot != "object":
        return known
    if command.action in ("accendere", "alzare"):
        return known and all(map(is_appliance, things))
    if command.action in HAZARDOUS_ACTIONS:
        return known and not any(_holds_food(thing, kitchen) for thing in things)
    plain = reply.marked and len(things) <= 2 and all(map(is_plain_name, things))
    return known or plain or (lowers_heat(command) and things == ("tutto",))


def rename(question: Question, name: str) -> Draft:
    """Puts `name` wherever the unclear one stood."""
    draft = question.draft
    for index, command in enumerate(draft.commands):
        for slot in {slot for slot, old in names(command) if old == question.name}:
            phrase = getattr(command, slot)
            renamed = tuple(name if old == question.name else old for old in phrase.names)
            draft = _set(draft, index, slot, replace(phrase, names=renamed))
    return draft


def _set(draft: Draft, index: int, slot: str, value: Amount | Phrase) -> Draft:
    return draft.with_command(index, replace(draft.commands[index], **{slot: value}))  # type: ignore[arg-type]


def _complete(question: Question, reply: Reply, kitchen: Kitchen) -> Draft | None:
    draft, index, slot = question.draft, question.index, question.slot
    if slot in AMOUNT_READERS:
        value = _amount(slot, reply, None)
        # "Dieci" is surely minutes, but it was not said.
        guessed = slot == "duration" and reply.slot != slot
        return replace(_set(draft, index, slot, value), unsure=draft.unsure or guessed) if value else None
    if question.name:
        return rename(question, reply.things[0]) if len(reply.things) == 1 and not reply.amount else None
    if reply.amount:
        return _dose(draft, index, reply) if slot == "object" and reply.slot == "quantity" else None
    if reply.slot not in ("", slot):
        return None
    if slot == "place":
        asked = draft.commands[index]
        alike = [
            i for i, c in enumerate(draft.commands) if (c.action, c.place) == (asked.action, asked.place)
        ]
        return _move(draft, alike, reply.things, kitchen)
    return _set(draft, index, slot, Phrase(reply.things))


def _dose(draft: Draft, index: int, reply: Reply) -> Draft | None:
    quantity, things = AMOUNT_READERS["quantity"](reply.amount), reply.things
    if things and not quantity.unit and (old := draft.commands[index].quantity):  # "trecento di farina"
        quantity = replace(quantity, unit=old.unit)
    if not things:  # "due uova": what follows the number is the food
        said = reply.amount
        if quantity.value is None or quantity.unit not in said or quantity.unit in ("g", "ml"):
            return None
        quantity, things = Amount(quantity.value), (join_words(said[said.index(quantity.unit) :]),)
        draft = replace(draft, unsure=True)
    return _set(_set(draft, index, "quantity", quantity), index, "object", Phrase(things))


def _move(draft: Draft, indices: Sequence[int], places: tuple[str, ...], kitchen: Kitchen) -> Draft:
    """The place decides between `mettere` and `aggiungere`."""
    for index in indices:
        command = draft.commands[index]
        action = command.action
        if action in ("mettere", "aggiungere"):
            vessel = action == "mettere" and command.object and kitchen.is_vessel(command.object.names[0])
            action = "mettere" if vessel or is_appliance(places[0]) else "aggiungere"
        draft = draft.with_command(index, replace(command, action=action, place=Phrase(places)))
    return draft


def _amount(slot: str, reply: Reply, old: Amount | None) -> Amount | None:
    """A bare number takes the unit of the amount that it replaces."""
    if not reply.amount or reply.things or (reply.slot == "quantity" and not is_one_dose(reply.amount)):
        return None
    bare = AMOUNT_READERS["quantity"](reply.amount)
    if reply.slot == "quantity" and bare.value is not None and not bare.unit:
        if slot != "duration":
            return Amount(bare.value, "gradi" if slot == "temperature" else old.unit if old else "")
        seconds = old.value if old and old.value else 60
        return Amount(bare.value * (1 if seconds % 60 else 60), "s")
    if reply.slot != slot:
        return None
    amount = AMOUNT_READERS[slot](reply.amount)
    return amount if amount.value is not None or slot == "quantity" else None


def _correct(draft: Draft, reply: Reply, announced: bool, kitchen: Kitchen) -> Draft | None:
    """The cook has heard the rest and let it stand, so a correction that can mean one thing only is done."""
    if reply.amount and not reply.things:
        return _correct_amount(draft, reply, announced)
    if not (announced or (reply.slot == "place" and _holds_food(reply.things[0], kitchen))):
        return None
    slots = ["object"] if reply.amount else [reply.slot] if reply.slot else THING_SLOTS[:2]
    spots = [(i, slot) for i, c in enumerate(draft.commands) for slot in slots if getattr(c, slot)]
    new = reply.things[0]

    def fit(spot: tuple[int, str]) -> tuple[bool, bool, float]:
        old = getattr(draft.commands[spot[0]], spot[1]).names[0]
        return kitchen.is_vessel(old) == kitchen.is_vessel(new), spot[1] == "object", likeness(old, new)

    index, slot = max(spots, key=fit, default=(len(draft.commands) - 1, slots[0]))
    old = getattr(draft.commands[index], slot)
    same_kind = bool(old) and _holds_food(old.names[0], kitchen) == _holds_food(new, kitchen)
    known = same_kind and (_holds_food(new, kitchen) or kitchen.knows(new))
    draft = replace(draft, unsure=draft.hazardous or not (announced and known and len(spots) == 1))
    if reply.amount:
        return _dose(draft, index, reply)
    if old and len(old.names) == len(reply.things) == 1:  # later commands may refer back to it
        draft = rename(Question(draft, "", name=old.names[0]), new)
    return (
        _move(draft, [index], reply.things, kitchen)
        if slot == "place"
        else _set(draft, index, slot, Phrase(reply.things))
    )


def _holds_food(name: str, kitchen: Kitchen) -> bool:
    return (kitchen.is_vessel(name) and not is_table(name)) or is_appliance(name)


def _correct_amount(draft: Draft, reply: Reply, announced: bool) -> Draft | None:
    said = AMOUNT_READERS["quantity"](reply.amount)
    bare = reply.slot == "quantity" and not said.unit
    slots = list(AMOUNT_READERS) if bare else [reply.slot]
    if reply.slot == "quantity" and said.unit not in ("", "g", "ml") and not announced:
        return None  # "due uova" may be a new order
    spots = [(i, slot) for i, c in enumerate(draft.commands) for slot in slots if getattr(c, slot)]
    if not spots and not announced:
        return None
    options = [(i, slot, getattr(draft.commands[i], slot)) for i, slot in spots] or [(0, reply.slot, None)]

    def distance(option: tuple[int, str, Amount | None]) -> float:
        old, new = option[2], _amount(option[1], reply, option[2])
        if not (old and new and old.value and new.value):
            return float("inf")
        return max(old.value / new.value, new.value / old.value) + 100 * (old.unit != new.unit)

    index, slot, old = min(options, key=distance)
    value = _amount(slot, reply, old)
    if value is None:
        return None
    if slot == "quantity" and _counts_the_object(value, draft.commands[index]):
        value = Amount(value.value)
    other_unit = bare and old is not None and _may_be_another_unit(said.value or 0, old)
    other_unit |= bool(old and old.unit != value.unit and value.unit not in ("g", "ml"))
    return replace(_set(draft, index, slot, value), unsure=len(spots) != 1 or other_unit or not announced)


def _may_be_another_unit(number: float, old: Amount) -> bool:
    """After "due etti", "cinque chili" or "due ore", a bare number need not be grams or minutes."""
    before = old.value or 0
    if old.unit == "s":
        return before >= 3600 or number < 1
    if old.unit in ("g", "ml") and (number < 1 or (before >= 1000 and number < 100)):
        return True
    return bool(old.unit) and before >= 100 and number < 10


def _counts_the_object(amount: Amount, command: Command) -> bool:
    """In "no, tre uova" the noun is no measure."""
    return bool(amount.unit and command.object and has_words(command.object.names[0], amount.unit))
