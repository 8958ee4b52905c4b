"""Finding and opening an input device with PyAudio."""

import ctypes
import itertools
import os
import platform
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from robot.audio.frames import FRAME_SECONDS, RATE
from robot.errors import UserError

if TYPE_CHECKING:
    from pyaudio import PyAudio, Stream

# Takes interleaved int16 samples, their rate and channel count, and whether the driver lost some before them.
Receiver = Callable[[bytes, int, int, bool], None]


def list_microphones() -> list[str]:
    with _portaudio() as audio:
        return [device["name"] for device in _inputs(audio)]


@contextmanager
def capture(name: str, receive: Receiver) -> Iterator[None]:
    """Call `receive` from PortAudio's thread. Entering and leaving block while the sound server is frozen."""
    with _portaudio() as audio:
        stream = _open(audio, _find(audio, name), receive)
        try:
            yield
        finally:
            with suppress(OSError):
                stream.close()


@contextmanager
def _portaudio() -> Iterator["PyAudio"]:
    """A new instance each time, because PortAudio lists the devices only when it starts."""
    try:
        import pyaudio
    except ImportError:
        raise UserError("The microphone needs PyAudio: install aiutocuoco with the `mic` extra") from None
    with _c_stderr_silenced():
        try:
            audio = pyaudio.PyAudio()
        except OSError as error:
            raise UserError(f"Cannot start the sound system: {error.strerror}") from None
        try:
            yield audio
        finally:
            audio.terminate()


@contextmanager
def _c_stderr_silenced() -> Iterator[None]:
    """Hide the dozens of lines that ALSA, JACK and PortAudio print.

    glibc lets a program point C's `stderr` elsewhere. Redirecting descriptor 2 would hide our own log too.
    """
    if platform.libc_ver()[0] != "glibc":
        yield
        return
    libc = ctypes.CDLL(None)
    libc.fopen.restype = ctypes.c_void_p
    stderr = ctypes.c_void_p.in_dll(libc, "stderr")
    if not _C_STREAMS:
        _C_STREAMS.update(real=stderr.value, null=libc.fopen(os.devnull.encode(), b"we") or stderr.value)
    stderr.value = _C_STREAMS["null"]
    try:
        yield
    finally:
        stderr.value = _C_STREAMS["real"]


_C_STREAMS: dict[str, int | None] = {}  # Never closed: another thread may be printing.


def _inputs(audio: "PyAudio") -> list[Mapping[str, Any]]:
    devices = map(audio.get_device_info_by_index, range(audio.get_device_count()))
    return [device for device in devices if int(device["maxInputChannels"]) > 0]


def _find(audio: "PyAudio", name: str) -> Mapping[str, Any]:
    devices = _inputs(audio)
    if name.casefold() == "default":
        with suppress(OSError):
            return audio.get_default_input_device_info()
    elif matches := [device for device in devices if name.casefold() in device["name"].casefold()]:
        return min(matches, key=lambda device: len(device["name"]))
    if devices:
        present = ", ".join(repr(device["name"]) for device in devices)
        raise UserError(f"No microphone matches {name!r}; set microphone.name to one of: {present}")
    raise UserError(
        "No microphone found: check that one is plugged in, that no other program holds it, "
        "and that this user is in the `audio` group"
    )


def _open(audio: "PyAudio", device: Mapping[str, Any], receive: Receiver) -> "Stream":
    import pyaudio

    rates = dict.fromkeys([RATE, 48_000, int(device["defaultSampleRate"]), 44_100])
    channel_counts = dict.fromkeys([1, 2, device["maxInputChannels"]])
    for rate, channels in itertools.product(rates, channel_counts):

        def callback(
            data: bytes | None, _count: int, _times: object, status: int, r: int = rate, c: int = channels
        ) -> tuple[None, int]:
            receive(data or b"", r, c, bool(status & pyaudio.paInputOverflow))
            return None, pyaudio.paContinue

        try:
            return audio.open(
                rate,
                channels,
                pyaudio.paInt16,
                input=True,
                input_device_index=device["index"],
                frames_per_buffer=round(rate * FRAME_SECONDS),
                stream_callback=callback,
            )
        except OSError as error:
            cause = error.strerror
    raise UserError(f"Cannot open the microphone {device['name']!r}: {cause}")
