"""What stops a stirring arm, from the sound on. The test says what the recogniser makes of each utterance."""

from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest

from benchmarks.stop_word import open_kitchen
from robot.asr.outcry import credible
from robot.audio.frames import RATE, Converter
from robot.audio.segmenter import End, Segmenter, Utterance
from robot.config import load_config
from robot.language.transcript import Transcript
from robot.training.speech.acoustics import kitchen_noise
from tests.asr.test_stop_word import say

BRIEF, LONG = "Formaggio.", "Domani andiamo tutti quanti al mare."


@pytest.fixture
def stirring():
    """Plays a sound, and gives the seconds from its end to the stop, or None."""
    recogniser = Mock()
    with open_kitchen(recogniser) as kitchen:

        def play(sound, text="", confidence=0.95, rivals=()):
            recogniser.transcribe = lambda *_: Transcript(text, confidence if text else 0.0, (), rivals)
            stops_s = [at_s for at_s, _, stopped in kitchen.play(in_a_room(sound)) if stopped]
            return stops_s[0] - 1 - len(sound) / RATE if stops_s else None

        kitchen.stir()
        play.kitchen = kitchen
        yield play


def in_a_room(sound):
    padded = np.pad(sound, RATE)
    hiss = np.random.default_rng(0).normal(0, 0.001, len(padded)).astype(np.float32)
    return Converter(RATE).push((padded + hiss)[:, None], last=True)


def spoken(text, gain=0.1):
    return gain * np.trim_zeros(say(text).round(3))


@pytest.mark.parametrize(("text", "confidence"), [("", 0), ("Top.", 0.4), ("Scola.", 0.01), ("No.", 0.95)])
def test_a_brief_voice_that_is_not_clearly_something_else_stops_it_for_good(stirring, text, confidence):
    assert stirring(spoken(BRIEF), text, confidence) is not None
    stirring(np.zeros(5 * RATE, np.float32))
    assert not stirring.kitchen.assistant.link.state.moving


def test_clear_words_and_long_talk_do_not(stirring):
    assert stirring(spoken(BRIEF), "Prendi il sale.") is None
    assert stirring(spoken(BRIEF), "Buongiorno.") is None
    assert stirring(spoken(LONG), "Domani andiamo tutti al mare.", 0.4) is None


def test_a_shout_stops_it_unless_it_is_a_clear_order(stirring):
    for _ in range(3):
        assert stirring(spoken(LONG), LONG) is None
    assert stirring(spoken(LONG, 0.5), "Prendi due uova dal frigo.") is None
    assert stirring(spoken(LONG, 0.5), LONG) is not None


def test_clatter_does_not_stop_it(stirring):
    assert stirring(0.03 * kitchen_noise(10 * RATE, np.random.default_rng(1))) is None


def test_words_that_are_made_of_a_clatter_do_not_count():
    clatter = Utterance(np.zeros(0, np.int16), 0, 0, 0.5, False, False, voice_chance=0.1)
    hoarse = replace(clatter, has_vowel=False, voice_chance=0.95)
    cases = [
        ("stop", 0.001, clatter),
        ("Okay.", 0.001, clatter),
        ("Sì.", 0.9, hoarse),
        ("Stop.", 0.2, hoarse),
    ]
    kept = [credible(Transcript(text, confidence), sound).text for text, confidence, sound in cases]
    assert kept == ["", "", "", "Stop."]


def test_a_cry_that_is_read_at_the_pause_does_not_wait_for_the_end(stirring):
    sound = spoken(LONG)
    assert stirring(sound, "Ho la mano dentro, aspetta!") < load_config().segmenter.end_silence_seconds / 2


@pytest.mark.parametrize(("chance", "stops"), [(0.3, True), (0.05, False)])
def test_a_cry_in_a_likely_rival_reading_stops_it(stirring, chance, stops):
    rivals = (("Ho detto pasta.", 1 - chance), ("Ho detto basta.", chance))
    assert (stirring(spoken(LONG), rivals[0][0], rivals=rivals) is not None) == stops


def test_at_rest_a_brief_voice_stops_nothing(stirring):
    stirring(spoken(BRIEF), "Basta.")
    stirring(spoken(BRIEF))
    assert stirring.kitchen.exchanges[-1].sent == ()


def test_a_whispered_word_is_an_utterance_only_while_it_is_wary():
    """Each 8 ms gets random phases, which leaves the formants and takes the pitch."""
    pieces = np.pad(word := spoken("Basta!"), (0, -len(word) % 128)).reshape(-1, 128)
    phases = np.exp(2j * np.pi * np.random.default_rng(0).random((len(pieces), 65)))
    whisper = np.fft.irfft(np.abs(np.fft.rfft(pieces)) * phases).ravel().astype(np.float32)
    found = []
    for wary in (False, True):
        segmenter = Segmenter(load_config().segmenter)
        segmenter.wary = wary
        found.append([e.utterance.has_vowel for e in segmenter.cut(in_a_room(whisper)) if isinstance(e, End)])
    assert found == [[], [False]]
