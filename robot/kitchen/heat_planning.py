"""Which heater an order is about, and what it does to it."""

from collections.abc import Sequence
from dataclasses import replace

import firmware_bridge as bridge
from firmware_bridge import Action
from firmware_bridge.actions import Effect
from robot.italian.manners import heat_level
from robot.italian.things import (
    gives_heat,
    heat_source,
    is_appliance,
    is_broth,
    is_food,
    is_mixture,
    is_pan,
    is_sauce,
)
from robot.italian.verbs import oven_in_verb
from robot.kitchen.contents import Contents, is_called
from robot.kitchen.heat_control import OFF
from robot.kitchen.heaters import Change, Heater
from robot.kitchen.kitchen import Kitchen
from robot.kitchen.steps import Heat, Move, Origin
from robot.kitchen.stove import Stove
from robot.kitchen.trouble import Impossible
from robot.language.meaning import Order

_LOWEST_SET_POINT = 30  # "abbassa di venti gradi" is not "a venti"
HEAT_EFFECTS = (Effect.COOKS, Effect.SWITCHES_ON, Effect.SWITCHES_OFF, Effect.TURNS_UP, Effect.TURNS_DOWN)


class HeatPlanner:
    """Works on a proposal's own stove and contents, and stamps its steps with `origin`."""

    def __init__(self, kitchen: Kitchen, stove: Stove, contents: Contents, by_name: bool) -> None:
        self._kitchen, self.stove, self.contents, self._by_name = kitchen, stove, contents, by_name
        self.lit = {h for h in stove.heaters if h.setting or kitchen.agenda.will_light(h)}  # by then
        self.origin = Origin(order=None, utterance=0, index=0, ordered_s=kitchen.now_s)

    def heat(self, order: Order, command: bridge.Command, waits: bool) -> Heat | None:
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
            return self.lighting(order, command, self._to_light(order, command, things))
        if not about_heat:
            if effect is Effect.SWITCHES_OFF:
                return None
            raise Impossible("no such heater", things[0].name)
        heaters = self._meant(order, [thing.name for thing in about_heat], waits)
        if effect is Effect.SWITCHES_OFF:
            self.lit -= set(heaters)
            return Heat(heaters=heaters, change=OFF, **self.origin)
        if effect is Effect.TURNS_UP and self.lit.isdisjoint(heaters):
            raise Impossible("not lit")
        return self._turning(order, command, heaters)

    def lighting(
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
            heater not in self.lit
            and not heat_sources(command)
            and not self._has_a_pan(heater)
            and any(is_food(place.name) for place in command.places)
        )
        self.lit.add(heater)
        self.stove.work_at(heater)
        change = Change(Effect.SWITCHES_ON, heat_level(command.manner), degrees, as_before=order.as_before)
        heat = Heat(heaters=(heater,), change=change, renews=self._by_name, **self.origin)
        heat.command, heat.implied, heat.guessed = None if implied else command, implied, guessed
        return heat

    def leaving_the_hob(
        self, command: bridge.Command, target: Heater | None, move: Move | None = None
    ) -> list[Heat]:
        """A pan that is taken off, or put elsewhere, leaves no flame behind."""
        action, sources = command.action, heat_sources(command)
        pans = [thing.name for thing in command.objects if self.contents.inventory.is_vessel(thing.name)]
        left = next(filter(None, (self.stove.under(name, self.contents) for name in pans)), None)
        if action is Action.TOGLIERE and "oven" in sources:
            left = next(iter(self.stove.ovens), None)
        elif action is Action.TOGLIERE and sources:
            found = (self.stove.under(thing.name, self.contents) for thing in command.objects)
            unknown = [h for h in self.stove.burners if h in self.lit and not (pans and self._has_a_pan(h))]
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
        self.lit.discard(left)
        return [Heat(heaters=(left,), change=OFF, implied=True, **self.origin)]

    def in_use(self) -> set[Heater]:
        return self.lit | self._kitchen.agenda.heaters_in_use()

    def _has_a_pan(self, burner: Heater) -> bool:
        return any(map(is_pan, self.stove.loads.get(burner, ())))

    def _is_about_heat(self, name: str) -> bool:
        """A heater, or what may stand on one. The radio is neither."""
        inventory = self.contents.inventory
        if heat_source(name) or self.stove.named(name) or self.stove.under(name, self.contents):
            return True
        edible = is_food(name) or is_mixture(name) or inventory.knows(name) or self.contents.holding(name)
        return not is_appliance(name) and bool(edible or inventory.is_vessel(name))

    def _to_light(self, order: Order, command: bridge.Command, things: Sequence[bridge.Thing]) -> Heater:
        said = order.command.object and not order.command.object.implied
        cold = [heater for heater in self.stove.heaters if heater.last_lit and heater not in self.lit]
        cold.sort(key=lambda heater: -heater.recalled_s)
        if order.as_before and all(heat_source(thing.name) in ("hob", "heat") for thing in things):
            cold = [heater for heater in cold if not (said and heater.is_oven)]
        elif not (order.as_before and not said):
            cold = []
        degrees = command.temperature_celsius is not None
        if heater := next(iter(cold), None) or self.stove.to_light(
            things, self.contents, self.in_use(), degrees
        ):
            return heater
        if "oven" in heat_sources(command) or not self.stove.burners:
            wanted = "forno" if "oven" in heat_sources(command) else "fuoco"
            raise Impossible(self._kitchen.obstacle or "no such heater", wanted)
        raise Impossible("no burner free")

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
            **self.origin,
        )

    def _meant(self, order: Order, names: Sequence[str], waits: bool) -> tuple[Heater, ...]:
        """In doubt every burner goes off, and the one worked at last goes up or down."""
        stove, command = self.stove, order.command
        off = command.row.effect is Effect.SWITCHES_OFF
        lit = [heater for heater in stove.heaters if heater in self.lit]
        lit_burners = [heater for heater in lit if not heater.is_oven]
        burners = (lit_burners if waits and lit_burners else stove.burners) if off else lit_burners[:1]
        pointed = command.verb.endswith(("lo", "la", "li", "le")) or command.place or command.temperature
        if lit_burners and command.object and command.object.implied and not (pointed or waits):
            names = ["fuoco"]  # A bare "spegni" or "alza" is about the hob, whatever was named last.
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
            if not pans and all(map(is_sauce, loads)):  # "Il sugo" was never put in, but is not the water.
                held = {burner: stove.holds(burner, self.contents) for burner in unknown}
                unknown = [burner for burner in unknown if not any(map(is_broth, held[burner]))]
            found = (unknown or lit_burners or lit)[: None if off else 1]
        if self.lit.isdisjoint(found) and not (command.object and not command.object.implied):
            found += burners if lit_burners else lit[: None if off else 1]
        if not off and command.temperature and not any(heater.setting.degrees for heater in found):
            said = command.object and not command.object.implied
            found = found if said else [heater for heater in lit if heater.setting.degrees][:1] or found
        return tuple(sorted(dict.fromkeys(found), key=lambda heater: heater not in self.lit))


def heat_sources(command: bridge.Command) -> set[str]:
    things = (
        (*command.places, *command.objects) if command.action.effect is Effect.SWITCHES_ON else command.places
    )
    sources = {heat_source(thing.name) for thing in things} | {"oven" if oven_in_verb(command.verb) else None}
    return {source for source in sources if source}
