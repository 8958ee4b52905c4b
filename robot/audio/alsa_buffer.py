"""Makes ALSA's capture buffer long, and keeps its periods short.

PortAudio asks ALSA for a buffer of the suggested latency plus one period, and for a period of that buffer
over a count of four. PyAudio has no argument for either: it always suggests the device's
`defaultLowInputLatency`, which leaves 40 ms. Audio is handed over each period, so a longer buffer
adds no delay.
"""

import ctypes

from robot.audio.frames import FRAME_SECONDS

BUFFER_SECONDS = 0.5


class _DeviceInfo(ctypes.Structure):
    """The start of PaDeviceInfo in portaudio.h."""

    _fields_ = (
        ("structVersion", ctypes.c_int),
        ("name", ctypes.c_char_p),
        ("hostApi", ctypes.c_int),
        ("maxInputChannels", ctypes.c_int),
        ("maxOutputChannels", ctypes.c_int),
        ("defaultLowInputLatency", ctypes.c_double),
    )


def lengthen(device_index: int) -> None:
    """For the streams that this process opens next on an ALSA device."""
    from pyaudio import _portaudio  # type: ignore[attr-defined]

    library = ctypes.CDLL(_portaudio.__file__)  # Its symbols include those of the PortAudio that it uses.
    library.Pa_GetDeviceInfo.restype = ctypes.POINTER(_DeviceInfo)
    library.Pa_GetDeviceInfo(device_index).contents.defaultLowInputLatency = BUFFER_SECONDS - FRAME_SECONDS
    # One more than fit, since PortAudio rounds the period up to a whole frame.
    library.PaAlsa_SetNumPeriods(round(BUFFER_SECONDS / FRAME_SECONDS) + 1)
