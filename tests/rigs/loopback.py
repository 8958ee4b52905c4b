"""A virtual microphone that also hears the speaker, 10 dB below the cook."""

import subprocess
from pathlib import Path

from tests.rigs.virtual_microphone import NAME, VirtualMicrophone


class Loopback(VirtualMicrophone):
    def restart(self):
        super().restart()
        sink = ["load-module", "module-remap-sink", "sink_name=speaker", "master=mic"]
        for command in (sink, ["set-sink-volume", "speaker", "0.316"]):
            subprocess.run(["pactl", *command], env=self.env, check=True, capture_output=True)
        pcm = f'type pulse; server "{self.variables["PULSE_SERVER"]}"; device'
        device = f'{{ type asym; capture.pcm {{ {pcm} "mic.monitor" }} playback.pcm {{ {pcm} "speaker" }} }}'
        Path(self.variables["ALSA_CONFIG_PATH"]).write_text(f"pcm.default {device}\npcm.{NAME} {device}\n")
