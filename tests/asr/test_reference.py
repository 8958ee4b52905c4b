"""Our graphs, search and training model, beside Parakeet's reference implementation in `transformers`."""

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from transformers import ParakeetFeatureExtractor, ParakeetForTDT, ParakeetTDTConfig

from benchmarks.peer import greedy, plain_network
from robot.asr.parakeet.format import BLANK, DURATIONS, spectrogram
from robot.asr.parakeet.lattice import Lattice
from robot.asr.store import published_parakeet
from robot.audio.frames import RATE, to_float32
from robot.config import load_config
from robot.training.speech.parakeet import Parakeet
from robot.training.speech.transducer_loss import transducer_loss
from tests.rigs.service import ORDER, demo_utterances

SAID = "Metti la padella sul fornello."
ENCODER = {"num_mel_bins": 128, "attention_bias": False, "convolution_bias": False, "scale_input": False}


@pytest.fixture(scope="module")
def samples():
    return to_float32(demo_utterances()[ORDER])


@pytest.fixture(scope="module")
def pieces():
    return Tokenizer.from_file(str(published_parakeet(load_config())[1])).encode(SAID).ids


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    return plain_network(load_config(), tmp_path_factory.mktemp("plain"))


@pytest.fixture(scope="module")
def reference(samples, pieces):
    """Its spectrogram, its frames, and its scores by frame and by count of pieces so far."""
    model = ParakeetForTDT.from_pretrained(
        None,
        config=ParakeetTDTConfig(encoder_config=ENCODER),
        state_dict=load_file(published_parakeet(load_config())[0]),
    )
    features = ParakeetFeatureExtractor(128)(samples, sampling_rate=RATE, return_tensors="pt")
    mel = features.input_features[:, : features.attention_mask.sum()]
    with torch.no_grad():
        output = model.eval()(mel, decoder_input_ids=torch.tensor([[BLANK, *pieces]]))
    return mel[0].numpy(), output.pooler_output[0].numpy(), output.logits[0]


def relative_error(ours, theirs):
    return np.linalg.norm(ours - theirs) / np.linalg.norm(theirs)


def test_the_spectrogram_is_the_references(samples, reference):
    assert relative_error(spectrogram(samples), reference[0]) < 1e-3


def test_the_int8_encoder_is_close_to_the_reference(samples, network, reference):
    assert relative_error(network.encode(samples), reference[1]) < 0.2
    assert greedy(network, samples) == SAID


def test_the_training_model_is_the_reference(samples, reference):
    model = Parakeet(published_parakeet(load_config())[0], torch.float32)
    assert relative_error(model.encode([samples])[0].numpy(), reference[1]) < 1e-3


def test_the_search_gives_a_text_the_chance_that_the_references_scores_give_it(network, reference, pieces):
    _, frames, scores = reference
    chances, durations = scores[..., :-DURATIONS].log_softmax(-1), scores[..., -DURATIONS:].log_softmax(-1)
    following = chances[:, range(len(pieces) + 1), [*pieces, BLANK]]
    loss = transducer_loss(
        following[None], chances[None, ..., BLANK], durations[None], torch.tensor([len(pieces)])
    )
    lattice = Lattice(network, frames)
    steps = [lattice.start(), *(lattice.step([0], [piece]) for piece in pieces)]
    ours = sum(np.log(step[0, piece]) for step, piece in zip(steps, [*pieces, BLANK], strict=True))
    assert ours == pytest.approx(-loss.item(), abs=0.1)
