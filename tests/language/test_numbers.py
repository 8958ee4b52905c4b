"""A number is read whole, with its sign and unit, or the assistant asks."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from num2words import num2words

from robot.config import load_config
from robot.italian.words import split_words
from robot.language.interpreter import Interpreter
from robot.language.leftovers import leftovers
from robot.language.transcript import Transcript


def spelt(number):
    return num2words(number, lang="it").replace("dicotto", "diciotto")


@st.composite
def numbers(draw, least, most):
    number = draw(st.integers(least, most))
    ways = [str(number), spelt(number)]
    if number > 1000 and number % 1000:
        thousands, rest = divmod(number, 1000)
        ways += [
            f"{spelt(thousands * 1000)} e {spelt(rest)}",
            f"{thousands} {rest:03}",
            f"{thousands}.{rest:03}",
        ]
    elif number > 100 and number % 100:
        ways += [f"{spelt(number // 100 * 100)}{link}{spelt(number % 100)}" for link in (" ", " e ")]
    return number, draw(st.sampled_from(ways))


@st.composite
def orders(draw):
    """An utterance, the slot of its amount, and the value."""
    (whole, units), (tenths, decimals) = draw(numbers(2, 4)), draw(numbers(2, 9))
    (grams, weight), (minutes, time) = draw(numbers(20, 2900)), draw(numbers(5, 55))
    (degrees, heat), (frost, cold) = draw(numbers(250, 450)), draw(numbers(5, 30))
    choices = [
        (f"pesa {weight} grammi di farina", "quantity", grams),
        (
            f"versa {units} virgola {decimals} litri di acqua nella pentola",
            "quantity",
            whole * 1000 + tenths * 100,
        ),
        (f"versa {whole} 1/2 litri di brodo nella pentola", "quantity", whole * 1000 + 500),
        (f"prendi {units} etti e mezzo di ricotta", "quantity", whole * 100 + 50),
        (f"lascia riposare l'impasto {whole}h{minutes}", "duration", whole * 3600 + minutes * 60),
        (f"lascia riposare {units} ore e {time} minuti", "duration", whole * 3600 + minutes * 60),
        (f"accendi il forno a {heat} gradi Fahrenheit", "temperature", round((degrees - 32) / 1.8)),
        (f"metti il sorbetto in freezer a meno {cold} gradi", "temperature", -frost),
        (f"metti il sorbetto in freezer a -{frost} gradi", "temperature", -frost),
    ]
    return draw(st.sampled_from(choices))


def test_the_shipped_parser_reads_a_number_whole_or_asks():
    interpreter, whole = Interpreter(load_config()), []

    @settings(max_examples=200, deadline=None, derandomize=True, database=None)
    @given(orders())
    def check(order):
        text, slot, value = order
        heard = interpreter.understand(Transcript.typed(text), ())
        amounts = [getattr(command, slot) for command in heard.accepted.commands]
        whole.append([amount and amount.value for amount in amounts] == [value])
        assert whole[-1] or heard.verdict != "act", heard

    check()
    assert sum(whole) > 0.8 * len(whole)


@pytest.mark.parametrize(
    ("before", "read", "after"),
    [
        ("mille e", "duecento grammi", ""),
        ("uno virgola", "cinque litri", ""),
        ("1", "1/2 litri", ""),
        ("", "2 h", "15"),
        ("", "un litro", "e mezzo"),
        ("", "350 gradi", "fahrenheit"),
        ("", "80", "%"),
    ],
)
def test_part_of_a_number_is_left_even_if_the_network_takes_it_for_idle(before, read, after):
    words, start = split_words(f"{before} {read} {after}"), len(before.split())
    all_idle = np.tile(np.float32([9, 0, 0]), (len(words), 1))
    assert list(leftovers(words, range(start, start + len(read.split())), all_idle))
    assert not list(leftovers(words, range(len(words)), all_idle))
