import pytest

from robot.language.notation import read_notation


class Echo:
    """Takes each utterance as its own notation, so that a test can dictate the predictions."""

    def __init__(self):
        self.recipes = []

    def understand(self, text):
        self.recipes[-1].append(text)
        return read_notation(text.removeprefix("? ")), text.startswith("? ")

    def forget(self):
        self.recipes.append([])


@pytest.fixture
def echo():
    return Echo()
