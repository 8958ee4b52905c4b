"""Where the shipped files are: inside the package once installed, at the root of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE if (_PACKAGE / "config.yaml").is_file() else _PACKAGE.parent

DEFAULT_CONFIG = _ROOT / "config.yaml"
SHIPPED_MODELS = _ROOT / "models"
DEMO_RECORDING = _PACKAGE / "demo.flac"
