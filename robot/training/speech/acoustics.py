"""Put clean speech in a kitchen, with simulated rooms and noises, and any recorded ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import soxr
from scipy.signal import fftconvolve

from robot.audio.frames import RATE
from robot.training.speech.voices import Samples

Rng = np.random.Generator
_RECORDED_SHARE = 0.6
_DIRECT_SAMPLES = 40


@dataclass(frozen=True)
class Recorded:
    noises: Sequence[Samples] = ()
    rooms: Sequence[Samples] = ()  # impulse responses


SIMULATED = Recorded()


def _colour(samples: Samples, rng: Rng, ripple_db: float, tilt_db: float = 0) -> Samples:
    """Filter with a random smooth response; the tilt is per octave."""
    length = -(-len(samples) // 4096) * 4096
    octaves = np.log2(np.fft.rfftfreq(length, 1 / RATE).clip(60) / 60)
    knots = np.linspace(0, 7.1, 12)
    gain_db = np.interp(octaves, knots, rng.normal(0, ripple_db, len(knots)) + tilt_db * knots)
    return np.fft.irfft(np.fft.rfft(samples, length) * 10 ** (gain_db / 20))[: len(samples)].astype(
        np.float32
    )


def _white(length: int, rng: Rng) -> Samples:
    return rng.standard_normal(length, np.float32)


def _unit(samples: Samples) -> Samples:
    return samples / np.float32(np.sqrt(np.mean(samples**2)) + 1e-9)


def _varied(recordings: Sequence[Samples], rng: Rng, seconds: float | None = None) -> Samples:
    """One of them, or a stretch of one, at another speed and colour: a few must stand for many."""
    sound = recordings[int(rng.integers(len(recordings)))]
    if seconds:
        sound = sound.take(rng.integers(len(sound)) + np.arange(int(1.3 * seconds * RATE) + 8), mode="wrap")
    return _colour(soxr.resample(sound, RATE * rng.uniform(0.8, 1.25), RATE), rng, 3)


def _simulated_echo(rng: Rng) -> Samples:
    """Early reflections, and a tail that darkens as it dies."""
    time_s = np.arange(int(0.7 * RATE)) / RATE
    rt60_s = rng.uniform(0.2, 0.75)
    tail = np.zeros(len(time_s), np.float32)
    for tilt_db, share in ((-3, 1.0), (1, rng.uniform(0.5, 1))):
        tail += _unit(_colour(_white(len(tail), rng), rng, 2, tilt_db)) * 10 ** (
            -3 * time_s / (rt60_s * share)
        )
    tail[rng.integers(40, 600, 10)] += rng.normal(0, 6, 10)
    return tail


def room(rng: Rng, recorded: Recorded = SIMULATED) -> Samples:
    """An impulse response, with as much direct sound as a talker at about a metre has."""
    if recorded.rooms and rng.random() < _RECORDED_SHARE:
        echo = _varied(recorded.rooms, rng)
        echo = echo[np.abs(echo).argmax() :]
    else:
        echo = _simulated_echo(rng)
    echo[:_DIRECT_SAMPLES] = 0
    echo *= 10 ** (-rng.uniform(-5, 7) / 20) / (np.sqrt(np.sum(echo**2)) + 1e-9)
    echo[0] = 1
    return echo


def kitchen_noise(length: int, rng: Rng, recorded: Recorded = SIMULATED) -> Samples:
    """A hood, a tap or a pan, and at times a motor's whine or the clatter of dishes."""
    if recorded.noises and rng.random() < _RECORDED_SHARE:
        return _unit(_varied(recorded.noises, rng, length / RATE)[:length])
    time_s = np.arange(length) / RATE
    swell = np.interp(time_s, np.linspace(0, time_s[-1], 12), rng.normal(0, rng.uniform(0, 0.5), 12))
    noise = _unit(_colour(_white(length, rng), rng, 4, rng.uniform(-6, 1))) * np.exp(swell)
    if rng.random() < 0.2:
        phase = 2 * np.pi * np.cumsum(rng.uniform(90, 450) * (1 + 0.02 * swell)) / RATE
        noise += _unit(
            np.sum([rng.random() ** 2 * np.sin(n * phase) for n in range(1, 16)], 0)
        ) * rng.uniform(0.3, 2)
    if rng.random() < 0.5:
        clatter = np.zeros(length, np.float32)
        for start in rng.integers(0, length, 1 + int(rng.uniform(1, 6) * time_s[-1])):
            ring_s = time_s[: min(length - start, 4000)]
            ring = sum(np.sin(2 * np.pi * hz * ring_s) for hz in rng.uniform(500, 7500, 5))
            hit = ring * np.exp(-ring_s / rng.uniform(0.01, 0.08)) + 3 * _white(len(ring_s), rng) * np.exp(
                -ring_s / 0.008
            )
            clatter[start : start + len(hit)] += hit * rng.lognormal(0, 0.8)
        noise += _unit(clatter) * rng.uniform(0.5, 6)
    return _unit(noise.astype(np.float32))


def other_speaker(speech: Samples, rng: Rng) -> Samples:
    """Played a little faster or slower, a voice has another pitch and another vocal tract."""
    changed: Samples = soxr.resample(speech, RATE * rng.uniform(0.88, 1.12), RATE)
    return changed


def in_kitchen(
    speech: Samples, rng: Rng, recorded: Recorded = SIMULATED, snr_range_db: tuple[float, float] = (2, 22)
) -> Samples:
    """The same length, with the words in the same places."""
    wet = _unit(fftconvolve(speech, room(rng, recorded))[: len(speech)] if rng.random() < 0.85 else speech)
    snr_db = rng.uniform(*snr_range_db) if rng.random() < 0.85 else 45
    return _colour(
        wet + kitchen_noise(len(wet), rng, recorded) * np.float32(10 ** (-snr_db / 20)), rng, 2
    ) * np.float32(0.05)
