"""The arm's side of the protocol in Python, as `firmware/` has it in C."""

from .base import Arm, ArmError, Halted
from .process import ArmProcess

__all__ = ["Arm", "ArmError", "ArmProcess", "Halted"]
