"""Times the link against the example sketch in simavr at 115200 baud. Run it on an idle machine."""

import statistics
import tempfile
import time
from pathlib import Path

import click

from firmware_bridge import Accepted, Action, Command, Link, Thing
from firmware_bridge.testing.build import build_simavr_board, build_sketch, memory_use
from firmware_bridge.testing.simavr import MOTOR_PIN, SimavrArm
from firmware_bridge.testing.waiting import EventLog
from firmware_bridge.testing.wire import Wire

STIR = Command(Action.MESCOLARE, (Thing("ciotola", 1),), verb="mescola", manner="bene", duration_seconds=60)
IDLE_SECONDS = 10


def show(what: str, seconds: list[float]) -> None:
    median, p95 = statistics.median(seconds), statistics.quantiles(seconds, n=20, method="inclusive")[-1]
    click.echo(
        f"{what}: median {median * 1e3:.1f} ms, p95 {p95 * 1e3:.1f} ms, worst {max(seconds) * 1e3:.1f} ms"
    )


def time_link(arm: SimavrArm, repeats: int) -> None:
    events, acknowledged, halted = EventLog(), [], []
    with Link(arm.port, events.append) as link:
        for _ in range(repeats):
            start = time.monotonic()
            acknowledged.append(events.wait_for(Accepted, *link.submit([STIR])).time - start)
            start = time.monotonic()
            link.stop()
            halted.append(arm.wait_for_edge(MOTOR_PIN, high=False, after=start).time - start)
            link.wait_idle()
            events.clear()
        start = time.process_time()
        time.sleep(IDLE_SECONDS)
        idle_share = (time.process_time() - start) / IDLE_SECONDS
    show("submit() to acknowledgement", acknowledged)
    show("stop() to the motor's pin", halted)
    click.echo(f"idle link: {idle_share:.2%} of a core")


def time_silence(arm: SimavrArm) -> float:
    start = time.monotonic()
    with Wire(arm.port) as wire:
        wire.greet()
        wire.send(wire.order(1, STIR))
        return arm.wait_for_edge(MOTOR_PIN, high=False, after=start).chip_seconds - arm.heard_chip_seconds


@click.command(help=__doc__)
@click.option("--repeats", type=click.IntRange(2), default=200, show_default=True)
def main(repeats: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        elf = build_sketch(Path(folder))
        click.echo("sketch: {} bytes of flash, {} of RAM without the stack".format(*memory_use(elf)))
        with SimavrArm(build_simavr_board(Path(folder)), elf) as arm:
            time_link(arm, repeats)
            show("last frame to the motor's pin, by the chip's clock", [time_silence(arm) for _ in range(10)])


if __name__ == "__main__":
    main()
