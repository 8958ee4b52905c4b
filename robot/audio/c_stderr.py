"""Hides the dozens of lines that ALSA, JACK, PortAudio and the MP3 decoder print."""

import ctypes
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager

_STREAMS: dict[str, int | None] = {}  # Never closed: another thread may be printing.


@contextmanager
def silenced() -> Iterator[None]:
    """glibc lets a program point C's `stderr` elsewhere. Redirecting descriptor 2 would hide our log too."""
    if platform.libc_ver()[0] != "glibc":
        yield
        return
    libc = ctypes.CDLL(None)
    libc.fopen.restype = ctypes.c_void_p
    stderr = ctypes.c_void_p.in_dll(libc, "stderr")
    if not _STREAMS:
        _STREAMS.update(real=stderr.value, null=libc.fopen(os.devnull.encode(), b"we") or stderr.value)
    stderr.value = _STREAMS["null"]
    try:
        yield
    finally:
        stderr.value = _STREAMS["real"]
