"""The simulated arm itself, and the board that it runs on. No I/O."""

import math
from collections import deque
from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass

from ..actions import Action
from ..arm.base import Arm, ArmError
from ..arm.protocol import ArmProtocol
from ..codes import MAX_HEATERS, HeaterKind, Result
from ..command import Command
from ..errors import BridgeError
from ..events import HEAT_ACTIONS, HOST_ACTIONS
from ..heat import HeaterSpec

RECORD_LIMIT = 10_000
STOVE = (*[HeaterSpec(HeaterKind.BURNER, 500)] * 4, HeaterSpec(HeaterKind.OVEN, 500))


@dataclass(kw_only=True)
class Simulation(Arm):
    """Does every action in `motion_seconds`, or in its stated duration up to `max_motion_seconds`."""

    name = "simulated arm"
    motion_seconds: float = 1.0
    max_motion_seconds: float = math.inf
    actions: Iterable[Action] = Action
    heaters: Sequence[HeaterSpec] = STOVE
    heat_limit_seconds: int = 3 * 3600
    now: float = 0.0

    def __post_init__(self) -> None:
        if self.motion_seconds < 0 or not 1 <= self.heat_limit_seconds <= 0xFFFF:
            raise BridgeError("the motion time cannot be negative; the heat limit is 1 to 65535 s")
        if len(self.heaters) > MAX_HEATERS:
            raise BridgeError(f"an arm has at most {MAX_HEATERS} heaters")
        self.actions = frozenset(self.actions)
        self.heaters = self.heaters if self.actions & HEAT_ACTIONS else ()
        self.levels = [0] * len(self.heaters)
        self.motion_ends_at = math.inf

    def own_actions(self) -> frozenset[Action]:
        return frozenset(self.actions) - HOST_ACTIONS

    def instant_actions(self) -> frozenset[Action]:
        return self.own_actions() & {Action.ACCENDERE, Action.SPEGNERE}

    def steps(self, command: Command) -> Generator[int, None, None]:
        if command.action not in self.instant_actions():
            seconds = min(command.duration_seconds or self.motion_seconds, self.max_motion_seconds)
            started_at, self.motion_ends_at = self.now, self.now + seconds
            while self.now < self.motion_ends_at:
                yield int(100 * (self.now - started_at) / seconds)

    def halt(self) -> None:
        self.motion_ends_at = math.inf

    def set_heat(self, heater: int, level: int, degrees: int | None) -> None:
        self.levels[heater] = level


class SimulatedBoard:
    """What a test sees of the simulated arm, and can do to it."""

    def __init__(self, simulation: Simulation) -> None:
        self.failures: dict[Action, Result] = {}  # put an action here to have it fail
        self._ran: deque[Command] = deque(maxlen=RECORD_LIMIT)
        self._simulation = simulation
        self._protocol = ArmProtocol(simulation, announce=self._record)

    @property
    def ran(self) -> list[Command]:
        """The commands that it began, as decoded from the wire: the last RECORD_LIMIT, oldest first."""
        return list(self._ran.copy())

    @property
    def moving(self) -> bool:
        return self._protocol.moving

    @property
    def heat_on(self) -> bool:
        return any(self._simulation.levels)

    def reset(self) -> None:
        """Restarts the board. The wired stop stays latched."""
        latched, self._protocol = (
            self._protocol.wired_stop,
            ArmProtocol(self._simulation, announce=self._record),
        )
        self._protocol.wired_stop = latched

    def trip_wired_stop(self) -> None:
        self._protocol.trip()

    def rearm(self) -> None:
        self._protocol.rearm()

    def _record(self, command: Command) -> None:
        self._ran.append(command)
        if failure := self.failures.get(command.action):
            raise ArmError(failure)
