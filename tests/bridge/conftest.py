import pytest

from firmware_bridge.testing.bench import Bench
from firmware_bridge.testing.build import build_bench


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    return build_bench(tmp_path_factory.mktemp("bench"))


@pytest.fixture
def bench(library, events):
    bench = Bench(library, events.append)
    bench.run(0.1)
    return bench
