"""Follows every command from the queue to its one outcome. No I/O and no threads: see `link.py`."""

import secrets
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from . import events as ev
from .channel import Channel, SessionLost
from .codes import TIMER_COUNT, Result
from .command import Command
from .errors import Cause, Refused
from .messages import HEATER_LAYOUT, Message, Status
from .schedule import Schedule, is_urgent, undoes

QUEUE_LIMIT = 32
OVERTAKE_GRACE_SECONDS = 3.0  # a short motion may finish; a ten-minute stir may not


@dataclass(slots=True)
class _Flight:
    ticket: ev.Ticket
    timer: int
    percent: int | None = None  # None until the arm has accepted it
    halted_by: Cause = Cause.STOP


class Host:
    def __init__(
        self,
        send: Callable[[Message], None],
        emit: Callable[[ev.Event], None],
        clock: Callable[[], float],
        queue_limit: int = QUEUE_LIMIT,
        nonce: Callable[[], int] = lambda: secrets.randbits(32),
    ) -> None:
        self.arm: ev.ArmInfo | None = None  # None while the link is down
        self.state = ev.ArmState()
        self.held = False
        self._emit, self._clock = emit, clock
        self._new_channel: Callable[[], Channel] = lambda: Channel(send, clock, nonce())
        self._channel = self._new_channel()
        self._schedule = Schedule(queue_limit)
        self._flights: dict[int, _Flight] = {}  # by order number: one motion and one instant at most
        self._timers: dict[int, ev.Ticket] = {}
        self._interrupted: list[ev.Ticket] | None = None  # while a stop awaits its answer
        self._overtake_at: float | None = None
        self._boot: int | None = None
        self._trips = 0

    @property
    def due(self) -> float:
        return self._channel.due

    def idle(self, *, timers: bool = False) -> bool:
        busy = self._flights or self._channel.unacknowledged or self._schedule.ready()
        return not (busy or (timers and self._timers))

    def submit(self, commands: Sequence[Command]) -> tuple[ev.Ticket, ...]:
        if self.arm is None:
            raise Refused(Cause.LINK_DOWN)
        if self.state.wired_stop or self.held:
            raise Refused(Cause.WIRED_STOP if self.state.wired_stop else Cause.HELD)
        for command in commands:
            if command.action not in self.arm.actions:
                raise Refused(Cause.UNSUPPORTED, command.action.name.lower())
        tickets = self._schedule.add(commands) if commands else ()
        self._advance()
        return tickets

    def stop(self, cause: Cause = Cause.STOP) -> tuple[ev.Ticket, ...]:
        now = self._clock()
        self._halt(cause)
        if self.arm is None:
            self._emit(ev.Stopped(now, (), confirmed=False))
            return ()
        self._emit(ev.StopSent(now))
        waiting = self._schedule.drop_all()
        self._cancel(waiting, cause)
        self._interrupted = (self._interrupted or []) + waiting
        return (*(flight.ticket for flight in self._flights.values()), *waiting)

    def wind_down(self) -> None:
        """Halts what runs, so that its outcome is known before `disconnect`."""
        self._cancel(self._schedule.drop_all(), Cause.CLOSED)
        if self._flights:
            self._halt(Cause.CLOSED)

    def disconnect(self, reason: str, cause: Cause = Cause.LINK_DOWN) -> None:
        """Gives up the session and everything in it. The next `tick` starts a new handshake."""
        self._channel.bye()
        self._channel = self._new_channel()
        if self.arm is None:
            return
        self.arm, now = None, self._clock()
        if cause is not Cause.CLOSED:
            self._emit(ev.LinkDown(now, reason))
        for flight in self._flights.values():
            self._emit(ev.Unknown(now, flight.ticket, cause))
        self._cancel(self._schedule.drop_all(), cause)
        for ticket in self._timers.values():
            self._emit(ev.TimerEnded(now, ticket, rang=False))
        self._flights, self._timers = {}, {}
        self._finish_stop(confirmed=False)
        self._set_state(ev.ArmState(wired_stop=self.state.wired_stop))

    def tick(self) -> None:
        try:
            self._advance()
            self._channel.tick()
        except SessionLost as lost:
            self.disconnect(str(lost))

    def receive(self, message: Message) -> None:
        try:
            status = self._channel.receive(message)
        except SessionLost as lost:
            self.disconnect(str(lost))
            return
        if status is None:
            return
        self._follow_link(status)
        self._follow_wired_stop(status)
        for number, flight in list(self._flights.items()):
            self._follow_flight(number, flight, status)
        self._follow_timers(status)
        self._follow_state(status)
        if self._channel.unacknowledged is None:
            self._finish_stop(confirmed=True)
        self._advance()

    def _advance(self) -> None:
        if self.arm is None or self._channel.unacknowledged:
            return
        ready = self._schedule.ready()
        urgent = [ticket for ticket in ready if is_urgent(ticket)]
        if not (urgent and self._flights):
            self._overtake_at = None
            if ready and not self._flights:
                self._dispatch((urgent or ready)[0])
            return
        running = next(iter(self._flights.values())).ticket
        for ticket in urgent:
            if ticket.command.action in self.arm.instant_actions:
                if undoes(running, ticket):
                    self._halt(Cause.OVERTAKEN)
                else:
                    self._dispatch(ticket)
                return
        self._overtake_at = self._overtake_at or self._clock() + OVERTAKE_GRACE_SECONDS
        if self._clock() >= self._overtake_at and not is_urgent(running):
            self._halt(Cause.OVERTAKEN)

    def _dispatch(self, ticket: ev.Ticket) -> None:
        self._schedule.take(ticket)
        # The host picks the timer, so none is reused before its end has been seen.
        used = {*self._timers, *(flight.timer for flight in self._flights.values())}
        timer = next((timer for timer in range(TIMER_COUNT) if timer not in used), TIMER_COUNT)
        now = self._clock()
        self._flights[self._channel.order(ticket.command, timer)] = _Flight(ticket, timer)
        self._emit(ev.Sent(now, ticket))
        if is_urgent(ticket):
            self._cancel(self._schedule.drop_undoing(ticket), Cause.OVERTAKEN)

    def _halt(self, cause: Cause) -> None:
        self._channel.stop()
        for flight in self._flights.values():
            flight.halted_by = cause

    def _cancel(self, tickets: Iterable[ev.Ticket], cause: Cause) -> None:
        for ticket in tickets:
            self._emit(ev.Cancelled(self._clock(), ticket, cause))

    def _finish_stop(self, *, confirmed: bool) -> None:
        if self._interrupted is not None:
            self._emit(ev.Stopped(self._clock(), tuple(self._interrupted), confirmed))
            self._interrupted = None

    def _follow_link(self, status: Status) -> None:
        if self.arm is None and (arm := self._channel.arm):
            if self._boot not in (None, arm.boot):
                self._emit(ev.Restarted(self._clock()))
            self.arm, self._boot, self._trips = arm, arm.boot, status.trips
            self._emit(ev.LinkUp(self._clock(), arm))

    def _follow_wired_stop(self, status: Status) -> None:
        engaged = self.state.wired_stop
        if not engaged and (status.wired_stop or status.trips != self._trips):
            engaged = True
            self._emit(ev.WiredStop(self._clock(), engaged=True))
            self._cancel(self._schedule.drop_all(), Cause.WIRED_STOP)
        if engaged and not status.wired_stop:
            self._emit(ev.WiredStop(self._clock(), engaged=False))
        self._trips = status.trips

    def _follow_flight(self, number: int, flight: _Flight, status: Status) -> None:
        if status.taken < number:
            return
        now, ticket = self._clock(), flight.ticket
        results = {status.motion_number: status.motion_result, status.instant_number: status.instant_result}
        result = results.get(number)  # None: a stop got there first, and the order was never taken
        if flight.percent is None and result in (Result.RUNNING, Result.DONE, Result.STOPPED):
            flight.percent = 0
            self._emit(ev.Accepted(now, ticket))
        if result == Result.RUNNING:
            if status.percent != flight.percent:
                flight.percent = status.percent
                self._emit(ev.Progress(now, ticket, status.percent))
            return
        del self._flights[number]
        timed = result is not None and bool((status.timers_running | status.timers_rung) >> flight.timer & 1)
        if timed:
            self._timers[flight.timer] = ticket
        if result == Result.DONE:
            self._emit(ev.Done(now, ticket, timed))
            if not timed:
                self._schedule.resume(ticket.batch)
        elif result is None or result == Result.STOPPED:
            self._emit(ev.Cancelled(now, ticket, flight.halted_by, started=result is not None))
            self._cancel(self._schedule.drop(ticket.batch), flight.halted_by)
            if self._interrupted is not None:
                self._interrupted.insert(0, ticket)
        else:
            known = Result.STOPPED < result <= max(Result)
            self._emit(ev.Failed(now, ticket, Result(result) if known else Result.FAULT))
            self._cancel(self._schedule.drop(ticket.batch), Cause.EARLIER_FAILED)

    def _follow_timers(self, status: Status) -> None:
        for timer in [timer for timer in self._timers if not status.timers_running >> timer & 1]:
            ticket, rang = self._timers.pop(timer), bool(status.timers_rung >> timer & 1)
            self._emit(ev.TimerEnded(self._clock(), ticket, rang))
            if rang:  # at the back, so that it does not cut into the utterance now under way
                self._schedule.resume(ticket.batch, at_back=True)
            else:
                self._cancel(self._schedule.drop(ticket.batch), Cause.TIMER_CUT)

    def _follow_state(self, status: Status) -> None:
        whole = len(status.heaters) - len(status.heaters) % HEATER_LAYOUT.size
        fields = HEATER_LAYOUT.iter_unpack(status.heaters[:whole])
        heaters = tuple(ev.Heater(level, bool(timed_out), left) for level, timed_out, left in fields)
        for index, (before, after) in enumerate(zip(self.state.heaters, heaters, strict=False)):
            if after.timed_out and not before.timed_out:
                self._emit(ev.HeatTimedOut(self._clock(), index))
        moving, timers = status.motion_result == Result.RUNNING, status.timers_running.bit_count()
        self._set_state(ev.ArmState(moving, bool(status.wired_stop), heaters, timers, status.bad_frames))

    def _set_state(self, state: ev.ArmState) -> None:
        changed, self.state = state != self.state, state
        if changed:
            self._emit(ev.StateChanged(self._clock(), state))
