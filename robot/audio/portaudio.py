"""Finding and opening an input device with PyAudio."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from robot.audio import alsa_buffer, c_stderr
from robot.audio.devices import Device, Devices
from robot.audio.frames import FRAME_SECONDS, RATE
from robot.errors import UserError

if TYPE_CHECKING:
    from pyaudio import PyAudio, Stream

# Takes interleaved int16 samples, their rate and channel count, and whether the driver lost some before them.
Receiver = Callable[[bytes, int, int, bool], None]


def list_microphones() -> list[str]:
    with _portaudio() as audio:
        return Devices(audio, "microphone").names()


def describe_microphone(setting: str) -> tuple[str, str]:
    """The name of the device that the setting chooses, and any advice on the setting."""
    with _portaudio() as audio:
        devices = Devices(audio, "microphone")
        return devices.name(devices.choose(setting)), devices.advice(setting)


@contextmanager
def capture(name: str, receive: Receiver) -> Iterator[None]:
    """Call `receive` from PortAudio's thread. Entering and leaving block while the sound server is frozen."""
    with _portaudio() as audio:
        stream = _open(audio, Devices(audio, "microphone").choose(name), receive)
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
    with c_stderr.silenced():
        try:
            audio = pyaudio.PyAudio()
        except OSError as error:
            raise UserError(f"Cannot start the sound system: {error.strerror}") from None
        try:
            yield audio
        finally:
            audio.terminate()


def _open(audio: "PyAudio", device: Device, receive: Receiver) -> "Stream":
    import pyaudio

    if audio.get_host_api_info_by_index(device.host_api)["type"] == pyaudio.paALSA:
        alsa_buffer.lengthen(device.index)
    rates = dict.fromkeys([RATE, 48_000, device.rate, 44_100])
    # Asked for mono, a card gives its first channel. ALSA's plug-ins and sound servers average the
    # channels, and an inverted one would cancel the other before we saw it.
    channel_counts = dict.fromkeys([1, 2, device.channels] if device.is_card else [2, 1, device.channels])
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
                input_device_index=device.index,
                frames_per_buffer=round(rate * FRAME_SECONDS),
                stream_callback=callback,
            )
        except OSError as error:
            cause = error.strerror
    raise UserError(f"Cannot open the microphone {device.model!r}: {cause}")
