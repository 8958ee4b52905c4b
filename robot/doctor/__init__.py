"""Checks a set-up, part by part. One part's failure does not hide the next."""

from collections.abc import Iterator

from robot.config import Config
from robot.doctor import arm, models, sound
from robot.doctor.finding import Finding


def examine(config: Config, listen_seconds: float) -> Iterator[Finding]:
    yield from sound.permissions()
    yield from sound.microphone(config.microphone.name, listen_seconds)
    yield sound.speaker(config.voice)
    yield from arm.check(config.arm)
    yield from models.check(config)
