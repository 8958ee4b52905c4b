"""The real int8 Whisper, as `models fetch` built it."""

import json
import shutil
import time
from difflib import SequenceMatcher

import numpy as np
import onnx
import pytest
import soxr

from robot.asr import store
from robot.asr.expectation import Expectation
from robot.asr.mel import log_mel
from robot.asr.whisper.recogniser import WhisperRecogniser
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
def whisper(folder):
    return WhisperRecogniser(folder, Expectation(KitchenModel(), "robot"), threads=2)


def words(transcript):
    return join_words(split_words(transcript.text))


@pytest.mark.parametrize("gain", [1, 0.03])
def test_an_order_is_heard_at_any_level(whisper, gain):
    heard = whisper.transcribe(to_int16(to_float32(demo_utterances()[ORDER]) * gain))
    assert words(heard) == "metti la padella sul fornello"
    assert len(heard.word_confidences) == 5 and heard.confidence > 0.7
    assert heard.alternatives[0][0] == heard.text
    assert sum(chance for _, chance in heard.alternatives) == pytest.approx(1)


@pytest.mark.parametrize(
    "sentence", ["taglia le zucchine a rondelle", "il governo ha approvato la nuova legge elettorale"]
)
def test_espeak_is_heard_on_any_subject(whisper, sentence):
    clip = espeak(sentence, 150)
    samples = np.pad(soxr.resample(clip.samples, clip.rate, RATE), 4000)
    assert SequenceMatcher(None, words(whisper.transcribe(samples)), sentence).ratio() > 0.95


@pytest.mark.parametrize("call", ["robot", "ehi robot, lava il riso", "ciao robot"])
def test_its_name_is_heard_in_noise(whisper, call):
    clip = espeak(call, 150)
    speech = np.pad(to_float32(soxr.resample(clip.samples, clip.rate, RATE)), 4000)
    noisy = speech + 0.01 * kitchen_noise(len(speech), np.random.default_rng(1))
    assert without_name(whisper.transcribe(to_int16(noisy)), "robot") is not None


def test_outdated_work_gives_no_text(whisper):
    assert whisper.transcribe(demo_utterances()[ORDER], lambda: True).text == ""


def test_noise_and_silence_give_no_text(whisper):
    rng = np.random.default_rng(5)
    sounds = [to_int16(0.05 * kitchen_noise(2 * RATE, rng)) for _ in range(6)] + [np.zeros(RATE, np.int16)]
    assert [whisper.transcribe(sound).text for sound in sounds] == [""] * 7


def test_no_thread_spins_between_utterances(whisper):
    whisper.transcribe(demo_utterances()[ORDER])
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


def test_a_tone_falls_in_its_mel_band():
    tone = np.sin(2 * np.pi * 1000 * np.arange(RATE) / RATE).astype(np.float32)
    mel = log_mel(tone, 120)
    assert mel.shape == (120, 80)
    assert mel[50].argmax() == 26  # 1 kHz is 15 mels, and the bands are 0.559 apart
    assert mel.max() - mel[110:].max() == pytest.approx(2)  # silence lies 80 dB down


def test_the_kitchen_model_prefers_real_words():
    model = KitchenModel()
    for before, real, misheard in [
        ("nel", "mortaio", "mortardo"),
        ("due", "cucchiai", "bicchiai"),
        ("in", "padella", "padela"),
    ]:
        assert model.word_surprises([before, real])[1] < model.word_surprises([before, misheard])[1]


def test_a_folder_built_with_an_earlier_adapter_still_hears_until_it_is_fetched_anew(
    folder, tmp_path, caplog, monkeypatch
):
    (tmp_path / "config.yaml").write_text(json.dumps({"models": {"folder": str(tmp_path)}}))
    config = load_config(tmp_path / "config.yaml")
    manifest = shutil.copytree(folder, tmp_path / folder.name) / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"recipe": "1-" + "0" * 64}))
    heard = store.open_recogniser(config).transcribe(demo_utterances()[ORDER])
    assert words(heard) == "metti la padella sul fornello" and "models fetch" in caplog.text
    built = []
    monkeypatch.setattr(store, "_build_whisper", built.append)
    store.fetch(config)
    assert built == [config]


def test_a_built_folder_can_be_copied_and_its_damage_is_named(folder, tmp_path):
    (tmp_path / "config.yaml").write_text(json.dumps({"models": {"folder": str(tmp_path)}}))
    config = load_config(tmp_path / "config.yaml")
    with pytest.raises(UserError, match="no whisper model .* models fetch"):
        store.open_recogniser(config)
    copy = shutil.copytree(folder, tmp_path / folder.name)
    assert store.fetch(config) == copy  # with nothing downloaded
    assert sorted(path.name for path in tmp_path.iterdir()) == ["config.yaml", folder.name]
    with (copy / "decoder.weights").open("r+b") as file:
        file.write(b"\x55" * 64)
        file.flush()
        assert "decoder.weights is damaged" in store.fault(config, checksums=True)
        file.truncate(1000)
    with pytest.raises(UserError, match="decoder.weights is damaged"):
        store.open_recogniser(config)
