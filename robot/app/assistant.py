"""Joins the conversation to the world: gives it each input with the time, and performs its effects.

It has no thread. `live.py` feeds it from an inbox in real time, and `rehearsal.py` in virtual time.
"""

import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from firmware_bridge import ArmLink, Refused
from robot.app.exchanges import Response
from robot.app.hesitation import FirstHalf
from robot.app.listener import Heard, understand
from robot.config import Config
from robot.dialogue import Conversation
from robot.dialogue.effects import Decided, Hush, Outgoing, Report, Ring, Say
from robot.dialogue.inputs import Continued, Input, NotTaken, Speech, Spoken
from robot.events import Event
from robot.kitchen.news import ArmOrder, Halt, Send, SetHeat
from robot.language.meaning_notation import write_meaning
from robot.language.understanding import Understander
from robot.voice.echo import Echo, Overlap
from robot.voice.voice import Playback, Voice


class Clock(Protocol):
    def __call__(self, stamp: float | None = None, /) -> float:
        """Now, or a stamp of the link's or the voice's, in seconds on the input's clock."""


@dataclass(frozen=True)
class World:
    link: ArmLink
    voice: Voice
    clock: Clock
    emit: Callable[[Event], None]
    post: Callable[[Input], None]  # into the inbox, from any thread


class Assistant:
    def __init__(self, config: Config, understander: Understander, world: World, attentive: bool) -> None:
        self.conversation = Conversation(config, attentive)
        self.skipped_s = (
            0.0  # how far the conversation's time is ahead of the input's, once waits are skipped
        )
        self._name, self._understander, self._world = config.dialogue.name, understander, world
        self._echo = Echo(config.voice.echo_seconds, world.clock)
        self._playbacks: deque[Playback] = deque(maxlen=32)
        self._quiet_until_s = 0.0
        self._first_half: FirstHalf | None = None

    @property
    def now_s(self) -> float:
        return self._world.clock() + self.skipped_s

    def has_sounded_since(self, time_s: float) -> bool:
        """From any thread."""
        return self._echo.has_sounded_since(time_s)

    def take(self, item: Input) -> None:
        effects = self.conversation.handle(item, self.now_s)
        self._drive_the_arm(effects)
        self._tell(effects)

    def hear(self, heard: Heard) -> Response:
        clock, transcript = self._world.clock, heard.transcript
        began_s, overlap = clock(), self._echo.overlap(transcript.text, heard.start_s, heard.end_s)
        understood = understand(heard, overlap, self._name, self._understander, self.conversation)
        if self._first_half and (whole := self._first_half.joined(heard, understood, self._understander)):
            self.take(Continued())
            # What it said of the first half is no echo. Words over its own are still read back.
            heard, transcript = whole, whole.transcript
            overlap = overlap and Overlap(transcript.text, outside=True, after=False)
            understood = understand(heard, overlap, self._name, self._understander, self.conversation)
        history = self.conversation.history
        start_s, end_s = heard.start_s + self.skipped_s, heard.end_s + self.skipped_s
        speech = Speech(
            understood.meaning,
            understood.text,
            start_s,
            end_s,
            transcript.confidence,
            heard.flaw,
            overlap,
            self._echo.last_audible(heard.end_s),
            heard.outcry if self.conversation.moving else None,
        )
        if not (speech.text or speech.called or speech.outcry):
            events = self._tell([Report("ignored", {"reason": "own voice"})] if overlap else [])
            return Response(None, events, (), clock() - began_s, clock(), False)
        self._quiet_until_s, decided_s = heard.settled_s, clock()
        effects = self.conversation.handle(speech, self.now_s)
        self._drive_the_arm(effects)
        [(at, decided)] = [(at, effect) for at, effect in enumerate(effects) if isinstance(effect, Decided)]

        taken = understood.meaning.orders and not (decided.ignored or heard.typed or understood.meaning.cry)
        self._first_half = FirstHalf(heard, understood, history) if taken else None

        words: dict[str, object] = {"text": transcript.text, "reading": understood.notation}
        words["meaning"] = write_meaning(understood.meaning)
        may_hold_echo = overlap and decided.during_question  # of a question that quotes talk
        if may_hold_echo or not (decided.awake and (speech.called or decided.carried_out)):
            words["private"] = True
        span = {"start": round(heard.start_s, 3), "end": round(heard.end_s, 3)}
        reports = [Report("heard", words | span)] if decided.awake else []
        if decided.ignored:
            reports.append(Report("ignored", {"reason": decided.ignored} | ({} if decided.awake else words)))
        self._tell(effects[:at])  # what time alone had brought
        events = self._tell([*reports, *effects[at + 1 :]], decided_s)
        return Response(
            understood, events, decided.accepted, clock() - began_s, clock(), decided.during_question
        )

    def _drive_the_arm(self, effects: Sequence[Outgoing]) -> None:
        """First, so that no word or line holds it up."""
        link = self._world.link
        for order in (effect for effect in effects if isinstance(effect, ArmOrder)):
            try:
                match order:
                    case Send(command):
                        link.send(command)
                    case SetHeat(heater, level, degrees, light):
                        link.set_heat(heater, level, degrees, light=light)
                    case Halt():
                        link.stop()
            except Refused as refused:
                self._world.post(NotTaken(order, refused.cause))

    def _tell(self, effects: Sequence[Outgoing], at_s: float | None = None) -> tuple[Event, ...]:
        world, events = self._world, []
        at_s = world.clock() if at_s is None else at_s
        for effect in effects:
            match effect:
                case Say(number, text):
                    events.append(Event("said", at_s, {"text": text}))
                    self._play(Playback(text, number=number, on_end=partial(world.post, Spoken(number))))
                case Ring(kind):
                    events.append(Event("chime", at_s, {"kind": kind}))
                    self._play(Playback("", kind))
                case Hush(number):
                    for playback in [playback for playback in self._playbacks if playback.number == number]:
                        playback.hushed = True
                        world.voice.hush(playback)
                case Report(name, details, stamp):
                    events.append(Event(name, at_s if stamp is None else world.clock(stamp), details))
        for event in events:
            world.emit(event)
        return tuple(events)

    def _play(self, playback: Playback) -> None:
        playback.not_before = time.monotonic() + self._quiet_until_s - self._world.clock()
        self._playbacks.append(playback)
        self._echo.add(playback)
        self._world.voice.play(playback)
