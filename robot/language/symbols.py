"""The symbols that a pointer network chooses among. A trained parser carries the list that it learnt."""

import json
from collections.abc import Sequence
from enum import IntEnum
from pathlib import Path

from robot.errors import ConfigError
from robot.italian.verbs import CONTAINED
from robot.language.clauses import REQUESTS, ROLE_ORDER
from robot.language.commands import ACTIONS, CONTROLS, MIXTURE, REASONS, THING_SLOTS
from robot.language.history import KINDS

Step = str | int  # a symbol, or the index of a word

FILE_NAME = "symbols.json"


class Use(IntEnum):
    """What the network takes each word of an order for, apart from its reading."""

    IDLE = 0  # it changes nothing
    READ = 1  # it belongs in the reading
    LEFT = 2  # it changes something that no role can hold


class Symbols:
    """The network's outputs are these, and then the words."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = tuple(names)
        self.actions = tuple(name for name in names if name in ACTIONS)
        self._ids = {name: i for i, name in enumerate(names)}

    def __len__(self) -> int:
        return len(self.names)

    def id_of(self, step: Step) -> int:
        return self._ids[step] if isinstance(step, str) else len(self.names) + step

    def save(self, folder: Path) -> None:
        text = json.dumps({"outputs": self.names, "word_kinds": KINDS}, ensure_ascii=False, indent=1)
        (folder / FILE_NAME).write_text(text + "\n", "utf-8")

    @staticmethod
    def load(folder: Path) -> "Symbols":
        """A parser may lack actions, which it then never reads. Any other difference is refused."""
        try:
            stored = json.loads((folder / FILE_NAME).read_bytes())
            symbols, kinds = Symbols(stored["outputs"]), tuple(stored["word_kinds"])
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise unfit(folder, f"it has no readable {FILE_NAME}") from error
        if unknown := [name for name in symbols.names if name not in SYMBOLS.names]:
            raise unfit(folder, f"it writes {unknown[0]!r}, which is unknown")
        if absent := [name for name in SYMBOLS.names if name not in (*symbols.names, *ACTIONS)]:
            raise unfit(folder, f"it never learnt {absent[0]!r}")
        if kinds != KINDS or not symbols.actions:
            raise unfit(folder, "it reads another layout of the history, or knows no action")
        return symbols


def unfit(folder: Path, cause: str) -> ConfigError:
    return ConfigError(
        f"the parser in {folder} does not fit this version ({cause}): rebuild it with `aiutocuoco train`"
    )


# What a parser that is trained now learns.
SYMBOLS = Symbols(
    (
        *("START", "END", "NO_VERB", "AND", "JOIN"),
        *CONTROLS,
        *REASONS,
        *(f"part:{reason}" for reason in REASONS),
        *ACTIONS,
        *REQUESTS,
        *ROLE_ORDER,
        *(f"*{role}" for role in THING_SLOTS),
        *(f"thing:{name}" for name in (*CONTAINED, "fuoco", MIXTURE)),
    )
)
