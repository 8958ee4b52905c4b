"""The microphone and the speaker."""

import getpass
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from robot.audio.devices import SETTINGS, Kind
from robot.audio.frames import FRAME_SECONDS, Frame, to_float32
from robot.audio.microphone import Microphone, describe_microphone, list_microphones
from robot.audio.speaker import Speaker
from robot.config import VoiceConfig
from robot.doctor.finding import STOP_THE_SERVICE, Finding
from robot.errors import UserError
from robot.voice.synthesis import espeak, load_piper

_CLIPPING_LEVEL, _MAX_CLIPPED_SHARE = 0.99, 0.001
_MUTED_DBFS, _QUIET_SPEECH_DBFS = -90, -45
_MIN_SPEECH_OVER_NOISE_DB = 15
_WORD = "Pronto"


def permissions(folder: Path = Path("/dev/snd")) -> Iterator[Finding]:
    devices = sorted(folder.glob("pcm*"))
    if forbidden := [device for device in devices if not os.access(device, os.R_OK | os.W_OK)]:
        fix = f"`sudo usermod -aG audio {getpass.getuser()}`, and log in again"
        yield Finding("FAIL", "permissions", f"this user may not open {forbidden[0]}", fix)
    elif devices:
        yield Finding("ok", "permissions", f"this user may open the sound devices in {folder}")


def microphone(name: str, seconds: float) -> Iterator[Finding]:
    try:
        if names := list_microphones():
            yield Finding("ok", "microphones", ", ".join(map(repr, names)))
        device, advice = describe_microphone(name)
        frames = _record(name, seconds)
    except UserError as error:
        fix = f"compare microphone.name with `arecord -l`; {STOP_THE_SERVICE}"
        yield Finding("FAIL", "microphone", str(error), fix)
    else:
        yield _chosen("microphone", f"listened to {device!r}", device, advice)
        yield judge_level(np.stack([frame.samples for frame in frames]))
        yield judge_overruns(frames)


def _chosen(kind: Kind, text: str, device: str, advice: str) -> Finding:
    if advice:
        return Finding("warn", kind, f"{text}; {SETTINGS[kind]} {advice}", f"set it to {device!r}")
    return Finding("ok", kind, text)


def _record(name: str, seconds: float) -> list[Frame]:
    frames = []
    with Microphone(name) as sounds:
        print(f"Listening for {seconds:g} s: say a sentence from where you cook.", file=sys.stderr)
        for sound in sounds:
            if not isinstance(sound, Frame):
                raise UserError(f"The microphone {name!r} stopped giving audio")
            frames.append(sound)
            if len(frames) * FRAME_SECONDS >= seconds:
                break
    return frames


def judge_overruns(frames: list[Frame]) -> Finding:
    losses = [frame.lost_seconds for frame in frames if frame.lost_seconds]
    if not losses:
        return Finding("ok", "overruns", f"none in {len(frames) * FRAME_SECONDS:.0f} s")
    text = f"{len(losses)}, which lost {1000 * sum(losses):.0f} ms of sound"
    fix = "stop what keeps the processor busy (`top`), or try another USB socket or sound card"
    if any(frame.gap for frame in frames):
        return Finding("FAIL", "overruns", f"{text}: an order said then would be refused", fix)
    return Finding("warn", "overruns", text, fix)


def judge_level(frames: NDArray[np.int16]) -> Finding:
    """`frames` has a row for each frame. The quietest tenth is taken for noise, the loudest for speech."""
    samples = to_float32(frames)
    noise, speech = np.percentile(10 * np.log10(samples.var(axis=1) + 1e-10), [10, 90])
    clipped = float(np.mean(np.abs(samples) >= _CLIPPING_LEVEL))
    text = f"speech {speech:.0f} dBFS, noise {noise:.0f} dBFS, {clipped:.1%} clipped"
    if speech < _MUTED_DBFS:
        return Finding("FAIL", "level", f"silence ({text})", "unmute it in `alsamixer` (F6, F4, space)")
    if clipped > _MAX_CLIPPED_SHARE:
        return Finding("FAIL", "level", text, "lower the capture gain in `alsamixer`")
    if speech - noise < _MIN_SPEECH_OVER_NOISE_DB:
        fix = "if you spoke, move the microphone nearer to you and away from the hood"
        return Finding("warn", "level", text, fix)
    if speech < _QUIET_SPEECH_DBFS:
        return Finding("warn", "level", text, "raise the capture gain in `alsamixer`")
    return Finding("ok", "level", text)


def speaker(config: VoiceConfig) -> Finding:
    if config.speaker.casefold() == "none":
        return Finding("ok", "speaker", "turned off in the settings")
    output = Speaker(config.speaker)
    try:
        if config.piper_voice:
            clip = load_piper(config.piper_voice, config.words_per_minute)(_WORD)
        else:
            clip = espeak(_WORD, config.words_per_minute)
        with closing(output):
            output.play(clip.samples, clip.rate, threading.Event())
    except UserError as error:
        others = ", ".join(repr(name) for name in output.present if name != output.device)
        remedy = (
            f"set voice.speaker to one of {others}" if others else "compare voice.speaker with `aplay -l`"
        )
        fix = f"{remedy}, or set it to `none` and do without its questions"
        return Finding("FAIL", "speaker", str(error), fix)
    text = f'said "{_WORD}" on {output.device!r} (if you heard nothing, raise its volume in `alsamixer`)'
    return _chosen("speaker", text, output.device, output.advice)
