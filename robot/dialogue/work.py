"""Follows what was handed to the arm, and tells the cook what became of it."""

import math
from collections.abc import Sequence

import firmware_bridge as bridge
from firmware_bridge import Cause, Link, Ticket
from firmware_bridge.script.schedule import is_urgent
from robot.dialogue import phrases
from robot.dialogue.contents import Contents
from robot.dialogue.kitchen import Kitchen
from robot.dialogue.mouth import Mouth
from robot.dialogue.orders import for_the_arm
from robot.dialogue.questions import Draft
from robot.italian.amounts import Amount
from robot.language.commands import Command

REPEAT_SECONDS = 60.0


class Work:
    def __init__(self, link: Link, mouth: Mouth, kitchen: Kitchen) -> None:
        self.contents = Contents(kitchen)
        self.stopped = False
        self._link, self._mouth = link, mouth
        self._open: dict[int, Ticket] = {}
        self._timers: dict[int, tuple[Ticket, float]] = {}  # by batch: its command, and when it rings
        self._interrupted: list[tuple[Ticket, bool]] = []  # and whether it had begun
        self._stranded: list[Ticket] = []  # stopped while behind a timer, and the cook has not been told
        self.last_submitted = self._forgotten = self._excused_batch = 0
        self._finished: tuple[Command, float] | None = None
        self._was_down = False

    @property
    def busy(self) -> bool:
        """What waits behind a timer leaves the arm free."""
        return any(ticket.batch not in self._timers for ticket in self._open.values())

    def unfinished(self) -> list[Command]:
        return [ticket.command.tag for ticket in self._open.values()]

    def next_ring_seconds(self) -> float:
        return min((at for _, at in self._timers.values()), default=math.inf) - self._mouth.clock()

    def planned(self) -> Contents:
        return self.contents.after(t.command for t in self._open.values() if t.batch not in self._timers)

    def submit(self, draft: Draft) -> bool:
        """Says what it will do, in full after a correction, or why it will not. Raises NoMixture."""
        commands, queued = draft.commands, self.busy
        try:
            tickets = self._link.submit(for_the_arm(commands, self.planned()))
        except bridge.BridgeError as error:
            self._mouth.report("refused", commands=list(map(str, commands)), reason=str(error))
            self._mouth.say(self._refusal(error, commands))
            return False
        if not draft.keeps_stop:
            self._stranded = [ticket for ticket in self._stranded if ticket.command.tag not in commands]
            self.release()
        self._open |= {ticket.number: ticket for ticket in tickets}
        self.last_submitted = tickets[-1].number
        briefly = phrases.acknowledge(commands, queued and not is_urgent(tickets[0]))
        self._mouth.say(phrases.read_back(commands, ".") if draft.corrected else briefly)
        return True

    def repeatable(self, at_s: float) -> Command | None:
        if self.busy or self.stopped:
            return None
        return self._finished[0] if self._finished and at_s - self._finished[1] < REPEAT_SECONDS else None

    def release(self) -> None:
        """Ends a stop, and forgets what it interrupted."""
        if self.stopped:  # The arm's word on it may still be on its way.
            self._forgotten = self.last_submitted
        self.stopped, self._interrupted = False, []
        self._give_up(self._stranded)

    def resumable(self) -> Draft | None:
        """What a stop cut off. Whatever was waiting for a timer goes last, and still waits for it."""

        def rings_in(ticket: Ticket) -> int:
            return math.ceil(self._timers.get(ticket.batch, (ticket, 0.0))[1] - self._mouth.clock())

        commands, waited = [], 0
        for ticket, _ in sorted(
            self._interrupted, key=lambda entry: (max(rings_in(entry[0]), 0), entry[0].number)
        ):
            if (seconds := rings_in(ticket)) > waited:
                commands.append(Command("aspettare", "aspetta", duration=Amount(seconds - waited, "s")))
                waited = seconds
            commands.append(ticket.command.tag)
        preface = phrases.HALF_DONE if any(begun for _, begun in self._interrupted) else ""
        return Draft("", tuple(commands), unsure=True, preface=preface) if commands else None

    def follow(self, event: bridge.LinkEvent) -> None:
        report, say = self._mouth.report, self._mouth.say
        match event:
            case bridge.Sent(stamp, ticket):
                report("sent", stamp, command=str(ticket.command.tag))
            case bridge.StopSent(stamp):
                report("sent", stamp, command="stop")
            case bridge.Outcome():
                self._open.pop(event.ticket.number, None)
                self._settle(event)
            case bridge.TimerEnded(stamp, ticket, rang):
                self._timers.pop(ticket.batch, None)
                report("timer", stamp, command=str(ticket.command.tag), rang=rang)
                if rang:
                    self._finished = ticket.command.tag, self._mouth.clock(stamp)
                    self._mouth.chime("timer")
                    say(phrases.timer_rang(ticket.command.tag))
                self._give_up([stranded for stranded in self._stranded if stranded.batch == ticket.batch])
            case bridge.HeatTimedOut(stamp, heater):
                report("arm", stamp, status="heat timed out", heater=heater)
                say(phrases.HEAT_TIMED_OUT)
            case bridge.WiredStop(stamp, engaged):
                report("arm", stamp, status=f"wired stop {'engaged' if engaged else 'released'}")
                say(phrases.WIRED_STOP if engaged else phrases.WIRED_STOP_RELEASED)
                self._start_afresh()
            case bridge.LinkDown(stamp, reason):
                report("arm", stamp, status="down", reason=reason)
                if not self._was_down:
                    say(phrases.LINK_DOWN)
                self._was_down = True
                self._start_afresh()
            case bridge.Restarted(stamp):
                report("arm", stamp, status="restarted")
                say(phrases.RESTARTED)
            case bridge.LinkUp(stamp, arm):
                report("arm", stamp, status="up", name=arm.name)
                if self._was_down:
                    say(phrases.LINK_UP)
                self._was_down = False

    def _give_up(self, tickets: Sequence[Ticket]) -> None:
        """The cook saw the arm stop, but may still count on what was to follow a timer."""
        if tickets:
            self._mouth.say(phrases.given_up(*(ticket.command.tag for ticket in tickets)))
            self._stranded = [ticket for ticket in self._stranded if ticket not in tickets]

    def _start_afresh(self) -> None:
        self.release()
        self._finished = None

    def _settle(self, outcome: bridge.Outcome) -> None:
        ticket, command = outcome.ticket, outcome.ticket.command.tag
        now_s, details = self._mouth.clock(outcome.time), {"command": str(command)}
        self._finished = None
        match outcome:
            case bridge.Done():
                self._mouth.report("done", outcome.time, **details)
                self.contents.record(ticket.command)
                if outcome.timer_started:
                    self._timers[ticket.batch] = ticket, now_s + (ticket.command.duration_seconds or 0)
                else:
                    self._finished = command, now_s
            case bridge.Failed():
                self._mouth.report("failed", outcome.time, **details, reason=outcome.reason.name.lower())
                self._mouth.say(phrases.failed(command, outcome.reason))
            case bridge.Unknown():
                self._mouth.report("unknown", outcome.time, **details, reason=outcome.cause.value)
                self.contents.record(ticket.command, finished=False)
                if outcome.cause is not Cause.CLOSED:
                    self._mouth.say(phrases.unknown_outcome(command))
            case bridge.Cancelled():
                self._mouth.report("cancelled", outcome.time, **details, reason=outcome.cause.value)
                self._cancelled(outcome)

    def _cancelled(self, event: bridge.Cancelled) -> None:
        ticket = event.ticket
        if event.started:
            self.contents.record(ticket.command, finished=False)
        if event.cause in (Cause.STOP, Cause.HELD):
            if ticket.number > self._forgotten:
                self._interrupted.append((ticket, event.started))
                self._stranded += [ticket] if ticket.batch in self._timers else []
            elif ticket.batch in self._timers:
                self._give_up([ticket])
        elif event.cause in (Cause.OVERTAKEN, Cause.EARLIER_FAILED, Cause.TIMER_CUT):
            if ticket.batch != self._excused_batch:
                failed = event.cause is Cause.EARLIER_FAILED
                self._mouth.say(phrases.SKIPPING_THE_REST if failed else phrases.given_up(ticket.command.tag))
            self._excused_batch = ticket.batch

    def _refusal(self, error: bridge.BridgeError, commands: Sequence[Command]) -> str:
        if not isinstance(error, bridge.Refused):
            return phrases.TOO_LONG_FOR_THE_ARM
        if error.cause is Cause.UNSUPPORTED and (arm := self._link.arm):
            able = {action.name.lower() for action in arm.actions}
            return phrases.cannot(next((c for c in commands if c.action not in able), commands[0]).action)
        return phrases.REFUSALS.get(error.cause, phrases.NOT_CONNECTED)
