"""Turns the orders of one utterance into plans. Nothing changes until they are accepted."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import firmware_bridge as bridge
from firmware_bridge import Action
from firmware_bridge.actions import Effect
from robot.italian.things import heat_source, is_appliance
from robot.kitchen.agenda import LAPSE_SECONDS, MAX_WAIT_SECONDS
from robot.kitchen.contents import is_called
from robot.kitchen.heat_control import OFF
from robot.kitchen.heat_planning import HEAT_EFFECTS, HeatPlanner, heat_sources
from robot.kitchen.kitchen import Kitchen
from robot.kitchen.steps import Cue, Heat, Mark, Move, Origin, Plan, Repeat, Step, Wait, acts, is_gate
from robot.kitchen.trouble import Impossible
from robot.kitchen.wire import NoMixture, arm_command
from robot.language.commands import Phrase
from robot.language.meaning import After, Afterwards, During, Every, Order, Upon, When

MIN_REPEAT_SECONDS = 10


class Proposal:
    """Raises Impossible, or NoMixture. `first` is the index of the first order in its utterance."""

    def __init__(
        self, kitchen: Kitchen, orders: Sequence[Order], utterance: int, by_name: bool = False, first: int = 0
    ) -> None:
        self.plans: list[Plan] = []
        self._kitchen = kitchen
        self.now_s = kitchen.now_s
        self.stove, self.contents = kitchen.stove.copy(), kitchen.planned_contents()
        self._heat = HeatPlanner(kitchen, self.stove, self.contents, by_name)
        for index, order in enumerate(orders, first):
            self._origin = Origin(order=order, utterance=utterance, index=index, ordered_s=kitchen.now_s)
            self._heat.origin = self._origin
            if order.when or not self.plans:
                self.plans.append(self._begin(order.when))
            self._add(order, self.plans[-1], index)
        for plan in self.plans:
            self._finish(plan)
        if kitchen.obstacle and any(map(acts, self.steps)):
            raise Impossible(kitchen.obstacle)
        if not (self.is_done_at_once or kitchen.agenda.has_room(self.steps)):
            raise Impossible("full")

    @property
    def steps(self) -> list[Step]:
        return [step for plan in self.plans for step in plan.steps]

    @property
    def is_done_at_once(self) -> bool:
        return all(isinstance(step, Heat) and step.change.lowers for step in self.steps)

    def reserve_burners(self) -> None:
        stove = self._kitchen.stove
        stove.loads = self.stove.loads
        if not all(plan.later for plan in self.plans):
            stove.heaters = self.stove.heaters

    def accept(self) -> None:
        self.reserve_burners()
        for plan in self.plans:
            self._kitchen.agenda.add(plan, self._kitchen.now_s)

    def _begin(self, when: When | None) -> Plan:
        origin, now_s = self._origin | {"order": None}, self._kitchen.now_s
        match when:
            case After(seconds):
                return Plan(
                    [Wait(kind="delay", seconds=_checked(seconds), ends_s=now_s + seconds, **origin)], True
                )
            case Every(seconds, bound):
                if _checked(seconds) < MIN_REPEAT_SECONDS or (
                    bound is not None and _checked(bound) < seconds
                ):
                    raise Impossible("bad time")
                repeat = Repeat(
                    (), seconds, now_s + seconds, now_s + (bound or LAPSE_SECONDS), bool(bound), None
                )
                return Plan(
                    [Wait(kind="delay", seconds=seconds, ends_s=repeat.next_s, **origin)], True, repeat
                )
            case During(share, name):
                return Plan(
                    [Mark(wait=self._running_time(name), share=min(max(share, 0), 1), **origin)], True
                )
            case Upon(condition):
                return Plan([Cue(condition=condition, lapses_s=now_s + LAPSE_SECONDS, **origin)], True)
            case Afterwards():
                return Plan([Wait(kind="delay", seconds=0, takes_turn=True, **origin)])
        return Plan()

    def _running_time(self, name: str) -> Wait:
        """The one that is named, or else the latest."""
        waits = [s for s in (*self._kitchen.agenda.steps(), *self.steps) if isinstance(s, Wait) and s.rings]
        if not (waits := times_called(name, waits, self._kitchen) if name else waits):
            raise Impossible("no time running", name)
        return max(reversed(waits), key=lambda wait: wait.utterance)

    def _finish(self, plan: Plan) -> None:
        for index, step in enumerate(plan.steps):
            if isinstance(step, Heat):
                step.at_once = not any(isinstance(s, Move) or is_gate(s) for s in plan.steps[:index])
        if repeat := plan.repeat:
            repeat.steps = tuple(map(replace, plan.steps[1:]))
            moves = [step for step in plan.steps if isinstance(step, Move)]
            in_no_vessel = not any(
                self.contents.inventory.is_vessel(self.contents.holder(thing).name)
                for move in moves
                for thing in (*move.command.objects, *move.command.places)
            )
            guesses = [heater for heater in self.stove.heaters if heater in self._heat.lit and in_no_vessel]
            repeat.heater = next(iter([move.at for move in moves if move.at] or guesses), None)
            if repeat.heater in self._heat.lit and not repeat.bounded:
                repeat.until_s = self._kitchen.now_s + MAX_WAIT_SECONDS

    def _add(self, order: Order, plan: Plan, index: int) -> None:
        command = self._for_the_arm(order, index)
        effect, seconds = command.action.effect, command.duration_seconds
        name = next((thing.name for thing in command.objects if not is_appliance(thing.name)), "")
        if effect is Effect.WAITS:
            plan.steps.append(
                Wait(kind="wait", seconds=seconds or 0, name=name, takes_turn=True, **self._origin)
            )
            return
        heat = self._heat.heat(order, command, waits=bool(plan.steps)) if effect in HEAT_EFFECTS else None
        heater = heat.heaters[0] if heat and heat.heaters and heat.change != OFF else None
        if heat:
            plan.steps += [*self._heat.leaving_the_hob(command, heater), heat]
        else:
            move = self._move(command)
            plan.steps += [*self._heat.leaving_the_hob(command, move.at, move), move]
            if move.at and move.at.is_oven and effect is Effect.SETS_DOWN and command.temperature_celsius:
                plan.steps.append(self._heat.lighting(order, command, move.at, implied=True, guessed=True))
            heater = move.at if effect is Effect.SETS_DOWN and move.at in self._heat.lit else None
        self.contents.record(heat.command if heat and heat.command else command)
        if seconds and (heat or command.action.slots.rests):
            arm = self._kitchen.arm
            if heater and arm and seconds > arm.heat_limit_seconds:
                raise Impossible("too long on the heat")
            kind: Literal["cooking", "wait"] = "cooking" if heater else "wait"
            plan.steps.append(Wait(kind=kind, seconds=seconds, name=name, heater=heater, **self._origin))

    def _for_the_arm(self, order: Order, index: int) -> bridge.Command:
        command = order.command
        if command.row.effect in HEAT_EFFECTS[2:]:  # A bare "spegni" or "alza" needs no more.
            command = replace(command, object=command.object or Phrase(("fuoco",), implied=True))
        try:
            try:
                return arm_command(command, self.contents, index)
            except NoMixture:
                if not order.lowers_heat:
                    raise
                return bridge.Command(command.row, (bridge.Thing("fuoco"),))
        except bridge.InvalidCommand:
            if order.lowers_heat:
                return bridge.Command(command.row, (bridge.Thing("calore"),))
            raise Impossible("too long for the arm") from None

    def _move(self, command: bridge.Command) -> Move:
        action, arm = command.action, self._kitchen.arm
        if arm and action not in arm.own_actions:
            raise Impossible("cannot", action.verbs[0])
        move = Move(
            command=replace(command, duration_seconds=None) if action.slots.rests else command, **self._origin
        )
        switches_off = action.effect is Effect.SWITCHES_OFF
        move.instant = switches_off and bool(arm and action in arm.instant_actions)
        move.urgent = switches_off or action is Action.TOGLIERE
        things = [*command.places, *command.objects]
        onto_heat = any(heat_source(p.name) or self.stove.named(p.name) for p in command.places)
        if action.effect is Effect.SETS_DOWN and onto_heat:
            move.at = self.stove.to_light(things, self.contents, self._heat.in_use(), degrees=False)
            if move.at is None and self.stove.burners and "oven" not in heat_sources(command):
                raise Impossible("no burner free")
        else:
            things = (
                things[:1] if action.effect in (Effect.PUTS, Effect.SETS_DOWN) and command.places else things
            )
            move.at = next(
                filter(None, (self.stove.under(thing.name, self.contents) for thing in things)), None
            )
        if move.at:
            self.stove.work_at(move.at)
        return move


def times_called(name: str, waits: Sequence[Wait], kitchen: Kitchen) -> list[Wait]:
    """By their own name, or else by the heater that the named thing is on."""
    stove = kitchen.stove
    heater = stove.named(name) or stove.under(name, kitchen.contents)
    heaters = [heater] if heater else stove.ovens if heat_source(name) == "oven" else []

    def is_there(wait: Wait) -> bool:
        return (wait.heater or (wait.name and stove.under(wait.name, kitchen.contents))) in heaters

    own = [wait for wait in waits if wait.name and (is_called(wait.name, name) or is_called(name, wait.name))]
    return own or list(filter(is_there, waits))


def _checked(seconds: float) -> float:
    if not 1 <= seconds <= MAX_WAIT_SECONDS:
        raise Impossible("bad time")
    return seconds
