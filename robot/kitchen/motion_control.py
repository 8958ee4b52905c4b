"""Gives the arm one motion at a time: the first in the queue, or one that takes something off the heat."""

from collections.abc import Callable
from dataclasses import replace

from firmware_bridge import Cause
from robot.italian.nouns import same_name
from robot.kitchen.agenda import Agenda
from robot.kitchen.contents import named_things
from robot.kitchen.heat_control import HeatControl
from robot.kitchen.news import ArmOrder, Halt, News, Send, Starting
from robot.kitchen.steps import Move, Plan

NOTICE_SECONDS = 3.0  # between announcing a planned motion and starting it
OVERTAKE_GRACE_SECONDS = 3.0  # a short motion may finish; a ten-minute stir may not


class MotionControl:
    def __init__(
        self,
        agenda: Agenda,
        heat: HeatControl,
        emit: Callable[[ArmOrder | News], None],
        give_up: Callable[[Plan, Cause], None],
    ) -> None:
        self.moving: list[Move] = []  # sent, and with no outcome yet
        self._agenda, self._heat, self._emit, self._give_up = agenda, heat, emit, give_up
        self._overtake_s: float | None = None

    def start_one(self, now_s: float, has_come: Callable[[float], bool]) -> bool:
        """Whether it sent a motion, or halted one to make way."""
        queue = [(plan, plan.steps[0]) for plan in self._agenda.queue()]
        ready = [(plan, step) for plan, step in queue if isinstance(step, Move) and step not in self.moving]
        running = next((move for move in self.moving if not move.instant), None)
        urgent = [(plan, move) for plan, move in ready if move.instant or self._overtakes(plan, move)]
        if not (urgent and running):
            self._overtake_s = None
        for _, move in urgent or ready[:1]:
            if running and not move.instant:
                return bool(urgent) and self._make_way(running, now_s, has_come)
            if move.notice:
                move.notice, move.not_before_s = False, now_s + NOTICE_SECONDS
                self._emit(Starting(move))
            if has_come(move.not_before_s) and not self._heat.is_unconfirmed(move.utterance):
                move.begun, move.not_before_s = True, now_s
                self.moving.append(move)
                self._emit(Send(replace(move.command, tag=move)))
                if move.at:
                    self._heat.stove.work_at(move.at)
                return True
        return False

    def _overtakes(self, plan: Plan, move: Move) -> bool:
        """Not an order about the same thing, which could put it back."""
        waiting = [other for other in self._agenda.moves_ahead(plan) if not other.begun]
        ahead = [name for other in waiting for name in named_things(other.command)]
        return move.urgent and not any(same_name(a.name, b) for a in move.command.objects for b in ahead)

    def _make_way(self, running: Move, now_s: float, has_come: Callable[[float], bool]) -> bool:
        self._overtake_s = self._overtake_s or now_s + OVERTAKE_GRACE_SECONDS
        plan = self._agenda.plan_of(running)
        if running.urgent or not plan or plan.suspended or not has_come(self._overtake_s):
            return False
        self._emit(Halt())
        self._give_up(plan, Cause.OVERTAKEN)
        return True
