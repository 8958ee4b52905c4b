"""The one open question: when it was spoken, how often, and when it runs out."""

import math

from robot.dialogue import phrases
from robot.dialogue.effects import Hush, Outbox
from robot.dialogue.questions import Draft, Question

_MAX_REPEATS = 2  # unless the cook asks for more


class Asking:
    def __init__(self, out: Outbox, question_seconds: float) -> None:
        self.question: Question | None = None
        self.expires_s = math.inf  # counted from when it has been spoken
        self.talked_over = False  # since it was last spoken, so a "sì" may be meant for someone else
        self._out, self._question_seconds = out, question_seconds
        self._sentences: list[int] = []  # each time that the question was said
        self._repeats = 0

    @property
    def draft(self) -> Draft | None:
        return self.question.draft if self.question and self.question.draft.orders else None

    def ask(self, question: Question) -> None:
        self.close()
        self.question, self._repeats = question, 0
        self._say(question.prompt)

    def reopen(self, question: Question | None, now_s: float) -> None:
        """Without a word: the cook has heard it."""
        self.close()
        self.question, self.expires_s = question, now_s + self._question_seconds if question else math.inf

    def repeat(self) -> None:
        if self.question:
            self._say(self.question.prompt)

    def apologise(self, apology: str = phrases.NOT_UNDERSTOOD) -> None:
        """And asks again, though not for ever: noise must not keep a question open."""
        if not self.question:
            self._out.say(apology)
        elif self._repeats < _MAX_REPEATS:
            self._repeats += 1
            self._say(f"{apology} {self.question.prompt}")

    def close(self) -> None:
        self._out.effects += map(Hush, self._sentences)
        self.question, self.expires_s, self._sentences = None, math.inf, []

    def spoken(self, number: int, now_s: float) -> None:
        if self._sentences[-1:] == [number]:
            self.expires_s = now_s + self._question_seconds

    def was_audible(self, last_audible: float) -> bool:
        """What is said before a question is spoken does not answer it."""
        return all(number <= last_audible for number in self._sentences[:1])

    def _say(self, sentence: str) -> None:
        self._sentences.append(self._out.say(sentence))
        self.expires_s, self.talked_over = math.inf, False
