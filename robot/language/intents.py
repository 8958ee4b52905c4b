"""From the clauses that the network pointed at to a reading: words become numbers and typed values."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, cast

from firmware_bridge.actions import Effect
from robot.italian.amounts import AMOUNT_READERS, Amount, read_duration, read_temperature
from robot.italian.manners import is_manner
from robot.italian.nouns import qualifying_tail
from robot.italian.particles import ARTICLES, DEMONSTRATIVES, PREPOSITIONS, forms
from robot.italian.things import dissolves, is_broth
from robot.italian.verbs import lemma_of
from robot.italian.words import join_words, without_marks
from robot.language.clauses import TIMINGS, Pointed
from robot.language.commands import ACTIONS, SLOTS, THING_SLOTS, Command, LeftOut, Phrase, Reading, Reason
from robot.language.meaning import (
    After,
    Afterwards,
    CancelTimer,
    Drop,
    During,
    Every,
    Instead,
    Intent,
    MoreTime,
    Order,
    Query,
    Release,
    Reply,
    Signal,
    Timer,
    Topic,
    Upon,
    When,
)

_VERBS = tuple(verb for action in ACTIONS.values() for verb in (*action.verbs, action.word))
_MARKERS = ARTICLES | DEMONSTRATIVES | PREPOSITIONS | {"dentro", "sopra"}
_FOOD = ("object", "quantity")  # A reply holds these two together, or else one role.
_ORDINALS = (("un", "terzo"), ("un", "quarto"))
_FROM = forms("da")


def reading_of(clauses: Sequence[Pointed]) -> Reading:
    intents: list[Intent] = []
    left_out: list[LeftOut] = []
    postponed = False  # to a time that could not be read, so it is not planned either
    for clause, _ in groupby(clauses):  # Lost among words that it cannot place, the network may stutter.
        if clause.head.startswith("part:"):
            left_out.append(LeftOut(cast(Reason, clause.head[5:]), clause.name(clause.head)))
        elif clause.head in ("fix", "answer") and clause.values:
            roles = _FOOD if clause.values.keys() >= set(_FOOD) else (next(iter(clause.values)),)
            intents.append(_reply(replace(clause, values={role: clause.values[role] for role in roles})))
            left_out += [
                LeftOut("unread", clause.name(role))
                for role in clause.values
                if role not in (*roles, *clause.implied)
            ]
        elif clause.head not in ACTIONS:
            intents += _requests(clause)
        elif not all(_seconds(clause, role) for role in ("after", "every", "for") if role in clause.values):
            postponed = True
            role = "after" if "after" in clause.values else "every"
            left_out.append(
                LeftOut("condition", join_words([*clause.before[role][-1:], *clause.words(role)]))
            )
        elif not postponed:
            intents.append(_order(clause))
            dosed = (
                clause.name("object")
                if "quantity" in clause.values and not clause.implied & {"object"}
                else ""
            )
            if (tail := qualifying_tail(dosed)) and not is_manner(tail.partition(" ")[2]):
                left_out.append(LeftOut("unread", tail))
    heads = {clause.head for clause in clauses}
    if heads & {"other", "cry"}:  # Of what is said to someone else, only less heat counts.
        intents = [i for i in intents if isinstance(i, Order) and (i.lowers_heat or "other" not in heads)]
    return Reading(
        tuple(intent.command for intent in intents if isinstance(intent, Order)),
        "stop" if "cry" in heads else None,
        tuple(left_out),
        intents=tuple(intents),
        to_other="other" in heads,
    )


def _seconds(clause: Pointed, role: str) -> float:
    """0 if it was not said, or is vague."""
    return read_duration(clause.words(role)).value or 0


def _order(clause: Pointed) -> Order:
    slots: dict[str, Any] = {
        slot: AMOUNT_READERS[slot](clause.words(slot))
        if slot in AMOUNT_READERS
        else Phrase(clause.names(slot), slot in clause.implied)
        for slot in SLOTS
        if slot in clause.values
    }
    command = Command(clause.head, clause.verb, **slots)
    counted = tuple(clause.words("quantity"))
    if counted in _ORDINALS and tuple(clause.before.get("object", ()))[-2:] == counted:
        command = replace(command, quantity=Amount(1))  # "un terzo uovo" is no third of one
    melts = command.action == "cuocere" and command.lemma == "sciogliere"
    if (
        melts
        and command.object
        and command.place
        and dissolves(clause.name("object"))
        and is_broth(clause.name("place"))
        and not command.manner
    ):
        command = replace(command, action="mescolare")  # Both are "sciogliere", and this one lights nothing.
    relative = "by" in clause.values
    if degrees := clause.words("by" if relative else "temperature"):
        command = replace(command, temperature=read_temperature(degrees, difference=relative))
    as_before = command.row.effect is Effect.SWITCHES_ON and command.lemma == "riaccendere"
    return Order(command, _when(clause), relative=relative, as_before=as_before)


def _when(clause: Pointed) -> When | None:
    match next((role for role in TIMINGS if role in clause.values), None):
        case "after":
            return After(_seconds(clause, "after"))
        case "every":
            return Every(_seconds(clause, "every"), _seconds(clause, "for") or None)
        case "half":
            return During(0.5, clause.name("of"))
        case "end":
            return During(1, clause.name("of"))
        case "when":
            return Upon(clause.name("when"))
        case "next":
            return Afterwards()
    return None


def _requests(clause: Pointed) -> Iterator[Intent]:
    name, seconds = clause.name("object"), _seconds(clause, "duration")
    match clause.head:
        case "timer":
            yield Timer(seconds, name)
        case "more" | "less":
            yield MoreTime(seconds if clause.head == "more" else -seconds, name)
        case "cancel" | "cancel_all":
            yield CancelTimer(name, every=clause.head == "cancel_all")
        case "release":
            yield Release(clause.name("when"))
        case "drop":
            verb = clause.name("verb")
            yield Drop(lemma_of(verb, _VERBS) or verb, name)
        case "instead":
            yield Instead()
        case "sleep" | "thanks" as kind:
            yield Signal(kind)
        case head if head.startswith("ask_"):
            yield Query(cast(Topic, head.removeprefix("ask_")), name)


def _reply(clause: Pointed) -> Reply:
    """A correction that no word announces may be a new order or talk, so it is hedged."""
    amounts = [read(clause.words(slot)) for slot, read in AMOUNT_READERS.items() if slot in clause.values]
    slot = next((slot for slot in THING_SLOTS if slot in clause.values), "")
    before = "".join(clause.before.get(slot, ())[-1:])
    delay_seconds = _seconds(clause, "after") or None
    opening = without_marks(min(clause.before.values(), key=len, default=()))
    return Reply(
        clause.names(slot),
        "" if slot == "object" or slot in clause.implied else slot,
        next(iter(amounts), None),
        clause.name("manner"),
        delay_seconds,
        corrects=clause.head == "fix",
        hedged=clause.head == "fix" and _MARKERS.issuperset(opening),
        marked=before in _MARKERS or slot in clause.implied or bool(amounts and slot),
        source=before in _FROM,
    )
