import pytest

from robot.evaluation.scores import Score, score_line


@pytest.mark.parametrize(
    ("label", "line", "exact", "found", "right"),
    [
        ("aggiungere(sale, *pentola*)", "*aggiungere*(Sale, pentola)", 1, 1, 2),
        ("aggiungere(sale, *pentola*/*[ingredienti]*)", "aggiungere(sale, *[ingredienti]*)", 1, 1, 2),
        ("lavare([porri, coste])", "lavare([coste, porri])", 1, 1, 1),
        ("lavare([porri, coste])", "lavare(porri)", 0, 1, 0),
        ("alzare(gas, poco) | alzare(gas)", "alzare(gas)", 1, 1, 1),
        ("aggiungere(30 g, latte, tazza)", "aggiungere(latte, tazza)", 0, 1, 2),
        ("lavare(riso)", "lavare(2, riso, lavello, bene)", 0, 1, 0),
        ("lavare(riso)", "cuocere(riso)", 0, 0, 0),
        ("lavare(riso)", "[lavare(orzo), lavare(riso)]", 0, 1, 1),
        ("[lavare(riso), cuocere(riso)]", "[cuocere(riso), lavare(riso)]", 0, 1, 1),
        ("stop", "stop", 1, 0, 0),
        ("-", "stop", 0, 0, 0),
    ],
)
def test_counts(label, line, exact, found, right):
    score = score_line(label, line)
    assert (score.exact, score.commands_found, score.arguments_right) == (exact, found, right)


@pytest.mark.parametrize(
    ("gold", "predicted"),
    [
        ("30g", "30 g"),
        ("un", "1"),
        ("10 min", "10 minuti"),
        ("puré", "purè"),
        ("a fuoco basso", "fuoco basso"),
        ("poco", "un po'"),
        ("latte", "latte intero"),
    ],
)
def test_sugar_spellings_are_forgiven_only_on_request(gold, predicted):
    lines = f"cuocere({gold})", f"cuocere({predicted})"
    assert (score_line(*lines).exact, score_line(*lines, sugar=True).exact) == (0, 1)


@pytest.mark.parametrize(("gold", "predicted"), [("latte intero", "latte"), ("sale", "salep"), ("1", "10")])
def test_sugar_does_not_forgive_another_thing(gold, predicted):
    assert not score_line(f"prendere({gold})", f"prendere({predicted})", sugar=True).exact


def test_metrics():
    lines = [
        ("lavare(riso)", "lavare(riso)"),
        ("lavare(riso)", "? lavare(riso)"),
        ("lavare(riso)", "? cuocere(riso)"),
        ("lavare(riso)", "tagliare(#)"),
        ("lavare(#)", "lavare(#)"),
        ("-", "cuocere(riso)"),
        ("-", "ripeti"),
        ("-", "sì"),
    ]
    assert sum((score_line(*line) for line in lines), Score()).metrics() == {
        "utterances": 8,
        "exact": 37.5,
        "hands_free": 25,
        "wrong_moves": 25,
        "hazards": 12.5,
        "asks": 50,
        "actions": 60,
        "arguments": 60,
    }
