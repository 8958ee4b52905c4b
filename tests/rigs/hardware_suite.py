"""Runs `pytest tests/hil --port` as a user does, but with no wait for the warning."""

import re
import subprocess
import sys
from pathlib import Path


def passes_of_hardware_suite(port):
    code = "import pytest, firmware_bridge.testing.plugin as p; p.WARNING_SECONDS = 0; exit(pytest.main())"
    suite = [
        sys.executable,
        "-c",
        code,
        "-p",
        "no:cacheprovider",
        "tests/hil",
        "-k",
        "any_arm",
        "--port",
        port,
    ]
    result = subprocess.run(suite, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout
    return int(re.search(r"(\d+) passed", result.stdout)[1])
