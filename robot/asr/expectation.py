"""How likely a text is here and now: by the kitchen's language, the names in use and the assistant's own."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from robot.italian.cries import STOP_WORDS
from robot.italian.greetings import GREETINGS
from robot.language.kitchen_model import KitchenModel, extend, spell

_WEIGHT = 0.62
# What a character of kitchen talk usually costs. Giving it back keeps short texts from being favoured.
_CHARACTER_COST = 1.15
_PENALTY_LIMIT, _PENALTY_LIMIT_A_CHARACTER = 2.0, 0.05
_START = reduce(extend, "^ ", 0)
_EXPECTED_LOG_PROB = -0.3  # of each character of an expected word, from its third on
_CALL_LOG_PROB = -0.3
_GREETINGS = ("", *(f"{greeting} " for greeting in GREETINGS))


def _prefixes(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(text[:length] for text in texts for length in range(3, len(text) + 1))


# A missed stop is worse than a needless one. The gift lasts only while a text may still be a stop word alone.
_STOP_PREFIXES = _prefixes(f"^ {word} $" for word in STOP_WORDS)
_STOP_GIFT_NATS = 2.0


class Spelling(NamedTuple):
    text: str = "^ "
    key: int = _START
    bonus: float = 0.0  # in nats, to add to the recogniser's log-probability

    def bounded_bonus(self, characters: int) -> float:
        """The penalty has a limit, so speech on other subjects stays as it was heard.

        `characters` is about the length of the utterance so far, and the same for all rivals.
        """
        floor = -_PENALTY_LIMIT - _PENALTY_LIMIT_A_CHARACTER * characters
        gift = _STOP_GIFT_NATS if len(self.text) >= len("^ st") and self.text in _STOP_PREFIXES else 0
        return gift + max(self.bonus, floor) + math.log1p(math.exp(-abs(self.bonus - floor)))


class Expectation:
    def __init__(self, kitchen: KitchenModel, assistant: str) -> None:
        self._kitchen = kitchen
        self._calls = {f"^ {greeting}{spell(assistant)} " for greeting in _GREETINGS}
        self._call_prefixes = _prefixes(f"{call}$" for call in self._calls)
        self._word_prefixes: frozenset[str] = frozenset()

    def expect(self, names: Sequence[str]) -> None:
        words = (word for name in names for word in re.split("[ ']", spell(name)))
        self._word_prefixes = _prefixes(f"{word} " for word in words if len(word) > 3)

    def follow(self, growths: Sequence[tuple[Spelling, str]]) -> list[Spelling]:
        """Each spelling with more characters after it, as `spell` gives them. " $" ends a sentence."""
        keys, least, grown, ends = [], [], [], [0]
        for (text, key, bonus), characters in growths:
            for character in characters:
                if character == " " and text[-1] == " ":
                    continue
                text, key = text + character, extend(key, character)
                keys.append(key)
                if text in self._call_prefixes:
                    least.append(_CALL_LOG_PROB)
                    key = _START if text in self._calls else key  # An order starts afresh after the name.
                elif text[max(text.rfind(" ", 0, -1), text.rfind("'", 0, -1)) + 1 :] in self._word_prefixes:
                    least.append(_EXPECTED_LOG_PROB)
                else:
                    least.append(-np.inf)
            grown.append((text, key, bonus))
            ends.append(len(keys))
        gains = _WEIGHT * (np.maximum(self._kitchen.log_probs(keys), least) + _CHARACTER_COST)
        added = np.diff(np.concatenate([[0], gains.cumsum()])[ends]).tolist()
        return [Spelling(text, key, old + new) for (text, key, old), new in zip(grown, added, strict=True)]
