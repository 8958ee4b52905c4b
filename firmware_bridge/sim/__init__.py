"""A simulated arm: behind a port in real time, or joined to the host's logic in virtual time."""

from .terminal import SimulatedArm
from .virtual import VirtualLink

__all__ = ["SimulatedArm", "VirtualLink"]
