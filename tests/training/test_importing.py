from pathlib import Path

import pytest

import robot.training
from robot.errors import UserError
from robot.evaluation.gold import plain_lines
from robot.language.annotation import AnnotationError, read_annotation
from robot.language.transcript import Transcript
from robot.training.grounding import ground
from robot.training.importing import import_dialogues, read_data
from robot.training.rewriting import examples


def transcribe(path):
    """The recordings of these tests hold their own words."""
    if not path.is_file():
        raise UserError(f"cannot read {path.name}")
    return Transcript(path.read_text(), 0.9)


def readings(dialogues):
    return [example.reading for dialogue in dialogues for example in examples(dialogue)]


def imported(tmp_path, *lines):
    path = tmp_path / "mine.tsv"
    path.write_text("\n".join(lines))
    return [str(reading) for reading in readings(import_dialogues(path, transcribe))]


@pytest.mark.parametrize(
    ("utterance", "label", "annotation"),
    [
        (
            "Ora versa un litro e mezzo d'acqua nel paiolo",
            "aggiungere(1500 ml, acqua, paiolo)",
            "aggiungere:versa(q=un litro e mezzo, o=acqua, p=paiolo)",
        ),
        (
            "ora fai cuocere il farro a 180° per un'ora",
            "cuocere(farro, 180 gradi, 60 minuti)",
            "cuocere:cuocere(o=farro, c=180 °, d=un' ora)",
        ),
        ("gira il miglio col tarello", "mescolare(miglio, tarello)", "mescolare:gira(o=miglio, t=tarello)"),
        ("gira il miglio nel caldaro", "mescolare(miglio, caldaro)", "mescolare:gira(o=miglio, p=caldaro)"),
        ("per favore sbrindella la verza", "tagliare(verza)", "tagliare:sbrindella(o=verza)"),
        ("lava le zuc chinne", "lavare(zucchine)", "lavare:lava(o=zuc chinne)"),
        ("sala il brodo", "aggiungere(sale, brodo)", "aggiungere:sala(o=sale, p=brodo)"),
        ("un pizzico di sale", "*aggiungere*(pizzico, sale, #)", "aggiungere:(q=pizzico, o=sale, p=#)"),
        (
            "pesa cento grammi di orzo anzi novanta",
            "prendere(90g, orzo)",
            "prendere:pesa(q=novanta + grammi, o=orzo)",
        ),
        (
            "lava porri e coste e tritali",
            "[lavare([porri, coste]), tagliare(*[porri, coste]*)]",
            "lavare:lava(o=porri & coste) ; tagliare:tritali(o=* porri & coste)",
        ),
        ("fermo lì", "stop", "stop"),
        ("non salare", "-", "!negation"),
        ("che bella giornata", "-", "!talk"),
    ],
)
def test_a_label_is_found_in_the_words(utterance, label, annotation):
    assert list(ground(utterance, label)) == read_annotation(annotation)


@pytest.mark.parametrize(
    ("label", "cause"),
    [
        ("lavare(finocchi)", "'finocchi' was not said"),
        ("lavare(3, porri)", "value '3'"),
        ("flambare(porri)", "unknown action"),
        ("aggiungere(porri)", "lacks its place"),
    ],
)
def test_a_label_that_does_not_fit_is_refused(label, cause):
    with pytest.raises(AnnotationError, match=cause):
        ground("lava due porri", label)


def test_stars_follow_the_words_and_the_history(tmp_path):
    assert imported(
        tmp_path,
        "lava le pattate novelle\tlavare(patate novelle)",
        "pelale\tsbucciare(patate novelle)",
        "aggiungi il burro\taggiungere(burro, *casseruola*)",
        "schiacciale\tschiacciare(*rape*/*patate novelle)",
        "copri il tegame\tcoprire(wok) | coprire(tegame)",
    ) == [
        "lavare(pattate novelle)",
        "sbucciare(*pattate novelle*)",
        "aggiungere(burro, *[ingredienti]*)",
        "schiacciare(*pattate novelle*)",
        "coprire(tegame)",
    ]


def test_unusable_lines_are_reported_and_stay_in_the_history(tmp_path, caplog):
    (tmp_path / "a.wav").write_text("Tagliali.")
    lines = ("lava i porri\tlavare(3, porri)", "", "a.wav\ttagliare(*porri*)", "b.flac\tstop", "no\t!boh")
    assert imported(tmp_path, *lines) == ["tagliare(*porri*)"]
    for part in ("line 1: no words", "line 4: cannot read b.flac", "line 5", "1 lines used, 3 left out"):
        assert part in caplog.text


def test_data_of_no_use_is_refused(tmp_path):
    with pytest.raises(UserError, match="no line .* line 1"):
        imported(tmp_path, "lava i porri\tlavare(ceci)")
    (tmp_path / "1.wav").write_text("gira")
    with pytest.raises(UserError, match="no labels"):
        import_dialogues(tmp_path, transcribe)


def test_a_sugar_folder(tmp_path):
    speaker = tmp_path / "AbC20"
    speaker.mkdir()
    (speaker / "AbC20.csv").write_text("2; [lavare(*orzo, mescolare(orzo*)]\n3; lavare(riso)\n")
    (speaker / "1.wav").write_text("prendi l'orzo")
    (speaker / "2.wav").write_text("sciacqualo e mescola")
    data = read_data(tmp_path, transcribe)
    assert [str(reading) for reading in readings(data.dialogues)] == ["[lavare(*orzo*), mescolare(*orzo*)]"]
    assert (data.used, data.faults) == (1, (f"{speaker}/AbC20.csv, line 2: it has no recording",))


def test_the_corpus_comes_back_from_plain_notation(tmp_path):
    annotated = Path(robot.training.__file__).parent / "corpus" / "spoken_home_1.tsv"
    plain = tmp_path / "plain.tsv"
    plain.write_text("\n".join(plain_lines(annotated)))
    wanted, found = (readings(import_dialogues(path, transcribe)) for path in (annotated, plain))
    same = [a.commands == b.commands for a, b in zip(wanted, found, strict=True)]
    assert len(same) > 200 and sum(same) / len(same) > 0.95
