"""Words last only if they were carried out, or said with the name. Judged by all that `run` leaves behind."""

import json
import re
from types import SimpleNamespace

import pytest

from robot.app.privacy import _kind
from robot.language.transcript import Transcript
from tests.rigs.service import ORDER, Service, write_config, write_speech

CHAT = "Ieri la zia Ottavia era in ospedale."
# What is said, and whether it is recorded. An amount beyond the limits is always read back.
EVENING = [
    ("Metti la padella sul fornello.", True),
    (CHAT, False),
    ("Quando arriva Gilberto digli che lo lascio.", False),
    ("Smettila di bere il marsala!", False),
    ("Robot, quando bolle butta i rigatoni.", True),
    # A question that runs out.
    ("Aggiungi dieci chili di tartufi nella pentola.", False),
    *[(CHAT, False)] * 6,
    # One that is said again, and turned down.
    ("Aggiungi dieci chili di ostriche nella pentola.", False),
    ("Robot, ripeti.", True),
    ("No.", False),
    # One about heat, given up for the next order.
    ("Cuoci le aragoste a cinquecento gradi.", False),
    ("Prendi tre uova.", True),
    # One that is confirmed, and one that is answered.
    ("Aggiungi dieci chili di farina nella pentola.", True),
    ("Sì.", True),
    ("Mescola per qualche minuto.", True),
    ("Due minuti.", True),
    # An order that borrows its thing from talk.
    ("Il caviale è in frigo.", False),
    ("Robot, cuocilo a cinquecento gradi.", False),
    ("No.", False),
    # One that is too long for the arm.
    (f"Prendi dieci chili di {'zibibbo' * 30}.", False),
    ("Sì.", False),
]
SECRETS = re.compile(
    r"ottavia|ospedale|gilberto|lascio|marsala|\bbere|tartufi|ostriche|aragoste|caviale|zibibbo",
    re.IGNORECASE,
)


def spend_the_evening(folder, *options, **recording):
    (folder / "said.txt").write_text("\n".join(text for text, _ in EVENING), "utf-8")
    config = write_config(folder, recording={"folder": "kept", **recording})
    sound = write_speech(folder / "in.wav", *[ORDER] * len(EVENING))
    program = "-m", "tests.service.dictation", str(folder / "said.txt")
    with Service("--config", config, "--input", sound, *options, program=program, systemd=True) as service:
        assert service.finish() == 0
    rows = [row for row in (folder / "kept/labels.tsv").read_text("utf-8").splitlines() if row != "---"]
    assert len(list(folder.glob("kept/*.flac"))) == len(rows)
    return service, rows


@pytest.fixture(scope="module")
def by_default(tmp_path_factory):
    return spend_the_evening(tmp_path_factory.mktemp("default"))


@pytest.fixture(scope="module")
def asked_for(tmp_path_factory):
    return spend_the_evening(tmp_path_factory.mktemp("asked"), "--json", keep_ignored=True)


def test_talk_is_in_no_log_status_or_recording(by_default):
    service, rows = by_default
    assert any(notice.startswith("STATUS=") for notice in service.notices)
    assert not list(filter(SECRETS.search, [*service.lines, *service.errors, *service.notices, *rows]))


def test_what_was_carried_out_or_called_is_recorded(by_default):
    _, rows = by_default
    assert [row.partition("heard: ")[2] for row in rows] == [text for text, kept in EVENING if kept]


def test_the_log_has_those_words_and_the_kinds_of_the_rest(by_default):
    service, _ = by_default
    assert service.count("heard='Metti la padella sul fornello.' decided='mettere(padella, fornello)'")
    assert service.count("said='Metto la padella sul fornello.'") and service.count(
        "heard='Robot, quando bolle"
    )
    assert service.count("sent='aggiungere(10000 g, farina, pentola)'")
    assert service.count("utterance decided='stop'") and service.count("order' said='question' sent='-'") >= 3


def test_json_has_every_word_and_marks_what_must_not_last(asked_for):
    events = [json.loads(line) for line in asked_for[0].lines]
    heard = [event for event in events if event["event"] == "heard"]
    assert [event["text"] for event in heard] == [text for text, _ in EVENING]
    assert all(event["private"] for event in heard if SECRETS.search(event["text"]))
    assert "private" not in heard[0]
    # The evening does tempt it to repeat talk.
    said = " ".join(event["text"] for event in events if event["event"] == "said")
    assert {"tartufi", "ostriche", "aragoste", "caviale"} <= set(SECRETS.findall(said))


def test_keep_ignored_records_it_all(asked_for):
    assert len(asked_for[1]) == len(EVENING)


def test_talk_that_was_read_as_a_request_is_logged_without_its_words(interpreter):
    understood = interpreter.understand(Transcript.typed("no, la farina di castagne"), ())
    assert "castagne" in str(understood) and understood.notation == "-"
    assert _kind(SimpleNamespace(understanding=understood)) == "-"
