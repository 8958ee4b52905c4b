import json
import re

import pytest

from robot.errors import UserError
from robot.evaluation.gold import plain_lines, to_notation
from robot.evaluation.labelled import MAX_FILE_BYTES
from robot.evaluation.printing import format_result
from robot.evaluation.running import evaluate

SAMPLE = (
    "lavare(2, porri)\tlavare(2, porri)\tplain,quantity\n"
    "? cuocere(purè)\tcuocere(riso)\tplain\n"
    "---\n"
    "stop\tstop\n"
)


@pytest.fixture
def run(tmp_path, echo):
    def run(content):
        path = tmp_path / "set.tsv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return evaluate(path, echo, echo.transcribe)

    return run


def test_totals_tags_and_misses(run, echo):
    result = run(SAMPLE)
    assert echo.recipes == [["lavare(2, porri)", "? cuocere(purè)"], ["stop"]]
    report = json.loads(format_result(result, errors=True, as_json=True))
    assert (report["utterances"], report["exact"], report["asks"]) == (3, 66.67, 33.33)
    assert {tag: row["exact"] for tag, row in report["tags"].items()} == {"plain": 50, "quantity": 100}
    assert [(miss["name"], miss["label"]) for miss in report["misses"]] == [("line 2", "cuocere(riso)")]
    assert "roles" not in report
    assert format_result(result).splitlines()[1].split()[:3] == ["all", "3", "66.67"]
    assert "  gold cuocere(riso)\n  got  ? cuocere(purè)" in format_result(result, errors=True)


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + SAMPLE.replace("\n", "\r\n"),
        SAMPLE.replace("\n", "\n\t\t\n\n"),
        "Utterance\tLabel\tTags\n" + SAMPLE,
        "Prove di gennaio\t\t\n\nUtterance\tLabel\n" + SAMPLE,
        "label\tutterance\ttags\n" + re.sub(r"(?m)^([^\t\n]+)\t([^\t\n]+)", r"\2\t\1", SAMPLE),
        f"```tsv\n{SAMPLE}```\n",
        SAMPLE.replace("\tplain\n", "\tPlain.\n"),
        SAMPLE.replace("\tplain\n", "\tｐｌａｉｎ\n"),
        '"' + SAMPLE.strip().replace("\t", '"\t"').replace("\n", '"\n"') + '"',
        SAMPLE.replace("\t", " \t ").replace("---", "---\t\t").replace(", ", ",\u00a0"),
    ],
)
def test_files_as_editors_and_spreadsheets_save_them(run, content):
    result, reference = run(content), run(SAMPLE)
    assert (result.total, result.by_tag) == (reference.total, reference.by_tag)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("lava il riso;lavare(riso)", "line 1: put a tab"),
        ("che caldo;-;talk", "line 1: put a tab"),
        ("lava il riso    lavare:lava(o=riso)", "line 1: put a tab"),
        ("lavare(riso)\tlava il riso", "line 1: .* not a label"),
        ("stop\tstop\nlava\tlavre(riso)", "line 2: unknown action"),
        ("lava\tlavare:lava(x=riso)", "line 1: unknown, empty or repeated role"),
        ("\tstop", "line 1: .* empty"),
        ("\n---\n", "no utterances"),
        (SAMPLE.encode("utf-16"), "not UTF-8"),
        (SAMPLE.encode("cp1252"), "not UTF-8"),
        pytest.param(b"a" * (MAX_FILE_BYTES + 1), "too large", id="large"),
    ],
)
def test_bad_files_are_refused_before_any_parsing(run, echo, content, cause):
    with pytest.raises(UserError, match=cause):
        run(content)
    assert not echo.recipes


def test_a_line_with_no_label_is_nothing_to_do(run, caplog):
    assert run("-\nripeti\n").total.wrong_moves == 1
    assert not caplog.text
    run("-\nstop\tstop\n")
    assert "no label on line 1" in caplog.text


@pytest.mark.parametrize("name", ["a.wav", "a.FLAC", "a.Mp3", "a.ogg", "a.opus", "a.m4a"])
def test_a_recording_is_transcribed_and_keeps_the_recogniser_s_doubt(run, echo, tmp_path, name):
    (tmp_path / name).write_text("stop")
    assert run(f"{name}\tstop\nstop\tstop").total.exact == 2
    assert echo.confidences == [0.5, 1.0]


@pytest.mark.parametrize(
    ("annotation", "notation"),
    [
        (
            "aggiungere:(p=*wok / *@, o=sale, q=un pizzico)",
            "*aggiungere*(pizzico, sale, *wok*/*[ingredienti]*)",
        ),
        ("aggiungere:versa(q=tre + etti, o=Olio d’oliva)", "aggiungere(300 g, olio d'oliva, #)"),
        (
            "lavare:lava(o=*a & b) ; cuocere:cuoci(o=#, c=180°, d=mezz'ora) ; !negation(non salare)",
            "[lavare(*[a, b]*), cuocere(#, 180 gradi, 30 minuti)]",
        ),
        ("!condition", "-"),
        ("sì", "sì"),
    ],
)
def test_annotations_in_plain_notation(tmp_path, annotation, notation):
    assert to_notation(annotation) == notation
    (tmp_path / "a.tsv").write_text(f"x\t{annotation}\ta,b\n---\ny\n")
    assert list(plain_lines(tmp_path / "a.tsv")) == [f"x\t{notation}\ta,b", "---", "y\t-"]


def test_roles_and_stars_are_counted_in_exact_commands_only(run):
    metrics = run(
        "mescolare(riso, frusta)\tmescolare:gira(o=*wok / *riso, p=frusta)\n"  # a star and a role are wrong
        "[lavare(orzo), cuocere(*riso*, wok)]\tlavare:lava(o=*riso) ; cuocere:cuoci(o=*riso, p=wok)\n"
        "aggiungere(*sale*, #)\taggiungere:metti(o=sale)\n"
    ).total.metrics()
    assert (metrics["roles"], metrics["implied"]) == (80, 60)
