"""An order that goes on after a hesitation: "accendi il forno… fra dieci minuti"."""

from dataclasses import dataclass, replace

from robot.app.listener import Heard
from robot.italian.particles import PREPOSITIONS
from robot.italian.words import split_words
from robot.language.history import History
from robot.language.transcript import Transcript
from robot.language.understanding import Understander, Understanding

_MAX_HESITATION_SECONDS = 2.0
_GOES_ON = PREPOSITIONS | set("dopo ogni quando appena finché tranne eccetto senza solo".split())


@dataclass(frozen=True)
class FirstHalf:
    """A spoken order that was taken, and the history in which it was read."""

    heard: Heard
    understood: Understanding
    history: History

    def joined(self, heard: Heard, rest: Understanding, understander: Understander) -> Heard | None:
        """The two as one utterance, if the second is no sentence of its own and changes the first."""
        meaning, words = rest.meaning, split_words(rest.text)
        in_time = 0 <= heard.start_s - self.heard.end_s <= _MAX_HESITATION_SECONDS
        answers = meaning.reply is not None and not meaning.reply.hedged
        stands_alone = meaning.cry or answers or any(order.command.verb for order in meaning.orders)
        if heard.typed or heard.flaw or stands_alone or not (in_time and words and words[0] in _GOES_ON):
            return None
        parts = self.heard.transcript, heard.transcript
        whole = Transcript(
            f"{parts[0].text.rstrip('.!?… ')} {rest.text}",
            min(part.confidence for part in parts),
            parts[0].word_confidences + parts[1].word_confidences[-len(rest.text.split()) :],
        )
        unnamed = Transcript(f"{self.understood.text.rstrip('.!?… ')} {rest.text}", whole.confidence)
        before, after = self.understood.accepted, understander.understand(unnamed, self.history).accepted
        same_actions = [c.action for c in before.commands] == [c.action for c in after.commands]
        if not same_actions or (before.intents, before.left_out) == (after.intents, after.left_out):
            return None
        return replace(heard, transcript=whole, start_s=self.heard.start_s)
