"""Recordings as a stream of frames, just as the microphone gives them."""

import itertools
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

from robot.audio import c_stderr, completeness
from robot.audio.completeness import BLOCK_SAMPLES, Sequential
from robot.audio.frames import FRAME_SECONDS, Converter, Frame, to_float32
from robot.errors import UserError

MIN_RATE, MAX_RATE = 4_000, 384_000
MAX_CLIP_SECONDS = 300
FORMATS = "WAV, FLAC, MP3, Ogg or Opus"
SUFFIXES = (".wav", ".flac", ".mp3", ".ogg", ".oga", ".opus")  # The lossless first.


def is_recording(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


def recordings_among(paths: Iterable[Path]) -> list[Path]:
    """In the order of their names. Hidden files, such as the `._1.wav` that macOS adds, are none."""
    return sorted(path for path in paths if is_recording(path.name) and not path.name.startswith("."))


def read_frames(path: Path, realtime: bool = False) -> Iterator[Frame]:
    """Stream a recording. A bad one is refused by this call, before any of it is heard."""
    frames = _stream(_open(path), path)
    return _paced(frames) if realtime else frames


def read_clip(path: Path) -> NDArray[np.float32]:
    """A whole recording at 16 kHz, from -1 to 1, filled up with silence to a whole frame."""
    limit = round(MAX_CLIP_SECONDS / FRAME_SECONDS)
    pieces = [frame.samples for frame in itertools.islice(read_frames(path), limit + 1)]
    if len(pieces) > limit:
        raise UserError(f"{path} is too long for one clip: the limit is {MAX_CLIP_SECONDS} seconds")
    return to_float32(np.concatenate(pieces))


def read_clips(folder: Path) -> list[NDArray[np.float32]]:
    """Every recording in a folder, in the order of their names."""
    paths = recordings_among(folder.glob("*"))
    if not paths:
        raise UserError(f"{folder} is not a folder of {FORMATS} recordings")
    return [read_clip(path) for path in paths]


@c_stderr.silenced()
def _open(path: Path) -> soundfile.SoundFile:
    try:
        with path.open("rb") as raw:  # libsndfile would call every cause "System error".
            if not raw.seekable():
                raise UserError(f"{path} is a pipe or a device, not a recording")
            if not raw.read(1):
                raise UserError(f"{path} is empty")
        file = Sequential(bytes(path))
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}") from None
    except (soundfile.LibsndfileError, TypeError, ValueError):  # TypeError: a name that ends in .raw
        raise UserError(f"{path} is not a {FORMATS} recording, or its header is damaged") from None
    if fault := _fault(file, path):
        file.close()
        raise UserError(f"{path} {fault}")
    return file


def _fault(file: soundfile.SoundFile, path: Path) -> str | None:
    if not MIN_RATE <= file.samplerate <= MAX_RATE:
        return f"has a sample rate of {file.samplerate} Hz; allowed: {MIN_RATE} to {MAX_RATE}"
    return completeness.fault(file, path)


def _stream(file: soundfile.SoundFile, path: Path) -> Iterator[Frame]:
    converter = Converter(file.samplerate)
    with file:
        last = False
        while not last:
            try:
                block = file.read(BLOCK_SAMPLES, dtype="float32", always_2d=True)
            except soundfile.LibsndfileError:
                raise UserError(f"{path} is damaged: part of it cannot be decoded") from None
            last = len(block) < BLOCK_SAMPLES
            yield from converter.push(np.nan_to_num(block).clip(-1, 1), last)


def _paced(frames: Iterator[Frame]) -> Iterator[Frame]:
    """Each frame when a microphone would have it: once its last sample has been spoken."""
    start = time.monotonic()
    for frame in frames:
        time.sleep(max(0, start + frame.time_s + FRAME_SECONDS - time.monotonic()))
        yield frame
