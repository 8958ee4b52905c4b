"""The text of a whole recording."""

from pathlib import Path

from robot.asr.engine import Recogniser
from robot.audio.files import read_frames
from robot.audio.segmenter import End, Segmenter
from robot.config import SegmenterConfig
from robot.language.transcript import Transcript

_PAUSE_SECONDS = 0.3
_END_SILENCE_SECONDS = 1.0


def transcribe_file(path: Path, recogniser: Recogniser, config: SegmenterConfig) -> Transcript:
    """Only detected speech is recognised, piece by piece, so noise gives no text and any length fits."""
    # Nobody is waiting, so sentences are kept whole and with a wider margin than live speech gets.
    patient = {
        "pause_seconds": _PAUSE_SECONDS,
        "end_silence_seconds": _END_SILENCE_SECONDS,
        "max_seconds": 20,
    }
    segmenter = Segmenter(config.model_copy(update=patient))
    pieces = []
    for event in segmenter.cut(read_frames(path)):
        if isinstance(event, End):
            transcript = recogniser.transcribe(event.utterance.samples)
            recogniser.reset()
            pieces += [transcript] if transcript.text else []
    if len(pieces) == 1:
        return pieces[0]
    return Transcript(
        " ".join(piece.text for piece in pieces),
        min((piece.confidence for piece in pieces), default=0.0),
        tuple(confidence for piece in pieces for confidence in piece.word_confidences),
    )
