"""One line of the doctor's report."""

from dataclasses import dataclass
from typing import Literal

STOP_THE_SERVICE = "if the service holds it, `sudo systemctl stop aiutocuoco`"


@dataclass(frozen=True)
class Finding:
    verdict: Literal["ok", "warn", "FAIL"]
    topic: str
    text: str
    fix: str = ""
