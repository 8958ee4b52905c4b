"""The link to an arm: one thread for the port, and one for the callbacks so that they cannot delay it."""

import atexit
import logging
import math
import select
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from typing import Protocol, Self

from .channel import HELLO_SECONDS
from .command import Command
from .errors import Cause, PortError, Refused
from .events import ArmInfo, ArmState, LinkDown, LinkEvent, Ticket, WireFrame
from .frames import FrameDecoder, encode_frame
from .host import QUEUE_LIMIT
from .messages import Message, Status, decode_message
from .port import BOOT_SECONDS, DISTURBED_BOOT_SECONDS, Port
from .script.sequencer import Sequencer

HANDSHAKE_SECONDS = 2.0  # from the first HELLO
REOPEN_SECONDS = 0.5
CLOSE_SECONDS = 0.5
STALL_SECONDS = 5.0
MAX_BACKLOG = 10_000

log = logging.getLogger(__name__)


class ArmLink(Protocol):
    """What a caller that keeps its own queue and time needs. `Link` and `VirtualLink` are both one."""

    @property
    def arm(self) -> ArmInfo | None: ...
    @property
    def state(self) -> ArmState: ...
    def send(self, command: Command) -> Ticket: ...
    def set_heat(
        self, heater: int, level: int, degrees: int | None = None, *, light: bool = False
    ) -> None: ...
    def stop(self) -> tuple[Ticket, ...]: ...
    def hold(self) -> tuple[Ticket, ...]: ...
    def release(self) -> None: ...


class Link:
    """Every method may be called from any thread; only `open`, `close` and `wait_idle` wait.

    Callbacks run one at a time, in order, and may call any that does not. If one raises or
    falls MAX_BACKLOG behind, the link closes, which turns the arm off, and `alive` turns false.
    """

    def __init__(
        self,
        port: str,
        on_event: Callable[[LinkEvent], object] | None = None,
        *,
        on_frame: Callable[[WireFrame], object] | None = None,
        queue_limit: int = QUEUE_LIMIT,
    ) -> None:
        self.port = port
        self._on_event, self._on_frame = on_event, on_frame
        self._lock = threading.RLock()
        self._changed, self._posted = threading.Condition(self._lock), threading.Condition(self._lock)
        self._host = Sequencer(self._send, self._post, time.monotonic, queue_limit)
        self._port: Port | None = None
        self._obstacle: PortError | None = None
        self._opening = False  # `open` is waiting, and will raise the obstacle itself
        self._backlog: deque[LinkEvent | WireFrame] = deque()  # an item leaves once its callback has returned
        self._closing, self._finished = threading.Event(), False
        self._quiet_seconds = BOOT_SECONDS
        self._served_at = time.monotonic()
        self._delivering_since: float | None = None
        self._server = threading.Thread(target=self._serve, name="arm-link", daemon=True)
        self._courier = threading.Thread(target=self._deliver, name="arm-events", daemon=True)

    def open(self, *, wait: bool = True) -> Self:
        """Waits for the handshake, or raises PortError. With `wait=False` a LinkDown reports instead."""
        self._opening = wait
        self._server.start()
        self._courier.start()
        atexit.register(self.close)
        with self._lock:
            self._changed.wait_for(lambda: not self._opening or self._obstacle or self._finished)
        if self._opening:
            self.close()
            raise self._obstacle or PortError(Cause.CLOSED.value)
        return self

    def close(self) -> None:
        """Turns everything off, heat included, and reports what was unfinished. A link opens only once."""
        atexit.unregister(self.close)
        with self._lock:
            self._host.wind_down()
            self._changed.wait_for(self._host.idle, CLOSE_SECONDS)
            self._closing.set()
        for thread in (self._server, self._courier):
            if thread.is_alive() and thread is not threading.current_thread():
                thread.join(STALL_SECONDS)

    def __enter__(self) -> Self:
        return self if self._server.ident else self.open()

    def __exit__(self, *_: object) -> None:
        self.close()

    def send(self, command: Command) -> Ticket:
        """Gives the arm one of its `own_actions`, as it is. A motion waits for the one before it."""
        with self._lock:
            self._refuse_if_closed()
            return self._host.send(command)

    def set_heat(self, heater: int, level: int, degrees: int | None = None, *, light: bool = False) -> None:
        """Goes ahead of any waiting command and beside any motion, and no stop cancels it.

        Only `light` lights a cold heater, or starts a lit one's limit anew. Level 0 is never refused.
        """
        with self._lock:
            if level:
                self._refuse_if_closed()
            self._host.set_heat(heater, level, degrees, light=light)

    def submit(self, commands: Iterable[Command]) -> tuple[Ticket, ...]:
        """Queues one utterance's commands, all or none (Refused). A failure cancels the rest of them."""
        batch = tuple(commands)
        with self._lock:
            self._refuse_if_closed()
            return self._host.submit(batch)

    def stop(self) -> tuple[Ticket, ...]:
        """Halts motion and empties the queue; heat and timers go on. Writes the frame before it returns.

        Gives what was running or waiting. The running command may yet beat the stop: `Stopped` is final.
        """
        with self._lock:
            return self._host.stop()

    def hold(self) -> tuple[Ticket, ...]:
        """Stops, and refuses commands until `release`: for when "stop" could not be heard."""
        with self._lock:
            return self._host.hold()

    def release(self) -> None:
        with self._lock:
            self._host.held = False

    def wait_idle(self, timeout_seconds: float | None = None, *, timers: bool = False) -> bool:
        """Waits until nothing runs or can run and every event is delivered; not for use in a callback.

        With `timers`, also waits for the timers and the commands behind them.
        """
        with self._lock:
            return self._changed.wait_for(
                lambda: self._host.idle(timers=timers) and not self._backlog, timeout_seconds
            )

    @property
    def idle(self) -> bool:
        with self._lock:
            return self._host.idle()

    @property
    def arm(self) -> ArmInfo | None:
        """What the handshake said, or None while the link is down."""
        return self._host.arm

    @property
    def state(self) -> ArmState:
        return self._host.state

    @property
    def alive(self) -> bool:
        """For a watchdog: both threads are turning. True also while it waits for the arm to come back."""
        oldest = min(self._served_at, self._delivering_since or self._served_at)
        running = self._server.is_alive() and not self._closing.is_set()
        return running and time.monotonic() - oldest < STALL_SECONDS

    def _refuse_if_closed(self) -> None:
        if self._closing.is_set():
            raise Refused(Cause.CLOSED)

    def _send(self, message: Message) -> None:
        if self._port:
            data, now = message.encode(), time.monotonic()
            self._port.write(encode_frame(data))
            self._post(WireFrame(now, True, data, message))

    def _post(self, item: LinkEvent | WireFrame) -> None:
        if not self._finished and (self._on_frame if isinstance(item, WireFrame) else self._on_event):
            self._backlog.append(item)
            self._posted.notify()
            if len(self._backlog) == MAX_BACKLOG:
                log.error("closing the link to the arm: its events are not being taken")
                self._closing.set()

    def _serve(self) -> None:
        try:
            while not self._closing.is_set():
                self._served_at = time.monotonic()
                try:
                    self._converse(Port(self.port))
                except PortError as obstacle:
                    self._report(obstacle)
                    self._closing.wait(REOPEN_SECONDS)
        finally:
            with self._lock:
                self._closing.set()
                self._host.disconnect("", Cause.CLOSED)
                self._finished = True
                self._changed.notify_all()
                self._posted.notify()

    def _converse(self, port: Port) -> None:
        decoder, host = FrameDecoder(), self._host
        greet_at = time.monotonic() + self._quiet_seconds  # or as soon as the firmware is heard
        self._quiet_seconds = DISTURBED_BOOT_SECONDS
        self._port = port
        try:
            while not self._closing.is_set():
                wait_seconds = (host.due if host.arm else max(host.due, greet_at)) - time.monotonic()
                readable, _, _ = select.select([port], [], [], min(max(0, wait_seconds), HELLO_SECONDS))
                received = decoder.feed(port.read()) if readable else []
                with self._lock:
                    now = self._served_at = time.monotonic()
                    for data in received:
                        message = decode_message(data)
                        self._post(WireFrame(now, False, data, message))
                        if message:
                            host.receive(message)
                        if host.arm:
                            greet_at, self._obstacle, self._opening = math.inf, None, False
                        elif isinstance(message, Status):
                            greet_at = min(greet_at, now)
                    if host.arm or now >= greet_at:
                        host.tick()
                    if not host.arm:
                        greet_at = min(greet_at, now + self._quiet_seconds)
                    self._changed.notify_all()
                if now - greet_at > HANDSHAKE_SECONDS:
                    raise PortError(f"no arm answers on {self.port}: is its firmware loaded and running?")
            with self._lock:
                host.disconnect("", Cause.CLOSED)
        except PortError as obstacle:
            self._report(obstacle)
            raise
        finally:
            with self._lock:
                self._port = None
            port.close()

    def _report(self, obstacle: PortError) -> None:
        with self._lock:
            if self.arm is None and not self._opening and str(obstacle) != str(self._obstacle):
                self._post(LinkDown(time.monotonic(), str(obstacle)))
            self._host.disconnect(str(obstacle))
            self._obstacle = obstacle
            self._changed.notify_all()

    def _deliver(self) -> None:
        while True:
            with self._lock:
                self._posted.wait_for(lambda: self._backlog or self._finished)
                if not self._backlog:
                    return
                item = self._backlog[0]
            self._delivering_since = time.monotonic()
            try:
                if isinstance(item, WireFrame) and self._on_frame:
                    self._on_frame(item)
                elif isinstance(item, LinkEvent) and self._on_event:
                    self._on_event(item)
            except Exception:
                log.exception("closing the link to the arm: a callback failed")
                self._closing.set()
            with self._lock:
                self._delivering_since = None
                self._backlog.popleft()
                self._changed.notify_all()
