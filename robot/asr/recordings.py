"""The text of a whole recording."""

import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from robot.asr.engine import Recogniser
from robot.audio.files import read_frames
from robot.audio.frames import FRAME_SECONDS
from robot.audio.segmenter import End, Segmenter
from robot.config import SegmenterConfig
from robot.language.transcript import Transcript

_CLIP_SECONDS = 12
# Nobody is waiting, so sentences are kept whole and with a wider margin than live speech gets.
_PATIENT = {"pause_seconds": 0.3, "end_silence_seconds": 1.0, "max_seconds": 21}


def _speech(path: Path, config: SegmenterConfig) -> Iterator[NDArray[np.int16]]:
    """Noise alone gives nothing. A short clip with any speech in it is one piece, so no faint word is cut."""
    segmenter, frames = Segmenter(config.model_copy(update=_PATIENT)), read_frames(path)
    limit = round(_CLIP_SECONDS / FRAME_SECONDS)
    opening = list(itertools.islice(frames, limit + 1))
    if len(opening) > limit:
        events = segmenter.cut(itertools.chain(opening, frames))
        yield from (event.utterance.samples for event in events if isinstance(event, End))
    elif any(map(segmenter.push, opening)):
        yield np.concatenate([frame.samples for frame in opening])


def transcribe_file(path: Path, recogniser: Recogniser, config: SegmenterConfig) -> Transcript:
    pieces = []
    for samples in _speech(path, config):
        transcript = recogniser.transcribe(samples)
        recogniser.reset()
        pieces += [transcript] if transcript.text else []
    if len(pieces) == 1:
        return pieces[0]
    return Transcript(
        " ".join(piece.text for piece in pieces),
        min((piece.confidence for piece in pieces), default=0.0),
        tuple(confidence for piece in pieces for confidence in piece.word_confidences),
    )
