"""What has gone into each vessel, and which one is being worked on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from firmware_bridge import Command, Thing
from firmware_bridge.actions import Effect
from robot.italian.nouns import has_words, same_name
from robot.italian.things import is_appliance, is_mixture
from robot.kitchen.inventory import Inventory

MAX_VESSELS = MAX_FOODS = 32
MOVES_FOOD = (Effect.PUTS, Effect.SETS_DOWN)


@dataclass
class Contents:
    """A food that others were added to, outside any vessel, counts as a vessel."""

    inventory: Inventory
    # The vessel used last comes last. A food is False if adding it was cut short.
    vessels: dict[Thing, dict[str, bool]] = field(default_factory=dict)
    handled: tuple[Thing, ...] = ()  # by the last command
    set_aside: frozenset[Thing] = frozenset()  # left for so long that they are no longer "the mixture"

    def after(self, commands: Iterable[Command]) -> "Contents":
        """A copy, as it will be if these are done."""
        planned = replace(self, vessels={vessel: dict(foods) for vessel, foods in self.vessels.items()})
        for command in commands:
            planned.record(command)
        return planned

    def in_use(self) -> list[Thing]:
        return [vessel for vessel in self.vessels if vessel not in self.set_aside]

    def mixture(self, besides: Sequence[Thing] = ()) -> tuple[Thing, ...]:
        """The last vessel used that holds something; else an empty one, or the things last handled."""
        others = [v for v in self.in_use() if not any(same_name(v.name, thing.name) for thing in besides)]
        filled = [vessel for vessel in others if self.vessels[vessel]]
        return tuple((filled or others)[-1:]) or tuple(t for t in self.handled if t not in besides)

    def source(self, places: Sequence[Thing]) -> tuple[Thing, ...]:
        """The mixture that can go into `places`: never an empty vessel, nor what is there already."""
        targets = [self.holder(place) for place in places]
        filled = [vessel for vessel in self.in_use() if self.vessels[vessel] and vessel not in targets]
        return tuple(filled[-1:]) or tuple(t for t in self.handled if self.holder(t) not in targets)

    def set_all_aside(self) -> None:
        self.set_aside, self.handled = frozenset(self.vessels), ()

    def inside(self, name: str) -> dict[str, bool]:
        vessel = self._vessel(name)
        return dict(self.vessels[vessel]) if vessel else {}

    def holding(self, name: str) -> list[Thing]:
        """The vessels with that food in them, newest first. "Vino" finds the "vino bianco" too."""
        return [v for v in reversed(self.vessels) if any(is_called(food, name) for food in self.vessels[v])]

    def holder(self, thing: Thing) -> Thing:
        """The vessel that a name stands for: itself, or the one that holds that food."""
        if is_mixture(thing.name) and not self.holding(thing.name):
            return next(iter(self.mixture()), thing)
        return self._vessel(thing.name) or next(iter(self.holding(thing.name)), thing)

    def record(self, command: Command, finished: bool = True) -> None:
        effect = command.action.effect
        things = tuple(thing for thing in command.objects if not is_appliance(thing.name))
        place = next((thing for thing in command.places if not is_appliance(thing.name)), None)
        if effect is Effect.DISCARDS or (place and effect is Effect.TAKES):
            for thing in things if finished and not command.quantity else ():
                self._take_out(thing.name, self.holder(place or thing))
        elif place and effect in (*MOVES_FOOD, Effect.COOKS):
            self._put(things, self.holder(place), command, finished)
        elif effect is Effect.WASHES and finished:
            washed = [thing for thing in things if self.inventory.is_vessel(thing.name)]
            for vessel in filter(None, (self._vessel(thing.name) for thing in washed)):
                del self.vessels[vessel]
            things, self.handled = tuple(thing for thing in things if thing not in washed), ()
        elif effect in (Effect.WORKS_IN, Effect.SETS_DOWN, Effect.COOKS):
            for thing in things:
                if (holder := self.holder(thing)) in self.vessels or self.inventory.is_vessel(thing.name):
                    self._use(holder)
        self.handled = things or self.handled

    def _put(self, things: Sequence[Thing], target: Thing, command: Command, finished: bool) -> None:
        added: dict[str, bool] = {}
        whole = finished and command.quantity is None
        for thing in things:
            source = self._vessel(thing.name)
            if source is None and is_mixture(thing.name):
                source = next(iter(self.mixture([target])), None)
            if self.inventory.is_vessel(thing.name) and command.action.effect is not Effect.PUTS:
                continue
            if source in self.vessels and source != target and self.vessels[source]:
                added |= {} if self.inventory.is_vessel(source.name) else {source.name: True}
                added |= self.vessels[source]
                if whole:
                    del self.vessels[source]
            elif not self.inventory.is_vessel(thing.name):
                added[thing.name] = True
        foods = self._use(target)
        for name, sure in added.items():
            known = next((food for food in foods if same_name(food, name)), name)
            if known in foods or len(foods) < MAX_FOODS:
                foods[known] = foods.get(known, False) or (sure and finished)

    def _take_out(self, name: str, vessel: Thing) -> None:
        foods = self.vessels.get(vessel, {})
        for food in [food for food in foods if same_name(food, name) or is_mixture(name)]:
            del foods[food]

    def _use(self, vessel: Thing) -> dict[str, bool]:
        self.vessels[vessel] = self.vessels.pop(vessel, {})
        if len(self.vessels) > MAX_VESSELS:
            del self.vessels[next(iter(self.vessels))]
        self.set_aside = frozenset(v for v in self.set_aside if v != vessel and v in self.vessels)
        return self.vessels[vessel]

    def _vessel(self, name: str) -> Thing | None:
        """By its own name first; "ciotola" may also be the "ciotola grande" used last."""
        newest = list(reversed(self.vessels))
        fitting = [vessel for vessel in newest if same_name(vessel.name, name)]
        if self.inventory.is_vessel(name):
            fitting += [vessel for vessel in newest if has_words(vessel.name, name)]
        return next(iter(fitting), None)


def is_called(name: str, said: str) -> bool:
    """Whether `said` is that name or its beginning. "Brodo" is "brodo di pollo", and "pollo" is not."""
    return same_name(" ".join(name.split()[: len(said.split())]), said)


def named_things(command: Command) -> list[str]:
    """Its objects and places."""
    return [thing.name for thing in (*command.objects, *command.places)]
