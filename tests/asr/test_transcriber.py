"""When recognition starts, and what becomes of a backlog. The engine is a stand-in that can be held up."""

import threading
import time

import numpy as np
import pytest

from robot.asr import transcriber
from robot.audio.segmenter import Audio, End, Lull, Pause, Quiet, Utterance
from robot.config import load_config
from robot.language.transcript import Transcript


class Engine:
    def __init__(self):
        self.text, self.calls, self.seconds = "gira", [], 0.0
        self.free = threading.Event()
        self.free.set()

    def feed(self, samples):
        pass

    def reset(self):
        pass

    def transcribe(self, samples, outdated):
        self.outdated = outdated
        self.free.wait()
        time.sleep(self.seconds)
        self.calls.append(len(samples))
        return Transcript(self.text, 1.0)


def utterance(length, gap=False):
    return Utterance(np.zeros(length, np.int16), 0, 0, 1, gap, False)


MORE = Audio(np.zeros(50, np.int16))


@pytest.fixture
def rig():
    engine, results, taken_back = Engine(), [], []
    worker = transcriber.Transcriber(
        engine, load_config().segmenter, results.append, lambda: taken_back.append(results.pop())
    )
    threading.Thread(target=worker.work, daemon=True).start()

    def put(*events):
        for event in events:
            worker.put(event)
            if engine.free.is_set():
                worker.wait_idle()

    yield engine, put, results, taken_back
    worker.close()


def test_the_text_from_the_pause_serves_for_the_end_with_the_flags_of_the_end(rig):
    engine, put, results, _ = rig
    put(Pause(utterance(100)), End(utterance(100, gap=True), False))
    assert engine.calls == [100]
    assert results[0].transcript.text == "gira" and results[0].utterance.gap


def test_speech_after_the_pause_is_recognised_anew(rig):
    engine, put, _, _ = rig
    put(Pause(utterance(100)), MORE, End(utterance(150), True))
    assert engine.calls == [100, 150]


@pytest.mark.parametrize("resumed", [True, False])
def test_work_on_a_pause_is_given_up_only_if_its_own_utterance_goes_on(rig, resumed):
    engine, put, results, _ = rig
    engine.free.clear()
    put(Pause(utterance(100)))
    while not hasattr(engine, "outdated"):
        time.sleep(0.001)
    put(*((MORE, End(utterance(150), True)) if resumed else (End(utterance(100), False), MORE)))
    assert engine.outdated() == resumed
    engine.free.set()
    put(MORE)
    assert engine.calls == ([100, 150] if resumed else [100])
    assert [result.transcript.text for result in results] == ["gira"]


@pytest.mark.parametrize(
    ("text", "waits"),
    [
        ("Metti il sale nella...", True),
        ("due cucchiai di", True),
        ("versa l'", True),
        ("Tagliale.", False),
        ("Sì.", False),
    ],
)
def test_it_waits_longer_only_for_an_unfinished_sentence(rig, text, waits):
    engine, put, results, _ = rig
    engine.text = text
    put(Pause(utterance(100)), Lull(utterance(100), 1.5), End(utterance(100), False))
    assert len(results) == (not waits)
    put(Quiet())
    assert [result.text for result in results] == [text]


@pytest.mark.parametrize("slow", [False, True])
def test_an_unfinished_sentence_is_joined_to_its_rest_however_slow_the_board(rig, slow):
    engine, put, results, _ = rig
    engine.transcribe = lambda samples, outdated: (
        engine.free.wait()
        and Transcript({100: "versa il latte nella", 160: "versa il latte nella ciotola"}[len(samples)], 1.0)
    )
    if slow:
        engine.free.clear()
    put(
        Pause(utterance(100)),
        End(utterance(100), False),
        MORE,
        Pause(utterance(60)),
        End(utterance(60), False),
    )
    engine.free.set()
    put(Quiet())
    assert [result.text for result in results] == ["versa il latte nella ciotola"]


def test_joined_pieces_past_the_limit_are_too_long(rig):
    engine, put, results, _ = rig
    engine.text = "versa il latte nella"
    put(End(utterance(15 * 16_000), True), End(utterance(15 * 16_000), True))
    assert [result.utterance.capped for result in results] == [True] and max(engine.calls) == 21 * 16_000


@pytest.mark.parametrize(("text", "early"), [("Spegni il forno.", True), ("Aggiungi un pizzico", False)])
def test_only_a_sentence_that_sounds_complete_has_a_head_start(rig, text, early):
    engine, put, results, _ = rig
    engine.text = text
    put(Pause(utterance(100)), Lull(utterance(100), 1.5))
    assert [result.settled_s for result in results] == [1.5] * early
    put(End(utterance(100), False), Quiet())
    assert len(results) == 1


@pytest.mark.parametrize("rest", [(MORE, End(utterance(150), True)), (End(utterance(100, gap=True), False),)])
def test_a_head_start_is_taken_back_if_the_cook_goes_on_or_sound_is_lost(rig, rest):
    engine, put, results, taken_back = rig
    engine.text = "Spegni il forno."
    put(Pause(utterance(100)), Lull(utterance(100), 1.5), *rest)
    assert len(taken_back) == 1 and [result.utterance for result in results] == [rest[-1].utterance]


def test_a_backlog_loses_its_oldest_and_says_so(rig):
    engine, put, results, _ = rig
    engine.free.clear()
    put(*(End(utterance(n), True) for n in range(1, 9)))
    engine.free.set()
    put(Audio(np.zeros(1, np.int16)))
    assert [len(result.utterance.samples) for result in results] == list(range(1, 9))
    assert [result.transcript is None for result in results[1:]] == [True] * 3 + [False] * 4


def test_a_result_far_slower_than_usual_is_late(rig, monkeypatch):
    engine, put, results, _ = rig
    monkeypatch.setattr(transcriber, "MIN_DEADLINE_SECONDS", 0.2)
    for engine.seconds in (0, 0.4, 0.4):
        put(End(utterance(100), True))
    # The third is as slow as the second, but by then that is this machine's pace.
    assert [result.late for result in results] == [False, True, False]
