"""A grammar of whole cooking dialogues, annotated as docs/corpus.md describes."""

from robot.training.grammar.dialogue import generate

__all__ = ["generate"]
