import json

from robot.events import Event


def test_json_has_the_name_the_time_and_the_details():
    line = Event("heard", 1.23456, {"text": "sì"}).to_json()
    assert json.loads(line) == {"event": "heard", "time": 1.235, "text": "sì"}


def test_speech_cannot_forge_a_line_of_the_log():
    line = Event("heard", 0, {"text": "ciao\n1.00 sent \x1b[2J\u2028" * 1000}).line()
    assert line.isprintable()
    assert len(line) < 500


def test_private_words_are_left_out():
    event = Event("ignored", 0, {"reason": "asleep", "text": "segreto", "private": True})
    assert event.line() == "0.00 ignored reason='asleep'"
    assert "segreto" not in event.without_private_speech().to_json()
