import json

import pytest

from robot.errors import UserError
from robot.evaluation.official import official_rows
from robot.evaluation.printing import format_result
from robot.evaluation.running import evaluate

# Skipped steps, stray white space, lost brackets and stars, other spellings, and no final newline.
LABELS = """2; prendere(30g, orzo)\x20\x20
3; [lavare(orzo), cuocere(*orzo*,wok)
4; lavare(ceci)

---
12; lavare(ceci), cuocere(ceci*, a fuoco basso)]
13; [mescolare(*[ingredienti]*, lavare(porri)]"""
HEARD = {
    1: "-",
    2: "prendere(30 g, orzo)",
    3: "? [lavare(orzo), cuocere(*orzo*, wok)]",
    11: "stop",
    12: "[lavare(ceci), cuocere(*ceci*, fuoco basso)]",
    13: "[mescolare(*[ingredienti]*), lavare(porri)]",
}


def record(folder, heard):
    folder.mkdir(parents=True, exist_ok=True)
    for number, text in heard.items():
        (folder / f"{number}.wav").write_text(text)


@pytest.fixture
def download(tmp_path):
    record(tmp_path / "SUGAR_Corpus/AbC20", HEARD)
    (tmp_path / "SUGAR_Corpus/AbC20/AbC20.csv").write_text(LABELS)
    record(tmp_path / "Test_Set_SUGAR/DeF30", {1: "lavare(riso)", 2: "-", 16: "stop"})
    (tmp_path / "Test_Set_SUGAR/recipes.txt").write_text("First: 1-15\nSecond: 16-45\n")
    return tmp_path


@pytest.mark.parametrize("folder", [".", "SUGAR_Corpus", "SUGAR_Corpus/AbC20"])
def test_the_corpus_is_scored_from_its_recordings(download, echo, folder):
    result = evaluate(download / folder, echo, echo.transcribe)
    assert echo.recipes == [[HEARD[n] for n in steps] for steps in ((1, 2, 3), (11, 12, 13))]
    report = json.loads(format_result(result, as_json=True))
    assert (report["utterances"], report["exact"]) == (4, 100)
    assert report["skipped"] == ["AbC20/4: there is no 4.wav"]
    assert report["official"].pop("rows")["AbC20/12_2"] == [1, 2, 2, 0]
    assert report["official"] == {
        "commands": 6,
        "actions": 83.33,
        "arguments": 55.56,
        "arguments_of_found": 62.5,
        "clarifications": 0,
    }
    assert format_result(result).splitlines()[-1].split() == "official 6 83.33 55.56 62.50 0".split()


def test_recordings_may_be_compressed_and_the_best_copy_is_taken(download, echo):
    folder = download / "SUGAR_Corpus/AbC20"
    for number, suffix in ((1, ".MP3"), (2, ".ogg"), (3, ".opus"), (11, ".flac")):
        (folder / f"{number}.wav").rename(folder / f"{number}{suffix}")
    (folder / "11.mp3").write_text("-")
    evaluate(folder, echo, echo.transcribe)
    assert echo.recipes == [[HEARD[n] for n in steps] for steps in ((1, 2, 3), (11, 12, 13))]


def test_the_test_set_gives_predictions(download, echo):
    lines = format_result(evaluate(download / "Test_Set_SUGAR", echo, echo.transcribe)).splitlines()
    assert "no labels" in lines[0]
    assert lines[1:] == ["DeF30/1; lavare(riso)", "DeF30/2; -", "DeF30/16; stop"]
    assert echo.recipes == [["lavare(riso)", "-"], ["stop"]]


@pytest.mark.parametrize(
    ("labels", "heard", "cause"),
    [
        (None, {}, "not a SUGAR folder"),
        ("1; lavare(riso)", {}, "no recordings"),
        ("1, lavare(riso)", {1: "-"}, "line 1: expected"),
        ("1; lavare(riso)\n1; lavare(orzo)", {1: "-"}, "line 2: step 1 is labelled twice"),
    ],
)
def test_bad_folders(tmp_path, echo, labels, heard, cause):
    record(tmp_path / "AbC20", heard)
    if labels:
        (tmp_path / "AbC20/AbC20.csv").write_text(labels)
    with pytest.raises(UserError, match=cause):
        evaluate(tmp_path, echo, echo.transcribe)


@pytest.mark.parametrize(
    ("label", "prediction", "rows"),
    [
        ("a(x, *y*)", "a(x, y)", [(1, 2, 1, 0)]),
        ("*a*(x)", "a(x)", [(0, 0, 0, 0)]),
        ("a([x, y], z)", "a([y, x], z)", [(1, 3, 2, 0)]),
        ("a(x/y, z)", "a(y, #)", [(1, 2, 1, 1)]),
        ("a(x)", "[b(x), a(y), a(x)]", [(1, 1, 0, 0)]),
        ("a(x)", "[b(x), b(x), b(x), a(x)]", [(0, 0, 0, 0)]),
        ("[a(x), b(y)]", "[b(y), a(x)]", [(1, 1, 0, 0), (0, 0, 0, 0)]),
        ("a(x)", "-", [(0, 0, 0, 0)]),
    ],
)
def test_the_official_rules(label, prediction, rows):
    assert [row.as_printed() for row in official_rows("1", label, prediction)] == rows
