"""The conversation with the cook: when to act, what to ask, what to say."""

from robot.dialogue.conversation import Conversation, State

__all__ = ["Conversation", "State"]
