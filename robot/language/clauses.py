"""The kinds of clause that the network writes, and the roles that each may have."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from robot.italian.words import join_words

# The object comes first, since it tells one command of a verb from the next.
SLOT_ORDER = ("object", "quantity", "property", "place", "tool", "manner", "temperature", "duration")
# A command has one timing at most. Each is given with the roles that may follow it.
TIMINGS = {"after": (), "every": ("for",), "half": ("of",), "end": ("of",), "when": (), "next": ()}
COMMAND_ROLES = (*SLOT_ORDER, "by", *TIMINGS)
ROLE_ORDER = ("verb", *COMMAND_ROLES, "for", "of")

_REPLY = ("object", "quantity", "place", "tool", "manner", "temperature", "duration", "after")
# The clauses that are no command.
REQUESTS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("timer", "more", "less"), ("object", "duration")),
    **dict.fromkeys(("cancel", "ask_time", "ask_contents", "ask_added", "ask_heat"), ("object",)),
    **dict.fromkeys(("cancel_all", "ask_abilities", "ask_activity", "ask_sentence"), ()),
    **dict.fromkeys(("instead", "other", "cry", "sleep", "thanks"), ()),
    "release": ("when",),
    "drop": ("verb", "object"),
    "fix": _REPLY,
    "answer": _REPLY,
}


@dataclass
class Pointed:
    """One clause, as the words that were pointed at. The head is an action, a request or "part:"reason."""

    head: str
    verb: str = ""
    values: dict[str, list[list[str]]] = field(default_factory=dict)  # for each role, one or more
    implied: set[str] = field(default_factory=set)
    before: dict[str, Sequence[str]] = field(default_factory=dict)  # for each role, all the words up to it

    def names(self, *roles: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(join_words(v) for role in roles for v in self.values.get(role, ())))

    def name(self, role: str) -> str:
        return next(iter(self.names(role)), "")

    def words(self, role: str) -> list[str]:
        return self.values.get(role, [[]])[0]
