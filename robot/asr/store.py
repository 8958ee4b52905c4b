"""The recognisers' models on disk: fetch once, verify, and open with no network."""

import json
import logging
import os
import shutil
from pathlib import Path

from robot.asr.engine import Recogniser
from robot.config import Config
from robot.errors import UserError
from robot.paths import SHIPPED_MODELS
from robot.store.checksums import sha256

_MANIFEST = "manifest.json"
_GRAPH_VERSION = 1  # raise it when `build` writes something else, so that old folders are built anew

log = logging.getLogger(__name__)


def _adapter(config: Config) -> Path:
    return SHIPPED_MODELS / "whisper" / f"{config.recogniser.whisper_size}.npz"


def _recipe(config: Config) -> str:
    return f"{_GRAPH_VERSION}-{sha256(_adapter(config))}"


def model_folder(config: Config) -> Path:
    if config.recogniser.engine == "whisper":
        return config.models.folder / f"whisper-{config.recogniser.whisper_size}-int8"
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
        if not manifest["recipe"].startswith(f"{_GRAPH_VERSION}-"):
            return f"the model in {folder} was built by another version"
        for name, (size, digest) in manifest["files"].items():
            if (folder / name).stat().st_size != size or (checksums and sha256(folder / name) != digest):
                return f"the model file {folder / name} is damaged"
    except OSError as error:
        return f"the model file {error.filename} cannot be read: {error.strerror}"
    except (ValueError, KeyError, TypeError, AttributeError):
        return f"the model file {folder / _MANIFEST} is damaged"
    return None


def _has_other_adapter(config: Config) -> bool:
    """Such a model still works, so an upgrade on a board with no network never leaves it deaf."""
    if config.recogniser.engine != "whisper":
        return False
    return bool(json.loads((model_folder(config) / _MANIFEST).read_bytes())["recipe"] != _recipe(config))


def require(config: Config, checksums: bool = False) -> Path:
    if problem := fault(config, checksums):
        raise UserError(f"{problem}: run `aiutocuoco models fetch`")
    return model_folder(config)


def fetch(config: Config) -> Path:
    """Does nothing, and needs no network, if the model is already whole and has the shipped adapter."""
    from robot.store.downloads import fetch_vosk

    if fault(config, checksums=True) or _has_other_adapter(config):
        if config.recogniser.engine == "whisper":
            _build_whisper(config)
        elif config.recogniser.vosk_folder:
            raise UserError(f"recogniser.vosk_folder: {config.recogniser.vosk_folder} is not a folder")
        else:
            fetch_vosk(config.models.folder)
    return model_folder(config)


def _build_whisper(config: Config) -> None:
    from robot.asr.whisper.build import build
    from robot.store.downloads import download

    folder = model_folder(config)
    # The downloads stay, so that an upgrade with a new adapter needs no network.
    weights, tokenizer = (
        download(f"whisper-{config.recogniser.whisper_size}/{name}", config.models.folder)
        for name in ("model.safetensors", "tokenizer.json")
    )
    partial = folder.with_name(f"{folder.name}.part")
    try:
        shutil.rmtree(partial, ignore_errors=True)
        build(weights, tokenizer, _adapter(config), partial)
        files = {path.name: (path.stat().st_size, sha256(path)) for path in sorted(partial.iterdir())}
        (partial / _MANIFEST).write_text(json.dumps({"recipe": _recipe(config), "files": files}), "utf-8")
        shutil.rmtree(folder, ignore_errors=True)
        partial.rename(folder)
    except OSError as error:
        shutil.rmtree(partial, ignore_errors=True)
        raise UserError(f"cannot build the model in {folder}: {error.strerror}") from error


def open_recogniser(config: Config) -> Recogniser:
    from robot.asr.expectation import Expectation
    from robot.language.kitchen_model import KitchenModel

    folder, expectation = require(config), Expectation(KitchenModel(), config.dialogue.name)
    if config.recogniser.engine == "vosk":
        from robot.asr.vosk import VoskRecogniser

        return VoskRecogniser(folder, expectation)
    from robot.asr.whisper.recogniser import WhisperRecogniser

    if _has_other_adapter(config):
        log.warning("the model in %s is from another version: `aiutocuoco models fetch` renews it", folder)
    return WhisperRecogniser(folder, expectation, config.recogniser.threads)
