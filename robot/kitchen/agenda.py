"""All that is not done yet: the queue, timers, cooking times, delays, repeats and conditions.

Whatever cuts a plan short leaves its promises of less heat behind, at their time or sooner.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from robot.kitchen.heaters import Heater
from robot.kitchen.steps import (
    Cue,
    Heat,
    Mark,
    Move,
    Plan,
    Step,
    Wait,
    acts,
    is_gate,
    is_promise,
    lowers,
    raises,
)

MAX_STEPS = 64
LOWERING_RESERVE = 16  # a full agenda must not refuse "spegni fra dieci minuti"
LAPSE_SECONDS = 2 * 3600  # of what waits for the cook's word
MAX_WAIT_SECONDS = 72 * 3600


class Agenda:
    def __init__(self) -> None:
        self.plans: list[Plan] = []  # the arm takes those that are ready in this order

    def steps(self) -> Iterator[Step]:
        return (step for plan in self.plans for step in plan.steps)

    def plan_of(self, step: Step) -> Plan | None:
        return next((plan for plan in self.plans if step in plan.steps), None)

    def has_room(self, steps: Sequence[Step]) -> bool:
        limit = MAX_STEPS + (LOWERING_RESERVE if any(map(lowers, steps)) and not any(map(acts, steps)) else 0)
        return len(steps) + sum(len(plan.steps) for plan in self.plans) <= limit

    def queue(self) -> list[Plan]:
        """Those that wait only for the arm."""
        return [plan for plan in self.plans if not (plan.suspended or plan.waiting)]

    def moves_ahead(self, plan: Plan) -> list[Move]:
        queue = self.queue()
        return [s for ahead in queue[: queue.index(plan)] for s in ahead.steps if isinstance(s, Move)]

    def suspended(self) -> list[Plan]:
        return [plan for plan in self.plans if plan.suspended]

    def times(self) -> list[Wait]:
        """The timers, waits and cooking times that are running, the first to end first."""
        running = [s for s in self.steps() if isinstance(s, Wait) and s.rings and s.ends_s is not None]
        return sorted(running, key=lambda wait: wait.ends_s or 0)

    def heaters_in_use(self) -> set[Heater]:
        return {heater for step in self.steps() if isinstance(step, Heat) for heater in step.heaters}

    def will_light(self, heater: Heater) -> bool:
        return any(isinstance(s, Heat) and s.change.lights and heater in s.heaters for s in self.steps())

    def will_switch_off(self, heater: Heater) -> bool:
        """At a known time."""
        return any(wait.heater is heater for wait in self.times()) or any(
            isinstance(s, Heat)
            and heater in s.heaters
            and s.promised_s
            and not s.change.applied(heater, heater.setting)
            for s in self.steps()
        )

    def add(self, plan: Plan, now_s: float) -> None:
        self.plans.append(plan)
        self.reckon(plan, now_s)

    def to_the_back(self, plan: Plan) -> None:
        self.plans.remove(plan)
        self.plans.append(plan)

    def pop(self, plan: Plan, now_s: float) -> tuple[Step, ...]:
        """Its first step is done. Gives the steps of a repeat that has lapsed without the cook's bound."""
        plan.steps.pop(0).done = True
        repeat = plan.repeat
        if not plan.steps and repeat:
            repeat.next_s += repeat.every_seconds * (1 + (now_s - repeat.next_s) // repeat.every_seconds)
            if repeat.next_s <= repeat.until_s:
                delay = Wait(kind="delay", seconds=repeat.every_seconds, ends_s=repeat.next_s)
                plan.steps = [
                    replace(delay, utterance=repeat.steps[0].utterance),
                    *map(replace, repeat.steps),
                ]
        if plan.steps:
            return ()
        self.plans.remove(plan)
        return repeat.steps if repeat and not repeat.bounded else ()

    def hand_over(self, old: Wait, new: Wait, now_s: float) -> None:
        """A new cooking time for the same food replaces the old, and what was to follow now follows it."""
        new.ends_s = now_s + new.seconds
        for plan in list(self.plans):
            marks = [step for step in plan.steps if isinstance(step, Mark) and step.wait is old]
            for mark in marks:
                mark.wait = new
            if marks or old in plan.steps:
                self.rewrite(plan, [Mark(wait=new) if step is old else step for step in plan.steps], now_s)

    def reckon(self, plan: Plan, now_s: float) -> None:
        """Fixes when its less heat is due, so that no later order can hold it up."""
        ahead = self.plans[: self.plans.index(plan)]
        free_s = now_s + sum(_motion_seconds(p, now_s) for p in ahead if not (p.suspended or p.waiting))
        at_s = now_s
        for step in plan.steps:
            match step:
                case Move():
                    at_s = max(at_s, free_s) + _seconds_left(step, now_s)
                case Wait(ends_s=None):
                    at_s = max(at_s, free_s if step.takes_turn else at_s) + step.seconds
                case Wait():
                    at_s = step.ends_s or at_s
                case Mark():
                    at_s = math.inf if step.at_s is None else max(at_s, step.at_s)
                case Cue():
                    at_s = math.inf
                case Heat() if lowers(step):
                    step.promised_s = None if math.isinf(at_s) or plan.suspended else at_s

    def move_end(self, wait: Wait, by_seconds: float, now_s: float) -> None:
        wait.seconds += by_seconds
        wait.ends_s = None if wait.ends_s is None else wait.ends_s + by_seconds
        for plan in self.plans:
            if any(step is wait or (isinstance(step, Mark) and step.wait is wait) for step in plan.steps):
                self.reckon(plan, now_s)

    def suspend(self, plan: Plan, now_s: float) -> list[Step]:
        """Gives the steps that now wait for "riprendi". Its running time and its promises go on."""
        head = plan.steps[0]
        held = [step for step in plan.steps if acts(step)]
        if plan.suspended or not (
            held or (isinstance(head, Wait) and head.kind == "wait" and not plan.waiting)
        ):
            return []
        if going_on := _going_on(plan.steps):
            self.add(Plan(going_on, plan.later), now_s)
        # Heat that is lit on resuming must go off again, so what follows a lighting stays here too.
        first_raise = next((i for i, step in enumerate(plan.steps) if raises(step)), len(plan.steps))
        plan.steps = [step for i, step in enumerate(plan.steps) if i > first_raise or not lowers(step)]
        if _is_ringing(head):
            assert isinstance(head, Wait)
            plan.steps[0], plan.later = Mark(wait=head, utterance=head.utterance, index=head.index), True
        plan.suspended_s = now_s
        self.reckon(plan, now_s)
        return held

    def cut(self, plan: Plan, now_s: float, start: int = 0) -> list[Step]:
        """Gives up the plan from that step on, and gives the steps that will not be done."""
        tail = plan.steps[start:]
        going_on = [] if plan.suspended else _going_on(tail)
        plan.repeat = None
        self.rewrite(plan, [*plan.steps[:start], *going_on], now_s)
        return [step for step in tail if acts(step)]

    def rewrite(self, plan: Plan, steps: Sequence[Step], now_s: float) -> None:
        """No promise is kept but those in `steps`. What would wait with nothing to follow goes too."""
        kept = list(steps)
        while kept and is_gate(kept[-1]) and not (isinstance(kept[-1], Wait) and kept[-1].rings):
            kept.pop()
        for step in plan.steps:
            if isinstance(step, Wait) and step not in kept:
                step.dropped = True
        plan.steps = kept
        if kept:
            self.reckon(plan, now_s)
        else:
            self.plans.remove(plan)


def _is_ringing(step: Step) -> bool:
    return isinstance(step, Wait) and step.rings and step.ends_s is not None


def _going_on(steps: Sequence[Step]) -> list[Step]:
    """A time that is running, and the promises with the times before them. Motions now take no time."""
    last = max((i for i, step in enumerate(steps) if is_promise(step) or _is_ringing(step)), default=-1)
    kept: list[Step] = []
    for step in steps[: last + 1]:
        if _is_ringing(step):
            kept.append(step)
        elif isinstance(step, Wait) and not is_promise(step):
            kept.append(replace(step, kind="delay", heater=None, takes_turn=False))
        elif not acts(step):
            kept.append(replace(step, ordered_s=-math.inf))  # so that it is announced
    return kept


def _seconds_left(move: Move, now_s: float) -> float:
    """Of a motion with no duration nothing is known, so it counts for nothing."""
    return max((move.command.duration_seconds or 0) - (now_s - move.not_before_s if move.begun else 0), 0)


def _motion_seconds(plan: Plan, now_s: float) -> float:
    """Until it leaves the arm free."""
    first_gate = next((i for i, step in enumerate(plan.steps) if is_gate(step)), None)
    return sum(_seconds_left(step, now_s) for step in plan.steps[:first_gate] if isinstance(step, Move))
