"""A microphone made of a private PulseAudio server, which real PyAudio opens through ALSA.

Needs the Debian packages pulseaudio, pulseaudio-utils and libasound2-plugins.

    with VirtualMicrophone() as microphone:
        process = subprocess.Popen([...], env=microphone.env)
        microphone.play("speech.wav")
"""

import os
import signal
import subprocess
import tempfile
import time
from pathlib import Path

NAME = "Cucina_USB"


class VirtualMicrophone:
    """It is the default input, and is also listed as NAME. The machine's own devices are hidden."""

    def __init__(self, rate=16_000, channels=1):
        self._format = f"format=s16le rate={rate} channels={channels}"

    def __enter__(self):
        # Not pytest's tmp_path: a socket's path must be short.
        self._folder = tempfile.TemporaryDirectory(prefix="mic")
        folder = Path(self._folder.name)
        self._socket = folder / "socket"
        device = f'{{ type pulse; server "unix:{self._socket}"; device "mic.monitor" }}'
        (folder / "alsa.conf").write_text(f"pcm.default {device}\npcm.{NAME} {device}\n")
        self.variables = {
            "ALSA_CONFIG_PATH": str(folder / "alsa.conf"),
            "PULSE_SERVER": f"unix:{self._socket}",
            "PULSE_COOKIE": str(folder / "cookie"),
            "XDG_RUNTIME_DIR": str(folder),
        }
        self._server = None
        self.restart()
        return self

    def __exit__(self, *_):
        self.kill()
        self._folder.cleanup()

    @property
    def env(self):
        """For a subprocess. To listen in this process, set `variables` instead."""
        return os.environ | self.variables

    def play(self, path, wait=True):
        player = subprocess.Popen(["paplay", "-d", "mic", "--latency-msec=200", str(path)], env=self.env)
        if wait:
            assert player.wait() == 0
        return player

    def kill(self):
        """Like pulling the plug."""
        if self._server:
            self._server.kill()
            self._server.wait()

    def freeze(self):
        """The stream stays open and gives nothing."""
        self._server.send_signal(signal.SIGSTOP)

    def thaw(self):
        self._server.send_signal(signal.SIGCONT)

    def restart(self):
        self.kill()
        self._socket.unlink(missing_ok=True)
        options = ["-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm=yes"]
        modules = [
            # With rewinds, the first read takes 2 s and loses the start of the clip.
            f"--load=module-null-sink sink_name=mic {self._format} norewinds=1",
            f"--load=module-native-protocol-unix socket={self._socket} auth-anonymous=1",
        ]
        env = self.env | {"HOME": self._folder.name}
        self._server = subprocess.Popen(
            ["pulseaudio", *options, *modules], env=env, stderr=subprocess.DEVNULL
        )
        deadline = time.monotonic() + 30
        listing = ["pactl", "list", "short", "sinks"]
        while b"mic" not in subprocess.run(listing, env=env, capture_output=True, check=False).stdout:
            assert self._server.poll() is None and time.monotonic() < deadline, "PulseAudio did not start"
            time.sleep(0.02)
