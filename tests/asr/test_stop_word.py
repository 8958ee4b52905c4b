import numpy as np
import pytest
import soxr

from robot.asr.stop_word import StopSpotter
from robot.audio.frames import RATE, Converter, to_float32
from robot.audio.segmenter import Segmenter
from robot.config import load_config
from robot.training.speech.acoustics import kitchen_noise
from robot.voice.synthesis import espeak


def say(text):
    clip = espeak(text, 150)
    return to_float32(soxr.resample(clip.samples, clip.rate, RATE))


def stops(speech):
    sound = np.pad(speech, RATE)
    sound = sound + 0.005 * kitchen_noise(len(sound), np.random.default_rng(3))
    spotter, frames = StopSpotter(), Converter(RATE).push(sound[:, None], last=True)
    return sum(map(spotter.hear, Segmenter(load_config().segmenter).cut(frames)))


@pytest.mark.parametrize("text", ["Fermo!", "Stop!", "Fermati.", "Fermo fermo fermo!", "Robot, fermo."])
def test_a_stop_word_is_spotted_once(text):
    assert stops(say(text)) == 1


@pytest.mark.parametrize("text", ["Accendi il forno.", "Butta la pasta.", "Pepe quanto basta.", "Formaggio."])
def test_a_look_alike_is_not(text):
    assert stops(say(text)) == 0


def test_it_is_spotted_over_a_quieter_voice_that_goes_on():
    sound = 0.25 * say("Aggiungo cinquanta grammi di parmigiano nella ciotola grande e poi mescolo tutto")
    word = say("Fermo!")
    sound[RATE : RATE + len(word)] += word
    assert stops(sound[: RATE * 5 // 2 + len(word)]) == 1
