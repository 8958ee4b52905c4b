"""Make the spoken dialogues that the other benchmarks take: speech at one metre in a noisy kitchen.

    python -m benchmarks.recordings SOURCE OUT --noise DIR --rooms DIR [--snr 15 5] [--copies 3]

SOURCE  a folder of real recordings with a transcripts.tsv (file, speaker, words); or, with --voices DIR, a
        labelled set or a list of sentences, which Kokoro's two Italian voices speak in turn
OUT     gets a folder for each SNR in dB (see dialogues.py)
"""

import argparse
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.placing import Sound, at_one_metre, bed
from robot.audio.files import read_clip
from robot.audio.frames import RATE
from robot.evaluation.labelled import read_dialogues
from robot.training.speech.recordings import real_speech
from robot.training.speech.voices import kokoro_blend

Dialogue = Sequence[tuple[Sound, str]]
_VOICES = ("if_sara", "im_nicola")
_CLIPS_A_ROOM = 3
_MARGIN_SAMPLES = RATE * 4 // 10


def _synthetic(source: Path, voices: Path, copies: int) -> list[Dialogue]:
    @cache
    def speak(text: str, voice: str) -> Sound:
        return kokoro_blend(text if text[-1] in ".?!" else f"{text}.", [(voices / f"{voice}.bin", 1)], 0.95)

    copied = [rows for rows in read_dialogues(source) for _ in range(copies)]
    return [
        [(speak(row.utterance, _VOICES[i % len(_VOICES)]), row.utterance) for row in rows]
        for i, rows in enumerate(copied)
    ]


def _real(source: Path, copies: int) -> list[Dialogue]:
    clips = real_speech(source)
    return [
        clips[at : at + _CLIPS_A_ROOM] for at in range(0, len(clips), _CLIPS_A_ROOM) for _ in range(copies)
    ]


def _write(dialogues: Sequence[Dialogue], noise: Path, rooms: Path, snr_db: float, out: Path) -> None:
    """Each dialogue has the next room and the next noise."""
    noises, responses = sorted(noise.iterdir()), sorted(rooms.iterdir())
    rng, index = np.random.default_rng(0), ["clip\tstart\tend\tnoise\tutterance"]
    for i, dialogue in enumerate(dialogues):
        source, room = noises[i % len(noises)], read_clip(responses[i % len(responses)])
        starts = np.cumsum([2 * RATE] + [len(dry) + int(rng.uniform(3, 5) * RATE) for dry, _ in dialogue])
        track = bed(np.roll(read_clip(source), rng.integers(30 * RATE)), starts[-1], snr_db)
        (out / f"{i:02}").mkdir(parents=True, exist_ok=True)
        for n, ((dry, text), start) in enumerate(zip(dialogue, starts, strict=False)):
            wet, end, clip = at_one_metre(dry, room), start + len(dry), f"{i:02}/{n:02}.wav"
            track[start : start + len(wet)] += wet
            soundfile.write(out / clip, track[start - _MARGIN_SAMPLES : end + _MARGIN_SAMPLES], RATE)
            index.append(f"{clip}\t{start / RATE:.3f}\t{end / RATE:.3f}\t{source.stem}\t{text}")
        soundfile.write(out / f"{i:02}.wav", track, RATE)
    (out / "index.tsv").write_text("\n".join(index) + "\n", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("source", "out"):
        parser.add_argument(name, type=Path)
    for name in ("--noise", "--rooms"):
        parser.add_argument(name, type=Path, required=True)
    parser.add_argument("--snr", type=int, nargs="+", default=[15])
    parser.add_argument("--copies", type=int, default=1)
    parser.add_argument("--voices", type=Path)
    args = parser.parse_args()
    source, copies = args.source, args.copies
    dialogues = _synthetic(source, args.voices, copies) if args.voices else _real(source, copies)
    for snr_db in args.snr:
        _write(dialogues, args.noise, args.rooms, snr_db, args.out / str(snr_db))


if __name__ == "__main__":
    main()
