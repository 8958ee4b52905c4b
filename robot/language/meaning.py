"""All that an utterance means, as typed values. Here the parser meets the conversation, which reads no words.

The only text that is left is the names of things. `meaning_notation.py` writes these values and reads them.
"""

from dataclasses import KW_ONLY, dataclass, replace
from typing import Literal

from firmware_bridge.actions import Effect
from robot.italian.amounts import Amount
from robot.language.commands import Command


@dataclass(frozen=True)
class After:
    """ "Fra dieci minuti", counted from now."""

    seconds: float


@dataclass(frozen=True)
class Every:
    """ "Ogni cinque minuti per mezz'ora". The default is "ogni tanto"."""

    seconds: float = 180
    for_seconds: float | None = None


@dataclass(frozen=True)
class During:
    """A point of a running time: 0.5 is "a metà cottura", and 1 "quando suona"."""

    share: float
    name: str = ""


@dataclass(frozen=True)
class Upon:
    """ "Quando bolle": only the cook can tell. The condition is its words after "quando"."""

    condition: str = ""


@dataclass(frozen=True)
class Afterwards:
    """ "Poi spegni": after all that the arm has to do now."""


When = After | Every | During | Upon | Afterwards


@dataclass(frozen=True)
class Order:
    """With no `when` it follows the order before it in the utterance, if there is one."""

    command: Command
    when: When | None = None
    _: KW_ONLY
    relative: bool = False  # the temperature is a difference: "alza di venti gradi"
    fahrenheit: bool = False
    as_before: bool = False  # "riaccendi"

    @property
    def lowers_heat(self) -> bool:
        return self.command.row.effect in (Effect.SWITCHES_OFF, Effect.TURNS_DOWN)

    def in_celsius(self) -> "Order":
        degrees = self.command.temperature and self.command.temperature.value
        if not (self.fahrenheit and degrees):
            return self
        celsius = round((degrees - (0 if self.relative else 32)) / 1.8)
        return replace(
            self, command=replace(self.command, temperature=Amount(celsius, "gradi")), fahrenheit=False
        )


@dataclass(frozen=True)
class Instead:
    """The orders that follow take the place of the last one: "no, cuocila trenta minuti"."""

    hedged: bool = False  # "ma" and "scusa" open a new order just as often


@dataclass(frozen=True)
class Reply:
    """Arguments with no verb: an answer to the open question, or a correction of the last order."""

    things: tuple[str, ...] = ()
    slot: str = ""  # of the things, if a preposition tells
    amount: Amount | None = None  # its unit tells the slot: "s", "gradi", or none for a bare number
    manner: str = ""
    delay_seconds: float | None = None  # "anzi, fra venti minuti"
    corrects: bool = False  # "no, …", "volevo dire…"
    hedged: bool = False  # it sounds like talk, or took a guess, so it is read back
    marked: bool = False  # by an article or a preposition, as an answer would be
    source: bool = False  # "dalla padella"


@dataclass(frozen=True)
class Timer:
    seconds: float
    name: str = ""


@dataclass(frozen=True)
class MoreTime:
    """ "Altri cinque minuti"; "togli due minuti al riso" is negative."""

    seconds: float
    name: str = ""


@dataclass(frozen=True)
class CancelTimer:
    name: str = ""
    every: bool = False


@dataclass(frozen=True)
class Release:
    """ "Bolle!", or with no condition "adesso"."""

    condition: str = ""


@dataclass(frozen=True)
class Drop:
    """ "Lascia perdere" names nothing, "niente più latte" a thing, "non girare più" a verb's infinitive."""

    verb: str = ""
    name: str = ""


Topic = Literal["time", "abilities", "activity", "contents", "added", "heat", "sentence"]


@dataclass(frozen=True)
class Query:
    """What the cook wants to be told, and about which timer, vessel, food or heater."""

    topic: Topic
    name: str = ""


@dataclass(frozen=True)
class Signal:
    """A "decline" is a refusal that goes on in words that could not be read: "ma no, non così"."""

    kind: Literal["yes", "no", "decline", "resume", "again", "sleep", "thanks", "burning"]


Intent = Order | Instead | Reply | Timer | MoreTime | CancelTimer | Release | Drop | Query | Signal


@dataclass(frozen=True)
class Unused:
    """Words that no intent accounts for. Unless they are talk, an order beside them is read back."""

    reason: Literal["talk", "negation", "condition", "unsupported", "too_long", "unread"]
    words: str = ""


@dataclass(frozen=True)
class Meaning:
    """Only what is credible is an intent. A `Reply` beside orders is another reading of the same words."""

    intents: tuple[Intent, ...] = ()  # as they were said
    unused: tuple[Unused, ...] = ()
    cry: Literal["certain", "possible"] | None = None  # a possible one stops only an arm that is at work
    addressee: Literal["assistant", "other"] | None = None  # if it was said
    unsure: bool = False  # whatever would move or heat is read back
    sure_of_hazard: bool = True  # sure enough to heat or cut, should that be what "ancora" comes to
    garbled: bool = False  # it may have been an order, and could not be read
    unfinished: bool = False  # "quando bolle,", "non…": what comes next may be its second half

    @property
    def orders(self) -> tuple[Order, ...]:
        return tuple(intent for intent in self.intents if isinstance(intent, Order))

    @property
    def reply(self) -> Reply | None:
        return next((intent for intent in self.intents if isinstance(intent, Reply)), None)

    @property
    def instead(self) -> Instead | None:
        return next((intent for intent in self.intents if isinstance(intent, Instead)), None)

    @property
    def signal(self) -> str | None:
        return next((intent.kind for intent in self.intents if isinstance(intent, Signal)), None)


@dataclass(frozen=True)
class Asked:
    """The open question, as the parser sees it. A read-back has no slot."""

    slot: str = ""
    options: tuple[str, ...] = ()
