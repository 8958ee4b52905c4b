"""Word errors, exact commands and CPU time on one core, beside faster-whisper small with its defaults.

    python -m benchmarks.recognition --labels FILE --kitchen 15=DIR 5=DIR ... --noise DIR --rooms DIR

--labels   the labelled set that was spoken
--kitchen  its spoken dialogues (see dialogues.py) at each SNR in dB; the first is the one for the table
--unheard  the noises, as the index names them, that the adapter was not trained on
--noise, --rooms  recordings and impulse responses, in which the real speaker is placed
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks.dialogues import Spoken, all_spoken, read_index
from benchmarks.human_speech import human_speech
from benchmarks.word_errors import word_error_percent
from robot.app.reader import Reader
from robot.asr import store
from robot.audio.files import read_clip
from robot.config import Config, load_config
from robot.evaluation.gold import plain_label
from robot.evaluation.labelled import read_dialogues
from robot.evaluation.scores import Score, score_line
from robot.language.transcript import Transcript

_PEER_SILENCE_MS = 700  # what Home Assistant waits for


def with_size(size: str) -> Config:
    config = load_config()
    config = config.model_copy(
        update={"recogniser": config.recogniser.model_copy(update={"whisper_size": size})}
    )
    store.fetch(config)
    return config


def peer(folder: Path) -> Callable[[Path], Transcript]:
    from ctranslate2.converters import TransformersConverter
    from faster_whisper import WhisperModel

    TransformersConverter("openai/whisper-small", copy_files=["tokenizer.json"]).convert(
        str(folder), quantization="int8"
    )
    model = WhisperModel(str(folder), compute_type="int8", cpu_threads=1)

    def transcribe(clip: Path) -> Transcript:
        parts, _ = model.transcribe(read_clip(clip), language="it")
        return Transcript.typed(" ".join(part.text for part in parts))

    return transcribe


def errors_and_time(
    transcribe: Callable[[Path], Transcript], spoken: Sequence[Spoken]
) -> tuple[float, float]:
    heard, times_ms = [], []
    for utterance in spoken:
        start = time.process_time()
        heard.append(transcribe(utterance.clip).text)
        times_ms.append(1000 * (time.process_time() - start))
    return word_error_percent([utterance.text for utterance in spoken], heard), statistics.median(times_ms)


def commands(reader: Reader, labels: Path, folder: Path, unheard: Sequence[str]) -> dict[str, float]:
    """As `parse --audio` reads them, with the history's help."""
    score, in_unheard, heard = Score(), Score(), []
    for rows, dialogue in zip(read_dialogues(labels), read_index(folder).values(), strict=True):
        reader.forget()
        for row, spoken in zip(rows, dialogue, strict=True):
            transcript = reader.transcribe(spoken.clip)
            heard.append(transcript.text)
            line = score_line(plain_label(row, labels), str(reader.read(transcript)), False)
            score += line
            in_unheard += line if spoken.noise in unheard else Score()
    return {
        "word_errors": round(word_error_percent([s.text for s in all_spoken(folder)], heard), 1),
        **score.metrics(),
        **({"exact_in_unheard_noises": in_unheard.metrics()["exact"]} if unheard else {}),
    }


def plot(by_snr: dict[int, dict[str, float]], path: Path) -> None:
    from matplotlib import pyplot

    figure, axes = pyplot.subplots(figsize=(6, 3.4), layout="constrained")
    snrs = sorted(by_snr)
    for key in ("exact", "hands_free", "word_errors", "wrong_moves"):
        axes.plot(snrs, [by_snr[snr][key] for snr in snrs], marker="o", label=key.replace("_", " "))
    axes.set(xlabel="speech over kitchen noise, dB", ylabel="%", ylim=(0, 100), xticks=snrs)
    axes.grid(alpha=0.3)
    axes.legend(loc="center right")
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("--labels", "--noise", "--rooms"):
        parser.add_argument(name, type=Path, required=True)
    parser.add_argument("--kitchen", nargs="+", required=True, metavar="SNR=DIR")
    parser.add_argument("--unheard", nargs="*", default=[], metavar="NOISE")
    parser.add_argument("--human", type=int, default=100, help="how many of the real speaker's sentences")
    parser.add_argument("--plot", type=Path, default=Path("docs/snr.png"))
    args = parser.parse_args()
    folders = {int(snr): Path(folder) for snr, folder in (pair.split("=", 1) for pair in args.kitchen)}
    first = next(iter(folders.values()))
    with tempfile.TemporaryDirectory() as scratch:
        sets = {
            "kitchen": all_spoken(first),
            "human": human_speech(args.human, args.noise, args.rooms, Path(scratch)),
        }
        engines = {size: Reader(with_size(size)).transcribe for size in ("small", "base")}
        for engine, transcribe in (engines | {"peer": peer(Path(scratch, "peer"))}).items():
            for name, spoken in sets.items():
                errors, cpu_ms = errors_and_time(transcribe, spoken)
                print(
                    f"{engine:6}{name:8}{len(spoken):4} clips, WER {errors:5.1f}%, {cpu_ms:5.0f} ms",
                    flush=True,
                )
                if (engine, name) == ("peer", "kitchen"):
                    print(f"behind its end silence, no sooner than {_PEER_SILENCE_MS + cpu_ms:.0f} ms")
    print("base", commands(Reader(with_size("base")), args.labels, first, args.unheard), flush=True)
    by_snr, reader = {}, Reader(with_size("small"))
    for snr, folder in folders.items():
        by_snr[snr] = commands(reader, args.labels, folder, args.unheard)
        print(f"small at {snr} dB", by_snr[snr], flush=True)
    plot(by_snr, args.plot)


if __name__ == "__main__":
    main()
