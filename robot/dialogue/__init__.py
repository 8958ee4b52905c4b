"""The conversation with the cook: when to act, what to ask, what to say. No I/O, no threads and no clock."""

from robot.dialogue.conversation import Conversation
from robot.dialogue.states import State

__all__ = ["Conversation", "State"]
