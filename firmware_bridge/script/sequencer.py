"""A Host that also runs whole utterances: in order, around their timers, the urgent ones first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from .. import events as ev
from ..actions import Action
from ..codes import Result
from ..command import Command
from ..errors import Cause, Refused
from ..heat import HeatSetting
from ..host import Host
from ..messages import Status
from .schedule import Schedule, is_urgent, undoes
from .stove import Stove

OVERTAKE_GRACE_SECONDS = 3.0  # a short motion may finish; a ten-minute stir may not
MAX_TIMERS = 32


@dataclass(frozen=True, slots=True)
class _Timer:
    """Runs by the arm's clock, as the heat limit does. A simulated arm's may be fast."""

    ticket: ev.Ticket
    heater: int | None
    started_ms: int

    def is_over(self, clock_ms: int) -> bool:
        return (clock_ms - self.started_ms) % 2**32 >= (self.ticket.command.duration_seconds or 0) * 1000


class Sequencer(Host):
    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self._schedule, self._stove = Schedule(self._queue_limit), Stove()
        self._timers: list[_Timer] = []
        self._timed: dict[int, int | None] = {}  # by ticket on the wire: the heater of the timer it starts
        self._overtake_at: float | None = None

    def idle(self, *, timers: bool = False) -> bool:
        return super().idle() and not (self._schedule.ready() or (timers and self._timers))

    def submit(self, commands: Sequence[Command]) -> tuple[ev.Ticket, ...]:
        arm = self._willing_arm()
        for command in commands:
            if command.action not in arm.actions:
                raise Refused(Cause.UNSUPPORTED, command.action.word)
        tickets = self._issue(commands)
        if tickets:
            self._schedule.add(tickets)
        self._advance()
        return tickets

    def _start_next(self, arm: ev.ArmInfo) -> None:
        super()._start_next(arm)
        while not self._channel.unacknowledged and (ticket := self._whose_turn(arm)):
            self._schedule.take(ticket)
            self._start(ticket, self._settle(ticket, arm))

    def _settle(self, ticket: ev.Ticket, arm: ev.ArmInfo) -> HeatSetting | Result | None:
        return self._stove.settle(ticket.command, arm, self.state.heaters)

    def _whose_turn(self, arm: ev.ArmInfo) -> ev.Ticket | None:
        """Halts the running motion if an urgent command has waited long enough for it."""
        ready = self._schedule.ready()
        urgent = [ticket for ticket in ready if is_urgent(ticket)]
        if not (urgent and self._flights):
            self._overtake_at = None
            return (urgent or ready)[0] if ready and not self._flights else None
        running = next(iter(self._flights.values())).ticket
        for ticket in urgent:
            if ticket.command.action in arm.instant_actions or self._settle(ticket, arm) is not None:
                if not undoes(running, ticket):
                    return ticket
                self._overtake_at = self._clock()
        if self._overtake_at is None:
            self._overtake_at = self._clock() + OVERTAKE_GRACE_SECONDS
        if self._clock() >= self._overtake_at and not is_urgent(running):
            self._halt(Cause.OVERTAKEN)
        return None

    def _start(self, ticket: ev.Ticket, setting: HeatSetting | Result | None) -> None:
        waits = ticket.command.action is Action.ASPETTARE
        if isinstance(setting, HeatSetting) and ticket.command.duration_seconds and (waits or setting.light):
            if len(self._timers) < MAX_TIMERS:
                self._timed[ticket.number] = None if waits else setting.heaters[0]
            else:
                setting = Result.NO_TIMER_FREE
        if isinstance(setting, Result):
            self._emit(ev.Failed(self._clock(), ticket, setting))
            self._cancel(self._schedule.drop(ticket.batch), Cause.EARLIER_FAILED)
        else:
            self._dispatch(ticket, setting)
        if is_urgent(ticket):
            self._cancel(self._schedule.drop_undoing(ticket), Cause.OVERTAKEN)

    def _conclude(self, outcome: ev.Outcome, status: Status) -> None:
        ticket = outcome.ticket
        timed, heater = ticket.number in self._timed, self._timed.pop(ticket.number, None)
        if not isinstance(outcome, ev.Done):
            self._emit(outcome)
            cause = outcome.cause if isinstance(outcome, ev.Cancelled) else Cause.EARLIER_FAILED
            self._cancel(self._schedule.drop(ticket.batch), cause)
        elif timed:
            self._timers.append(_Timer(ticket, heater, status.clock_ms))
            self._emit(replace(outcome, timer_started=True))
        else:
            self._emit(outcome)
            self._schedule.resume(ticket.batch)

    def _drop_waiting(self) -> list[ev.Ticket]:
        return super()._drop_waiting() + self._schedule.drop_all()

    def _abandon(self, cause: Cause) -> None:
        super()._abandon(cause)
        if self.arm is None:
            self._timed.clear()
        for timer in list(self._timers):
            self._end(timer, rang=False)

    def _follow_state(self, status: Status, timers: int = 0) -> None:
        # Not while an order is on the wire: it may be a new cooking time for the same heater.
        if self._timers and not (self._channel.unacknowledged or self._settings):
            self._follow_timers(status)
        super()._follow_state(status, len(self._timers))

    def _follow_timers(self, status: Status) -> None:
        lit = {number for number, heater in enumerate(status.read_heaters()) if heater.level}
        needed = {timer.heater for timer in self._timers if not timer.is_over(status.clock_ms)}
        for timer in list(self._timers):
            over = timer.is_over(status.clock_ms)
            if over and timer.heater is not None and timer.heater in lit - needed:
                self._settings.append(HeatSetting((timer.heater,), 0))  # it rings once that is done
            elif over or timer.heater not in {None, *lit}:
                self._end(timer, rang=over)

    def _end(self, timer: _Timer, *, rang: bool) -> None:
        self._timers.remove(timer)
        self._emit(ev.TimerEnded(self._clock(), timer.ticket, rang))
        if rang:  # at the back, so that it does not cut into the utterance now under way
            self._schedule.resume(timer.ticket.batch, at_back=True)
        else:
            self._cancel(self._schedule.drop(timer.ticket.batch), Cause.TIMER_CUT)
