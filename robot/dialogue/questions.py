"""What must be asked before an utterance's commands can go to the arm."""

from contextlib import suppress
from dataclasses import dataclass, replace

from firmware_bridge import InvalidCommand
from robot.config import LimitsConfig
from robot.dialogue import phrases
from robot.dialogue.contents import Contents
from robot.dialogue.orders import NoMixture, for_the_arm, lowers_heat, names
from robot.language.commands import Command, LeftOut, any_hazardous
from robot.language.limits import command_doubts


@dataclass(frozen=True)
class Draft:
    """Commands on their way to the arm."""

    text: str  # for the history; empty where they are only being done again
    commands: tuple[Command, ...]
    unsure: bool = False  # they are read back, even if nothing in them is odd
    left_out: tuple[LeftOut, ...] = ()
    preface: str = ""
    corrected: bool = False
    keeps_stop: bool = False  # they were said before the stop, or with it

    @property
    def hazardous(self) -> bool:
        return any_hazardous(self.commands)

    def with_command(self, index: int, command: Command) -> "Draft":
        return replace(self, commands=(*self.commands[:index], command, *self.commands[index + 1 :]))


@dataclass(frozen=True)
class Question:
    """With no slot it is a read-back, which takes yes, no or a correction."""

    draft: Draft
    prompt: str
    index: int = 0
    slot: str = ""
    name: str = ""  # in that slot, and unknown or ambiguous
    options: tuple[str, ...] = ()


def next_question(draft: Draft, contents: Contents, limits: LimitsConfig) -> Question | None:
    return _missing_argument(draft, contents) or _unclear_name(draft, contents) or _read_back(draft, limits)


def _missing_argument(draft: Draft, contents: Contents) -> Question | None:
    gaps = [(index, slot) for index, command in enumerate(draft.commands) for slot in _open_slots(command)]
    if not gaps:
        try:
            with suppress(InvalidCommand):  # reported when it is sent
                for_the_arm(draft.commands, contents)
        except NoMixture as gap:
            gaps = [(gap.index, gap.slot)]
    if not gaps:
        return None
    index, slot = gaps[0]
    several = len({command.action for command in draft.commands}) > 1
    return Question(draft, phrases.ask_for(draft.commands[index], slot, several), index, slot)


def _open_slots(command: Command) -> list[str]:
    """The arm takes no "qualche minuto": a time or a temperature needs its number."""
    amounts = {"temperature": command.temperature, "duration": command.duration}
    return [
        *command.missing(),
        *(slot for slot, amount in amounts.items() if amount and amount.value is None),
    ]


def _unclear_name(draft: Draft, contents: Contents) -> Question | None:
    for index, command in enumerate(draft.commands):
        if lowers_heat(command):  # less heat never waits on a name
            continue
        for slot, name in names(command):
            if (match := contents.kitchen.find(name, slot)).thing is None:
                return Question(
                    draft, phrases.ask_which(name, match.options), index, slot, name, match.options
                )
    return None


def _read_back(draft: Draft, limits: LimitsConfig) -> Question | None:
    doubts = dict.fromkeys(doubt for command in draft.commands for doubt in command_doubts(command, limits))
    if not (doubts or draft.unsure):
        return None
    reasons = [phrases.leaving_out(part) for part in draft.left_out if part.reason != "talk"]
    reasons += [phrases.DOUBTS.get(doubt, "") for doubt in doubts]
    return Question(
        draft, " ".join(filter(None, [draft.preface, *reasons, phrases.read_back(draft.commands)]))
    )
