import random

import pytest

from robot.italian.verbs import CONTAINED
from robot.italian.words import is_mark, split_words
from robot.language.commands import ACTIONS, MIXTURE, Phrase
from robot.language.history import holding, lay_out, remember
from robot.language.meaning import Asked
from robot.language.notation import read_calls
from robot.language.steps import ReadingBuilder
from robot.language.symbols import SYMBOLS

UTTERANCES = [
    "gira",
    "Sala, poi inforna a 180° per un'ora e mezza.",
    "versa 1,5 dl d'olio (q.b.) nella ciotola grande",
    "un po' di... zero virgola due - tre etti?",
    "non so se domani piove",
]


def walk(context, rng):
    builder = ReadingBuilder(context)
    for _ in range(5000):
        if not (legal := builder.legal()):
            return builder.reading
        assert all(0 <= SYMBOLS.id_of(step) < len(SYMBOLS) + len(context.words) for step in legal)
        # Words and symbols get an even chance, or most walks would end at once on a control word.
        pointers = [step for step in legal if isinstance(step, int)]
        builder.take(rng.choice(pointers if pointers and rng.random() < 0.5 else legal))
    pytest.fail("the walk does not end")


def is_made_of(name, pool):
    """Joining closes elisions up and drops marks, so compare the letters."""
    rest = name.replace(" ", "")
    return not rest or any(rest.startswith(word) and is_made_of(rest[len(word) :], pool) for word in pool)


@pytest.mark.parametrize("seed", range(6))
def test_any_legal_walk_ends_in_a_reading_of_things_that_were_said(seed):
    rng, history, things = random.Random(seed), (), 0
    for _ in range(300):
        text = rng.choice(UTTERANCES)
        words = split_words(text)
        context = lay_out(words, history)
        reading = walk(context, rng)
        said = {word for word in words if not is_mark(word)}
        said |= {name for name, stems in CONTAINED.items() if any(w.startswith(stems) for w in said)}
        heard = said | {word for word in context.words if not is_mark(word)}
        heard |= {MIXTURE, "fuoco"}

        assert reading.control in (None, "stop") or not (reading.intents or reading.left_out)
        assert not reading.to_other or all(order.lowers_heat for order in reading.intents)
        for part in reading.left_out:
            assert is_made_of(part.words, said)
        for command in reading.commands:
            assert command.action in ACTIONS and command.verb in ("", *said)
            assert command.property is None or command.action == "controllare"
            for slot, value in command.arguments():
                assert str(value), slot
                for name in value.names if isinstance(value, Phrase) else ():
                    things += 1
                    assert name and is_made_of(name, heard if value.implied else said), name
        if reading.commands:
            assert [call.action for call in read_calls(str(reading))] == [c.action for c in reading.commands]
        history = remember(history, text, reading.commands) if rng.random() < 0.9 else ()
    assert things > 100


def test_an_answer_needs_a_question_and_a_release_something_held():
    def first_steps(history=(), asked=None):
        return {"answer", "release"} & set(ReadingBuilder(lay_out(["bolle"], history, asked)).legal())

    assert first_steps() == set()
    assert first_steps(asked=Asked("place")) == {"answer"}
    assert first_steps(holding((), ["bolle"])) == {"release"}


def test_with_no_history_and_no_such_verb_nothing_unsaid_can_be_named():
    builder = ReadingBuilder(lay_out(["gira"], ()))
    for step in (0, "mescolare"):
        builder.take(step)
    assert "*object" not in builder.legal()
    builder.take("object")
    assert builder.legal() == [0]
