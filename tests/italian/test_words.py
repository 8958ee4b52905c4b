import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from robot.italian.words import is_mark, join_words, split_words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Versa l’olio, poi GIRA!", "versa l' olio , poi gira !"),
        ("30g a 180°C", "30 g a 180 ° c"),
        ("180º", "180 °"),
        ("1,5 kg e 1/2 litro", "1,5 kg e 1/2 litro"),
        ("1½ tazze", "1 1/2 tazze"),
        ("10–15 minuti", "10 - 15 minuti"),
        ("sale q.b., pepe QB, olio q. b.", "sale q.b. , pepe q.b. , olio q.b."),
        ("ehm... gira", "ehm , gira"),
        ("pasta-frolla", "pasta-frolla"),
        (unicodedata.normalize("NFD", "purè"), "purè"),
        ("[*#] 🍝\0", ""),
    ],
)
def test_split_words(text, words):
    assert split_words(text) == words.split()


@pytest.mark.parametrize("name", ["olio d'oliva", "un po' di sale", "cioccolato al 70%", "crème fraîche"])
def test_a_name_survives_splitting_and_joining(name):
    assert join_words(split_words(name)) == name


@settings(derandomize=True, deadline=None, database=None)
@given(st.text(max_size=60))
def test_no_name_holds_a_sign_of_the_notation(text):
    assert not set(join_words(split_words(text))) & set("()[]*#|;?\t\n")


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(["l'", "olio", "1,5", "g", ",", "q.b.", "è", "°", "po'", "-"]), max_size=12))
def test_spaced_words_are_split_as_they_were(words):
    assert split_words(" ".join(words)) == words
    assert [word for word in words if is_mark(word)] == [word for word in words if word in ",-"]
