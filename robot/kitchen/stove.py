"""What stands on each heater, and so which heater the cook means."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from firmware_bridge import Command, Thing
from firmware_bridge.actions import Effect
from robot.italian.nouns import has_words, same_name
from robot.italian.things import heat_source, is_food, is_mixture, is_ovenware, is_pan
from robot.kitchen.contents import Contents, is_called
from robot.kitchen.heaters import Heater

_MAX_OVEN_LOADS = 8


@dataclass
class Stove:
    heaters: list[Heater] = field(default_factory=list)  # the one worked at last comes first
    # A burner has one vessel, or a food whose vessel was never named. An oven may have several.
    loads: dict[Heater, tuple[str, ...]] = field(default_factory=dict)

    def copy(self) -> "Stove":
        return Stove(list(self.heaters), dict(self.loads))

    @property
    def burners(self) -> list[Heater]:
        return [heater for heater in self.heaters if not heater.is_oven]

    @property
    def ovens(self) -> list[Heater]:
        return [heater for heater in self.heaters if heater.is_oven]

    @property
    def lit(self) -> list[Heater]:
        return [heater for heater in self.heaters if heater.setting]

    def work_at(self, heater: Heater) -> None:
        self.heaters.sort(key=lambda other: other is not heater)

    def put_on(self, heater: Heater, name: str) -> None:
        others = [load for load in self.loads.get(heater, ()) if heater.is_oven and not same_name(load, name)]
        self.loads[heater] = (*others, name)[-_MAX_OVEN_LOADS:]

    def take_off(self, heater: Heater, names: Sequence[str]) -> None:
        loads = self.loads.get(heater, ()) if heater.is_oven else ()
        self.loads[heater] = tuple(load for load in loads if not any(is_called(load, n) for n in names))

    def record(self, command: Command, contents: Contents, at: Heater | None, leaves: Heater | None) -> None:
        """A motion is done, here and in the contents."""
        if leaves:
            things = (thing for each in command.objects for thing in (each, contents.holder(each)))
            self.take_off(leaves, [thing.name for thing in things])
        contents.record(command)
        if at and command.action.effect is Effect.SETS_DOWN:
            self.load_oven(at, command, contents)

    def load_oven(self, heater: Heater, command: Command, contents: Contents) -> None:
        """A burner was given its vessel when the order came."""
        if heater.is_oven and command.action.effect is not Effect.SWITCHES_ON:
            for load in (contents.holder(thing).name for thing in command.objects):
                for burner in self.burners:
                    if load in self.loads.get(burner, ()):
                        self.take_off(burner, [load])
                self.put_on(heater, load)

    def holds(self, heater: Heater, contents: Contents) -> list[str]:
        """Its vessels, and the foods in them."""
        return [name for load in self.loads.get(heater, ()) for name in (load, *contents.inside(load))]

    def named(self, name: str) -> Heater | None:
        """By a name from the settings."""
        return next((h for h in self.heaters if h.named_by_cook and same_name(h.name, name)), None)

    def under(self, name: str, contents: Contents) -> Heater | None:
        """The heater of a vessel, or of a food. Of several, a lit one counts, and then the latest."""
        if is_mixture(name) and not contents.holding(name):
            name = contents.holder(Thing(name)).name
        heaters = sorted(self.heaters, key=lambda heater: not heater.setting)
        for fits in (same_name, is_called):
            for heater in heaters:
                if any(fits(held, name) for held in self.holds(heater, contents)):
                    return heater
        # "La pentola dell'acqua" is the "pentola", but the "pentola grande" need not be.
        described = (h for h in heaters if any(has_words(name, held) for held in self.holds(h, contents)[1:]))
        return next(described, None)

    def burner_for(self, name: str, contents: Contents, in_use: Collection[Heater]) -> Heater | None:
        """Its own, else one that was lit for it, else a free one, else a cold one that it takes over."""
        own = [h for h in self.burners if any(is_called(load, name) for load in self.loads.get(h, ()))]
        empty = [burner for burner in self.burners if not self.loads.get(burner)]
        waiting = [burner for burner in empty if burner.setting]
        free = sorted((burner for burner in empty if burner not in in_use), key=lambda burner: burner.index)
        cold = [burner for burner in reversed(self.burners) if burner not in in_use]
        # With one burner there is nothing to mix up, and the cook swaps the pans by hand.
        only = self.burners if len(self.burners) == 1 else []
        foods = [h for h in self.burners if any(map(contents.inside(name).get, self.loads.get(h, ())))]
        burner = next(iter(own or foods or waiting or free or cold or only), None)
        if burner and name and not own:
            self.put_on(burner, name)
        return burner

    def to_light(
        self, things: Sequence[Thing], contents: Contents, in_use: Collection[Heater], degrees: bool
    ) -> Heater | None:
        """For these things, places first. What is on no heater yet gets a burner, or the oven."""
        sources = {heat_source(thing.name) for thing in things}
        loads = [thing for thing in things if not (heat_source(thing.name) or self.named(thing.name))]
        vessels = [thing for thing in loads if contents.inventory.is_vessel(thing.name)]
        holders = [thing.name for thing in vessels or map(contents.holder, loads)]
        pans = [name for name in holders if is_pan(name)]
        if heater := next(filter(None, (self.named(thing.name) for thing in things)), None):
            if loads and not heater.is_oven:
                self.put_on(heater, (pans or holders)[0])
            return heater
        if "oven" in sources:
            return next(iter(self.ovens), None)
        found = next(filter(None, (self.under(thing.name, contents) for thing in vessels or loads)), None)
        if found and not (found.is_oven and "hob" in sources):
            return found
        if pans:
            return self.burner_for(pans[0], contents, in_use)
        if self.ovens and "hob" not in sources and (degrees or any(map(is_ovenware, holders))):
            return self.ovens[0]
        if vessels and not any(is_food(thing.name) for thing in loads):
            return self.burner_for(vessels[0].name, contents, in_use)
        # A food that is in no pan, or nothing at all: the pan in use, rather than a flame under nothing.
        last = [vessel.name for vessel in contents.in_use()[-1:] if is_pan(vessel.name)]
        last += [load for burner in self.burners for load in self.loads.get(burner, ()) if is_pan(load)]
        if not loads and not last and (burner := next((b for b in self.burners if b.last_lit), None)):
            return burner
        return self.burner_for(next(iter(last or holders), ""), contents, in_use)
