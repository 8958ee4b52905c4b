"""The states of the conversation, and what gets through in each. One thread at a time; it never waits."""

from collections import deque
from collections.abc import Callable
from typing import Literal

import firmware_bridge as bridge
from robot.config import Config
from robot.dialogue import phrases
from robot.dialogue.asking import Asking
from robot.dialogue.echo import Overlap
from robot.dialogue.kitchen import Kitchen
from robot.dialogue.listening import Listener, Speech
from robot.dialogue.memory import Memory
from robot.dialogue.mouth import Clock, Mouth
from robot.dialogue.orders import forbids, lowers_heat
from robot.dialogue.responder import Ignored, Responder
from robot.dialogue.work import Work
from robot.events import Event
from robot.language.transcript import Transcript
from robot.language.understanding import Understander, Understanding
from robot.voice.voice import Voice

State = Literal["asleep", "attentive", "busy", "asking", "stopped"]

_SAME_START_SECONDS = 0.05
_LONG_WAIT_SECONDS = 3600  # A dough that rises overnight does not keep it listening.
_MAX_OVERLAPS = 3  # in a row that it reacts to


class Conversation:
    def __init__(
        self,
        config: Config,
        understander: Understander,
        link: bridge.Link,
        voice: Voice,
        emit: Callable[[Event], None],
        clock: Clock,
        attentive: bool,
    ) -> None:
        self._config, self._link, self._clock = config.dialogue, link, clock
        self._mouth = Mouth(voice, emit, clock, config.voice.echo_seconds)
        self._listener = Listener(config.dialogue.name, understander, self._mouth.echo)
        self._kitchen, self._memory = Kitchen(config.kitchen), Memory()
        self._work = Work(link, self._mouth, self._kitchen)
        self._asking = Asking(self._mouth, config.dialogue.question_seconds)
        self._responder = Responder(config, self._mouth, self._asking, self._work, self._memory)
        self._never_dozes = self._awake = attentive
        self._hearing = True
        self._stops_s: deque[float] = deque(maxlen=16)  # where the utterances that stopped the arm began
        self._overlaps = 0
        self._apologised = False  # for what was missed since it last heard something
        self._active_s = clock()
        self._reported = self.state

    @property
    def state(self) -> State:
        if not self._awake:
            return "asleep"
        if self._asking.question:
            return "asking"
        return "stopped" if self._work.stopped else "busy" if self._work.busy else "attentive"

    def expected_words(self) -> list[str]:
        options = self._asking.question.options if self._asking.question else ()
        recent = self._memory.things(self._asking.draft)
        return list(dict.fromkeys([self._config.name, *options, *recent, *self._kitchen.names()]))

    def hear(
        self, transcript: Transcript, start_s: float, end_s: float, damaged: bool
    ) -> Understanding | None:
        """Gives None for an utterance with no words, or none but its own."""
        self._let_time_pass(start_s)
        speech = self._listener.listen(transcript, start_s, end_s, self._memory.history(self._asking.draft))
        if not (speech.understanding.text or speech.called):
            if speech.overlap:
                self._mouth.report("ignored", reason="own voice")
            return None
        now_s, self._apologised = self._clock(), False
        submitted, may_hold_echo = self._work.last_submitted, speech.overlap and self._asking.question
        with self._mouth.holding_events() as events:
            ignored = self._admit(speech, damaged)
            words: dict[str, object] = {"text": transcript.text, "reading": str(speech.understanding)}
            meant_for_it = speech.called or self._work.last_submitted != submitted
            if not (self._awake and meant_for_it) or may_hold_echo:  # of a question that quotes talk
                words["private"] = True
            if self._awake:
                events.insert(
                    0, Event("heard", now_s, words | {"start": round(start_s, 3), "end": round(end_s, 3)})
                )
            if ignored:
                self._mouth.report("ignored", reason=ignored, **({} if self._awake else words))
            else:
                self._active_s = self._clock()
            self._report_state()
        return speech.understanding

    def stop_heard(self, start_s: float) -> None:
        """The arm has already been stopped, on a word of the utterance that began at `start_s`."""
        self._stops_s.append(start_s)
        self._pause()

    def missed(self) -> None:
        """An utterance was dropped unrecognised. It may have been a stop."""
        self._mouth.report("dropped")
        if busy := self._work.busy:
            self._link.stop()
        if self._awake and not self._apologised:
            self._apologised = True
            self._mouth.say(phrases.MISSED)
        if busy:
            self._pause()

    def _pause(self) -> None:
        news = self._awake and self.state != "stopped"
        self._asking.close()
        self._work.stopped = self._awake  # Table talk that says "basta" must not wake it.
        self._active_s = self._clock()
        if news:
            self._mouth.say(phrases.PAUSED_WITH_HEAT if self._link.state.heat_on else phrases.PAUSED)
        self._report_state()

    def arm_event(self, event: bridge.LinkEvent) -> None:
        match event:
            case bridge.Failed() | bridge.Cancelled(started=False):
                self._memory.retract(event.ticket.command.tag)
            case bridge.Sent() | bridge.TimerEnded(rang=True) if not self._awake:
                self._wake()  # It never works in its sleep.
            case bridge.LinkDown() | bridge.WiredStop(engaged=True):
                self._asking.close()
        if isinstance(event, bridge.CommandEvent):
            self._active_s = self._clock()
        self._work.follow(event)
        self._report_state()

    def tick(self) -> None:
        self._let_time_pass(self._clock())

    def set_hearing(self, hearing: bool) -> None:
        if hearing == self._hearing:
            return
        self._hearing = hearing
        if hearing:
            self._link.release()
        else:
            self._asking.close()
            self._work.stopped |= bool(self._link.hold())
        self._mouth.report("microphone", status="back" if hearing else "lost")
        self._mouth.say(phrases.HEARING_AGAIN if hearing else phrases.DEAF)
        self._report_state()

    def _admit(self, speech: Speech, damaged: bool) -> Ignored | None:
        spotted = any(speech.start_s - _SAME_START_SECONDS <= at < speech.end_s for at in self._stops_s)
        if speech.reading.control == "stop" or self._takes_back(speech):
            if not spotted:
                self._link.stop()
                self.stop_heard(speech.start_s)
            return None
        if not self._awake and not (speech.called and (speech.overlap is None or speech.overlap.outside)):
            return "asleep"
        if not self._awake or not speech.understanding.text:
            self._wake()
        if not speech.understanding.text:
            return None
        before_stop = any(at >= speech.end_s for at in self._stops_s)
        if (before_stop or spotted) and speech.only_lowers_heat and not damaged:
            self._responder.order(speech, unsure=False, keeps_stop=True)  # "Spegni il fuoco… fermo!"
            return None
        if before_stop:
            return "before the stop"
        if damaged:
            if not (speech.credible or speech.called or self._asking.question):
                return "talk"
            self._asking.apologise()
            return "damaged"
        is_reply = self._asking.question and speech.overlap and speech.overlap.after and not speech.has_verb
        if speech.overlap and not is_reply:
            return self._overlapped(speech, speech.overlap, spotted)
        self._overlaps = 0
        return self._responder.respond(speech, unsure=spotted or speech.overlap is not None)

    def _takes_back(self, speech: Speech) -> bool:
        """Nothing can be picked out of the queue, so "non accendere il forno" stops the arm."""
        if not self._awake or self._asking.question or speech.reading.commands:
            return False
        negations = [part.words for part in speech.reading.left_out if part.reason == "negation"]
        return any(forbids(words, command) for words in negations for command in self._work.unfinished())

    def _wake(self) -> None:
        self._awake, self._active_s = True, self._clock()
        self._mouth.chime("wake")

    def _overlapped(self, speech: Speech, overlap: Overlap, spotted: bool) -> Ignored | None:
        """Words heard over its own may be its own, misheard: unasked, they can only lower the heat."""
        asking = self._asking.question is not None
        if asking and overlap.outside and speech.reading.control == "no":
            return self._responder.respond(speech, unsure=True)
        if not (speech.credible or overlap.outside):
            return "own voice"
        if not (asking or speech.is_order) and (spotted or speech.reading.control in ("sì", "no")):
            return "overlapped"
        if not asking and speech.understanding.verdict == "ignore":
            return "talk"
        # A misheard echo of each reaction must not set off the next.
        self._overlaps += 1
        if self._overlaps > (_MAX_OVERLAPS if overlap.outside else 1):
            return "overlapped"
        draft = self._asking.draft  # The echo of "Spengo il forno?" must not answer it.
        cools = speech.only_lowers_heat and not (draft and any(map(lowers_heat, draft.commands)))
        if speech.is_order and (cools or overlap.outside or not asking):
            self._responder.order(speech, unsure=not (cools or (speech.only_lowers_heat and overlap.outside)))
            return None
        self._asking.apologise(phrases.OVERLAPPED if asking else phrases.AGAIN_AFTER_OVERLAP)
        return "overlapped"

    def _let_time_pass(self, now_s: float) -> None:
        self._asking.expire(now_s)
        waiting = self._work.next_ring_seconds() < _LONG_WAIT_SECONDS
        if self._asking.question or self._work.busy or self._link.state.heat_on or waiting:
            self._active_s = self._clock()
        elif self._awake and now_s - self._active_s > self._config.doze_seconds:
            self._active_s = now_s
            self._memory.clear()
            self._work.contents.clear()
            if not self._never_dozes:
                self._awake = False
                self._work.release()
                self._mouth.chime("doze")
        self._report_state()

    def _report_state(self) -> None:
        if self.state != self._reported:
            self._reported = self.state
            self._mouth.report("state", state=self.state)
