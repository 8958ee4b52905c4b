import random

import pytest
import torch
from tokenizers import Tokenizer

from robot.language.features import Featuriser
from robot.language.history import remember
from robot.language.parser import Parser
from robot.paths import SHIPPED_MODELS
from robot.training import data
from robot.training.augmentation import Augmentation
from robot.training.noise import add_noise
from robot.training.optimising import optimise
from robot.training.parser.batches import batches
from robot.training.parser.earlier import load_earlier
from robot.training.parser.export import export
from robot.training.parser.network import PointerNetwork
from robot.training.rewriting import examples, read_line, spaced

DIALOGUE = [
    read_line("lava le zucchine", "lavare:lava(o=zucchine)"),
    read_line("mettine 200 grammi nella ciotola", "aggiungere:mettine(q=200 grammi, o=*zucchine, p=ciotola)"),
    read_line("che bella giornata", "!talk"),
]


def test_a_small_network_learns_a_dialogue_and_reads_it_the_same_in_onnx(tmp_path):
    torch.manual_seed(0)
    tokenizer_file = SHIPPED_MODELS / "parser/tokenizer.json"
    tokenizer = Tokenizer.from_file(str(tokenizer_file))
    network, wanted = PointerNetwork(tokenizer.get_vocab_size(), 1), list(examples(DIALOGUE))
    [batch] = batches(wanted, Featuriser(tokenizer_file), random.Random(0))

    def loss_of(batch, network=network):
        return torch.nn.functional.cross_entropy(
            network(batch)[0].masked_fill(~batch["legal"], -1e4).mT, batch["targets"]
        )

    optimise([(network.parameters(), 1e-3)], loss_of, [batch] * 60, 60, "test")
    export(network, tokenizer, [batch], tmp_path)
    for precision in ("float", "int8"):
        parser, history = Parser(tmp_path / precision), ()
        for line, example in zip(DIALOGUE, wanted, strict=True):
            reading = parser.parse(line.text, history)
            assert reading.commands == example.reading.commands
            history = remember(history, line.text, reading.commands)
    fresh = PointerNetwork(tokenizer.get_vocab_size(), 1).eval()
    assert loss_of(batch, fresh) > 1
    load_earlier(fresh, tmp_path / "int8")
    assert loss_of(batch, fresh) < 0.1


@pytest.mark.parametrize(
    "change",
    [
        Augmentation(verbs=True),
        Augmentation(ingredients=True),
        Augmentation(neighbours={"zucchine": ["melanzane"], "lava": ["lavi"]}),
        add_noise,
    ],
)
def test_each_rewrite_changes_words_and_labels_together_and_never_an_action(change):
    variants = [list(examples(change(DIALOGUE, random.Random(seed)))) for seed in range(40)]
    whole = [variant for variant in variants if len(variant) == len(DIALOGUE)]
    assert len(whole) >= 36 and len({variant[0].context.words for variant in whole}) > 1
    for first, second, _ in whole:
        assert [e.reading.commands[0].action for e in (first, second)] == ["lavare", "aggiungere"]
        assert str(second.reading.commands[0].quantity) == "200 g"


def test_with_every_switch_off_nothing_changes():
    assert Augmentation()(DIALOGUE, random.Random(0)) == DIALOGUE


def test_the_stream_is_seeded_and_holds_no_held_out_utterance():
    split = data.read_corpus()
    held_out = data.held_out_examples(split)

    def stream():
        source = data.dialogues(split, Augmentation(True, True), random.Random(1))
        return [
            example.context
            for example, _ in zip(data.distinct_examples(source, held_out), range(500), strict=False)
        ]

    def texts(contexts):
        return {spaced(" ".join(context.words[: context.utterance_length])) for context in contexts}

    assert stream() == stream()
    assert len(held_out) > 500 and not texts(stream()) & texts(example.context for example in held_out)
