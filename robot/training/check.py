"""List the lines of corpus files whose annotation does not align: `python -m robot.training.check FILE…`."""

import sys
from collections.abc import Iterator
from pathlib import Path

from robot.evaluation.labelled import read_dialogues
from robot.language.annotation import AnnotationError
from robot.printable import printable
from robot.training.alignment import align_dialogue


def faults(path: Path) -> Iterator[str]:
    for rows in read_dialogues(path):
        results = align_dialogue((row.utterance, row.label) for row in rows)
        for row, result in zip(rows, results, strict=True):
            if isinstance(result, AnnotationError):
                yield f"{path}:{row.line_number}: {result}: {row.utterance}\t{row.label}"


if __name__ == "__main__":
    found = [fault for name in sys.argv[1:] for fault in faults(Path(name))]
    print(*map(printable, found), f"{len(found)} lines do not align", sep="\n")
    sys.exit(bool(found))
