"""The states of the conversation, and what each makes of what is heard. One thread at a time; never waits."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import firmware_bridge as bridge
from robot.asr.engine import Transcript
from robot.config import Config
from robot.dialogue import answers, phrases
from robot.dialogue.kitchen import Kitchen
from robot.dialogue.listening import Listener, Speech
from robot.dialogue.memory import Memory
from robot.dialogue.mouth import Clock, Mouth
from robot.dialogue.nouns import is_appliance
from robot.dialogue.questions import Draft, Question, next_question
from robot.dialogue.voice import Playback, Voice
from robot.dialogue.work import Work
from robot.events import Event
from robot.language.understanding import Understander, Understanding

State = Literal["asleep", "attentive", "busy", "asking", "stopped"]
# Why an utterance changed nothing. The words of the first two were not meant for the assistant.
Ignored = Literal[
    "asleep", "talk", "own voice", "overlapped", "before the stop", "damaged", "garbled", "cannot"
]

_SAME_START_SECONDS = 0.05
_LONG_WAIT_SECONDS = 3600  # A dough that rises overnight does not keep it listening.
_MAX_REPEATS = 2  # of a question, unasked
_SURE_READING = 0.6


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
        self._config, self._link, self._clock = config, link, clock
        self._mouth = Mouth(voice, emit, clock, config.voice.echo_seconds)
        self._listener = Listener(config.dialogue.name, understander, self._mouth.echo)
        self._kitchen = Kitchen(config.kitchen)
        self._work = Work(link, self._mouth, self._kitchen)
        self._memory = Memory()
        self._never_dozes = self._awake = attentive
        self._stopped, self._hearing = False, True
        self._question: Question | None = None
        self._asked = self._last_asked = Playback("")  # the question as first spoken, and as last repeated
        self._repeats = 0
        self._stops_s: deque[float] = deque(maxlen=16)  # where the utterances that stopped the arm began
        self._queried_overlap = False
        self._active_s = clock()
        self._reported = self.state

    @property
    def state(self) -> State:
        if not self._awake:
            return "asleep"
        if self._question:
            return "asking"
        return "stopped" if self._stopped else "busy" if self._work.busy else "attentive"

    def expected_words(self) -> list[str]:
        options = self._question.options if self._question else ()
        recent = self._memory.things(self._pending())
        return list(dict.fromkeys([self._config.dialogue.name, *options, *recent, *self._kitchen.names()]))

    def hear(
        self, transcript: Transcript, start_s: float, end_s: float, damaged: bool
    ) -> Understanding | None:
        """Gives None for an utterance with no words, or none but its own."""
        self._let_time_pass(start_s)
        speech = self._listener.listen(transcript, start_s, end_s, self._memory.history(self._pending()))
        understanding, now_s = speech.understanding, self._clock()
        with self._mouth.holding_events() as events:
            if not (understanding.text or speech.called):
                if speech.overlap:
                    self._mouth.report("ignored", reason="own voice")
                return None
            attending = self._awake or speech.called or speech.reading.control == "stop"
            ignored = self._respond(speech, damaged)
            # A stop may be found in any talk, so it does not make the words of a sleeping kitchen public.
            private = {"private": True} if ignored in ("asleep", "talk") or not self._awake else {}
            if attending:
                details = {"text": transcript.text, "reading": str(understanding), **private}
                events.insert(
                    0, Event("heard", now_s, details | {"start": round(start_s, 3), "end": round(end_s, 3)})
                )
            if ignored:
                self._mouth.report(
                    "ignored", reason=ignored, **({} if attending else {"text": transcript.text, **private})
                )
            else:
                self._active_s = self._clock()
            self._report_state()
        return understanding

    def stop_heard(self, start_s: float) -> None:
        """The arm has already been stopped, on a word of the utterance that began at `start_s`."""
        self._note_stop(start_s)
        self._report_state()

    def arm_event(self, event: bridge.Event) -> None:
        self._work.follow(event)
        if isinstance(event, bridge.Failed) or getattr(event, "cause", None) is bridge.Cause.EARLIER_FAILED:
            self._memory.retract(event.ticket.command.tag)  # type: ignore[attr-defined]
        if isinstance(event, bridge.LinkDown | bridge.WiredStop):
            self._question = None
        if isinstance(event, bridge.CommandEvent):
            self._active_s = self._clock()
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
            self._question = None
            self._stopped = bool(self._link.hold()) or self._stopped
        self._mouth.report("microphone", status="back" if hearing else "lost")
        self._mouth.say(phrases.HEARING_AGAIN if hearing else phrases.DEAF)
        self._report_state()

    def _respond(self, speech: Speech, damaged: bool) -> Ignored | None:
        spotted = any(speech.start_s - _SAME_START_SECONDS <= at < speech.end_s for at in self._stops_s)
        if speech.reading.control == "stop":
            if not spotted:
                self._link.stop()
                self._note_stop(speech.start_s)
            return None
        if not (self._awake or speech.called):
            return "asleep"
        if any(at >= speech.end_s for at in self._stops_s):
            return "before the stop"
        if speech.overlap and not (speech.overlap.outside or self._awake):
            return "own voice"
        if not self._awake or not speech.understanding.text:
            self._awake, self._active_s = True, self._clock()
            self._mouth.chime("wake")
            if not speech.understanding.text:
                return None
        if damaged:
            if speech.credible or speech.called or self._question:
                self._not_understood()
                return "damaged"
            return "talk"
        if speech.overlap and not (speech.overlap.after and self._question and not speech.is_order):
            return self._overlapped(speech)
        self._queried_overlap = False
        if (vessel := answers.asked_vessel(speech.understanding.text)) is not None:
            return self._tell_contents(vessel)
        return self._reply(self._question, speech) if self._question else self._obey(speech, spotted)

    def _overlapped(self, speech: Speech) -> Ignored | None:
        """Words heard over its own may be its own, misheard: at most they are asked about."""
        outside = bool(speech.overlap and speech.overlap.outside)
        if self._question and outside and speech.reading.control == "no":
            return self._reply(self._question, speech)
        # Only once in a row, or a misheard echo of the reaction would set off the next.
        if self._queried_overlap or not (outside or speech.credible):
            return "overlapped" if outside else "own voice"
        self._queried_overlap = True
        if speech.is_order and (outside or not self._question):
            return self._order(speech, unsure=True)
        if self._question:
            self._last_asked = self._mouth.say(f"{phrases.OVERLAPPED} {self._question.prompt}")
        elif speech.understanding.verdict != "ignore" and speech.reading.control not in ("sì", "no"):
            self._mouth.say(phrases.AGAIN_AFTER_OVERLAP)
        else:
            return "talk"
        return "overlapped"

    def _obey(self, speech: Speech, spotted: bool) -> Ignored | None:
        reading = speech.reading
        if speech.is_order:
            return self._order(speech, unsure=spotted)
        if speech.credible and reading.control == "riprendi":
            self._resume()
        elif speech.credible and reading.control == "ripeti":
            self._do_again(speech, spotted)
        else:
            return self._pass_over(speech)
        return None

    def _order(self, speech: Speech, unsure: bool) -> Ignored | None:
        heard = speech.understanding
        if self._question:
            # The cook goes on as if it had been done, unless they say otherwise.
            if not answers.is_correction(heard.text):
                self._memory.keep(self._question.draft)
            self._close_question()
        # Odd amounts are looked for again once the commands are complete.
        gate_doubts = not heard.doubts or bool({"unsure", "partial"} & set(heard.doubts))
        unsure = unsure or (heard.verdict == "ask" and gate_doubts)
        self._advance(Draft(heard.text, heard.reading.commands, unsure, heard.reading.left_out))
        return None

    def _pass_over(self, speech: Speech) -> Ignored:
        heard = speech.understanding
        reason = (
            "" if heard.reading.commands or not heard.reading.left_out else heard.reading.left_out[0].reason
        )
        if heard.verdict == "garbled":
            self._not_understood()
            return "garbled"
        if reason in phrases.LEFT_OUT and (
            speech.called or (reason != "too_long" and heard.reading.confidence >= _SURE_READING)
        ):
            self._mouth.say(phrases.LEFT_OUT[reason])
            return "cannot"
        if speech.called and reason != "negation" and not heard.reading.control:
            self._not_understood()
        elif reason == "talk" and not self._question and self._sure_of(speech):
            self._memory.keep(Draft(heard.text, ()))  # "la panna è in frigo", then "prendila"
        return "talk"

    def _reply(self, question: Question, speech: Speech) -> Ignored | None:
        control, heard = speech.reading.control, speech.understanding
        if speech.is_order and any(command.verb for command in heard.reading.commands):
            return self._order(speech, unsure=False)
        # What was said before the question could be heard does not answer it.
        early = (
            self._asked.ended is None
            if self._asked.started is None
            else self._clock(self._asked.started) > speech.end_s
        )
        draft = None if early else answers.answer(question, heard.text, self._kitchen, self._familiar)
        if draft and not (control and question.slot and draft.unsure):
            self._close_question()
            self._advance(replace(draft, unsure=draft.unsure or not self._sure_of(speech), preface=""))
        elif speech.is_order:
            return self._order(speech, unsure=False)
        elif control == "no":
            self._refuse(question)
        elif early or not control:
            return self._pass_over(speech)
        elif control == "sì" and heard.verdict == "act" and (not question.slot or len(question.options) == 1):
            self._close_question()
            if question.slot:
                self._advance(answers.rename(question, question.options[0]))
            else:
                self._send(question.draft)
        elif heard.verdict == "ignore":
            return "talk"
        elif control == "ripeti":
            self._last_asked = self._mouth.say(question.prompt)
        else:
            self._not_understood()
        return None

    def _refuse(self, question: Question) -> None:
        self._close_question()
        if len(question.options) == 1:
            self._ask(replace(question, prompt=phrases.ask_which(question.name, ()), options=()))
            return
        if not question.draft.text:
            self._work.forget_interrupted()
        self._mouth.say(phrases.DROPPED)

    def _resume(self) -> None:
        if draft := self._work.resumable():
            self._advance(draft)
        else:
            self._stopped = False
            self._mouth.say(phrases.STILL_WORKING if self._work.busy else phrases.NOTHING_TO_RESUME)

    def _do_again(self, speech: Speech, spotted: bool) -> None:
        if self.state == "attentive" and (command := self._work.repeatable(speech.start_s)):
            self._advance(Draft("", (command,), unsure=spotted or speech.understanding.verdict == "ask"))
        else:
            self._mouth.say(phrases.STILL_WORKING if self.state == "busy" else phrases.NOTHING_TO_REPEAT)

    def _tell_contents(self, name: str) -> None:
        contents = self._work.contents
        name = (
            self._kitchen.thing(name, "place").name
            if name
            else next(iter(contents.mixture()), bridge.Thing("ciotola")).name
        )
        foods = contents.inside(name)
        self._mouth.say(
            phrases.contents(name, [f for f in foods if foods[f]], [f for f in foods if not foods[f]])
        )

    def _advance(self, draft: Draft) -> None:
        if question := next_question(draft, self._work.planned(), self._config.limits):
            self._ask(question)
        else:
            self._send(draft)

    def _send(self, draft: Draft) -> None:
        if self._work.submit(draft.commands):
            self._memory.keep(draft)
            self._stopped = False

    def _ask(self, question: Question) -> None:
        self._question, self._repeats = question, 0
        self._asked = self._last_asked = self._mouth.say(question.prompt)

    def _not_understood(self) -> None:
        if not self._question:
            self._mouth.say(phrases.NOT_UNDERSTOOD)
        elif self._repeats < _MAX_REPEATS:
            self._repeats += 1
            self._last_asked = self._mouth.say(f"{phrases.NOT_UNDERSTOOD} {self._question.prompt}")

    def _close_question(self) -> None:
        if self._question and self._last_asked.ended is None:
            self._mouth.hush()
        self._question = None

    def _note_stop(self, start_s: float) -> None:
        news = self._awake and (self._question or not self._stopped)
        self._stops_s.append(start_s)
        self._close_question()
        self._stopped = self._awake  # Table talk that says "basta" must not wake it.
        if news:
            self._mouth.say(phrases.PAUSED_WITH_HEAT if self._link.state.heat_on else phrases.PAUSED)

    def _let_time_pass(self, now_s: float) -> None:
        dialogue, ended = self._config.dialogue, self._last_asked.ended
        if self._question and ended is not None and now_s - self._clock(ended) > dialogue.question_seconds:
            self._question = None
            self._mouth.say(phrases.DROPPED)
        cooking = (
            self._work.busy or self._link.state.heat_on or self._work.next_ring_seconds() < _LONG_WAIT_SECONDS
        )
        if self._question or (cooking and self._awake):
            self._active_s = self._clock()
        elif self._awake and not self._never_dozes and now_s - self._active_s > dialogue.doze_seconds:
            self._awake = self._stopped = False
            self._memory.clear()
            self._work.forget_interrupted()
            self._mouth.chime("doze")
        self._report_state()

    def _pending(self) -> Draft | None:
        return self._question.draft if self._question else None

    def _sure_of(self, speech: Speech) -> bool:
        return speech.confidence >= self._config.dialogue.answer_confidence

    def _familiar(self, name: str) -> bool:
        known = self._kitchen.knows(name) or self._kitchen.is_vessel(name) or is_appliance(name)
        return known or name in self._memory.things()

    def _report_state(self) -> None:
        if self.state != self._reported:
            self._reported = self.state
            self._mouth.report("state", state=self.state)
