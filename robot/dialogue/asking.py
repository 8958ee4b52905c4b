"""The one open question: when it was spoken, how often, and when it runs out."""

from robot.dialogue import phrases
from robot.dialogue.mouth import Mouth
from robot.dialogue.questions import Draft, Question
from robot.voice.voice import Playback

_MAX_REPEATS = 2  # unless the cook asks for more


class Asking:
    def __init__(self, mouth: Mouth, question_seconds: float) -> None:
        self.question: Question | None = None
        self._mouth, self._question_seconds = mouth, question_seconds
        self._askings = [Playback("")]  # each time that the question was said
        self._repeats = 0
        self.talked_over = False  # since it was last spoken, so a "sì" may be meant for someone else

    @property
    def draft(self) -> Draft | None:
        return self.question.draft if self.question else None

    def ask(self, question: Question) -> None:
        self.question, self._repeats = question, 0
        self._askings = []
        self._say(question.prompt)

    def repeat(self) -> None:
        if self.question:
            self._say(self.question.prompt)

    def apologise(self, apology: str = phrases.NOT_UNDERSTOOD) -> None:
        """And asks again, though not for ever: noise must not keep a question open."""
        if not self.question:
            self._mouth.say(apology)
        elif self._repeats < _MAX_REPEATS:
            self._repeats += 1
            self._say(f"{apology} {self.question.prompt}")

    def close(self) -> None:
        if self.question:
            for playback in self._askings:
                self._mouth.hush(playback)
        self.question = None

    def was_audible_by(self, time_s: float) -> bool:
        """What is said before a question is spoken does not answer it. With no voice, anything may."""
        if self._askings[0].started is None:
            return self._askings[0].ended is not None
        return self._mouth.clock(self._askings[0].started) <= time_s

    def expire(self, now_s: float) -> None:
        ended = self._askings[-1].ended
        if self.question and ended is not None and now_s - self._mouth.clock(ended) > self._question_seconds:
            self.question = None
            self._mouth.say(phrases.DROPPED)

    def _say(self, sentence: str) -> None:
        self._askings.append(self._mouth.say(sentence))
        self.talked_over = False
