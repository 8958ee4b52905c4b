"""A simulated arm, written in Python so that it needs no compiler."""

from .terminal import SimulatedArm

__all__ = ["SimulatedArm"]
