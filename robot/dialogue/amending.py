"""Applies a reply to the orders that it is about. A guess comes back `unsure`."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from firmware_bridge.actions import Effect
from robot.dialogue.questions import Draft, Question
from robot.italian.amounts import AMOUNT_READERS, Amount
from robot.italian.nouns import has_words
from robot.italian.things import is_appliance, is_table
from robot.italian.words import likeness
from robot.kitchen.inventory import Inventory
from robot.kitchen.wire import names
from robot.language.commands import HEAT_ACTIONS, THING_SLOTS, Command, Phrase
from robot.language.meaning import After, Every, Reply

_SLOT_OF_UNIT = {"s": "duration", "gradi": "temperature"}
_MAX_NEW_NAMES = 2


def answer(
    question: Question, reply: Reply, inventory: Inventory, familiar: Callable[[str], bool], strict: bool
) -> Draft | None:
    """None if this is no answer. `strict` is for words that also read as an order or a control word."""
    if question.name and reply.things[:1] and reply.things[0] in question.options:
        return replace(rename(question, reply.things[0]), unsure=question.draft.unsure or reply.hedged)
    known = all(map(familiar, reply.things))
    names_it = question.slot == "object" and len(reply.things) == 1 and " " not in reply.things[0]
    if strict and reply.things and not (reply.marked or names_it or (known and len(reply.things) == 1)):
        return None
    if not question.slot:
        return correct(question.draft, reply, inventory)
    draft = _complete(question, reply, inventory)
    trusted = not reply.hedged and _is_likely(question, reply, known, inventory)
    return draft and _doubted(draft, reply, not trusted)


def correct(draft: Draft, reply: Reply, inventory: Inventory) -> Draft | None:
    """The cook has heard the rest and let it stand, so a correction that can mean one thing only is sure."""
    announced = reply.corrects and not reply.hedged
    changed: Draft | None
    if reply.delay_seconds:
        index = next((i for i, order in enumerate(draft.orders) if order.when), 0)
        order = replace(draft.orders[index], when=After(reply.delay_seconds))
        changed = replace(draft.with_order(index, order), unsure=not announced)
    elif reply.manner:
        heating = [i for i, command in enumerate(draft.commands) if command.action in HEAT_ACTIONS]
        changed = _set(draft, (heating or [len(draft.orders) - 1])[-1], "manner", Phrase((reply.manner,)))
        changed = replace(changed, unsure=not announced or len(heating or draft.orders) != 1)
    elif reply.amount and all(
        len(draft.commands) == 1 and t in draft.commands[0].things() for t in reply.things
    ):
        changed = _correct_amount(draft, reply.amount, announced)
    else:
        changed = _correct_thing(draft, reply, announced, inventory)
    return changed and _doubted(changed, reply, False)


def _doubted(draft: Draft, reply: Reply, doubtful: bool) -> Draft:
    """ "Dalla padella" does not say where something is to go."""
    backwards = reply.source and not all(command.row.effect is Effect.TAKES for command in draft.commands)
    return replace(draft, unsure=draft.unsure or doubtful or backwards)


def _is_likely(question: Question, reply: Reply, known: bool, inventory: Inventory) -> bool:
    """Any talk could be taken for a new name: it takes the form of an answer, and a harmless action."""
    command, things = question.draft.commands[question.index], reply.things
    if question.slot != "object":
        return known
    if command.row.effect in (Effect.SWITCHES_ON, Effect.TURNS_UP):
        return known and all(map(is_appliance, things))
    if command.row.hazard:
        return known and not any(_holds_food(thing, inventory) for thing in things)
    return known or (reply.marked and len(things) <= _MAX_NEW_NAMES and all(map(is_plain_name, things)))


def is_plain_name(name: str, adjectives: int = 0) -> bool:
    """Like "sale" or "olio d'oliva": too short to be a piece of a sentence."""
    words = name.replace("d'", "di ").split()
    return len(words) <= 1 + adjectives or (len(words) == 3 and words[1] in ("di", "da", "a"))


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


def _slot_of(amount: Amount) -> str:
    return _SLOT_OF_UNIT.get(amount.unit, "quantity")


def _complete(question: Question, reply: Reply, inventory: Inventory) -> Draft | None:
    draft, index, slot = question.draft, question.index, question.slot
    if slot in AMOUNT_READERS:
        if not reply.amount or reply.things or not (value := in_slot(slot, reply.amount, None)):
            return None
        guessed = (
            slot == "duration" and reply.amount.unit != "s"
        )  # "Dieci" is surely minutes, but was not said.
        return replace(_set(draft, index, slot, value), unsure=draft.unsure or guessed)
    if not reply.things:
        return None
    if question.name:
        return rename(question, reply.things[0]) if len(reply.things) == 1 and not reply.amount else None
    if reply.amount:
        return _dose(draft, index, reply.amount, reply.things) if slot == "object" else None
    if reply.slot not in ("", slot):
        return None
    if slot == "place":
        asked = draft.commands[index]
        alike = [
            i for i, c in enumerate(draft.commands) if (c.action, c.place) == (asked.action, asked.place)
        ]
        return _move(draft, alike, reply.things, inventory)
    return _set(draft, index, slot, Phrase(reply.things))


def _dose(draft: Draft, index: int, quantity: Amount, things: tuple[str, ...]) -> Draft:
    if not quantity.unit and (old := draft.commands[index].quantity):  # "trecento di farina"
        quantity = replace(quantity, unit=old.unit)
    return _set(_set(draft, index, "quantity", quantity), index, "object", Phrase(things))


def _move(draft: Draft, indices: Sequence[int], places: tuple[str, ...], inventory: Inventory) -> Draft:
    """The place decides between `mettere` and `aggiungere`."""
    for index in indices:
        command = draft.commands[index]
        action = command.action
        if action in ("mettere", "aggiungere"):
            vessel = action == "mettere" and command.object and inventory.is_vessel(command.object.names[0])
            action = "mettere" if vessel or is_appliance(places[0]) else "aggiungere"
        draft = draft.with_command(index, replace(command, action=action, place=Phrase(places)))
    return draft


def in_slot(slot: str, said: Amount, old: Amount | None) -> Amount | None:
    """A bare number takes the unit of the amount that it replaces."""
    if said.value is None or said.unit:
        return said if _slot_of(said) == slot else None
    if slot != "duration":
        return Amount(said.value, "gradi" if slot == "temperature" else old.unit if old else "")
    seconds = old.value if old and old.value else 60
    return Amount(said.value * (1 if seconds % 60 else 60), "s")


def _correct_thing(draft: Draft, reply: Reply, announced: bool, inventory: Inventory) -> Draft | None:
    if not reply.things or not (
        announced or (reply.slot == "place" and _holds_food(reply.things[0], inventory))
    ):
        return None
    slots = ["object"] if reply.amount else [reply.slot] if reply.slot else THING_SLOTS[:2]
    spots = [(i, slot) for i, c in enumerate(draft.commands) for slot in slots if getattr(c, slot)]
    new = reply.things[0]

    def fit(spot: tuple[int, str]) -> tuple[bool, bool, float]:
        old = getattr(draft.commands[spot[0]], spot[1]).names[0]
        return inventory.is_vessel(old) == inventory.is_vessel(new), spot[1] == "object", likeness(old, new)

    index, slot = max(spots, key=fit, default=(len(draft.commands) - 1, slots[0]))
    old = getattr(draft.commands[index], slot)
    same_kind = bool(old) and _holds_food(old.names[0], inventory) == _holds_food(new, inventory)
    known = same_kind and (_holds_food(new, inventory) or inventory.knows(new))
    draft = replace(draft, unsure=draft.hazardous or not (announced and known and len(spots) == 1))
    if reply.amount:
        return _dose(draft, index, reply.amount, reply.things)
    if old and len(old.names) == len(reply.things) == 1:  # later commands may refer back to it
        draft = rename(Question(draft, "", name=old.names[0]), new)
    if slot == "place":
        return _move(draft, [index], reply.things, inventory)
    return _set(draft, index, slot, Phrase(reply.things))


def _holds_food(name: str, inventory: Inventory) -> bool:
    return (inventory.is_vessel(name) and not is_table(name)) or is_appliance(name)


def _correct_amount(draft: Draft, said: Amount, announced: bool) -> Draft | None:
    bare = said.value is not None and not said.unit
    slots = list(AMOUNT_READERS) if bare else [_slot_of(said)]
    if slots == ["quantity"] and said.unit not in ("g", "ml") and not announced:
        return None  # "due uova" may be a new order
    spots = [(i, slot) for i, c in enumerate(draft.commands) for slot in slots if getattr(c, slot)]
    timed = [(i, order.when) for i, order in enumerate(draft.orders) if isinstance(order.when, After | Every)]
    if timed and not spots and "duration" in slots:  # "fra dieci minuti spegni", "no, venti"
        index, when = timed[0]
        time = in_slot("duration", said, Amount(when.seconds, "s"))
        order = replace(
            draft.orders[index], when=replace(when, seconds=(time and time.value) or when.seconds)
        )
        return replace(draft.with_order(index, order), unsure=not announced)
    if not spots and not announced:
        return None
    options = [(i, slot, getattr(draft.commands[i], slot)) for i, slot in spots] or [
        (0, _slot_of(said), None)
    ]

    def distance(option: tuple[int, str, Amount | None]) -> float:
        old, new = option[2], in_slot(option[1], said, option[2])
        if not (old and new and old.value and new.value):
            return float("inf")
        return max(old.value / new.value, new.value / old.value) + 100 * (old.unit != new.unit)

    index, slot, old = min(options, key=distance)
    if (value := in_slot(slot, said, old)) is None:
        return None
    if slot == "quantity" and _counts_the_object(value, draft.commands[index]):
        value = Amount(value.value)
    other_unit = bare and old is not None and _may_be_another_unit(said.value or 0, old)
    other_unit |= bool(old and old.unit != value.unit and value.unit not in ("g", "ml"))
    may_be_the_delay = bool(timed) and slot == "duration"
    unsure = len(spots) != 1 or other_unit or may_be_the_delay or not announced
    return replace(_set(draft, index, slot, value), unsure=unsure)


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
