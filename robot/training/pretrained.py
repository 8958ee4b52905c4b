"""The pretrained multilingual encoder, and its vocabulary cut down to Italian."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer, models, pre_tokenizers

from robot.errors import UserError

REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
_DICTIONARY = Path("/usr/share/dict/italian")
_SPECIAL_COUNT = 4


def italian_words() -> list[str]:
    if not _DICTIONARY.is_file():
        raise UserError(f"training needs the word list {_DICTIONARY}: install Debian's witalian")
    return _DICTIONARY.read_text("utf-8").split()


def encoder_weights() -> dict[str, torch.Tensor]:
    return load_file(hf_hub_download(REPOSITORY, "model.safetensors", revision=REVISION))


def cut_vocabulary(words: Iterable[str], dictionary: Iterable[str], size: int) -> tuple[Tokenizer, list[int]]:
    """Keep the pieces that Italian uses most. Returns the tokenizer and each piece's old number."""
    path = Path(hf_hub_download(REPOSITORY, "tokenizer.json", revision=REVISION))
    pieces = json.loads(path.read_text("utf-8"))["model"]["vocab"]
    full = _tokenizer(pieces)
    uses: Counter[int] = Counter()
    for weight, group in ((20, sorted(set(words))), (1, [word.lower() for word in dictionary])):
        for encoding in full.encode_batch(group):
            uses.update(dict.fromkeys(encoding.ids, weight))
    letters = [i for i, (piece, _) in enumerate(pieces) if re.fullmatch(r"▁?[ -@a-zà-ÿ°]?", piece)]
    # A piece that spells a whole word is used once by the dictionary, but may be common in speech.
    ranked = sorted(uses, key=lambda i: -(min(uses[i], 20) / 4 + pieces[i][1]))
    kept = sorted(list(dict.fromkeys([*range(_SPECIAL_COUNT), *letters, *ranked]))[:size])
    return _tokenizer([pieces[i] for i in kept]), kept


def _tokenizer(pieces: list[list[str | float]]) -> Tokenizer:
    tokenizer = Tokenizer(models.Unigram([(str(piece), float(score)) for piece, score in pieces], unk_id=3))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    return tokenizer
