"""What to do about speech that is the cook's, whole, and meant to be heard: obey, ask or pass over."""

from dataclasses import replace
from typing import Literal

from robot.config import Config
from robot.dialogue import answers, phrases
from robot.dialogue.asking import Asking
from robot.dialogue.listening import Speech
from robot.dialogue.memory import Memory
from robot.dialogue.mouth import Mouth
from robot.dialogue.nouns import is_appliance, is_mixture, is_plain_name, is_table
from robot.dialogue.orders import NoMixture
from robot.dialogue.questions import Draft, Question, next_question
from robot.dialogue.replies import asked_vessel, declines, may_be_correction, missed_the_question
from robot.dialogue.work import Work
from robot.language.commands import HAZARDOUS_ACTIONS, HEAT_ACTIONS

# Why an utterance changed nothing.
Ignored = Literal[
    "asleep", "talk", "own voice", "overlapped", "before the stop", "damaged", "garbled", "cannot"
]

_SURE_READING = 0.6  # Below this it does not butt in to say that it cannot.


class Responder:
    def __init__(self, config: Config, mouth: Mouth, asking: Asking, work: Work, memory: Memory) -> None:
        self._config, self._mouth, self._asking, self._work, self._memory = (
            config,
            mouth,
            asking,
            work,
            memory,
        )
        self._kitchen = work.contents.kitchen

    def respond(self, speech: Speech, unsure: bool) -> Ignored | None:
        """If `unsure`, nothing moves without a read-back."""
        control = speech.reading.control if speech.credible else None
        if contents := self._contents(asked_vessel(speech.understanding.text)):
            self._mouth.say(contents)
        elif self._asking.question:
            return self._reply(self._asking.question, speech, unsure)
        elif speech.is_order:
            self.order(speech, unsure)
        elif control == "riprendi":
            self._resume()
        elif control == "ripeti":
            self._do_again(speech, unsure)
        else:
            return self._pass_over(speech)
        return None

    def order(self, speech: Speech, unsure: bool, keeps_stop: bool = False) -> None:
        heard, replaced = speech.understanding, self._asking.draft
        self._asking.close()
        if replaced and not may_be_correction(heard.text):
            self._memory.keep(replaced)  # The cook goes on as if it had been done.
            self._warn_of_heat(replaced, speech)
        # Odd amounts are not carried over: they are looked for again once the commands are complete.
        gate_doubts = not heard.doubts or bool({"unsure", "partial"} & set(heard.doubts))
        unsure = unsure or speech.led_in or (heard.verdict == "ask" and gate_doubts)
        reading = heard.reading
        self._advance(Draft(heard.text, reading.commands, unsure, reading.left_out, keeps_stop=keeps_stop))

    def _warn_of_heat(self, replaced: Draft, speech: Speech) -> None:
        """Unless the new order is about heat too, the cook may count on an oven that was never switched."""
        heat = HEAT_ACTIONS | {"spegnere"}
        lost = [command for command in replaced.commands if command.action in heat]
        if lost and not any(command.action in heat for command in speech.reading.commands):
            self._mouth.say(phrases.given_up(*lost))

    def _pass_over(self, speech: Speech) -> Ignored:
        heard, reading = speech.understanding, speech.reading
        if heard.verdict == "garbled":
            self._asking.apologise()
            return "garbled"
        reason = reading.left_out[0].reason if reading.left_out and not reading.commands else ""
        sure = reason != "too_long" and reading.confidence >= _SURE_READING
        if reason in phrases.LEFT_OUT and (sure or speech.called):
            self._mouth.say(phrases.LEFT_OUT[reason])
            return "cannot"
        self._asking.talked_over = True
        if speech.called and (reason == "negation" or reading.control == "no") and not self._asking.question:
            self._mouth.say(phrases.STILL_WORKING if self._work.busy else phrases.DROPPED)
        elif speech.called:
            self._asking.apologise()
        elif reason == "talk" and not self._asking.question and self._heard_well(speech):
            self._memory.keep(Draft(heard.text, ()))  # "La panna è in frigo", then "prendila".
        return "talk"

    def _reply(self, question: Question, speech: Speech, unsure: bool) -> Ignored | None:
        control, verdict = speech.reading.control, speech.understanding.verdict
        in_time = self._asking.was_audible_by(speech.end_s)
        if in_time and not speech.has_verb and (draft := self._answered(question, speech)):
            self._asking.close()
            unsure = draft.unsure or not self._heard_well(speech)
            self._advance(replace(draft, unsure=unsure, preface="", corrected=not question.slot))
        elif speech.is_order:
            # With neither a verb nor a thing of its own, it was more likely a reply that could not be read.
            things = [command.object for command in speech.reading.commands]
            self.order(speech, unsure or not (speech.has_verb or any(t and not t.implied for t in things)))
        elif control == "no":
            self._refuse(question)
        elif in_time and not control and missed_the_question(speech.understanding.text):
            self._asking.repeat()
        elif in_time and not control and declines(speech.understanding.text):
            # However it goes on, a later "va bene" must not confirm what was turned down.
            if question.slot and len(question.options) != 1:
                self._asking.apologise()
            else:
                self._refuse(question)
            return "talk"
        elif not in_time or not control or verdict == "ignore":
            return self._pass_over(speech)
        elif control == "sì" and question.draft.hazardous and self._asking.talked_over and not speech.called:
            self._asking.repeat()
        elif control == "sì" and verdict == "act" and not question.slot:
            self._asking.close()
            self._send(question.draft)
        elif control == "sì" and verdict == "act" and len(question.options) == 1:
            self._asking.close()
            self._advance(answers.rename(question, question.options[0]))
        elif control == "ripeti":
            self._asking.repeat()
        else:
            self._asking.apologise()
        return None

    def _answered(self, question: Question, speech: Speech) -> Draft | None:
        has_other_reading = speech.is_order or speech.reading.control is not None
        text = speech.understanding.text
        return answers.answer(question, text, self._kitchen, self._is_familiar, strict=has_other_reading)

    def _refuse(self, question: Question) -> None:
        self._asking.close()
        if len(question.options) == 1:
            self._asking.ask(replace(question, prompt=phrases.ask_which(question.name, ()), options=()))
        else:
            self._mouth.say(phrases.DROPPED)

    def _resume(self) -> None:
        if draft := self._work.resumable():
            self._advance(draft)
        else:
            self._work.release()
            self._mouth.say(phrases.STILL_WORKING if self._work.busy else phrases.NOTHING_TO_RESUME)

    def _do_again(self, speech: Speech, unsure: bool) -> None:
        if command := self._work.repeatable(speech.start_s):
            heard = speech.understanding
            if command.action in HAZARDOUS_ACTIONS:  # The gate judged the word, not what it would redo.
                unsure |= heard.confidence < self._config.gate.act_on_heat_or_blade
            self._advance(Draft("", (command,), unsure or speech.led_in or heard.verdict == "ask"))
        else:
            working = self._work.busy and not self._work.stopped
            self._mouth.say(phrases.STILL_WORKING if working else phrases.NOTHING_TO_REPEAT)

    def _contents(self, name: str | None) -> str:
        """Empty unless it is asked about something that holds food: "cosa c'è in tv?" is talk."""
        contents = self._work.contents
        if name is None or not (name or contents.mixture()):
            return ""
        if is_appliance(name):
            return phrases.unknown_contents(name) if is_plain_name(name) else ""
        vessel = self._kitchen.thing(name, "place") if name else contents.mixture()[0]
        if is_mixture(name):
            vessel = next(iter(contents.mixture()), vessel)
        inside = contents.inside(vessel.name)
        holds_food = inside or not name or self._kitchen.is_vessel(vessel.name)
        return phrases.contents(vessel.name, inside) if holds_food else ""

    def _advance(self, draft: Draft) -> None:
        if question := next_question(draft, self._work.planned(), self._config.limits):
            self._asking.ask(question)
        else:
            self._send(draft)

    def _send(self, draft: Draft) -> None:
        try:
            if self._work.submit(draft):
                self._memory.keep(draft)
                self._memory.restore(draft.commands)
        except NoMixture:  # It was there when the question was asked.
            self._advance(draft)

    def _heard_well(self, speech: Speech) -> bool:
        return speech.confidence >= self._config.dialogue.answer_confidence

    def _is_familiar(self, name: str) -> bool:
        equipment = (self._kitchen.is_vessel(name) or is_appliance(name)) and is_plain_name(name, 1)
        return not is_table(name) and (
            equipment or self._kitchen.knows(name) or name in self._memory.things()
        )
