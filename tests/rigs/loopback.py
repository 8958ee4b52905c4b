"""A virtual microphone that also hears the speaker, at full strength."""

from pathlib import Path

from tests.rigs.virtual_microphone import NAME, VirtualMicrophone


class Loopback(VirtualMicrophone):
    def __enter__(self):
        super().__enter__()
        server = f'type pulse; server "{self.variables["PULSE_SERVER"]}"'
        ends = f'capture.pcm {{ {server}; device "mic.monitor" }} playback.pcm {{ {server}; device "mic" }}'
        devices = (f"pcm.{name} {{ type asym; {ends} }}\n" for name in ("default", NAME))
        Path(self.variables["ALSA_CONFIG_PATH"]).write_text("".join(devices))
        return self
