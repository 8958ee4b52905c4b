"""The C library on this computer: the audit over a bad wire, fuzzing, and proof that both can fail."""

import shutil
import subprocess

import pytest

from firmware_bridge.frames import FrameDecoder
from firmware_bridge.testing.bench import Bench
from firmware_bridge.testing.build import LIBRARY, build_bench, build_fuzzer
from firmware_bridge.testing.soak import soak


def with_defect(folder, file, right, wrong):
    library = shutil.copytree(LIBRARY, folder / "src")
    source = (library / file).read_text()
    assert source.count(right) == 1
    (library / file).write_text(source.replace(right, wrong))
    return library


def fuzz(fuzzer):
    return subprocess.run([fuzzer, "1", "1000"], capture_output=True, text=True, check=False)


@pytest.mark.parametrize(("commands", "damage_rate"), [(10_000, 0.05), (2000, 0.4)])
def test_no_command_runs_twice_out_of_order_or_unreported(tmp_path, commands, damage_rate):
    report = soak(build_bench(tmp_path), commands, damage_rate=damage_rate, seed=1)
    assert report.faults.total() == 0, report
    assert report.counts["sent"] >= commands
    assert report.counts["done"] > 0.8 * commands
    assert all(
        report.counts[kind]
        for kind in ("arm restarts", "host restarts", "unknown", "halted", "failed", "heat settings")
    )


@pytest.mark.parametrize(
    ("right", "wrong", "fault"),
    [
        ("number != arm->taken + 1", "number < arm->taken", "ran twice"),
        ("arm->instant.number = number;", "", "misreported"),
        ("number != arm->taken + 1", "number < arm->taken", "heat set twice or out of order"),
    ],
)
def test_the_audit_catches_a_planted_defect(tmp_path, right, wrong, fault):
    library = with_defect(tmp_path, "ac_arm.c", right, wrong)
    assert soak(build_bench(tmp_path, library), 1000, seed=1).faults[fault] > 0


def test_frames_longer_than_an_arduinos_transmit_buffer_arrive_whole(tmp_path, events):
    bench = Bench(build_bench(tmp_path), events.append)
    bench.limit_transmitter(63)
    pieces = []
    bench.damage = lambda data, to_arm: data if to_arm else pieces.append(data) or data
    bench.run(0.2)
    bench.host.set_heat(7, 2, 180, light=True)
    bench.run(1)
    assert bench.host.state.heaters[7].degrees == 180
    decoder = FrameDecoder()
    assert min(map(len, decoder.feed(b"".join(pieces)))) > 63 >= max(map(len, pieces))
    assert decoder.bad_frames == 0


def test_rubbish_neither_crashes_nor_moves_it(tmp_path):
    done = fuzz(build_fuzzer(tmp_path))
    assert done.returncode == 0, done.stderr
    assert int(done.stdout) > 1000  # the well-formed orders among it did reach the handlers


@pytest.mark.parametrize(
    ("file", "right", "wrong", "complaint"),
    [
        (
            "ac_frame.c",
            "ac_crc32(bytes, length) == ac_get(bytes + length, 4) ? length : 0",
            "length",
            "moved",
        ),
        ("ac_job.c", "slots[at + 1] > length", "slots[at + 1] > length + 1u", "AddressSanitizer"),
    ],
)
def test_the_fuzzer_catches_a_planted_defect(tmp_path, file, right, wrong, complaint):
    assert complaint in fuzz(build_fuzzer(tmp_path, with_defect(tmp_path, file, right, wrong))).stderr
