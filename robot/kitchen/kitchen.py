"""Carries out the agenda: starts each step when its turn comes, and follows the arm's word on it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import firmware_bridge as bridge
from firmware_bridge import Cause, Result
from firmware_bridge.actions import Effect
from robot.config import KitchenConfig
from robot.italian.nouns import same_name
from robot.kitchen.agenda import LAPSE_SECONDS, Agenda
from robot.kitchen.contents import MOVES_FOOD, Contents, named_things
from robot.kitchen.heat_control import OFF, HeatControl
from robot.kitchen.heaters import Heater
from robot.kitchen.inventory import Inventory
from robot.kitchen.motion_control import MotionControl
from robot.kitchen.news import ArmOrder, GivenUp, Halt, News, Overdue, Progressed, Send, Starting, TimeEnded
from robot.kitchen.steps import Cue, Heat, Mark, Move, Plan, Step, Wait, acts, lowers, raises

OVERRUN_SECONDS = 120.0  # how long less heat waits for motions that take longer than was reckoned
_FRESH_SECONDS = 20.0  # since it was ordered and acknowledged, so heat needs no second word


class Kitchen:
    """Set `now_s`, change something, and call `advance`. Call it again by `due_s`."""

    def __init__(self, config: KitchenConfig, emit: Callable[[ArmOrder | News], None]) -> None:
        self.now_s, self.due_s = 0.0, math.inf
        self.inventory = Inventory(config)
        self.contents = Contents(self.inventory)
        self.agenda = Agenda()
        self.heat = HeatControl(config.heaters, emit, self._went_off, self._heat_failed)
        self.stove = self.heat.stove
        self.arm: bridge.ArmInfo | None = None
        self.obstacle: Cause | None = Cause.LINK_DOWN  # why the arm takes no orders
        self.finished: tuple[Step, float] | None = None  # the last step, if it went well, and when
        self.last_rung: Wait | None = None
        self._emit = emit
        self._motions = MotionControl(self.agenda, self.heat, emit, self.give_up)
        self.moving = self._motions.moving

    @property
    def busy(self) -> bool:
        return bool(self.moving or self.agenda.queue())

    def planned_contents(self) -> Contents:
        """As they will be once the queue is done."""
        steps = (step for plan in self.agenda.queue() for step in plan.steps)
        return self.contents.after(s.command for s in steps if isinstance(s, Move | Heat) and s.command)

    def advance(self) -> None:
        while True:
            self.due_s = math.inf
            self.heat.watch(self._has_come, self.agenda.will_switch_off)
            # Times first, so that a repeat ends with the cooking time that it coincides with.
            plans = sorted(self.agenda.plans, key=lambda plan: not plan.waiting)
            if not (
                any(map(self._go_on, plans)) or any(map(self._keep_promise, plans)) or self._start_a_motion()
            ):
                return

    def suspend(self) -> None:
        """For a stop, which is sent by whoever heard it."""
        for plan in list(self.agenda.plans):
            self._cancelled(self.agenda.suspend(plan, self.now_s), Cause.STOP)
        self.finished = None

    def resume(self) -> None:
        for plan in self.agenda.suspended():
            plan.suspended_s = None
            for step in plan.steps:
                step.begun, step.ordered_s = False, self.now_s
            self.agenda.reckon(plan, self.now_s)

    def forget_suspended(self) -> None:
        """The cook goes on with something else. What still waits for its time can yet be resumed."""
        for plan in self.agenda.suspended():
            if not (plan.waiting or plan.repeat):
                self.give_up(plan, aloud=plan.later)

    def give_up(self, plan: Plan, cause: Cause | None = None, start: int = 0, aloud: bool = True) -> None:
        told = plan.suspended
        lost = self.agenda.cut(plan, self.now_s, start)
        self._cancelled([] if told else lost, cause)
        if lost and aloud:
            self._emit(GivenUp(tuple(lost), cause))

    def take_back(self, plan: Plan, steps: Sequence[Step], instead: Sequence[Step] = ()) -> None:
        """The cook's own change, so no promise among these is kept. A motion that is running halts."""
        if any(step in self.moving for step in steps):
            self._emit(Halt())
        self._cancelled([] if plan.suspended else [s for s in steps if not isinstance(s, Wait)], None)
        for wait in self.agenda.times():
            if wait in steps:
                self._emit(TimeEnded(wait, rang=False))
        self.agenda.rewrite(plan, [*(step for step in plan.steps if step not in steps), *instead], self.now_s)

    def release(self, plan: Plan) -> None:
        """The cook has given the word that it waited for."""
        for step in plan.steps:
            step.ordered_s = self.now_s
        plan.suspended_s = None
        self._pass_gate(plan, notice=False)

    def hold_again(self, plan: Plan, cue: Cue) -> None:
        """The word was not meant. A motion that had begun halts, and is held with the rest."""
        if plan in self.agenda.plans:
            if plan.steps[0] in self.moving:
                self._emit(Halt())
                plan.steps[0] = replace(plan.steps[0])
            self.agenda.rewrite(plan, [cue, *plan.steps], self.now_s)

    def switch_off(self, heater: Heater, utterance: int = 0) -> None:
        """With an utterance it is the cook's order, which earlier ones must not undo."""
        self._apply(
            Heat(heaters=(heater,), change=OFF, ordered_s=self.now_s, utterance=utterance, at_once=True)
        )

    def cancel_time(self, wait: Wait) -> None:
        """What was to follow is given up, but for its less heat, which keeps its time."""
        plan = self.agenda.plan_of(wait)
        assert plan
        self._emit(TimeEnded(wait, rang=False))
        plan.steps[0], wait.dropped = replace(wait, kind="delay", heater=None), True
        self.give_up(plan, Cause.TIMER_CUT)

    def follow(self, event: bridge.LinkEvent) -> None:
        match event:
            case bridge.Outcome() if event.ticket.command.tag in self.moving:
                self._settle(event.ticket.command.tag, event)
            case bridge.StateChanged(_, state):
                self.heat.observe(state)
            case bridge.HeatFailed(_, heater, reason):
                self.heat.refused(heater, reason)
            case bridge.LinkUp(_, arm):
                self.arm, self.obstacle = arm, None
                self.heat.declare(arm.heaters)
            case bridge.WiredStop(engaged=False) if self.arm:
                self.obstacle = None
            case bridge.WiredStop(engaged=True):
                self._all_off(Cause.WIRED_STOP)
            case bridge.LinkDown():
                self.arm = None
                self._all_off(Cause.LINK_DOWN)

    def refused(self, order: ArmOrder, cause: Cause) -> None:
        """The link did not take it, for a cause that is still on its way here."""
        if isinstance(order, Send):
            move = order.command.tag
            self._settle(move, bridge.Cancelled(0, bridge.Ticket(0, 0, order.command), cause))
        elif not isinstance(order, Halt):
            self.heat.refused(order.heater, Result.STOPPED if cause is Cause.STOP else Result.FAULT)

    def _has_come(self, at_s: float) -> bool:
        """If not, `due_s` takes note of it."""
        if at_s > self.now_s:
            self.due_s = min(self.due_s, at_s)
        return at_s <= self.now_s

    def _go_on(self, plan: Plan) -> bool:
        """Takes the plan a step further, if that needs no motion."""
        head = plan.steps[0]
        if plan.repeat and not plan.waiting and plan.suspended and self._has_come(plan.repeat.until_s):
            self.give_up(plan)
        elif isinstance(head, Cue):
            if not self._has_come(head.lapses_s):
                return False
            self._emit(GivenUp(tuple(step for step in plan.steps if isinstance(step, Move | Heat))))
            self.take_back(plan, plan.steps)
        elif isinstance(head, Mark):
            if head.wait.dropped and any(map(acts, plan.steps)):
                self.give_up(plan)
            elif head.wait.dropped if head.at_s is None else self._has_come(head.at_s):
                self._pass_gate(plan)
            else:
                return False
        elif isinstance(head, Wait) and head.ends_s is not None:
            if not self._has_come(head.ends_s):
                return False
            self._end_time(plan, head)
        elif plan.suspended_s is not None:
            if not self._has_come(plan.suspended_s + LAPSE_SECONDS):
                return False
            self.give_up(plan, aloud=plan.later)
        elif isinstance(head, Wait) and not (head.takes_turn and self.agenda.moves_ahead(plan)):
            self._start_time(plan, head)
        elif isinstance(head, Heat) and not self._waits_for_its_pan(plan, head):
            self._change_heat(plan, head)
        else:
            return False
        return True

    def _waits_for_its_pan(self, plan: Plan, heat: Heat) -> bool:
        """Nothing is lit under a pan that an earlier order has yet to set down or fill."""
        if not heat.change.lights:
            return False
        names = [name for heater in heat.heaters for name in self.stove.loads.get(heater, ())]
        names += named_things(heat.command) if heat.command else []
        return any(
            move.command.action.effect in MOVES_FOOD
            and (
                move.at in heat.heaters
                or any(same_name(a, b) for a in named_things(move.command) for b in names)
            )
            for move in self.agenda.moves_ahead(plan)
        )

    def _start_a_motion(self) -> bool:
        return self._motions.start_one(self.now_s, self._has_come)

    def _pop(self, plan: Plan) -> None:
        if lapsed := self.agenda.pop(plan, self.now_s):
            self._emit(GivenUp(lapsed))

    def _pass_gate(self, plan: Plan, notice: bool = True) -> None:
        self.agenda.to_the_back(plan)  # so that it does not cut into the order now under way
        self._pop(plan)
        if not plan.steps:
            return
        if not any(isinstance(step, Heat) and step.promised_s for step in plan.steps):
            self.agenda.reckon(plan, self.now_s)
        if move := next((step for step in plan.steps if isinstance(step, Move)), None):
            move.notice = notice
        if plan.suspended and not plan.waiting:
            plan.suspended_s = self.now_s
            self._emit(Overdue(next(filter(acts, plan.steps), plan.steps[0])))

    def _start_time(self, plan: Plan, wait: Wait) -> None:
        if wait.heater and not wait.heater.setting:  # it never came on
            self.give_up(plan, Cause.TIMER_CUT)
            return
        for other in self.agenda.times():
            if wait.heater and other.heater is wait.heater and self._same_food(wait, other):
                self._emit(TimeEnded(other, rang=False))
                self.agenda.hand_over(other, wait, self.now_s)
        wait.begun, wait.ends_s = True, self.now_s + wait.seconds
        if wait.kind == "wait" and wait.order and wait.order.command.row.effect is Effect.WAITS:
            self._emit(Progressed(wait, "sent"))
            self._emit(Progressed(wait, "done"))

    def _same_food(self, one: Wait, other: Wait) -> bool:
        holders = [wait.name for wait in (one, other) if self.inventory.is_vessel(wait.name) or not wait.name]
        return bool(holders) or same_name(one.name, other.name)

    def _end_time(self, plan: Plan, wait: Wait) -> None:
        following = next(iter(plan.steps[1:]), None)
        heater = wait.heater
        # "Cuoci dieci minuti, poi abbassa" keeps the flame, and so does another food's time.
        goes_on = isinstance(following, Heat) and heater in following.heaters and following.change != OFF
        goes_on |= any(other is not wait and other.heater is heater for other in self.agenda.times())
        if wait.rings:
            self._emit(TimeEnded(wait, rang=True, switched_off=bool(heater and not goes_on)))
            self.last_rung, self.finished = wait, (wait, self.now_s)
        self._pass_gate(plan, notice=wait.seconds > 0)
        if heater and not goes_on:
            self.switch_off(heater)
            heater.time_ended_s = self.now_s

    def _change_heat(self, plan: Plan, heat: Heat) -> None:
        if raises(heat) and not heat.change.lights and not any(heater.setting for heater in heat.heaters):
            self._emit(Progressed(heat, "failed", Result.HEAT_IS_OFF))
            plan.steps.remove(heat)
            self.give_up(plan, Cause.EARLIER_FAILED)
            return
        if heat.command and heat.change.lights:
            self.contents.record(heat.command)
            self.stove.load_oven(heat.heaters[0], heat.command, self.contents)
        self._pop(plan)
        self._apply(heat)
        self.finished = self.finished if heat.implied else (heat, self.now_s)

    def _apply(self, heat: Heat) -> None:
        lit = tuple(heater for heater in heat.heaters if heater.setting or heat.change.lights)
        if lit and self.now_s - heat.ordered_s > _FRESH_SECONDS:
            self._emit(Starting(heat, lit))
        self.heat.apply(heat, self.now_s)
        if heat.at_once and lowers(heat):
            self._drop_what_would_undo(heat)

    def _drop_what_would_undo(self, heat: Heat) -> None:
        """Less heat has gone ahead of earlier orders, and they must not bring the heat back."""
        off = heat.change == OFF
        for plan in list(self.agenda.plans):
            earlier = [s for s in plan.steps if isinstance(s, Heat) and s.utterance < heat.utterance]
            undoing = [s for s in earlier if raises(s) and set(s.heaters) & set(heat.heaters)]
            if undoing and (off or not plan.waiting):
                self.give_up(plan, Cause.OVERTAKEN, plan.steps.index(undoing[0]))
        for plan in list(self.agenda.plans) if off else ():
            earlier = [s for s in plan.steps if isinstance(s, Heat) and s.utterance < heat.utterance]
            if kept := [step for step in earlier if set(step.heaters) <= set(heat.heaters)]:
                self.take_back(plan, kept)  # The cook has kept the promise for it.

    def _keep_promise(self, plan: Plan) -> bool:
        """Less heat that is overdue goes ahead of its plan, unless the arm is at work on that very plan."""
        for index, step in enumerate(plan.steps):
            if isinstance(step, Heat) and step.promised_s is not None:
                held_up = any(move.utterance > step.utterance for move in self.moving)
                if self._has_come(step.promised_s + (0 if held_up else OVERRUN_SECONDS)):
                    step.promised_s = None
                    if not any(map(raises, plan.steps[:index])):
                        plan.steps.remove(step)
                    if not plan.steps:
                        self.agenda.plans.remove(plan)
                    self._apply(replace(step, ordered_s=-math.inf))
                    return True
        return False

    def _settle(self, move: Move, outcome: bridge.Outcome) -> None:
        self.moving.remove(move)
        plan, self.finished = self.agenda.plan_of(move), None
        match outcome:
            case bridge.Done():
                self._emit(Progressed(move, "done"))
                self.stove.record(move.command, self.contents, move.at, move.leaves)
                move.done, self.finished = True, (move, self.now_s)
                if plan:  # It may have beaten a stop, and must not be resumed.
                    self._pop(plan)
            case bridge.Failed():
                self._emit(Progressed(move, "failed", outcome.reason))
                move.begun = False
                if plan:
                    plan.steps.remove(move)
                    self.give_up(plan, Cause.EARLIER_FAILED)
            case bridge.Unknown():
                self._emit(Progressed(move, "unknown", outcome.cause))
                self.contents.record(move.command, finished=False)
                if plan:
                    plan.steps.remove(move)
                    self.give_up(plan, outcome.cause)
            case bridge.Cancelled():
                if plan and outcome.cause in (Cause.STOP, Cause.HELD):
                    self.moving.append(move)  # so that it is reported once
                    self.suspend()
                    self.moving.remove(move)
                elif plan:
                    plan.steps.remove(move)
                    self.give_up(plan, outcome.cause)
                move.begun = outcome.started
                self._emit(Progressed(move, "cancelled", outcome.cause))
                if outcome.started:
                    self.contents.record(move.command, finished=False)

    def _cancelled(self, steps: Sequence[Step], cause: Cause | None) -> None:
        for step in steps:
            if step not in self.moving and step.order:  # The arm has the last word on what it was sent.
                self._emit(Progressed(step, "cancelled", cause))

    def _went_off(self, heater: Heater) -> None:
        for wait in self.agenda.times():
            if wait.heater is heater:
                self.cancel_time(wait)
        for plan in list(self.agenda.plans):
            if plan.repeat and plan.repeat.heater is heater:
                plan.repeat = None
                if plan.steps[0] not in self.moving:
                    self.give_up(plan, Cause.TIMER_CUT, aloud=False)

    def _heat_failed(self, heat: Heat, retry_seconds: float | None) -> None:
        if retry_seconds:
            again = replace(heat, at_once=False, ordered_s=self.now_s)
            self.agenda.add(Plan([Wait(kind="delay", seconds=retry_seconds), again], later=True), self.now_s)
        for plan in list(self.agenda.plans) if raises(heat) else ():
            if plan.steps[0].utterance == heat.utterance and plan.steps[0] not in self.moving:
                self.give_up(plan, Cause.EARLIER_FAILED)

    def _all_off(self, cause: Cause) -> None:
        """The arm has stopped and gone cold by itself. Nothing that moves or heats is replayed."""
        self.obstacle, self.finished, self.last_rung = cause, None, None
        self.heat.all_off()
        for plan in list(self.agenda.plans):
            self.give_up(plan, cause, aloud=plan.later or plan.waiting)
