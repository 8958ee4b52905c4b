"""How much of an annotation `train --data` recovers from plain notation.

python benchmarks/import_round_trip.py benchmarks/sets/*.tsv [--errors]
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from robot.evaluation.gold import to_notation
from robot.evaluation.labelled import read_dialogues
from robot.evaluation.scores import percent
from robot.language.annotation import AnnotationError, read_annotation
from robot.language.commands import Command
from robot.language.history import History, remember
from robot.training.alignment import align
from robot.training.grounding import ground


def round_trips(path: Path) -> Iterator[tuple[str, tuple[Command, ...], tuple[Command, ...]]]:
    """Each order, its annotated commands, and those recovered from their notation."""
    for rows in read_dialogues(path):
        history: History = ()
        for row in rows:
            wanted: tuple[Command, ...] = ()
            found: tuple[Command, ...] = ()
            try:
                wanted = align(row.utterance, read_annotation(row.label), history).reading.commands
                clauses = ground(row.utterance, to_notation(row.label), history)
                found = align(row.utterance, clauses, history).reading.commands
            except AnnotationError:
                pass
            if wanted:
                yield row.utterance, wanted, found
            history = remember(history, row.utterance, wanted)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--errors", action="store_true")
    args = parser.parse_args()
    counts: Counter[str] = Counter()
    for utterance, wanted, found in (trip for path in args.files for trip in round_trips(path)):
        verbs, arguments = (
            [[view(command) for command in commands] for commands in (wanted, found)]
            for view in (lambda c: c.verb, lambda c: {slot: str(value) for slot, value in c.arguments()})
        )
        right = {"verbs": verbs[0] == verbs[1], "arguments": arguments[0] == arguments[1]}
        counts.update({"orders": 1, "usable": bool(found), **right, "identical": all(right.values())})
        if args.errors and not all(right.values()):
            print(utterance, *(pair for pair in (verbs, arguments) if pair[0] != pair[1]), sep="\n  ")
    orders = counts.pop("orders", 0)
    print(f"{orders} orders;", ", ".join(f"{key} {percent(n, orders)}%" for key, n in counts.items()))


if __name__ == "__main__":
    main()
