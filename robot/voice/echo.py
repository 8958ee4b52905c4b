"""Tells the assistant's own voice from the cook's, by when it was playing and by what it said."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from difflib import SequenceMatcher

from robot.italian.words import is_mark, join_words, likeness, sound, split_words
from robot.voice.voice import Playback

_REMEMBERED = 32
_SHORTEST_WORD_SECONDS = 0.15
_OWN_SHARE = 0.6  # of a word's letters, or of a sentence's, that must match
_MIN_RUN = 3  # letters in a row; shorter matches are chance
_MIN_PART_LETTERS = 20
_MAX_CHARACTERS = 1000


@dataclass(frozen=True)
class Overlap:
    rest: str  # the words that are not its own
    outside: bool  # there was speech before it began or after it ended
    after: bool  # it heard itself out, and then `rest` was said


class Echo:
    def __init__(self, echo_seconds: float, clock: Callable[[float | None], float]) -> None:
        self._echo_seconds, self._clock = echo_seconds, clock
        self._playbacks: deque[Playback] = deque(maxlen=_REMEMBERED)

    def add(self, playback: Playback) -> None:
        self._playbacks.append(playback)

    def last_audible(self, time_s: float) -> int:
        """The number of the last sentence that had begun by then. With no voice, each has at once."""
        begun = (p for p in self._playbacks if self._has_begun(p, time_s))
        return max((playback.number for playback in begun), default=0)

    def _has_begun(self, playback: Playback, time_s: float) -> bool:
        if playback.started is None:
            return playback.ended is not None and not playback.hushed
        return self._clock(playback.started) <= time_s

    def has_sounded_since(self, time_s: float) -> bool:
        ends_s = (self._span(p)[1] for p in self._playbacks.copy() if p.started is not None)
        return any(time_s < end_s + self._echo_seconds for end_s in ends_s)

    def overlap(self, text: str, start_s: float, end_s: float) -> Overlap | None:
        """None if the speaker was silent all through the utterance."""
        spans = [(p, *self._span(p)) for p in self._playbacks if p.started is not None]
        spans = [
            (p, begin, end) for p, begin, end in spans if begin < end_s and start_s < end + self._echo_seconds
        ]
        if not spans:
            return None
        first_s, last_s = spans[0][1], spans[-1][2]
        began_before = start_s < first_s - _SHORTEST_WORD_SECONDS
        went_on = end_s > last_s + self._echo_seconds + _SHORTEST_WORD_SECONDS
        own = " ".join(playback.text for playback, _, _ in spans)
        if went_on and start_s >= last_s:
            return None  # An echo starts with its sound. This is a quick reply.
        if not own.strip():  # A chime is no speech, though it may be misheard as some.
            return None if began_before or went_on else Overlap("", False, False)
        words = [word for word in split_words(text[:_MAX_CHARACTERS]) if not is_mark(word)]
        first, last, to_its_end = _own_stretch(words, own)
        rest = join_words(words[:first] + words[last:])
        return Overlap(rest, began_before or went_on, went_on and not first and to_its_end)

    def _span(self, playback: Playback) -> tuple[float, float]:
        ended = playback.ended
        return self._clock(playback.started), float("inf") if ended is None else self._clock(ended)


def _own_stretch(words: list[str], own: str) -> tuple[int, int, bool]:
    """Where its sentence lies among the words, and whether its ending was heard."""
    sounds, own_sound = [sound(word) for word in words], sound(own)
    blocks = SequenceMatcher(None, "".join(sounds), own_sound, autojunk=False).get_matching_blocks()
    matched = {i for block in blocks if block.size >= _MIN_RUN for i in range(block.a, block.a + block.size)}
    mine, position = [], 0
    for index, letters in enumerate(sounds):
        if len(matched & set(range(position, position + len(letters)))) > _OWN_SHARE * len(letters):
            mine.append(index)
        position += len(letters)
    # A pause between two of its sentences cuts the echo in two.
    is_a_part = position >= _MIN_PART_LETTERS and len(mine) == len(words) and len(matched) >= 0.95 * position
    if not mine or (len(matched) < _OWN_SHARE * len(own_sound) and not is_a_part):
        return 0, 0, False
    first = mine[0]
    if first and likeness(words[first - 1], own.split()[0]) >= _OWN_SHARE:  # its first word, misheard
        first -= 1
    heard_to = max(block.b + block.size for block in blocks if block.size >= _MIN_RUN)
    return first, mine[-1] + 1, heard_to >= len(own_sound) - 1
