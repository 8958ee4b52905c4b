"""The things that the configuration lists, found by what the cook calls them."""

import re
from dataclasses import dataclass

from firmware_bridge import Thing
from robot.config import KitchenConfig
from robot.italian import things
from robot.italian.nouns import has_words, same_name, same_word
from robot.italian.words import join_words, likeness, sound, split_words

_SURE_LIKENESS, _POSSIBLE_LIKENESS = 0.87, 0.7  # "cavolo" and "tavolo" are 0.83 alike
_MIN_MISHEARD_LETTERS = 7  # One sound turns a shorter word into another: "miele", "mele".


@dataclass(frozen=True)
class Match:
    """With no `thing`, the cook must be asked; `options` are the names that came close."""

    thing: Thing | None
    options: tuple[str, ...] = ()


class Inventory:
    def __init__(self, config: KitchenConfig) -> None:
        self._config = config
        shelves = (config.ingredients, config.vessels, config.tools)
        self._things = {name: Thing(name, item.number) for shelf in shelves for name, item in shelf.items()}
        self._aliases = [
            (join_words(split_words(alias)), name)
            for shelf in shelves
            for name, item in shelf.items()
            for alias in (name, *item.synonyms)
        ]

    def names(self) -> list[str]:
        return [*(alias for alias, _ in self._aliases), *self._config.heaters]

    def is_vessel(self, name: str) -> bool:
        return name in self._config.vessels or (name not in self._things and things.is_vessel(name))

    def knows(self, name: str) -> bool:
        return len(self._certain(name)) == 1

    def thing(self, name: str, slot: str) -> Thing:
        """The listed thing, or else the name as it is."""
        return self.find(name, slot).thing or Thing(name)

    def find(self, name: str, slot: str) -> Match:
        if name in self._things:
            return Match(self._things[name])
        if found := self._certain(name):
            return Match(self._things[found[0]]) if len(found) == 1 else Match(None, found)
        if self._passes(name, slot):
            return Match(Thing(name))
        # "Latte di cocco" is not the listed "latte", so a longer name is only a guess.
        near = [
            listed
            for alias, listed in sorted(self._aliases, key=lambda pair: -likeness(name, pair[0]))
            if has_words(name, alias) or has_words(alias, name) or likeness(name, alias) >= _POSSIBLE_LIKENESS
        ]
        return Match(None, tuple(dict.fromkeys(near))[:3])

    def _certain(self, name: str) -> tuple[str, ...]:
        """The listed names that fit, by the strictest test that any passes."""
        head = name.split()[0]
        tests = (
            lambda alias: alias == name,
            lambda alias: same_name(alias, name),
            lambda alias: sound(alias) == sound(name),
            lambda alias: same_word(alias.split()[0], head) and has_words(alias, name),
            lambda alias: _same_size(alias, name) and likeness(alias, name) >= _SURE_LIKENESS,
        )
        for test in tests:
            if found := [listed for alias, listed in self._aliases if test(alias)]:
                return tuple(dict.fromkeys(found))
        return ()

    def _passes(self, name: str, slot: str) -> bool:
        """Appliances and words for the mixture need no listing, nor does a thing whose list is empty."""
        if things.is_appliance(name) or things.is_mixture(name) or name in self._config.heaters:
            return True
        if things.is_vessel(name):
            return not self._config.vessels
        if slot == "tool":
            return not self._config.tools
        return not self._config.ingredients


def _same_size(one: str, other: str) -> bool:
    """A mishearing changes one sound. A diminutive or another grade ("farina 0") names another thing."""
    digits = [re.findall(r"\d+", name) for name in (one, other)]
    shorter, longer = sorted(len(sound(name)) for name in (one, other))
    return digits[0] == digits[1] and shorter >= _MIN_MISHEARD_LETTERS and longer - shorter <= 1
