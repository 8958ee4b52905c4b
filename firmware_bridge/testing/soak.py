"""Many commands over a bad wire, with restarts; the host's reports are audited against what the C ran."""

import random
from collections import Counter, deque
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from .. import events as ev
from ..actions import Action
from ..codes import MAX_HEATERS, Result
from ..command import Command, Quantity, Thing
from ..errors import Refused
from ..script.schedule import UNDONE_BY
from .bench import Bench

_MOTIONS = (Action.PRENDERE, Action.AGGIUNGERE, Action.TAGLIARE, Action.METTERE)
_ACTIONS = (*_MOTIONS * 6, Action.ACCENDERE, Action.CUOCERE, *UNDONE_BY)
_AUDITED_HEATER = MAX_HEATERS - 1  # its thermostat goes high enough for the degrees to be a serial number


@dataclass(frozen=True, slots=True)
class SoakReport:
    faults: Counter[str]  # all zero if the promises held
    counts: Counter[str]


@dataclass(slots=True)
class _Entry:
    action: Action
    batch: int
    timed: bool
    sent: bool = False
    orphaned: bool = False  # its host was killed first, so nobody was left to tell
    outcomes: list[str] = field(default_factory=list)


def soak(library: Path, commands: int, *, damage_rate: float = 0.05, seed: int = 0) -> SoakReport:
    """Runs until that many commands have been written to the wire."""
    return _Soak(library, damage_rate, seed).run(commands)


class _Soak:
    def __init__(self, library: Path, damage_rate: float, seed: int) -> None:
        self._random, self._damage_rate = random.Random(seed), damage_rate
        self._entries: dict[int, _Entry] = {}  # by serial number, which travels as the amount
        self._open: set[int] = set()
        self._sessions_of_settings: dict[int, int] = {}  # by serial number
        self._stopped_lightings: Counter[int] = Counter()  # by session
        self._counts: Counter[str] = Counter()
        self._history = {to_arm: deque[bytes](maxlen=50) for to_arm in (False, True)}
        self._bench = Bench(library, self._note, seed)
        self._bench.damage = self._damage

    def run(self, commands: int) -> SoakReport:
        bench = self._bench
        for _ in range(commands * 100):
            if self._counts["sent"] >= commands:
                break
            if len(self._open) < 4:
                self._submit()
            if self._random.random() < 0.02:
                self._set_heat()
            self._disturb()
            bench.step()
        self._damage_rate = 0
        bench.run(seconds=20)
        return SoakReport(self._audit(), self._counts)

    def _submit(self) -> None:
        first = len(self._entries) + 1
        batch = [self._command(first + index) for index in range(self._random.randint(1, 3))]
        try:
            self._entries |= {c.tag: _Entry(c.action, first, bool(c.duration_seconds)) for c in batch}
            self._bench.host.submit(batch)
            self._open.update(command.tag for command in batch)
        except Refused:
            for command in batch:
                del self._entries[command.tag]

    def _set_heat(self) -> None:
        serial = len(self._sessions_of_settings) + 1
        with suppress(Refused):
            self._bench.host.set_heat(_AUDITED_HEATER, 1, serial, light=True)
            self._sessions_of_settings[serial] = self._counts["sessions"]

    def _command(self, serial: int) -> Command:
        action = self._random.choice(_ACTIONS)
        return Command(
            action,
            (Thing("uova" if action in _MOTIONS else "fuoco"),),
            quantity=Quantity(serial),
            manner="male" if self._random.random() < 0.01 else "",  # which the bench board fails
            duration_seconds=1 if action is Action.CUOCERE and self._random.random() < 0.2 else None,
            tag=serial,
        )

    def _disturb(self) -> None:
        roll = self._random.random()
        if roll < 0.0005:
            self._counts["arm restarts"] += 1
            self._bench.restart_arm()
        elif roll < 0.001:
            self._counts["host restarts"] += 1
            for serial in self._open:
                self._entries[serial].orphaned = True
            self._open.clear()
            self._bench.restart_host()
        elif roll < 0.003:
            self._counts["stops"] += 1
            self._bench.host.stop()

    def _damage(self, frame: bytes, to_arm: bool) -> bytes:
        self._counts["frames"] += 1
        self._history[to_arm].append(frame)
        if self._random.random() >= self._damage_rate:
            return frame
        self._counts["frames damaged"] += 1
        at = self._random.randrange(len(frame))
        dropped, cut, doubled = b"", frame[:at], frame * 2
        corrupted = frame[:at] + bytes([frame[at] ^ self._random.randint(1, 255)]) + frame[at + 1 :]
        doubled_late = frame + self._random.choice(self._history[to_arm])
        return self._random.choice((dropped, cut, corrupted, doubled, doubled_late))

    def _note(self, event: ev.LinkEvent) -> None:
        if isinstance(event, ev.LinkUp):
            self._counts["sessions"] += 1
        elif isinstance(event, ev.HeatFailed) and event.reason is Result.STOPPED:
            self._stopped_lightings[self._counts["sessions"]] += 1
        elif isinstance(event, ev.Sent):
            self._counts["sent"] += 1
            self._entries[event.ticket.command.tag].sent = True
        elif isinstance(event, ev.Outcome):
            name = type(event).__name__.lower()
            if isinstance(event, ev.Cancelled) and event.started:
                name = "halted"
            self._counts[name] += 1
            self._entries[event.ticket.command.tag].outcomes.append(name)
            self._open.discard(event.ticket.command.tag)

    def _audit(self) -> Counter[str]:
        started, entries = self._bench.started, self._entries
        ran = set(started)
        self._counts["ran"] = len(ran)
        faults = Counter({"ran twice": len(started) - len(ran), "out of order": self._out_of_order()})
        for serial, entry in entries.items():
            self._counts["orphaned"] += entry.orphaned
            faults["unreported"] += not entry.outcomes and not entry.orphaned
            faults["reported twice"] += len(entry.outcomes) > 1
            claims_run = bool({"done", "failed", "halted"} & {*entry.outcomes})
            claims_not_run = "cancelled" in entry.outcomes or not entry.sent
            faults["misreported"] += claims_not_run if serial in ran else claims_run
            if serial in ran and serial > entry.batch:
                faults["ran after a failure"] += entries[serial - 1].outcomes != ["done"]
        faults.update(self._audit_heat())
        return faults

    def _audit_heat(self) -> dict[str, int]:
        """A stop may cost a lighting, which is reported. The end of a session costs all that are waiting."""
        sessions = self._sessions_of_settings
        applied = [
            serial for heater, level, serial in self._bench.heated if heater == _AUDITED_HEATER and level
        ]
        self._counts["heat settings"] = len(applied)
        pairs = list(pairwise([0, *applied]))
        skipped = Counter(
            sessions[serial]
            for before, after in pairs
            for serial in range(before + 1, after)
            if sessions[serial] == sessions[after]
        )
        return {
            "heat set twice or out of order": sum(after <= before for before, after in pairs),
            "heat setting lost": (skipped - self._stopped_lightings).total(),
        }

    def _out_of_order(self) -> int:
        """Only an urgent command may pass an earlier one, unless that one waited for a timer."""
        entries, faults = self._entries, 0
        latest_in_batch: dict[int, int] = {}
        latest_undone: dict[Action, int] = {}
        for serial in self._bench.started:
            entry = entries[serial]
            faults += serial < latest_in_batch.get(entry.batch, 0) or serial < latest_undone.get(
                entry.action, 0
            )
            latest_in_batch[entry.batch] = serial
            for action in UNDONE_BY.get(entry.action, ()):
                latest_undone[action] = max(serial, latest_undone.get(action, 0))
        ordinary = [
            serial
            for serial in self._bench.started
            if entries[serial].action not in UNDONE_BY
            and not any(entries[earlier].timed for earlier in range(entries[serial].batch, serial))
        ]
        return faults + sum(first > second for first, second in pairwise(ordinary))
