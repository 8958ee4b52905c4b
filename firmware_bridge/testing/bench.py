"""The real host logic and the real C library, joined by a wire that can misbehave, in virtual time."""

import ctypes
import random
from collections.abc import Callable
from pathlib import Path

from ..events import Event
from ..frames import FrameDecoder, encode_frame
from ..host import Host
from ..messages import Message, decode_message

STEP_MS = 10
_ON_START = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_uint32)


class Bench:
    """One at a time per library. A frame takes one step to cross; `damage` says what arrives instead."""

    def __init__(self, library: Path, emit: Callable[[Event], None], seed: int = 0) -> None:
        self.now_ms = 2**32 - 2000  # the firmware's clock soon wraps
        self.started: list[int] = []  # the amount of each command whose handler was called
        self.damage: Callable[[bytes, bool], bytes] = lambda frame, to_arm: frame
        self._emit, self._random, self._boots = emit, random.Random(seed), 0
        self._to_arm = self._to_host = b""
        self._c = ctypes.CDLL(str(library))
        self._c.bench_poll.argtypes = (ctypes.c_uint32, ctypes.c_char_p, ctypes.c_size_t)
        self._c.bench_boot.argtypes = (ctypes.c_uint32, ctypes.c_uint32)
        self._sent = ctypes.addressof(ctypes.c_uint8.in_dll(self._c, "bench_sent"))
        self._on_start = _ON_START(lambda _, thousandths: self.started.append(thousandths // 1000))
        ctypes.c_void_p.in_dll(self._c, "bench_on_start").value = ctypes.cast(
            self._on_start, ctypes.c_void_p
        ).value
        self.restart_arm()
        self.restart_host()

    @property
    def moving(self) -> bool:
        return ctypes.c_bool.in_dll(self._c, "bench_moving").value

    @property
    def heat_level(self) -> int:
        return ctypes.c_uint8.in_dll(self._c, "bench_heat").value

    def restart_arm(self) -> None:
        self._boots += 1
        self._c.bench_boot(self._boots, self.now_ms)

    def restart_host(self) -> None:
        """As after a kill: no goodbye, and the frames under way still arrive."""
        self._decoder = FrameDecoder()
        self.host = Host(
            self._send, self._emit, lambda: self.now_ms / 1000, nonce=lambda: self._random.getrandbits(32)
        )

    def step(self, milliseconds: int = STEP_MS) -> None:
        self.now_ms += milliseconds
        to_arm, to_host = self._to_arm, self._to_host
        self._to_arm = self._to_host = b""
        if length := self._c.bench_poll(self.now_ms, to_arm, len(to_arm)):
            self._to_host = self.damage(ctypes.string_at(self._sent, length), False)
        for data in self._decoder.feed(to_host) if to_host else ():
            if message := decode_message(data):
                self.host.receive(message)
        self.host.tick()

    def run(self, seconds: float, step_ms: int = STEP_MS) -> None:
        for _ in range(round(seconds * 1000 / step_ms)):
            self.step(step_ms)

    def _send(self, message: Message) -> None:
        self._to_arm += self.damage(encode_frame(message.encode()), True)
