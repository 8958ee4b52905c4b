"""What the assistant reports: the lines of `run --json`, and of the log."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field

_MAX_VALUE_CHARACTERS = 400
_SPEECH = frozenset({"text", "reading"})


@dataclass(frozen=True)
class Event:
    name: str
    time_s: float  # since the first sample of input
    details: Mapping[str, object] = field(default_factory=dict)

    @property
    def private(self) -> bool:
        """It holds speech that was not meant for the assistant."""
        return bool(self.details.get("private"))

    def to_json(self) -> str:
        fields = {"event": self.name, "time": round(self.time_s, 3), **self.details}
        return json.dumps(fields, ensure_ascii=False)

    def line(self, reveal: bool = False) -> str:
        """One printable line. A private event's words are left out unless `reveal` is set."""
        hidden = {"private"} | (_SPEECH if self.private and not reveal else set())
        shown = (f"{key}={_show(value)}" for key, value in self.details.items() if key not in hidden)
        return " ".join([f"{self.time_s:.2f}", self.name, *shown])


def _show(value: object) -> str:
    # repr escapes line breaks and terminal controls, so speech cannot forge a line of the log.
    text = repr(value)
    return text if len(text) <= _MAX_VALUE_CHARACTERS else text[:_MAX_VALUE_CHARACTERS] + "…"
