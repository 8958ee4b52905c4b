import pytest

from robot.language.notation import read_notation
from robot.language.transcript import Transcript


class Echo:
    """Takes each utterance as its own notation, so that a test can dictate the predictions."""

    def __init__(self):
        self.recipes, self.confidences = [], []

    def transcribe(self, path):
        """The recordings of these tests hold their own words."""
        return Transcript(path.read_text(), 0.5)

    def understand(self, transcript):
        text = transcript.text
        self.confidences.append(transcript.confidence)
        self.recipes[-1].append(text)
        return read_notation(text.removeprefix("? ")), text.startswith("? ")

    def forget(self):
        self.recipes.append([])


@pytest.fixture
def echo():
    return Echo()
