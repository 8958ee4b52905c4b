"""The process behind `speaker.py`. It imports nothing but PyAudio, so that it stays small.

It answers `ready RATE`, then plays each clip of standard input (a 4-byte length and mono int16) and
answers `done` once it has sounded. Any further input cuts a clip short. A fault is `error CAUSE`.
"""

import os
import select
import sys
from array import array
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pyaudio import PyAudio

_CHUNK_SECONDS = 0.04


def _read(count: int) -> bytes:
    data = bytearray()
    while len(data) < count:
        data += os.read(0, count - len(data)) or sys.exit()
    return bytes(data)


def _find(audio: "PyAudio", name: str) -> Any:
    devices = map(audio.get_device_info_by_index, range(audio.get_device_count()))
    outputs = {str(device["name"]): device for device in devices if int(device["maxOutputChannels"]) > 0}
    if not outputs:
        raise OSError("none is plugged in and free, or this user is not in the `audio` group")
    if name.casefold() == "default":
        return audio.get_default_output_device_info()
    if matches := [known for known in outputs if name.casefold() in known.casefold()]:
        return outputs[min(matches, key=len)]
    raise OSError(f"set voice.speaker to one of: {', '.join(map(repr, outputs))}")


def _serve(name: str) -> None:
    import pyaudio

    audio = pyaudio.PyAudio()
    device = _find(audio, name)
    rate, channels = int(device["defaultSampleRate"]), min(device["maxOutputChannels"], 2)
    frames = round(rate * _CHUNK_SECONDS)
    print("ready", rate, flush=True)
    while True:
        mono = array("h", _read(int.from_bytes(_read(4), "little")))
        if not mono:
            continue
        samples = mono * channels
        for channel in range(channels):
            samples[channel::channels] = mono
        stream = audio.open(
            rate,
            channels,
            pyaudio.paInt16,
            output=True,
            output_device_index=device["index"],
            frames_per_buffer=frames,
        )
        for start in range(0, len(samples), frames * channels):
            if select.select([0], [], [], 0)[0]:
                break
            stream.write(samples[start : start + frames * channels].tobytes())
        stream.stop_stream()  # Returns when the buffers have played out.
        stream.close()
        print("done", flush=True)


if __name__ == "__main__":
    try:
        _serve(sys.argv[1])
    except ImportError:
        print("error PyAudio is missing: install aiutocuoco with the `mic` extra")
    except OSError as error:
        print("error", error.strerror or error)
