"""Names for sound devices that outlast a reboot, and the choice of one by a setting."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from robot.errors import UserError

if TYPE_CHECKING:
    from pyaudio import PyAudio

Kind = Literal["microphone", "speaker"]
SETTINGS = {"microphone": "microphone.name", "speaker": "voice.speaker"}
CARDS = Path("/sys/class/sound")
# PortAudio ends a card's name with its number, which follows the order in which the kernel met the cards.
_NUMBERED = re.compile(r"(?P<name>.*\S) \((?:plug)?hw:(?P<card>\d+),(?P<pcm>\d+)\)", re.DOTALL)
_CARD_NUMBER = re.compile(r"(?<=hw:)\d+")


@dataclass(frozen=True)
class Device:
    index: int
    listed_name: str  # PortAudio's.
    model: str  # The same without the card's number.
    place: str  # Where it is plugged in. Empty unless it is a card.
    channels: int
    rate: int
    host_api: int

    @property
    def is_card(self) -> bool:
        """Whether it is the hardware itself, with nothing in between that converts the sound."""
        return " (hw:" in self.listed_name

    @property
    def placed_name(self) -> str:
        return f"{self.model} at {self.place}" if self.place else self.model


class Devices:
    """Those of one kind that are present and free."""

    def __init__(self, audio: "PyAudio", kind: Kind) -> None:
        self._audio, self._kind = audio, kind
        self._all: list[Device] = []
        for index in range(audio.get_device_count()):
            info = audio.get_device_info_by_index(index)
            if channels := int(info["maxInputChannels" if kind == "microphone" else "maxOutputChannels"]):
                name, rate, host_api = str(info["name"]), int(info["defaultSampleRate"]), int(info["hostApi"])
                self._all.append(Device(index, name, *_model_and_place(name), channels, rate, host_api))

    def names(self) -> list[str]:
        return [self.name(device) for device in self._all]

    def name(self, device: Device) -> str:
        """The setting that chooses it, now and after a reboot."""
        return device.placed_name if len(self._twins(device, self._all)) > 1 else device.model

    def choose(self, setting: str) -> Device:
        if not self._all:
            raise UserError(
                f"No {self._kind} found: check that one is plugged in, that no other program holds it, "
                "and that this user is in the `audio` group"
            )
        if setting.casefold() == "default":
            return self._default()
        if matches := self._matches(setting):
            return matches[0]
        renumbered = self._renumbered(setting)
        if len(renumbered) == 1:
            return renumbered[0]
        problem = f"Several {self._kind}s match" if renumbered else f"No {self._kind} matches"
        names = ", ".join(repr(self.name(device)) for device in renumbered or self._all)
        raise UserError(f"{problem} {setting!r}; set {SETTINGS[self._kind]} to one of: {names}")

    def advice(self, setting: str) -> str:
        """Why the setting may not choose the same device for ever, if there is a reason."""
        device = self.choose(setting)
        if _CARD_NUMBER.search(setting.casefold()):
            return "has a card's number, which can change at boot"
        return "fits identical cards" if len(self._twins(device, self._matches(setting))) > 1 else ""

    def _default(self) -> Device:
        inward = self._kind == "microphone"
        index = self._audio.get_default_host_api_info()[f"default{'Input' if inward else 'Output'}Device"]
        return next((device for device in self._all if device.index == index), self._all[0])

    def _matches(self, setting: str) -> list[Device]:
        """The best first. No tie is settled by a card's number."""
        wanted = setting.casefold()

        def fits(device: Device) -> bool:
            whole = wanted == device.placed_name.casefold()
            return whole or wanted in device.listed_name.casefold()

        return sorted(filter(fits, self._all), key=lambda device: _rank(device, wanted))

    def _renumbered(self, setting: str) -> list[Device]:
        """What a name with a card's number fits but for that number. A bare `hw:2,0` would fit any card."""
        wanted = _CARD_NUMBER.sub("", setting.casefold())
        if " (" not in wanted:
            return []
        return [
            device for device in self._all if wanted in _CARD_NUMBER.sub("", device.listed_name.casefold())
        ]

    @staticmethod
    def _twins(device: Device, among: list[Device]) -> list[Device]:
        return [other for other in among if other.model == device.model]


def _rank(device: Device, wanted: str) -> tuple[bool, int, str]:
    return device.model.casefold() != wanted, len(_CARD_NUMBER.sub("0", device.listed_name)), device.place


def _model_and_place(listed_name: str) -> tuple[str, str]:
    numbered = _NUMBERED.fullmatch(listed_name)
    if not numbered:
        return listed_name, ""
    # The kernel names a card's device after its socket, as in 1-1.2:1.0 for USB.
    link = CARDS / f"card{numbered['card']}" / "device"
    socket = link.resolve().name if link.exists() else f"hw:{numbered['card']}"
    return numbered["name"], socket if numbered["pcm"] == "0" else f"{socket},{numbered['pcm']}"
