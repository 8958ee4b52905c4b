"""The recognisers' models on disk: fetch once, verify, and open with no network."""

import json
import os
import shutil
from pathlib import Path

from robot.asr.engine import Recogniser
from robot.config import Config
from robot.errors import UserError
from robot.paths import SHIPPED_MODELS
from robot.store.checksums import sha256

_MANIFEST = "manifest.json"
_ADAPTER = SHIPPED_MODELS / "parakeet/adapter.npz"
_MAX_THREADS = 4  # An utterance has too few frames to keep more busy.
_GRAPH_VERSION = 1  # raise it when `build` writes something else, so that old folders are built anew


def _recipe() -> str:
    return f"{_GRAPH_VERSION}-{sha256(_ADAPTER)}"


def model_folder(config: Config) -> Path:
    if config.recogniser.engine == "parakeet":
        return config.models.folder / "parakeet-int8"
    from robot.store.downloads import VOSK_MODEL

    return config.recogniser.vosk_folder or config.models.folder / VOSK_MODEL


def fault(config: Config, checksums: bool = False) -> str | None:
    """What is wrong with the chosen engine's model. Without `checksums`, only sizes are compared."""
    folder = model_folder(config)
    if not os.path.isdir(folder):
        return f"there is no {config.recogniser.engine} model in {folder}"
    if config.recogniser.engine == "vosk":
        return None
    try:
        manifest = json.loads((folder / _MANIFEST).read_bytes())
        if manifest["recipe"] != _recipe():
            return f"the model in {folder} was built by another version"
        for name, (size, digest) in manifest["files"].items():
            if (folder / name).stat().st_size != size or (checksums and sha256(folder / name) != digest):
                return f"the model file {folder / name} is damaged"
    except OSError as error:
        return f"the model file {error.filename} cannot be read: {error.strerror}"
    except (ValueError, KeyError, TypeError, AttributeError):
        return f"the model file {folder / _MANIFEST} is damaged"
    return None


def require(config: Config, checksums: bool = False) -> Path:
    if problem := fault(config, checksums):
        raise UserError(f"{problem}: run `aiutocuoco models fetch`")
    return model_folder(config)


def fetch(config: Config) -> Path:
    """Does nothing, and needs no network, if the model is already whole and of this version."""
    from robot.store.downloads import fetch_vosk

    if fault(config, checksums=True):
        if config.recogniser.engine == "parakeet":
            _build_parakeet(config)
        elif config.recogniser.vosk_folder:
            raise UserError(f"recogniser.vosk_folder: {config.recogniser.vosk_folder} is not a folder")
        else:
            fetch_vosk(config.models.folder)
    return model_folder(config)


def published_parakeet(config: Config) -> tuple[Path, Path]:
    """The weights and the tokenizer. They stay once downloaded, so that an upgrade needs no network."""
    from robot.store.downloads import download

    folder = config.models.folder
    return download("parakeet/model.safetensors", folder), download("parakeet/tokenizer.json", folder)


def _build_parakeet(config: Config) -> None:
    from robot.asr.parakeet.build import build

    folder, published = model_folder(config), published_parakeet(config)
    partial = folder.with_name(f"{folder.name}.part")
    try:
        shutil.rmtree(partial, ignore_errors=True)
        build(*published, _ADAPTER, partial)
        files = {path.name: (path.stat().st_size, sha256(path)) for path in sorted(partial.iterdir())}
        (partial / _MANIFEST).write_text(json.dumps({"recipe": _recipe(), "files": files}), "utf-8")
        shutil.rmtree(folder, ignore_errors=True)
        partial.rename(folder)
    except OSError as error:
        shutil.rmtree(partial, ignore_errors=True)
        raise UserError(f"cannot build the model in {folder}: {error.strerror}") from error


def default_threads(core_count: int) -> int:
    """Listening needs a few per cent of a core, at once. It gets its own where there are more than two."""
    return core_count if core_count <= 2 else min(core_count - 1, _MAX_THREADS)


def open_recogniser(config: Config) -> Recogniser:
    from robot.asr.expectation import Expectation
    from robot.language.kitchen_model import shipped_kitchen_model

    folder, expectation = require(config), Expectation(shipped_kitchen_model(), config.dialogue.name)
    if config.recogniser.engine == "vosk":
        from robot.asr.vosk import VoskRecogniser

        return VoskRecogniser(folder, expectation)
    from robot.asr.parakeet.network import Network
    from robot.asr.parakeet.recogniser import ParakeetRecogniser

    threads = config.recogniser.threads or default_threads(len(os.sched_getaffinity(0)))
    return ParakeetRecogniser(Network(folder, threads), expectation)
