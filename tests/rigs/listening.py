"""Listens as the assistant does while the interpreter is held up, and saves what came of it.

python -m tests.rigs.listening OUT.npz DEVICE SECONDS [AT_SECONDS:STALL_SECONDS ...]
"""

import ctypes
import sys

import numpy as np

from robot.audio.microphone import Microphone
from robot.audio.segmenter import End, Segmenter
from robot.config import load_config


def hold_the_interpreter(seconds):
    """As a library does that computes without letting go of the lock."""
    ctypes.PyDLL(None).usleep(round(seconds * 1e6))


def listen(path, device, seconds, *stalls):
    stalls = [tuple(map(float, stall.split(":"))) for stall in stalls]
    frames = []
    with Microphone(device) as microphone:
        for frame in microphone:
            frames.append(frame)
            if stalls and frame.time_s >= stalls[0][0]:
                hold_the_interpreter(stalls.pop(0)[1])
            if frame.time_s >= float(seconds):
                break
    ends = [event for event in Segmenter(load_config().segmenter).cut(frames) if isinstance(event, End)]
    np.savez(
        path,
        samples=np.concatenate([frame.samples for frame in frames]),
        losses_s=[frame.lost_seconds for frame in frames if frame.lost_seconds],
        gaps=[end.utterance.gap for end in ends],
    )


if __name__ == "__main__":
    listen(*sys.argv[1:])
