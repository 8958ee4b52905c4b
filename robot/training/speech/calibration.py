"""The parts of the adapter that are measured rather than trained."""

import re
from collections.abc import Iterable, Sequence

import torch
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from robot.asr.whisper.format import END, FULL_WINDOW_FRAMES, PROMPT, window
from robot.training.pretrained import italian_words
from robot.training.speech.voices import Samples
from robot.training.speech.whisper import Whisper, heads, mel_batch

_STAND_INS = 32
# Tokens are numbered by frequency. The commoner foreign words and names stay too.
_COMMON_TOKENS, _COMMON_NAMES = 5000, 30_000


def whisper_tokenizer() -> Tokenizer:
    return Tokenizer.from_file(hf_hub_download("openai/whisper-small", "tokenizer.json"))


def italian_tokens(sentences: Iterable[str]) -> list[int]:
    """Those that the dictionary and the sentences use, and all short ones, so that any word can be spelt."""
    tokenizer = whisper_tokenizer()
    words = {*italian_words(), *" ".join(sentences).split()}
    forms = [form for word in words for form in (f" {word}", f" {word.capitalize()}")]
    forms += [word for word in words if word[0] in "aeiouh"]  # after an apostrophe
    used = {
        token
        for encoding in tokenizer.encode_batch(forms, add_special_tokens=False)
        for token in encoding.ids
    }
    texts = tokenizer.decode_batch([[token] for token in range(END)])
    kept = [
        token
        for token, text in enumerate(texts)
        if re.fullmatch(r" ?([A-Za-z][a-z]?|\d+|[-.,?!'°%/])|\.\.\.", text)
        or (token < _COMMON_TOKENS and re.fullmatch(r" ?[A-Za-z]+", text))
        or (token < _COMMON_NAMES and re.fullmatch(r" [A-Z][a-z]+", text))
        or (token in used and re.fullmatch(r" ?'?[A-Za-zàèéìíòóùúÈÀçêâûñ]+", text))
    ]
    # All languages stay, as the rivals against which the chance of no speech is measured.
    return [*kept, *range(END, PROMPT[-1] + 1)]


def _cluster(keys: Tensor, values: Tensor, weight: float) -> dict[str, Tensor]:
    """k-means on the keys, for all heads at once."""
    centres = keys[:, torch.linspace(0, keys.shape[1] - 1, _STAND_INS).long()]
    for _ in range(8):
        members = functional.one_hot(torch.cdist(keys, centres).argmin(-1), _STAND_INS).float().mT
        counts = members.sum(-1, keepdim=True) + 1e-3
        centres = members @ keys / counts
    return {
        "keys": centres,
        "values": members @ values / counts,
        "log_counts": (counts[..., 0] * weight).log(),
    }


@torch.no_grad()
def padding_stand_ins(model: Whisper, clips: Sequence[Samples]) -> dict[str, nn.Parameter]:
    """Summarise what each attention finds in the part of a 30 s window that a short one leaves out."""
    names = [
        f"{half}.layers.{i}.{part}"
        for half, part in (("encoder", "self_attn"), ("decoder", "encoder_attn"))
        for i in range(model.depth)
    ]
    found: dict[str, list[Tensor]] = {f"{name}.{part}_proj": [] for name in names for part in "kv"}
    model.seen = {}
    for clip in clips:
        model.decode(torch.tensor([PROMPT]), model.encode(mel_batch([clip], FULL_WINDOW_FRAMES)))
        for name, parts in found.items():
            parts.append(heads(model.seen[name])[0, :, len(window(clip)) // 2 :].float())
    model.seen = None
    rows = {name: torch.cat(parts, 1) for name, parts in found.items()}
    return {
        f"{name}.{part}": nn.Parameter(tensor)
        for name in names
        for part, tensor in _cluster(rows[f"{name}.k_proj"], rows[f"{name}.v_proj"], 1 / len(clips)).items()
    }


@torch.no_grad()
def input_peaks(model: Whisper, passes: Iterable[Tensor]) -> dict[str, Tensor]:
    """How large each input channel of each linear layer gets. Quantizing evens out the outliers by it.

    `passes` runs the model as it is iterated, and gives the input of the output layer.
    """
    peaks: dict[str, Tensor] = {}
    model.seen = {}
    for states in passes:
        for name, x in (model.seen | {"decoder.output.input": states}).items():
            if name.endswith(".input") and not name.endswith(("v_proj.input", "self_attn.k_proj.input")):
                name = name.replace(".input", ".peaks")
                peaks[name] = x.float().abs().amax((0, 1)).maximum(peaks.get(name, torch.tensor(1e-2)))
    model.seen = None
    return peaks
