"""A result as a table for people, or as one JSON object."""

import io
import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from robot.evaluation.cooking import LineScore, metrics
from robot.evaluation.official import official_totals
from robot.evaluation.running import Outcome, Result

_NO_WRAP_WIDTH = 10_000  # a narrow terminal must not cut a figure short


def format_result(result: Result, errors: bool = False, as_json: bool = False) -> str:
    """The text for standard output. With no labels there is no score, so it gives the predictions."""
    if as_json:
        return json.dumps(_as_object(result, errors), ensure_ascii=False)
    return "\n".join(_as_lines(result, errors))


def format_scripts(
    scripts: Sequence[Sequence[LineScore]], errors: bool = False, as_json: bool = False
) -> str:
    misses = [score for script in scripts for score in script if errors and score.miss]
    if as_json:
        listed = [
            {"line": s.line.number, "utterance": s.line.text, "kind": s.miss, "seen": s.seen} for s in misses
        ]
        return json.dumps(metrics(scripts) | ({"misses": listed} if errors else {}), ensure_ascii=False)
    lines = [f"line {s.line.number}, {s.miss}: {s.line.text}\n  {' '.join(s.seen) or '-'}\n" for s in misses]
    return "\n".join([*lines, *_table([("all", metrics(scripts))])])


def _fields(outcome: Outcome) -> dict[str, str | None]:
    return {key: getattr(outcome, key) for key in ("name", "utterance", "label", "prediction")}


def _as_object(result: Result, errors: bool) -> dict[str, Any]:
    skipped = {"skipped": result.skipped} if result.skipped else {}
    if not result.total.utterances:
        return {"predictions": [_fields(outcome) for outcome in result.outcomes], **skipped}
    report: dict[str, Any] = {**result.total.metrics(), **skipped}
    report["tags"] = {tag: score.metrics() for tag, score in result.by_tag.items()}
    if result.official:
        rows = {row.name: row.as_printed() for row in result.official}
        report["official"] = {**official_totals(result.official), "rows": rows}
    if errors:
        report["misses"] = [_fields(outcome) for outcome in result.misses]
    return report


def _as_lines(result: Result, errors: bool) -> Iterator[str]:
    yield from (f"Not scored: {reason}" for reason in result.skipped)
    if not result.total.utterances:
        yield "These recordings have no labels, so there is no score. The predictions:"
        yield from (f"{outcome.name}; {outcome.prediction}" for outcome in result.outcomes)
        return
    for miss in result.misses if errors else ():
        yield f"{miss.name}: {miss.utterance}\n  gold {miss.label}\n  got  {miss.prediction}\n"
    scores = [("all", result.total), *result.by_tag.items()]
    yield from _table([(name, score.metrics()) for name, score in scores])
    if result.official:
        yield ""
        yield from _table([("official", official_totals(result.official))])


def _table(rows: list[tuple[str, Mapping[str, float]]]) -> list[str]:
    columns = list(rows[0][1])
    table = Table("", *(Column(name, justify="right") for name in columns), box=None, pad_edge=False)
    for name, row in rows:
        table.add_row(Text(name), *(_cell(row.get(column)) for column in columns))  # a tag is no markup
    output = io.StringIO()
    Console(file=output, width=_NO_WRAP_WIDTH, color_system=None).print(table)
    return output.getvalue().splitlines()


def _cell(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}" if isinstance(value, float) else str(value)
