"""What the suite asks the arm to do. For an arm with other skills or things, change these two."""

import pytest

from firmware_bridge import Action, Command, Thing


@pytest.fixture
def stir():
    """A motion that outlasts any test."""
    return Command(Action.MESCOLARE, (Thing("ciotola", 1),), verb="mescola", duration_seconds=60)


@pytest.fixture
def light():
    return Command(Action.ACCENDERE, (Thing("fuoco", 3),), verb="accendi", manner="fuoco alto")
