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
handle, healthy = Conversation.handle, getattr(pkgutil.resolve_name(owner), name)


def watch(self, item, now_s):
    if isinstance(item, Accepted):
        moving.set()
    return handle(self, item, now_s)


def broken(*arguments):
    if not moving.is_set():
        return healthy(*arguments)
    if fault == "raises":
        raise RuntimeError("planted\nfault")
    if name == "transcribe":
        robot.app.loop._RECOGNITION_STALL_SECONDS = 1
    return threading.Event().wait()


Conversation.handle = watch
setattr(pkgutil.resolve_name(owner), name, broken)
main()
