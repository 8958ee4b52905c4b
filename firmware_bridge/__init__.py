"""Sends kitchen commands to a robot arm over a serial port, never twice, and says what became of each.

    from firmware_bridge import Action, Command, Link, Quantity, SimulatedArm, Thing

    bowl = Thing("ciotola", number=2)
    pour = Command(Action.AGGIUNGERE, (Thing("latte"),), quantity=Quantity(0.5, "bicchiere"), places=(bowl,))
    stir = Command(Action.MESCOLARE, (bowl,), verb="sbatti", duration_seconds=30)

    with SimulatedArm(speed=100) as arm, Link(arm.port, on_event=print) as link:
        link.submit([pour, stir])  # returns at once; raises Refused if it cannot be queued
        link.wait_idle()
        assert arm.ran == [pour, stir]

For a real arm, give `Link` its device. `events.py` lists what the callback receives.
"""

from .actions import Action
from .arm import Arm, ArmError, ArmProcess, Halted
from .codes import MAX_HEAT_LEVEL, HeaterKind, Result, Unit
from .command import Command, Quantity, Thing
from .errors import BridgeError, Cause, InvalidCommand, PortError, Refused
from .events import (
    Accepted,
    ArmInfo,
    ArmState,
    Cancelled,
    CommandEvent,
    Done,
    Failed,
    HeatFailed,
    HeatTimedOut,
    LinkDown,
    LinkEvent,
    LinkUp,
    Outcome,
    Progress,
    Restarted,
    Sent,
    StateChanged,
    Stopped,
    StopSent,
    Ticket,
    TimerEnded,
    Unknown,
    WiredStop,
    WireFrame,
)
from .heat import Heater, HeaterSpec
from .link import ArmLink, Link
from .sim import SimulatedArm, VirtualLink

__all__ = [
    "MAX_HEAT_LEVEL",
    "Accepted",
    "Action",
    "Arm",
    "ArmError",
    "ArmInfo",
    "ArmLink",
    "ArmProcess",
    "ArmState",
    "BridgeError",
    "Cancelled",
    "Cause",
    "Command",
    "CommandEvent",
    "Done",
    "Failed",
    "Halted",
    "HeatFailed",
    "HeatTimedOut",
    "Heater",
    "HeaterKind",
    "HeaterSpec",
    "InvalidCommand",
    "Link",
    "LinkDown",
    "LinkEvent",
    "LinkUp",
    "Outcome",
    "PortError",
    "Progress",
    "Quantity",
    "Refused",
    "Restarted",
    "Result",
    "Sent",
    "SimulatedArm",
    "StateChanged",
    "StopSent",
    "Stopped",
    "Thing",
    "Ticket",
    "TimerEnded",
    "Unit",
    "Unknown",
    "VirtualLink",
    "WireFrame",
    "WiredStop",
]
