"""What has gone into each vessel, and which one is being worked on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from firmware_bridge import Action, Command, Thing
from robot.dialogue.kitchen import Kitchen, has_words
from robot.dialogue.nouns import is_appliance, is_mixture, same_name

MAX_VESSELS = MAX_FOODS = 32
_PUTS = (Action.AGGIUNGERE, Action.APRIRE, Action.GRATTARE, Action.SPREMERE, Action.PASSARE, Action.STENDERE)
_SETS_DOWN = (Action.METTERE, Action.CUOCERE)
MOVES_FOOD = (*_PUTS, Action.METTERE)
_TAKES = (Action.PRENDERE, Action.TOGLIERE, Action.SEPARARE)
_WORKS_ON = (Action.MESCOLARE, Action.IMPASTARE, Action.CUOCERE, Action.COPRIRE, Action.METTERE)


@dataclass
class Contents:
    """A food that others were added to, outside any vessel, counts as a vessel."""

    kitchen: Kitchen
    # The vessel used last comes last. A food is False if adding it was cut short.
    vessels: dict[Thing, dict[str, bool]] = field(default_factory=dict)
    handled: tuple[Thing, ...] = ()  # by the last command

    def after(self, commands: Iterable[Command]) -> "Contents":
        """A copy, as it will be if these are done."""
        planned = replace(self, vessels={vessel: dict(foods) for vessel, foods in self.vessels.items()})
        for command in commands:
            planned.record(command)
        return planned

    def mixture(self, besides: Sequence[Thing] = ()) -> tuple[Thing, ...]:
        """The last vessel used that holds something; else an empty one, or the things last handled."""
        others = [v for v in self.vessels if not any(same_name(v.name, thing.name) for thing in besides)]
        filled = [vessel for vessel in others if self.vessels[vessel]]
        return tuple((filled or others)[-1:]) or tuple(t for t in self.handled if t not in besides)

    def source(self, places: Sequence[Thing]) -> tuple[Thing, ...]:
        """The mixture that can go into `places`: never an empty vessel, nor what is there already."""
        targets = [self._holder(place) for place in places]
        filled = [vessel for vessel, foods in self.vessels.items() if foods and vessel not in targets]
        return tuple(filled[-1:]) or tuple(t for t in self.handled if self._holder(t) not in targets)

    def clear(self) -> None:
        self.vessels, self.handled = {}, ()

    def inside(self, name: str) -> dict[str, bool]:
        vessel = self._vessel(name)
        return dict(self.vessels[vessel]) if vessel else {}

    def record(self, command: Command, finished: bool = True) -> None:
        action = command.action
        things = tuple(thing for thing in command.objects if not is_appliance(thing.name))
        place = next((thing for thing in command.places if not is_appliance(thing.name)), None)
        if place and action in _TAKES:
            for thing in things if finished and not command.quantity else ():
                self._take_out(thing.name, self._holder(place))
        elif place and action in _PUTS + _SETS_DOWN:
            self._put(things, self._holder(place), command, finished)
        elif action is Action.LAVARE and finished:
            washed = [thing for thing in things if self.kitchen.is_vessel(thing.name)]
            for vessel in filter(None, (self._vessel(thing.name) for thing in washed)):
                del self.vessels[vessel]
            things, self.handled = tuple(thing for thing in things if thing not in washed), ()
        elif action in _WORKS_ON:
            for thing in things:
                if (holder := self._holder(thing)) in self.vessels or self.kitchen.is_vessel(thing.name):
                    self._use(holder)
        self.handled = things or self.handled

    def _put(self, things: Sequence[Thing], target: Thing, command: Command, finished: bool) -> None:
        added: dict[str, bool] = {}
        whole = finished and command.quantity is None
        for thing in things:
            source = (
                next(iter(self.mixture([target])), None)
                if is_mixture(thing.name)
                else self._vessel(thing.name)
            )
            if self.kitchen.is_vessel(thing.name) and command.action in _SETS_DOWN:
                continue
            if source in self.vessels and source != target and self.vessels[source]:
                added |= {} if self.kitchen.is_vessel(source.name) else {source.name: True}
                added |= self.vessels[source]
                if whole:
                    del self.vessels[source]
            elif not self.kitchen.is_vessel(thing.name):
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
        return self.vessels[vessel]

    def _vessel(self, name: str) -> Thing | None:
        """By its own name first; "ciotola" may also be the "ciotola grande" used last."""
        newest = list(reversed(self.vessels))
        fitting = [vessel for vessel in newest if same_name(vessel.name, name)]
        if self.kitchen.is_vessel(name):
            fitting += [vessel for vessel in newest if has_words(vessel.name, name)]
        return next(iter(fitting), None)

    def _holder(self, thing: Thing) -> Thing:
        """The vessel that a name stands for: itself, or the one that holds that food."""
        if is_mixture(thing.name):
            return next(iter(self.mixture()), thing)
        holding = (
            v for v in reversed(self.vessels) if any(same_name(f, thing.name) for f in self.vessels[v])
        )
        return self._vessel(thing.name) or next(holding, thing)
