"""Turns the orders of one utterance into plans. Nothing changes until they are accepted."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, TypedDict

import firmware_bridge as bridge
from firmware_bridge import Action, Cause
from firmware_bridge.actions import Effect
from robot.italian.manners import heat_level
from robot.italian.things import gives_heat, heat_source, is_appliance, is_food, is_mixture, is_pan
from robot.italian.verbs import oven_in_verb
from robot.kitchen.agenda import LAPSE_SECONDS, MAX_WAIT_SECONDS
from robot.kitchen.contents import is_called
from robot.kitchen.heat_control import OFF
from robot.kitchen.heaters import Change, Heater
from robot.kitchen.kitchen import Kitchen
from robot.kitchen.steps import Cue, Heat, Mark, Move, Plan, Repeat, Step, Wait, acts, is_gate
from robot.kitchen.wire import NoMixture, arm_command
from robot.language.commands import Phrase
from robot.language.meaning import After, Afterwards, During, Every, Order, Upon, When

Trouble = Literal[
    "cannot", "too long for the arm", "no such heater", "no burner free", "not lit", "no thermostat",
    "too hot", "too long on the heat", "bad time", "no time running", "full",
]  # fmt: skip

MIN_REPEAT_SECONDS = 10
_LOWEST_SET_POINT = 30  # "abbassa di venti gradi" is not "a venti"
_HEAT_EFFECTS = (Effect.COOKS, Effect.SWITCHES_ON, Effect.SWITCHES_OFF, Effect.TURNS_UP, Effect.TURNS_DOWN)


class Impossible(Exception):
    def __init__(self, trouble: Trouble | Cause, name: str = "") -> None:
        super().__init__(trouble.value if isinstance(trouble, Cause) else trouble)
        self.trouble, self.name = trouble, name


class _Origin(TypedDict):
    order: Order | None
    utterance: int
    index: int
    ordered_s: float


class Proposal:
    """Raises Impossible, or NoMixture. `first` is the index of the first order in its utterance."""

    def __init__(
        self, kitchen: Kitchen, orders: Sequence[Order], utterance: int, by_name: bool = False, first: int = 0
    ) -> None:
        self.plans: list[Plan] = []
        self._kitchen, self._by_name = kitchen, by_name
        self.now_s = kitchen.now_s
        self.stove, self.contents = kitchen.stove.copy(), kitchen.planned_contents()
        self._lit = {h for h in self.stove.heaters if h.setting or kitchen.agenda.will_light(h)}
        for index, order in enumerate(orders, first):
            self._origin = _Origin(order=order, utterance=utterance, index=index, ordered_s=kitchen.now_s)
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
            guesses = [heater for heater in self.stove.heaters if heater in self._lit and in_no_vessel]
            repeat.heater = next(iter([move.at for move in moves if move.at] or guesses), None)
            if repeat.heater in self._lit and not repeat.bounded:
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
        heat = self._heat(order, command, waits=bool(plan.steps)) if effect in _HEAT_EFFECTS else None
        heater = heat.heaters[0] if heat and heat.heaters and heat.change != OFF else None
        if heat:
            plan.steps += [*self._leaving_the_hob(command, heater), heat]
        else:
            move = self._move(command)
            plan.steps += [*self._leaving_the_hob(command, move.at, move), move]
            if move.at and move.at.is_oven and effect is Effect.SETS_DOWN and command.temperature_celsius:
                plan.steps.append(self._lighting(order, command, move.at, implied=True, guessed=True))
            heater = move.at if effect is Effect.SETS_DOWN and move.at in self._lit else None
        self.contents.record(heat.command if heat and heat.command else command)
        if seconds and (heat or command.action.slots.rests):
            arm = self._kitchen.arm
            if heater and arm and seconds > arm.heat_limit_seconds:
                raise Impossible("too long on the heat")
            kind: Literal["cooking", "wait"] = "cooking" if heater else "wait"
            plan.steps.append(Wait(kind=kind, seconds=seconds, name=name, heater=heater, **self._origin))

    def _for_the_arm(self, order: Order, index: int) -> bridge.Command:
        command = order.command
        if command.row.effect in _HEAT_EFFECTS[2:]:  # A bare "spegni" or "alza" needs no more.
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
            move.at = self.stove.to_light(things, self.contents, self._in_use(), degrees=False)
            if move.at is None and self.stove.burners and "oven" not in _sources(command):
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

    def _leaving_the_hob(
        self, command: bridge.Command, target: Heater | None, move: Move | None = None
    ) -> list[Heat]:
        """A pan that is taken off, or put elsewhere, leaves no flame behind."""
        action, sources = command.action, _sources(command)
        pans = [thing.name for thing in command.objects if self.contents.inventory.is_vessel(thing.name)]
        left = next(filter(None, (self.stove.under(name, self.contents) for name in pans)), None)
        if action is Action.TOGLIERE and "oven" in sources:
            left = next(iter(self.stove.ovens), None)
        elif action is Action.TOGLIERE and sources:
            found = (self.stove.under(thing.name, self.contents) for thing in command.objects)
            unknown = [h for h in self.stove.burners if h in self._lit and not (pans and self._has_a_pan(h))]
            left = next(filter(None, (*found, *unknown)), None)
        elif (
            action.effect is Effect.COOKS
            and not (target and target.is_oven)
            or action is not Action.TOGLIERE
            and action.effect not in (Effect.SETS_DOWN, Effect.COOKS)
        ):
            return []
        if left is None or (left is target and action is not Action.TOGLIERE):
            return []
        if move:
            move.leaves = left
        if left.is_oven:
            return []
        self._lit.discard(left)
        return [Heat(heaters=(left,), change=OFF, implied=True, **self._origin)]

    def _has_a_pan(self, burner: Heater) -> bool:
        return any(map(is_pan, self.stove.loads.get(burner, ())))

    def _in_use(self) -> set[Heater]:
        return self._lit | self._kitchen.agenda.heaters_in_use()

    def _heat(self, order: Order, command: bridge.Command, waits: bool) -> Heat | None:
        """None if it is about an appliance that is no heater."""
        effect = command.action.effect
        things = [*command.places, *command.tools, *command.objects]
        others = [t for t in things if is_appliance(t.name) and not self._is_about_heat(t.name)]
        about_heat = [thing for thing in things if self._is_about_heat(thing.name)]
        if effect in (Effect.COOKS, Effect.SWITCHES_ON):
            if effect is Effect.SWITCHES_ON and (others or not about_heat):
                return None
            if heating := [thing for thing in others if gives_heat(thing.name)]:
                raise Impossible("no such heater", heating[0].name)
            things += [bridge.Thing("forno")] if oven_in_verb(command.verb) else []
            return self._lighting(order, command, self._to_light(order, command, things))
        if not about_heat:
            if effect is Effect.SWITCHES_OFF:
                return None
            raise Impossible("no such heater", things[0].name)
        heaters = self._meant(order, [thing.name for thing in about_heat], waits)
        if effect is Effect.SWITCHES_OFF:
            self._lit -= set(heaters)
            return Heat(heaters=heaters, change=OFF, **self._origin)
        if effect is Effect.TURNS_UP and self._lit.isdisjoint(heaters):
            raise Impossible("not lit")
        return self._turning(order, command, heaters)

    def _is_about_heat(self, name: str) -> bool:
        """A heater, or what may stand on one. The radio is neither."""
        inventory = self.contents.inventory
        if heat_source(name) or self.stove.named(name) or self.stove.under(name, self.contents):
            return True
        edible = is_food(name) or is_mixture(name) or inventory.knows(name) or self.contents.holding(name)
        return not is_appliance(name) and bool(edible or inventory.is_vessel(name))

    def _to_light(self, order: Order, command: bridge.Command, things: Sequence[bridge.Thing]) -> Heater:
        said = order.command.object and not order.command.object.implied
        cold = [heater for heater in self.stove.heaters if heater.last_lit and heater not in self._lit]
        cold.sort(key=lambda heater: -heater.recalled_s)
        if order.as_before and all(heat_source(thing.name) in ("hob", "heat") for thing in things):
            cold = [heater for heater in cold if not (said and heater.is_oven)]
        elif not (order.as_before and not said):
            cold = []
        degrees = command.temperature_celsius is not None
        if heater := next(iter(cold), None) or self.stove.to_light(
            things, self.contents, self._in_use(), degrees
        ):
            return heater
        if "oven" in _sources(command) or not self.stove.burners:
            wanted = "forno" if "oven" in _sources(command) else "fuoco"
            raise Impossible(self._kitchen.obstacle or "no such heater", wanted)
        raise Impossible("no burner free")

    def _lighting(
        self,
        order: Order,
        command: bridge.Command,
        heater: Heater,
        implied: bool = False,
        guessed: bool = False,
    ) -> Heat:
        degrees, most = command.temperature_celsius, heater.spec.max_degrees
        if degrees is not None and not 0 < degrees <= (most or 0):
            raise Impossible("too hot" if most else "no thermostat")
        loads = self.stove.loads.get(heater, ())
        if command.action.effect is Effect.COOKS and not heater.is_oven and not command.places and loads:
            command = replace(command, places=(self.contents.inventory.thing(loads[0], "place"),))
            own = any(is_called(loads[0], thing.name) for thing in command.objects)
            command = replace(command, places=()) if own or not is_pan(loads[0]) else command
        # "Sciogli il lievito nell'acqua" names neither a pan nor a flame.
        guessed |= (
            heater not in self._lit
            and not _sources(command)
            and not self._has_a_pan(heater)
            and any(is_food(place.name) for place in command.places)
        )
        self._lit.add(heater)
        self.stove.work_at(heater)
        change = Change(Effect.SWITCHES_ON, heat_level(command.manner), degrees, as_before=order.as_before)
        heat = Heat(heaters=(heater,), change=change, renews=self._by_name, **self._origin)
        heat.command, heat.implied, heat.guessed = None if implied else command, implied, guessed
        return heat

    def _turning(self, order: Order, command: bridge.Command, heaters: tuple[Heater, ...]) -> Heat:
        effect, degrees = command.action.effect, command.temperature_celsius
        now = heaters[0].setting.degrees if heaters else None
        most = heaters[0].spec.max_degrees if heaters else None
        # Nothing is turned up to less than it has, so that number was a difference.
        up = effect is Effect.TURNS_UP
        guessed = bool(
            degrees and now and not order.relative and degrees < (now if up else _LOWEST_SET_POINT)
        )
        relative = order.relative or guessed
        if up and degrees and degrees + ((now or 0) if relative else 0) > (most or 0):
            raise Impossible("too hot" if most else "no thermostat")
        for heater in heaters:
            self.stove.work_at(heater)
        change = Change(effect, heat_level(command.manner), degrees and abs(degrees), relative)
        return Heat(
            heaters=heaters,
            change=change,
            renews=self._by_name and up,
            guessed=guessed and up,
            **self._origin,
        )

    def _meant(self, order: Order, names: Sequence[str], waits: bool) -> tuple[Heater, ...]:
        """In doubt every burner goes off, and the one worked at last goes up or down."""
        stove, command = self.stove, order.command
        off = command.row.effect is Effect.SWITCHES_OFF
        lit = [heater for heater in stove.heaters if heater in self._lit]
        lit_burners = [heater for heater in lit if not heater.is_oven]
        burners = (lit_burners if waits and lit_burners else stove.burners) if off else lit_burners[:1]
        loads = [name for name in names if not (heat_source(name) or stove.named(name))]
        found = [heater for name in loads if name != "tutto" and (heater := stove.under(name, self.contents))]
        narrowed = bool(found and command.place)  # "il fuoco sotto la padella"
        for name in names:
            if heater := stove.named(name):
                found.append(heater)
            elif name == "tutto":
                found += stove.heaters if off else lit
            elif heat_source(name) == "oven":
                found += stove.ovens
            elif heat_source(name) == "heat" and not found:
                found += stove.heaters if off else lit[:1]
            elif heat_source(name) == "hob" and not narrowed:
                found += burners
        if not found and loads:
            pans = any(map(self.contents.inventory.is_vessel, loads))
            unknown = [burner for burner in lit_burners if not (pans and self._has_a_pan(burner))]
            found = (unknown or lit_burners or lit)[: None if off else 1]
        if self._lit.isdisjoint(found) and not (command.object and not command.object.implied):
            found += burners if lit_burners else lit[: None if off else 1]
        if not off and command.temperature and not any(heater.setting.degrees for heater in found):
            said = command.object and not command.object.implied
            found = found if said else [heater for heater in lit if heater.setting.degrees][:1] or found
        return tuple(sorted(dict.fromkeys(found), key=lambda heater: heater not in self._lit))


def times_called(name: str, waits: Sequence[Wait], kitchen: Kitchen) -> list[Wait]:
    """By their own name, or else by the heater that the named thing is on."""
    stove = kitchen.stove
    heater = stove.named(name) or stove.under(name, kitchen.contents)
    heaters = [heater] if heater else stove.ovens if heat_source(name) == "oven" else []

    def is_there(wait: Wait) -> bool:
        return (wait.heater or (wait.name and stove.under(wait.name, kitchen.contents))) in heaters

    own = [wait for wait in waits if wait.name and (is_called(wait.name, name) or is_called(name, wait.name))]
    return own or list(filter(is_there, waits))


def _sources(command: bridge.Command) -> set[str]:
    things = (
        (*command.places, *command.objects) if command.action.effect is Effect.SWITCHES_ON else command.places
    )
    sources = {heat_source(thing.name) for thing in things} | {"oven" if oven_in_verb(command.verb) else None}
    return {source for source in sources if source}


def _checked(seconds: float) -> float:
    if not 1 <= seconds <= MAX_WAIT_SECONDS:
        raise Impossible("bad time")
    return seconds
