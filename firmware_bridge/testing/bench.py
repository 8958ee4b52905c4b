"""The real host logic and the real C library, joined by a wire that can misbehave, in virtual time."""

import ctypes
import random
from collections.abc import Callable
from pathlib import Path

from ..codes import MAX_HEATERS
from ..events import LinkEvent
from ..frames import FrameDecoder, encode_frame
from ..messages import Message, decode_message
from ..script.sequencer import Sequencer

STEP_MS = 10
_ON_START = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_uint32)
_ON_HEAT = ctypes.CFUNCTYPE(None, ctypes.c_uint8, ctypes.c_uint8, ctypes.c_uint16)


class BenchBoard:
    """`bench_board.c`, one at a time per library."""

    def __init__(self, library: Path) -> None:
        self.started: list[int] = []  # the amount of each command that it began
        self.heated: list[tuple[int, int, int]] = []  # each call of set_heat: heater, level, degrees
        self._c = ctypes.CDLL(str(library))
        self._c.bench_poll.argtypes = (ctypes.c_uint32, ctypes.c_char_p, ctypes.c_size_t)
        self._c.bench_boot.argtypes = (ctypes.c_uint32, ctypes.c_uint32)
        self._sent = ctypes.addressof(ctypes.c_uint8.in_dll(self._c, "bench_sent"))
        self._arm = ctypes.byref(ctypes.c_uint8.in_dll(self._c, "bench_arm"))
        self._hooks = {
            "bench_on_start": _ON_START(lambda _, thousandths: self.started.append(thousandths // 1000)),
            "bench_on_heat": _ON_HEAT(lambda *setting: self.heated.append(setting)),
        }
        for name, hook in self._hooks.items():
            ctypes.c_void_p.in_dll(self._c, name).value = ctypes.cast(hook, ctypes.c_void_p).value

    @property
    def moving(self) -> bool:
        return ctypes.c_bool.in_dll(self._c, "bench_moving").value

    @property
    def powered(self) -> bool:
        return ctypes.c_bool.in_dll(self._c, "bench_powered").value

    @property
    def heat_levels(self) -> list[int]:
        return list((ctypes.c_uint8 * MAX_HEATERS).in_dll(self._c, "bench_heat"))

    def limit_transmitter(self, bytes_per_poll: int) -> None:
        ctypes.c_uint8.in_dll(self._c, "bench_room").value = bytes_per_poll

    def boot(self, boot: int, now_ms: int) -> None:
        self._c.bench_boot(boot, now_ms)

    def poll(self, now_ms: int, received: bytes) -> bytes:
        return ctypes.string_at(self._sent, self._c.bench_poll(now_ms, received, len(received)))

    def trip(self) -> None:
        self._c.ac_trip(self._arm)

    def rearm(self) -> None:
        self._c.ac_rearm(self._arm)


class Bench(BenchBoard):
    """A frame takes one step to cross; `damage` says what arrives instead."""

    def __init__(self, library: Path, emit: Callable[[LinkEvent], None], seed: int = 0) -> None:
        super().__init__(library)
        self.now_ms = 2**32 - 2000  # the firmware's clock soon wraps
        self.damage: Callable[[bytes, bool], bytes] = lambda frame, to_arm: frame
        self._emit, self._random, self._boots = emit, random.Random(seed), 0
        self._to_arm = self._to_host = b""
        self.restart_arm()
        self.restart_host()

    def restart_arm(self) -> None:
        self._boots += 1
        self.boot(self._boots, self.now_ms)

    def restart_host(self) -> None:
        """As after a kill: no goodbye, and the frames under way still arrive."""
        self._decoder = FrameDecoder()
        self.host = Sequencer(
            self._send, self._emit, lambda: self.now_ms / 1000, nonce=lambda: self._random.getrandbits(32)
        )

    def step(self, milliseconds: int = STEP_MS) -> None:
        self.now_ms += milliseconds
        to_arm, to_host = self._to_arm, self._to_host
        self._to_arm = self._to_host = b""
        if answer := self.poll(self.now_ms, to_arm):
            self._to_host = self.damage(answer, False)
        for data in self._decoder.feed(to_host) if to_host else ():
            if message := decode_message(data):
                self.host.receive(message)
        self.host.tick()

    def run(self, seconds: float, step_ms: int = STEP_MS) -> None:
        for _ in range(round(seconds * 1000 / step_ms)):
            self.step(step_ms)

    def _send(self, message: Message) -> None:
        self._to_arm += self.damage(encode_frame(message.encode()), True)
