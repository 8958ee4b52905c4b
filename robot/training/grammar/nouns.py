"""The nouns of the lexicon that sentences are drawn from."""

from dataclasses import replace
from functools import cache

from robot.italian.nouns import Noun, listed

_NO_THINGS = ("property", "warmth", "other")


@cache
def tagged(tags: str) -> tuple[Noun, ...]:
    """The nouns that have any of the comma-separated tags. One that is listed twice is there twice."""
    wanted = set(tags.split(","))
    return tuple(noun for noun in listed() if noun.tags & wanted)


@cache
def look_up(text: str) -> Noun | None:
    """The thing whose name begins these words: "forno" for "forno già caldo"."""
    head = text.split()[0]
    things = (noun for noun in listed() if noun.text == head and noun.tags.isdisjoint(_NO_THINGS))
    return next((replace(noun, text=text, modifiers=()) for noun in things), None)


FOODS, VESSELS, TOOLS = (
    tuple({noun.text: noun for noun in tagged(tag)}.values()) for tag in ("food", "vessel", "tool")
)
