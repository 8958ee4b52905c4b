"""pytest fixtures for an arm's firmware: `pytest -p firmware_bridge.testing.plugin`. See docs/firmware.md."""

import time
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

import pytest

from ..arm.process import ArmProcess, is_arm_file
from ..errors import PortError
from ..link import Link
from ..sim import SimulatedArm
from .build import SKETCH, build_simavr_board, build_sketch
from .simavr import SimavrArm
from .waiting import EventLog

WARNING_SECONDS = 10


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("aiutocuoco")
    group.addoption(
        "--port", help="test the real arm on this device, or in this .py or .toml file: it will move and heat"
    )
    group.addoption("--sketch", metavar="FILE", type=Path, default=SKETCH, help="the sketch to run in simavr")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "target" in metafunc.fixturenames:
        metafunc.parametrize("target", ["board"] if metafunc.config.getoption("port") else ["sim", "simavr"])


@pytest.fixture(scope="session")
def simavr_board(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return build_simavr_board(tmp_path_factory.mktemp("simavr"))


@pytest.fixture(scope="session")
def sketch_elf(tmp_path_factory: pytest.TempPathFactory, pytestconfig: pytest.Config) -> Path:
    return build_sketch(tmp_path_factory.mktemp("sketch"), pytestconfig.getoption("sketch"))


@pytest.fixture
def simavr_arm(simavr_board: Path, sketch_elf: Path) -> Iterator[SimavrArm]:
    """The sketch, newly started. Watch its pins with `wait_for_edge`."""
    with SimavrArm(simavr_board, sketch_elf) as arm:
        yield arm


@pytest.fixture
def sim_arm() -> Iterator[SimulatedArm]:
    with SimulatedArm() as arm:
        yield arm


@pytest.fixture(scope="session")
def board_port(pytestconfig: pytest.Config, request: pytest.FixtureRequest) -> str:
    """The real arm's port, once whoever stands near it has been warned."""
    port: str = pytestconfig.getoption("port")
    try:
        if is_arm_file(port):
            process = ArmProcess(port)
            request.addfinalizer(process.close)
            port = process.port
        with Link(port) as link:
            name = link.arm.name if link.arm else "the arm"
    except PortError as error:
        pytest.exit(str(error), returncode=pytest.ExitCode.USAGE_ERROR)
    capture = pytestconfig.pluginmanager.getplugin("capturemanager")
    with capture.global_and_fixture_disabled() if capture else nullcontext():
        print(
            f"\nWARNING: in {WARNING_SECONDS} s, {name!r} on {port} WILL MOVE AND HEAT. Clear its reach and "
            "keep a hand on the wired stop. Ctrl-C gives up.",
            flush=True,
        )
    time.sleep(WARNING_SECONDS)
    return port


@pytest.fixture
def rig(target: str, request: pytest.FixtureRequest) -> SimulatedArm | SimavrArm:
    """The simulated hardware, to see, reset and unplug. Tests that ask for it skip on a real board."""
    if target == "board":
        pytest.skip("needs a hand on the board")
    arm: SimulatedArm | SimavrArm = request.getfixturevalue(f"{target}_arm")
    return arm


@pytest.fixture
def port(target: str, request: pytest.FixtureRequest) -> str:
    """The port of each target in turn."""
    return str(
        request.getfixturevalue("board_port") if target == "board" else request.getfixturevalue("rig").port
    )


@pytest.fixture
def events() -> EventLog:
    return EventLog()


@pytest.fixture
def link(port: str, events: EventLog) -> Iterator[Link]:
    """An open link that reports to `events`. A frame that the arm could not read fails the test."""
    with Link(port, events.append) as opened:
        if opened.state.wired_stop:
            pytest.exit("the wired emergency stop is engaged: release it and press the rearm button")
        before = opened.state.bad_frames
        yield opened
        assert opened.state.bad_frames <= before, "the arm received damaged frames: check the cable"
