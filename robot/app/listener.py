"""From a transcript to `Speech`: takes off the assistant's own voice and its name, and has the rest read."""

from dataclasses import dataclass, replace

from robot.asr.outcry import Outcry
from robot.dialogue import Conversation
from robot.dialogue.inputs import Flaw
from robot.italian.cries import find_cry
from robot.language.commands import Reading
from robot.language.meaning import Meaning
from robot.language.name import is_a_call, without_name
from robot.language.transcript import Transcript
from robot.language.understanding import Understander, Understanding
from robot.voice.echo import Overlap


@dataclass(frozen=True)
class Heard:
    """An utterance, spoken or typed. Times are on the input's clock."""

    transcript: Transcript
    start_s: float
    end_s: float
    flaw: Flaw | None = None
    settled_s: float = 0.0  # Until then the cook may go on, so the assistant makes no sound.
    typed: bool = False
    meaning: Meaning | None = None  # given in notation, in place of the parser's
    outcry: Outcry | None = None


def understand(
    heard: Heard, overlap: Overlap | None, name: str, understander: Understander, conversation: Conversation
) -> Understanding:
    transcript = heard.transcript
    if heard.meaning is not None:
        commands = tuple(order.command for order in heard.meaning.orders)
        return Understanding(transcript.text, Reading(commands), "act", meaning=heard.meaning)
    if overlap:
        confidences = transcript.word_confidences[-len(overlap.rest.split()) :]
        transcript = replace(transcript, text=overlap.rest, word_confidences=confidences, alternatives=())
    addressed = without_name(transcript, name)
    transcript, whole = addressed or transcript, transcript
    understood = Understanding("", Reading(), "ignore")
    if transcript.text.strip():
        understood = understander.understand(transcript, conversation.history, conversation.asked)
    asking = conversation.asked is not None
    if addressed and not (heard.typed or is_a_call(whole, addressed, understood.meaning, asking)):
        addressed = None
    meaning = replace(understood.meaning, unfinished=understood.meaning.unfinished and not heard.typed)
    if addressed:
        meaning = replace(meaning, addressee="assistant")
    if overlap and find_cry(heard.transcript.words) == "stop":  # It never says one, so this is the cook's.
        cry = replace(meaning, cry="certain")
        return Understanding(heard.transcript.text, Reading(control="stop"), "act", meaning=cry)
    return replace(understood, meaning=meaning)
