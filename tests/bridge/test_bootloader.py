"""A board that, like an Arduino Mega, stays in its bootloader for as long as bytes keep coming."""

import os
import select
import threading
import time
import tty

import pytest

from firmware_bridge import Link, LinkUp, Restarted
from firmware_bridge.messages import Hello
from firmware_bridge.port import Port

# As stk500boot_v2_mega2560.hex behaves in simavr.
UNDISTURBED_SECONDS, AFTER_A_BYTE_SECONDS = 0.83, 5.1


class Mega:
    """Stands before the simulated arm. A `shy` firmware says nothing until it is spoken to."""

    def __init__(self, arm, shy):
        self.bytes_to_bootloader = 0
        self._arm, self._shy = arm, shy
        self._board_end, self._host_end = os.openpty()
        tty.setraw(self._host_end)
        self.port = os.ttyname(self._host_end)
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._relay)

    def __enter__(self):
        self.reset()
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._done.set()
        self._thread.join()
        os.close(self._board_end)
        os.close(self._host_end)

    def reset(self):
        self._starts_at, self._speaks = time.monotonic() + UNDISTURBED_SECONDS, not self._shy
        self._arm.reset()

    def _relay(self):
        firmware = Port(self._arm.port)
        while not self._done.is_set():
            readable, _, _ = select.select([self._board_end, firmware], [], [], 0.05)
            from_host = os.read(self._board_end, 4096) if self._board_end in readable else b""
            from_firmware = firmware.read() if firmware in readable else b""
            if time.monotonic() >= self._starts_at:
                self._speaks |= bool(from_host)
                firmware.write(from_host)
                os.write(self._board_end, from_firmware if self._speaks else b"")
            elif from_host:
                self.bytes_to_bootloader += len(from_host)
                self._starts_at = time.monotonic() + AFTER_A_BYTE_SECONDS
        firmware.close()


@pytest.mark.parametrize("shy", [False, True])
def test_opening_the_port_leaves_the_bootloader_alone(sim_arm, shy):
    with Mega(sim_arm, shy) as board, Link(board.port) as link:
        assert link.arm
    assert board.bytes_to_bootloader == 0


def test_after_a_reset_that_a_heartbeat_ran_into_it_waits_the_bootloader_out(sim_arm, events):
    with Mega(sim_arm, shy=True) as board, Link(board.port, events.append):
        board.reset()
        events.wait_for(LinkUp, nth=2)
    assert board.bytes_to_bootloader
    assert events.of(Restarted)


def test_a_firmware_that_is_heard_is_greeted_without_waiting(sim_arm, monkeypatch, events):
    monkeypatch.setattr("firmware_bridge.link.BOOT_SECONDS", 3600)
    monkeypatch.setattr("firmware_bridge.link.DISTURBED_BOOT_SECONDS", 3600)
    frames = []
    with Link(sim_arm.port, events.append, on_frame=frames.append).open(wait=False):
        events.wait_for(LinkUp)
        sim_arm.reset()
        events.wait_for(LinkUp, nth=2)
    assert not frames[0].outgoing
    assert isinstance(next(frame for frame in frames if frame.outgoing).message, Hello)
