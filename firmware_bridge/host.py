"""Follows every command and heat setting to its one outcome. No I/O and no threads: see `link.py`."""

import secrets
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count

from . import events as ev
from .channel import Channel, SessionLost
from .codes import Result
from .command import Command
from .errors import Cause, InvalidCommand, Refused
from .heat import HeatSetting
from .messages import Message, Status

QUEUE_LIMIT = 32

_HEAT_FAULTS = {
    Result.UNKNOWN_THING: "the arm has no such heater",
    Result.CANNOT_MEASURE: "it has no thermostat",
    Result.OUT_OF_RANGE: "that is outside its range",
}


@dataclass(slots=True)
class _Flight:
    ticket: ev.Ticket
    percent: int | None = None  # None until the arm has accepted it
    halted_by: Cause = Cause.STOP


class Host:
    """Decides nothing and keeps no time for the kitchen. `Sequencer` adds that for scripts."""

    def __init__(
        self,
        send: Callable[[Message], None],
        emit: Callable[[ev.LinkEvent], None],
        clock: Callable[[], float],
        queue_limit: int = QUEUE_LIMIT,
        nonce: Callable[[], int] = lambda: secrets.randbits(32),
    ) -> None:
        self.arm: ev.ArmInfo | None = None  # None while the link is down
        self.state = ev.ArmState()
        self.held = False
        self._emit, self._clock, self._queue_limit = emit, clock, queue_limit
        self._new_channel: Callable[[], Channel] = lambda: Channel(send, clock, nonce())
        self._channel = self._new_channel()
        self._ticket_numbers, self._batch_numbers = count(1), count(1)
        self._waiting: deque[ev.Ticket] = deque()
        self._flights: dict[int, _Flight] = {}  # by order number: one motion and one instant at most
        self._settings: deque[HeatSetting] = deque()  # the first leaves once the arm has answered it
        self._setting_number: int | None = None  # while that one is on the wire
        self._interrupted: list[ev.Ticket] | None = None  # while a stop awaits its answer
        self._boot: int | None = None
        self._trips = 0

    @property
    def due(self) -> float:
        return self._channel.due

    def idle(self) -> bool:
        return not (self._flights or self._channel.unacknowledged or self._waiting or self._settings)

    def send(self, command: Command) -> ev.Ticket:
        if command.action not in self._willing_arm().own_actions:
            raise Refused(Cause.UNSUPPORTED, command.action.word)
        if len(self._waiting) >= self._queue_limit:
            raise Refused(Cause.QUEUE_FULL, f"at most {self._queue_limit}")
        (ticket,) = self._issue([command])
        self._waiting.append(ticket)
        self._advance()
        return ticket

    def set_heat(self, heater: int, level: int, degrees: int | None = None, *, light: bool = False) -> None:
        if not all(isinstance(number, int) for number in (heater, level, degrees or 0)):
            raise InvalidCommand("a heater, its level and its degrees must be whole numbers")
        if not level and (self.arm is None or self.state.wired_stop):
            return  # the arm has turned it off by itself
        arm = self._willing_arm(while_held=not (level and light))
        setting = HeatSetting((heater,), level, degrees, light) if level else HeatSetting((heater,), 0)
        if fault := setting.fault(arm.heaters):
            asked = f"level {level}" if degrees is None else f"level {level} at {degrees} degrees"
            raise InvalidCommand(f"heater {heater} cannot be set to {asked}: {_HEAT_FAULTS[fault]}")
        if level and len(self._settings) >= QUEUE_LIMIT:
            raise Refused(Cause.QUEUE_FULL, f"at most {QUEUE_LIMIT} heat settings")
        # No switch-off is refused, so a repeated one is left out to keep the queue bounded.
        last = next((each for each in reversed(self._settings) if each.heaters == setting.heaters), None)
        if level or setting != last:
            self._settings.append(setting)
        self._advance()

    def stop(self, cause: Cause = Cause.STOP) -> tuple[ev.Ticket, ...]:
        now = self._clock()
        self._halt(cause)
        if self.arm is None:
            self._emit(ev.Stopped(now, (), confirmed=False))
            return ()
        self._emit(ev.StopSent(now))
        self._drop_lightings(first=0 if self._setting_number is None else 1)
        waiting = self._drop_waiting()
        self._cancel(waiting, cause)
        self._interrupted = (self._interrupted or []) + waiting
        return (*(flight.ticket for flight in self._flights.values()), *waiting)

    def hold(self) -> tuple[ev.Ticket, ...]:
        already, self.held = self.held, True
        return () if already else self.stop(Cause.HELD)

    def wind_down(self) -> None:
        """Halts what runs, so that its outcome is known before `disconnect`."""
        self.held = True
        self._cancel(self._drop_waiting(), Cause.CLOSED)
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
        self._flights = {}
        self._abandon(cause)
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
        self._follow_setting(status)
        self._follow_state(status)
        if self._channel.unacknowledged is None:
            self._finish_stop(confirmed=True)
        self._advance()

    def _willing_arm(self, *, while_held: bool = False) -> ev.ArmInfo:
        if self.arm is None:
            raise Refused(Cause.LINK_DOWN)
        if self.state.wired_stop:
            raise Refused(Cause.WIRED_STOP)
        if self.held and not while_held:
            raise Refused(Cause.HELD)
        return self.arm

    def _issue(self, commands: Iterable[Command]) -> tuple[ev.Ticket, ...]:
        batch = next(self._batch_numbers)
        return tuple(ev.Ticket(next(self._ticket_numbers), batch, command) for command in commands)

    def _advance(self) -> None:
        if self.arm is None or self._channel.unacknowledged:
            return
        if self._settings:
            self._setting_number = self._channel.heat(self._settings[0])
        else:
            self._start_next(self.arm)

    def _start_next(self, arm: ev.ArmInfo) -> None:
        for ticket in self._waiting:
            if not self._flights or ticket.command.action in arm.instant_actions:
                self._waiting.remove(ticket)
                self._dispatch(ticket)
                return

    def _dispatch(self, ticket: ev.Ticket, setting: HeatSetting | None = None) -> None:
        now, command = self._clock(), ticket.command
        number = self._channel.heat(setting, command) if setting else self._channel.order(command)
        self._flights[number] = _Flight(ticket)
        self._emit(ev.Sent(now, ticket))

    def _conclude(self, outcome: ev.Outcome, status: Status) -> None:
        self._emit(outcome)

    def _drop_waiting(self) -> list[ev.Ticket]:
        dropped, self._waiting = list(self._waiting), deque()
        return dropped

    def _drop_lightings(self, first: int) -> None:
        """No heat comes on after a stop. Less heat is still owed."""
        settings = list(self._settings)
        self._settings = deque([*settings[:first], *(each for each in settings[first:] if not each.light)])
        for lighting in (each for each in settings[first:] if each.light):
            self._emit(ev.HeatFailed(self._clock(), lighting.heaters[0], Result.STOPPED))

    def _abandon(self, cause: Cause) -> None:
        """The arm has turned everything off, and nothing asked before may undo that."""
        self._cancel(self._drop_waiting(), cause)
        self._settings.clear()
        self._setting_number = None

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
            self._abandon(Cause.WIRED_STOP)
        if engaged and not status.wired_stop:
            self._emit(ev.WiredStop(self._clock(), engaged=False))
        self._trips = status.trips

    def _follow_flight(self, number: int, flight: _Flight, status: Status) -> None:
        if status.taken < number:
            return
        now, ticket, result = self._clock(), flight.ticket, status.result_of(number)
        if flight.percent is None and result in (Result.RUNNING, Result.DONE, Result.STOPPED):
            flight.percent = 0
            self._emit(ev.Accepted(now, ticket))
        if result is Result.RUNNING:
            if status.percent != flight.percent:
                flight.percent = status.percent
                self._emit(ev.Progress(now, ticket, status.percent))
            return
        del self._flights[number]
        if result is Result.DONE:
            self._conclude(ev.Done(now, ticket), status)
        elif result is None or result is Result.STOPPED:
            self._conclude(ev.Cancelled(now, ticket, flight.halted_by, started=result is not None), status)
            if self._interrupted is not None:
                self._interrupted.insert(0, ticket)
        else:
            self._conclude(ev.Failed(now, ticket, result), status)

    def _follow_setting(self, status: Status) -> None:
        if self._setting_number is None or status.taken < self._setting_number:
            return
        result, self._setting_number = status.result_of(self._setting_number), None
        if result is None and not self._settings[0].light:
            return  # a stop took its place on the wire, so it goes again under a new number
        setting = self._settings.popleft()
        if result is not Result.DONE:
            self._emit(
                ev.HeatFailed(self._clock(), setting.heaters[0], Result.STOPPED if result is None else result)
            )

    def _follow_state(self, status: Status, timers: int = 0) -> None:
        heaters = status.read_heaters()
        for index, (before, after) in enumerate(zip(self.state.heaters, heaters, strict=False)):
            if after.timed_out and not before.timed_out:
                self._emit(ev.HeatTimedOut(self._clock(), index))
        moving = status.motion_result == Result.RUNNING
        self._set_state(ev.ArmState(moving, bool(status.wired_stop), heaters, timers, status.bad_frames))

    def _set_state(self, state: ev.ArmState) -> None:
        changed, self.state = state != self.state, state
        if changed:
            self._emit(ev.StateChanged(self._clock(), state))
