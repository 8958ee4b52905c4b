"""`python -m tests.service.sabotage MODULE:CLASS.METHOD raises|hangs run ...`

The real program, with one method that goes wrong once the arm has accepted a command.
"""

import pkgutil
import sys
import threading

import robot.app.loop
from firmware_bridge import Accepted
from robot.cli import main
from robot.dialogue import Conversation

target, fault = sys.argv.pop(1), sys.argv.pop(1)
owner, _, name = target.rpartition(".")
moving = threading.Event()
arm_event, healthy = Conversation.arm_event, getattr(pkgutil.resolve_name(owner), name)


def watch(self, event):
    arm_event(self, event)
    if isinstance(event, Accepted):
        moving.set()


def broken(*arguments):
    if not moving.is_set():
        return healthy(*arguments)
    if fault == "raises":
        raise RuntimeError("planted\nfault")
    if name == "transcribe":
        robot.app.loop._RECOGNITION_STALL_SECONDS = 1
    return threading.Event().wait()


Conversation.arm_event = watch
setattr(pkgutil.resolve_name(owner), name, broken)
main()
