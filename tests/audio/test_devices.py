"""PortAudio's names for cards need the kernel's devices, so its list is stood in for here."""

import pytest

from robot.audio import devices
from robot.audio.devices import Devices
from robot.errors import UserError

USB, JABRA = "USB PnP Sound Device: Audio", "Jabra SPEAK 410 USB: Audio"
LEFT, RIGHT = "1-1.2:1.0", "1-1.3:1.0"


class Listing:
    def __init__(self, names):
        self.names = names

    def get_device_count(self):
        return len(self.names)

    def get_device_info_by_index(self, index):
        channels = {"maxInputChannels": 1, "maxOutputChannels": 2}
        return {"name": self.names[index], "defaultSampleRate": 48_000.0, "hostApi": 0, **channels}


@pytest.fixture(params=["microphone", "speaker"])
def boot(request, tmp_path_factory, monkeypatch):
    def boot(*cards):
        """Each card is a model and a socket, in the order in which the kernel meets them."""
        folder = tmp_path_factory.mktemp("sys")
        monkeypatch.setattr(devices, "CARDS", folder)
        for number, (_, socket) in enumerate(cards):
            (folder / socket).mkdir(exist_ok=True)
            (folder / f"card{number}").mkdir()
            (folder / f"card{number}/device").symlink_to(f"../{socket}")
        names = [f"{model} (hw:{number},0)" for number, (model, _) in enumerate(cards)]
        return Devices(Listing([*names, "pulse"]), request.param)

    return boot


def test_suggested_names_choose_the_same_cards_after_a_reboot(boot):
    cards = [(USB, LEFT), (f"{JABRA} #1", "1-1.1:1.0"), (JABRA, "1-1.4:1.0"), (USB, RIGHT)]
    *names, server = boot(*cards).names()
    assert [*names, server] == [f"{USB} at {LEFT}", f"{JABRA} #1", JABRA, f"{USB} at {RIGHT}", "pulse"]
    after = boot(*reversed(cards))
    assert [(card.model, card.place) for card in map(after.choose, names)] == cards
    assert not any(map(after.advice, names))


@pytest.mark.parametrize("setting", [f"{USB} (hw:2,0)", "device: audio (HW:12,0)", f"{USB} (hw:2"])
def test_a_name_with_a_number_follows_its_card_to_another(boot, setting):
    present = boot((USB, LEFT), ("vc4-hdmi: MAI", "hdmi"), (JABRA, RIGHT))
    assert present.choose(setting).model == USB
    assert "can change at boot" in present.advice(setting)


def test_a_bare_number_means_that_number_and_no_other(boot):
    present = boot((USB, LEFT), (JABRA, RIGHT))
    assert present.choose("hw:1,0").model == JABRA
    for setting in ("hw:2,0", "(hw:2,0)"):
        with pytest.raises(UserError, match=f"No .* matches .*one of: '{USB}', '{JABRA}', 'pulse'"):
            present.choose(setting)


def test_identical_cards(boot):
    present = boot((USB, RIGHT), (USB, LEFT))
    assert present.choose(f"{USB} (hw:0,0)").place == RIGHT
    with pytest.raises(UserError, match=f"Several .* one of: '{USB} at {RIGHT}', '{USB} at {LEFT}'$"):
        present.choose(f"{USB} (hw:2,0)")
    assert present.choose("usb").place == boot((USB, LEFT), (USB, RIGHT)).choose("usb").place
    assert "identical" in present.advice("usb")


def test_a_card_named_by_its_socket_is_not_mistaken_for_its_twin(boot):
    alone = boot((USB, LEFT))
    assert alone.choose(f"{USB} at {LEFT}").place == LEFT
    with pytest.raises(UserError, match=r"No .* matches"):
        alone.choose(f"{USB} at {RIGHT}")
