"""Commands over a bad wire against the real C library, in virtual time, and the C decoder under fuzzing."""

import subprocess
import sys
import tempfile
from pathlib import Path

import click

from firmware_bridge.testing.build import build_bench, build_fuzzer
from firmware_bridge.testing.soak import soak

INPUTS_PER_ROUND = 100


@click.command(help=__doc__)
@click.option("--commands", type=click.IntRange(1, 500_000), default=100_000, show_default=True)
@click.option("--damage-rate", type=click.FloatRange(0, 0.5), default=0.05, show_default=True)
@click.option("--fuzz-inputs", type=click.IntRange(INPUTS_PER_ROUND), default=2_000_000, show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(commands: int, damage_rate: float, fuzz_inputs: int, seed: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        report = soak(build_bench(Path(folder)), commands, damage_rate=damage_rate, seed=seed)
        fuzzer = [str(build_fuzzer(Path(folder))), str(seed), str(fuzz_inputs // INPUTS_PER_ROUND)]
        fuzz_failed = subprocess.run(fuzzer, stdout=subprocess.DEVNULL, check=False).returncode != 0
    for name, count in (*sorted(report.counts.items()), *report.faults.items()):
        click.echo(f"{name:20} {count:8}")
    click.echo(f"fuzzing, {fuzz_inputs} inputs: {'FAILED' if fuzz_failed else 'no crash, no motion'}")
    sys.exit(1 if report.faults.total() or fuzz_failed else 0)


if __name__ == "__main__":
    main()
