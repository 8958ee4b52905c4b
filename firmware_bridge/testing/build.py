"""Compiles the firmware: for the ATmega328P with Debian's Arduino core, and for this computer."""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from ..c_header import FIRMWARE
from ..errors import BridgeError

LIBRARY = FIRMWARE / "src"
SKETCH = FIRMWARE / "examples" / "kitchen_rig" / "kitchen_rig.ino"
PACKAGES = "gcc arduino-core-avr gcc-avr avr-libc libsimavr-dev libelf-dev"

_HERE = Path(__file__).parent
_ARDUINO = Path("/usr/share/arduino/hardware/arduino/avr")
_CORE = _ARDUINO / "cores" / "arduino"
_AVR = [
    *("-DF_CPU=16000000L", "-DARDUINO=10807", "-DDECIMAL_DIG=__DECIMAL_DIG__"),
    *("-Os", "-ffunction-sections", "-fdata-sections"),
    *(f"-I{_CORE}", f"-I{_ARDUINO}/variants/standard", f"-I{LIBRARY}"),
]
_CPP = ["-std=gnu++11", "-fno-exceptions", "-fno-threadsafe-statics"]
_STRICT_C = ["-std=c99", "-Wall", "-Wextra", "-Wconversion", "-pedantic", "-Werror"]
_SANITIZED = ["-g", "-O1", "-fsanitize=address,undefined,bounds-strict", "-fno-sanitize-recover=all"]


def _run(folder: Path, *command: str | Path) -> str:
    if shutil.which(command[0]) is None:
        raise BridgeError(f"{command[0]} is missing: apt install {PACKAGES}")
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise BridgeError(f"{command[0]} failed (it needs the packages {PACKAGES}):\n{done.stderr}")
    return done.stdout


def build_sketch(
    folder: Path, sketch: Path = SKETCH, defines: Sequence[str] = (), chip: str = "atmega328p"
) -> Path:
    """Gives an ELF in `folder`. Unlike the Arduino IDE, this adds no prototypes to the sketch."""
    sketch, elf = sketch.resolve(), folder.resolve() / f"{sketch.stem}.elf"
    avr = [f"-mmcu={chip}", *_AVR]
    if not (folder / "core.a").exists():
        _run(folder, "avr-gcc", *avr, "-c", *_CORE.glob("*.c"), *_CORE.glob("*.S"))
        _run(folder, "avr-g++", *avr, *_CPP, "-c", *_CORE.glob("*.cpp"))
        _run(folder, "avr-gcc", *avr, *_STRICT_C, "-Wno-conversion", "-c", *LIBRARY.glob("*.c"))
        _run(folder, "avr-ar", "rcs", "core.a", *sorted(path.name for path in folder.glob("*.o")))
    sources: list[str | Path] = ["-include", "Arduino.h", "-x", "c++", sketch, *sketch.parent.glob("*.cpp")]
    flags = [*avr, *_CPP, "-Wall", "-Wl,--gc-sections", *(f"-D{define}" for define in defines)]
    _run(folder, "avr-g++", *flags, *sources, "-x", "none", "core.a", "-o", elf)
    return elf


def memory_use(elf: Path) -> tuple[int, int]:
    """Bytes of flash, and of RAM without the stack."""
    text, data, bss = map(int, _run(elf.parent, "avr-size", elf).splitlines()[1].split()[:3])
    return text + data, data + bss


def build_simavr_board(folder: Path) -> Path:
    source = _HERE / "simavr_board.c"
    _run(folder, "gcc", "-O2", "-I/usr/include/simavr", source, "-o", source.stem, "-lsimavr", "-lutil")
    return folder / source.stem


def _build_for_host(output: Path, source: str, library: Path, *flags: str) -> Path:
    sources = [_HERE / source, *library.glob("*.c")]
    _run(output.parent, "gcc", *_STRICT_C, *flags, f"-I{library}", *sources, "-o", output.name)
    return output


def build_bench(folder: Path, library: Path = LIBRARY) -> Path:
    return _build_for_host(folder / "bench.so", "bench_board.c", library, "-O2", "-shared", "-fPIC")


def build_fuzzer(folder: Path, library: Path = LIBRARY) -> Path:
    return _build_for_host(folder / "fuzz", "fuzz.c", library, *_SANITIZED)
