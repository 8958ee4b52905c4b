"""The process behind `speaker.py`. It imports no library but PyAudio, so that it stays small.

It answers `ready` and a JSON list: the device's rate, its name, any advice on the setting, and all the names.
Then it plays each clip of standard input (a 4-byte length and mono int16) and answers `done` once it has
sounded. Any further input cuts a clip short. A fault is `error CAUSE`.
"""

import json
import os
import select
import sys
from array import array

from robot.audio.devices import Devices
from robot.errors import UserError

_CHUNK_SECONDS = 0.04


def _read(count: int) -> bytes:
    data = bytearray()
    while len(data) < count:
        data += os.read(0, count - len(data)) or sys.exit()
    return bytes(data)


def _serve(name: str) -> None:
    import pyaudio

    audio = pyaudio.PyAudio()
    devices = Devices(audio, "speaker")
    device = devices.choose(name)
    rate, channels = device.rate, min(device.channels, 2)
    frames = round(rate * _CHUNK_SECONDS)
    print(
        "ready", json.dumps([rate, devices.name(device), devices.advice(name), devices.names()]), flush=True
    )
    while True:
        mono = array("h", _read(int.from_bytes(_read(4), "little")))
        if not mono:
            continue
        stream = audio.open(
            rate,
            channels,
            pyaudio.paInt16,
            output=True,
            output_device_index=device.index,
            frames_per_buffer=frames,
        )
        # On ALSA, stopping drops what is still buffered, so silence has to push the end of the clip out.
        # The latency leaves out one period, and a second chunk covers the way from buffer to loudspeaker.
        mono.frombytes(bytes(mono.itemsize * (round(stream.get_output_latency() * rate) + 2 * frames)))
        samples = mono * channels
        for channel in range(channels):
            samples[channel::channels] = mono
        for start in range(0, len(samples), frames * channels):
            if select.select([0], [], [], 0)[0]:
                break
            stream.write(samples[start : start + frames * channels].tobytes())
        stream.stop_stream()
        stream.close()
        print("done", flush=True)


if __name__ == "__main__":
    try:
        _serve(sys.argv[1])
    except ImportError:
        print("error PyAudio is missing: install aiutocuoco with the `mic` extra")
    except UserError as error:
        print("error", error)
    except OSError as error:
        print("error", error.strerror or error)
