"""A mock sound card below the real ALSA library, so that PortAudio drives it as it does hardware.

It keeps real time whatever the program does. A capture buffer that fills up overruns, and what a playback
buffer holds when it is stopped never sounds. It is an ALSA I/O plug-in, written with cffi.

    card = SoundCard(folder)    # then set `card.variables` in the environment, before PyAudio starts
    card.plug_in(heard=samples)
"""

import errno
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

NAME = "Scheda"
RATE, CHANNELS = 48_000, 2
_FRAME_BYTES = 2 * CHANNELS
_TICK_NS = 2_000_000
_DECLARATIONS = """
typedef struct _snd_pcm snd_pcm_t;
typedef struct { void *addr; unsigned first; ...; } snd_pcm_channel_area_t;
typedef struct snd_pcm_ioplug {
    unsigned version; const char *name; int poll_fd; unsigned poll_events;
    const struct snd_pcm_ioplug_callback *callback; void *private_data; snd_pcm_t *pcm;
    volatile unsigned long appl_ptr; unsigned long period_size, buffer_size; unsigned flags; ...;
} snd_pcm_ioplug_t;
typedef struct snd_pcm_ioplug_callback {
    int (*start)(snd_pcm_ioplug_t *), (*stop)(snd_pcm_ioplug_t *), (*prepare)(snd_pcm_ioplug_t *);
    int (*close)(snd_pcm_ioplug_t *);
    long (*pointer)(snd_pcm_ioplug_t *);
    long (*transfer)(snd_pcm_ioplug_t *, const snd_pcm_channel_area_t *, unsigned long, unsigned long);
    int (*poll_revents)(snd_pcm_ioplug_t *, struct pollfd *, unsigned, unsigned short *);
    ...;
} snd_pcm_ioplug_callback_t;
struct timespec { long tv_sec, tv_nsec; };
struct itimerspec { struct timespec it_interval, it_value; };
int timerfd_create(int, int);
int timerfd_settime(int, int, const struct itimerspec *, struct itimerspec *);
int snd_pcm_ioplug_create(snd_pcm_ioplug_t *, const char *, int, int);
int snd_pcm_ioplug_set_param_list(snd_pcm_ioplug_t *, int, unsigned, const unsigned *);
int snd_pcm_ioplug_set_param_minmax(snd_pcm_ioplug_t *, int, unsigned, unsigned);
extern "Python+C" int _snd_pcm_mock_open(snd_pcm_t **, const char *, void *, void *, int, int);
"""
_CONSTANTS = """POLLIN POLLOUT SND_PCM_IOPLUG_VERSION SND_PCM_IOPLUG_FLAG_BOUNDARY_WA SND_PCM_STREAM_CAPTURE
SND_PCM_ACCESS_RW_INTERLEAVED SND_PCM_FORMAT_S16_LE SND_PCM_FORMAT_IEC958_SUBFRAME_LE SND_PCM_IOPLUG_HW_ACCESS
SND_PCM_IOPLUG_HW_FORMAT SND_PCM_IOPLUG_HW_CHANNELS SND_PCM_IOPLUG_HW_RATE SND_PCM_IOPLUG_HW_PERIOD_BYTES
SND_PCM_IOPLUG_HW_BUFFER_BYTES SND_PCM_IOPLUG_HW_PERIODS SND_PCM_ACCESS_MMAP_INTERLEAVED""".split()
_HEADERS = """
#include <alsa/asoundlib.h>
#include <alsa/pcm_external.h>
#include <sys/timerfd.h>
SND_PCM_PLUGIN_SYMBOL(mock)
"""


class SoundCard:
    """It has only 48 kHz stereo, and is listed as NAME. `default` is ALSA's converter in front of it."""

    def __init__(self, folder):
        from cffi import FFI

        self._folder, ffi = folder, FFI()
        ffi.cdef(_DECLARATIONS + "".join(f"#define {name} ...\n" for name in _CONSTANTS))
        ffi.set_source(
            "_mock_card",
            _HEADERS,
            libraries=["asound"],
            define_macros=[("PIC", None)],
            extra_compile_args=["-O0"],
        )
        library = ffi.compile(str(folder))
        (folder / "alsa.conf").write_text(
            f'pcm_type.mock.lib "{library}"\npcm.{NAME}.type mock\n'
            f"pcm.default {{ type plug; slave.pcm {NAME} }}\n"
        )
        (folder / "sitecustomize.py").write_text("from tests.rigs.sound_card import attach\nattach()\n")
        self.variables = {
            "ALSA_CONFIG_PATH": str(folder / "alsa.conf"),
            "PYTHONPATH": os.pathsep.join([str(folder), str(Path(__file__).parents[2])]),
        }

    def plug_in(self, heard=None, fault=None):
        """`heard` is int16 stereo that starts with the capture.

        The `fault` "hdmi" refuses to play, "stuck" never gets on with it, and "hiccup" overruns once, at 1 s.
        """
        heard = np.zeros((0, CHANNELS), np.int16) if heard is None else heard
        (self._folder / "heard").write_bytes(heard.tobytes())
        (self._folder / "played").write_bytes(b"")
        (self._folder / "card.json").write_text(json.dumps(fault))

    def played(self):
        return np.fromfile(self._folder / "played", np.int16).reshape(-1, CHANNELS)

    def run(self, *arguments):
        """Python, in a process that has this card and no other."""
        command, env = [sys.executable, *map(str, arguments)], os.environ | self.variables
        return subprocess.run(command, env=env, capture_output=True, text=True, check=False)


def attach():
    import _mock_card

    @_mock_card.ffi.def_extern()
    def _snd_pcm_mock_open(pcm, name, _root, _config, stream, mode):
        streams.append(_Stream(_mock_card, name, stream, mode))
        pcm[0] = streams[-1].io.pcm
        return 0


streams = []  # Never freed: ALSA still uses a stream's memory after it has closed it.


class _Stream:
    def __init__(self, module, name, stream, mode):
        ffi, lib = self.ffi, self.lib = module.ffi, module.lib
        self.folder = Path(module.__file__).parent
        self.fault = json.loads((self.folder / "card.json").read_text())
        self.capturing = stream == lib.SND_PCM_STREAM_CAPTURE
        self.sound = bytearray((self.folder / "heard").read_bytes() if self.capturing else b"")
        self.first_start = self.started = None
        self.table, self.callbacks = ffi.new("snd_pcm_ioplug_callback_t *"), []
        for field in ("start", "stop", "prepare", "close", "pointer", "transfer", "poll_revents"):
            self.callbacks.append(ffi.callback(ffi.typeof(getattr(self.table, field)), getattr(self, field)))
            setattr(self.table, field, self.callbacks[-1])
        io = self.io = ffi.new("snd_pcm_ioplug_t *")
        io.version, io.flags, io.callback = (
            lib.SND_PCM_IOPLUG_VERSION,
            lib.SND_PCM_IOPLUG_FLAG_BOUNDARY_WA,
            self.table,
        )
        io.poll_fd, io.poll_events = lib.timerfd_create(time.CLOCK_MONOTONIC, os.O_NONBLOCK), lib.POLLIN
        lib.timerfd_settime(io.poll_fd, 0, ffi.new("struct itimerspec *", [[0, _TICK_NS]] * 2), ffi.NULL)
        assert lib.snd_pcm_ioplug_create(io, name, stream, mode) == 0
        hdmi = self.fault == "hdmi" and not self.capturing  # A Raspberry Pi's takes nothing but this format.
        sample = lib.SND_PCM_FORMAT_IEC958_SUBFRAME_LE if hdmi else lib.SND_PCM_FORMAT_S16_LE
        access = [lib.SND_PCM_ACCESS_RW_INTERLEAVED, lib.SND_PCM_ACCESS_MMAP_INTERLEAVED]
        lib.snd_pcm_ioplug_set_param_list(io, lib.SND_PCM_IOPLUG_HW_ACCESS, len(access), access)
        lib.snd_pcm_ioplug_set_param_list(io, lib.SND_PCM_IOPLUG_HW_FORMAT, 1, [sample])
        most_bytes = 2 * RATE * _FRAME_BYTES
        for parameter, least, most in (
            (lib.SND_PCM_IOPLUG_HW_CHANNELS, CHANNELS, CHANNELS),
            (lib.SND_PCM_IOPLUG_HW_RATE, RATE, RATE),
            (lib.SND_PCM_IOPLUG_HW_PERIOD_BYTES, 192, most_bytes // 2),
            (lib.SND_PCM_IOPLUG_HW_BUFFER_BYTES, 384, most_bytes),
            (lib.SND_PCM_IOPLUG_HW_PERIODS, 2, 1024),
        ):
            lib.snd_pcm_ioplug_set_param_minmax(io, parameter, least, most)

    def position(self):
        """The frames that the card has recorded or played since it was started."""
        stuck = self.fault == "stuck" and not self.capturing
        return 0 if self.started is None or stuck else int((time.monotonic() - self.started) * RATE)

    def available(self, position):
        return position - self.io.appl_ptr + (0 if self.capturing else self.io.buffer_size)

    def prepare(self, _io):
        self.stop(_io)
        return 0

    def start(self, _io):
        self.started = time.monotonic()
        self.first_start = self.first_start or self.started
        return 0

    def stop(self, _io):
        if not self.capturing:
            with (self.folder / "played").open("ab") as played:
                played.write(self.sound[: self.position() * _FRAME_BYTES])
            self.sound.clear()
        self.started = None
        return 0

    def close(self, io):
        os.close(io.poll_fd)
        return 0

    def pointer(self, io):
        position = self.position()
        if self.fault == "hiccup" and position > RATE:
            self.fault = None
            return -errno.EPIPE
        return -errno.EPIPE if self.started and self.available(position) >= io.buffer_size else position

    def transfer(self, io, areas, offset, frames):
        address = self.ffi.cast("char *", areas.addr) + areas.first // 8 + offset * _FRAME_BYTES
        memory = self.ffi.buffer(address, frames * _FRAME_BYTES)
        if self.capturing:
            first = (round((self.started - self.first_start) * RATE) + io.appl_ptr) * _FRAME_BYTES
            memory[:] = bytes(self.sound[first : first + len(memory)]).ljust(len(memory), b"\0")
        else:
            self.sound += memory[:]
        return frames

    def poll_revents(self, io, _descriptors, _count, events):
        os.read(io.poll_fd, 8)
        ready = self.available(self.position()) >= io.period_size
        events[0] = ready * (self.lib.POLLIN if self.capturing else self.lib.POLLOUT)
        return 0
