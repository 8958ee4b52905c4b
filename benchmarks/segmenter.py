"""How well the segmenter finds utterances, how soon it ends them, and what it costs.

    python -m benchmarks.segmenter --dialogues DIR --speech DIR --noise DIR --rooms DIR

--dialogues  spoken dialogues (see dialogues.py)
--speech     dry recordings of one utterance each, to be mixed with the noises in the rooms
--noise      recordings with no speech in them
--rooms      impulse responses
"""

import argparse
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.dialogues import read_index
from benchmarks.placing import Sound, at_one_metre, bed
from robot.audio.files import read_clip, read_clips
from robot.audio.frames import FRAME_SAMPLES, FRAME_SECONDS, RATE, Converter
from robot.audio.segmenter import End, Segmenter
from robot.config import SegmenterConfig, load_config

HESITATION_SECONDS = 0.4
CLIP_TOLERANCE_SECONDS = 0.04  # Well under a syllable.


@dataclass(frozen=True)
class Track:
    sound: Sound
    spoken: list[tuple[float, float]]


def dialogues(folder: Path) -> list[Track]:
    return [
        Track(read_clip(path), [(s.start_s, s.end_s) for s in said])
        for path, said in read_index(folder).items()
    ]


def audible(speech: Sound) -> NDArray[np.intp]:
    return np.flatnonzero(np.abs(speech) > 0.02 * np.abs(speech).max())


def hesitate(speech: Sound) -> Sound:
    """With 400 ms of silence at the quietest point of the middle third, in place of any that was there."""
    third = len(speech) // 3
    energy = np.convolve(speech[third : 2 * third] ** 2, np.ones(FRAME_SAMPLES), "valid")
    cut = third + int(energy.argmin()) + FRAME_SAMPLES // 2
    loud = audible(speech)
    silence = np.zeros(round(HESITATION_SECONDS * RATE), np.float32)
    return np.concatenate([speech[: loud[loud < cut][-1]], silence, speech[loud[loud >= cut][0] :]])


def mix(clips: list[Sound], noises: list[Sound], rooms: list[Sound], snr_db: float) -> list[Track]:
    """A track for each noise. Every clip is spoken on two of them."""
    rng = np.random.default_rng(0)
    tracks = []
    for n, noise in enumerate(noises):
        chosen = (clips + clips[::-1])[n :: len(noises)]
        starts = np.cumsum([2 * RATE] + [len(clip) + int(rng.uniform(2, 4) * RATE) for clip in chosen])
        sound, spoken = bed(noise, starts[-1], snr_db), []
        for clip, start in zip(chosen, starts, strict=False):
            wet = at_one_metre(clip, rooms[rng.integers(len(rooms))])
            sound[start : start + len(wet)] += wet
            spoken.append((start / RATE, (start + len(clip)) / RATE))
        tracks.append(Track(sound, spoken))
    return tracks


def segment(sound: Sound, config: SegmenterConfig) -> tuple[list[tuple[float, float, float]], float]:
    """When each segment's audio starts and stops and when it was ended; and the CPU seconds spent."""
    frames = Converter(RATE).push(sound[:, None], last=True)
    segmenter, found = Segmenter(config), []
    started = time.process_time()
    for frame in frames:
        for event in segmenter.push(frame) + (segmenter.flush() if frame is frames[-1] else []):
            if isinstance(event, End):
                first_s = event.utterance.first_sample_s
                found.append(
                    (first_s, first_s + len(event.utterance.samples) / RATE, frame.time_s + FRAME_SECONDS)
                )
    return found, time.process_time() - started


def report(name: str, tracks: list[Track], config: SegmenterConfig, gain_db: float = 0) -> None:
    verdicts, delays_ms, strays, cpu_s = [], [], 0, 0.0
    for track in tracks:
        found, spent_s = segment(track.sound * np.float32(10 ** (gain_db / 20)), config)
        cpu_s += spent_s
        strays += sum(not any(a < end and start < b for start, end in track.spoken) for a, b, _ in found)
        for start, end in track.spoken:
            over = [span for span in found if span[0] < end and start < span[1]]
            if len(over) != 1:
                verdicts.append("split" if over else "missed")
                continue
            first, last, ended = over[0]
            merged = sum(first < b and a < last for a, b in track.spoken) > 1
            clipped = max(first - start, end - last) > CLIP_TOLERANCE_SECONDS
            verdicts.append("merged" if merged else "clipped" if clipped else "whole")
            delays_ms.append(1000 * (ended - end))
    seconds = sum(len(track.sound) for track in tracks) / RATE
    line = f"{name:<34}{len(verdicts):>4}"
    if delays_ms:
        for verdict in ("whole", "split", "clipped", "merged", "missed"):
            line += f"  {verdict} {verdicts.count(verdict) / len(verdicts):6.1%}"
        line += f"  end ms p50 {np.median(delays_ms):.0f} p95 {np.percentile(delays_ms, 95):4.0f}"
    print(f"{line}  stray/min {60 * strays / seconds:.1f}  core {cpu_s / seconds:.2%}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--dialogues", type=Path, nargs="*", default=[])
    parser.add_argument("--speech", type=Path, nargs="*", default=[])
    parser.add_argument("--noise", type=Path)
    parser.add_argument("--rooms", type=Path)
    parser.add_argument("--config", type=Path)
    args = parser.parse_args()
    if args.speech and not (args.noise and args.rooms):
        parser.error("--speech needs --noise and --rooms")
    config = load_config(args.config).segmenter
    noises = read_clips(args.noise) if args.noise else []

    for folder in args.dialogues:
        tracks = dialogues(folder)
        for gain_db in (0, -20, 20):
            report(f"{folder.name}, gain {gain_db:+} dB", tracks, config, gain_db)
    for folder in args.speech:
        rooms = read_clips(args.rooms)
        clips = [clip[audible(clip)[0] : audible(clip)[-1]] for clip in read_clips(folder)]
        # A clip that already holds a long pause is two utterances.
        clips = [clip for clip in clips if np.diff(audible(clip)).max() < HESITATION_SECONDS * RATE]
        for snr_db in (np.inf, 15, 5):
            report(f"{folder.name}, SNR {snr_db} dB", mix(clips, noises, rooms, snr_db), config)
        hesitant = [hesitate(clip) for clip in clips if len(clip) > RATE]
        report(f"{folder.name}, SNR 15 dB, hesitating", mix(hesitant, noises, rooms, 15), config)
    if noises:
        report("noise alone", [Track(bed(noise, 60 * RATE, 15), []) for noise in noises], config)


if __name__ == "__main__":
    main()
