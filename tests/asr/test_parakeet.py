"""The real int8 Parakeet, as `models fetch` built it."""

import json
import shutil
import string
import time
from difflib import SequenceMatcher

import numpy as np
import onnx
import pytest
import soxr

from robot.asr import store
from robot.asr.expectation import Expectation
from robot.asr.parakeet.network import Network
from robot.asr.parakeet.recogniser import ParakeetRecogniser
from robot.audio.frames import RATE, to_float32, to_int16
from robot.config import load_config
from robot.errors import UserError
from robot.italian.words import join_words, split_words
from robot.language.kitchen_model import KitchenModel
from robot.language.name import without_name
from robot.paths import SHIPPED_MODELS
from robot.training.speech.acoustics import kitchen_noise
from robot.voice.synthesis import espeak
from tests.rigs.service import ORDER, demo_utterances


@pytest.fixture(scope="module")
def folder():
    return store.require(load_config())


@pytest.fixture(scope="module")
def parakeet(folder):
    return ParakeetRecogniser(Network(folder, threads=2), Expectation(KitchenModel(), "robot"))


def spoken(text):
    clip = espeak(text, 150)
    return soxr.resample(clip.samples, clip.rate, RATE)


def words(transcript):
    return join_words(split_words(transcript.text))


@pytest.mark.parametrize("gain", [1, 0.03])
def test_an_order_is_heard_at_any_level(parakeet, gain):
    heard = parakeet.transcribe(to_int16(to_float32(demo_utterances()[ORDER]) * gain))
    assert words(heard) == "metti la padella sul fornello"
    assert len(heard.word_confidences) == 5 and heard.confidence > 0.7
    assert heard.alternatives[0][0] == heard.text
    assert sum(chance for _, chance in heard.alternatives) == pytest.approx(1)


@pytest.mark.parametrize(
    "sentence", ["taglia le zucchine a rondelle", "il governo ha approvato la nuova legge elettorale"]
)
def test_espeak_is_heard_on_any_subject(parakeet, sentence):
    samples = np.pad(spoken(sentence), 4000)
    assert SequenceMatcher(None, words(parakeet.transcribe(samples)), sentence).ratio() > 0.95


@pytest.mark.parametrize("call", ["robot", "ehi robot, lava il riso", "ciao robot"])
def test_its_name_is_heard_in_noise(parakeet, call):
    speech = np.pad(to_float32(spoken(call)), 4000)
    noisy = speech + 0.01 * kitchen_noise(len(speech), np.random.default_rng(1))
    assert without_name(parakeet.transcribe(to_int16(noisy)), "robot") is not None


@pytest.mark.parametrize("word", ["no", "sì", "va bene", "fermo", "basta", "rifallo", "assaggia", "mescola"])
def test_a_word_alone_is_heard_as_italian(parakeet, word):
    speech = np.pad(to_float32(spoken(word)), 4000)
    noisy = speech + 0.01 * kitchen_noise(len(speech), np.random.default_rng(2))
    assert words(parakeet.transcribe(to_int16(noisy))) == word


def test_it_can_write_only_italians_letters(folder):
    assert set("".join(Network(folder).texts).lower()) <= set(string.printable + "àèéìòù")


def test_an_order_of_twenty_seconds_is_heard_to_its_end(parakeet):
    steps = "lava le zucchine, taglia le carote a rondelle, metti la padella sul fornello, "
    samples = spoken(f"{steps * 3}e poi spegni il forno")
    assert 16 < len(samples) / RATE < 21
    heard = words(parakeet.transcribe(samples))
    assert heard.count("padella") == 3 and heard.endswith("spegni il forno")


def test_outdated_work_gives_no_text(parakeet):
    assert parakeet.transcribe(demo_utterances()[ORDER], lambda: True).text == ""


def test_noise_and_silence_give_no_text(parakeet):
    rng = np.random.default_rng(5)
    sounds = [to_int16(0.05 * kitchen_noise(2 * RATE, rng)) for _ in range(6)] + [np.zeros(RATE, np.int16)]
    assert [parakeet.transcribe(sound).text for sound in sounds] == [""] * 7


def test_no_thread_spins_between_utterances(parakeet):
    parakeet.transcribe(demo_utterances()[ORDER])
    before = time.process_time()
    time.sleep(0.5)
    assert time.process_time() - before < 0.02


def test_no_weight_can_saturate(folder):
    """x86 without VNNI adds pairs of 8-bit products in 16 bits: 2 × 255 × 64 still fits."""
    for path in (
        *folder.glob("*.onnx"),
        *SHIPPED_MODELS.glob("parser/*.onnx"),
        *SHIPPED_MODELS.glob("stop/*.onnx"),
    ):
        graph = onnx.load(path).graph
        multiplied = {
            n.input[1] for n in graph.node if n.op_type in ("MatMulInteger", "DynamicQuantizeMatMul")
        }
        weights = [onnx.numpy_helper.to_array(t) for t in graph.initializer if t.name in multiplied]
        assert weights and all(-64 <= weight.min() and weight.max() <= 64 for weight in weights), path


def test_the_kitchen_model_prefers_real_words():
    model = KitchenModel()
    for before, real, misheard in [
        ("nel", "mortaio", "mortardo"),
        ("due", "cucchiai", "bicchiai"),
        ("in", "padella", "padela"),
    ]:
        assert model.word_surprises([before, real])[1] < model.word_surprises([before, misheard])[1]


def test_a_folder_built_by_another_version_is_refused_with_the_command_that_rebuilds_it(folder, tmp_path):
    manifest = json.loads((folder / "manifest.json").read_text()) | {"recipe": "1-" + "0" * 64}
    (tmp_path / folder.name).mkdir()
    (tmp_path / folder.name / "manifest.json").write_text(json.dumps(manifest))
    (tmp_path / "config.yaml").write_text(json.dumps({"models": {"folder": str(tmp_path)}}))
    with pytest.raises(UserError, match="another version: run `aiutocuoco models fetch`"):
        store.open_recogniser(load_config(tmp_path / "config.yaml"))


@pytest.mark.parametrize(("cores", "threads"), [(1, 1), (2, 2), (4, 3), (16, 4)])
def test_a_board_with_cores_to_spare_keeps_one_for_listening(cores, threads):
    assert store.default_threads(cores) == threads


def test_a_built_folder_can_be_copied_and_its_damage_is_named(folder, tmp_path):
    (tmp_path / "config.yaml").write_text(json.dumps({"models": {"folder": str(tmp_path)}}))
    config = load_config(tmp_path / "config.yaml")
    with pytest.raises(UserError, match="no parakeet model .* models fetch"):
        store.open_recogniser(config)
    copy = shutil.copytree(folder, tmp_path / folder.name)
    assert store.fetch(config) == copy  # with nothing downloaded
    assert sorted(path.name for path in tmp_path.iterdir()) == ["config.yaml", folder.name]
    with (copy / "joint.weights").open("r+b") as file:
        file.write(b"\x55" * 64)
        file.flush()
        assert "joint.weights is damaged" in store.fault(config, checksums=True)
        file.truncate(1000)
    with pytest.raises(UserError, match="joint.weights is damaged"):
        store.open_recogniser(config)
