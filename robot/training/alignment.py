"""Turn an annotated utterance into the steps that the network should take."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from robot.italian.words import is_mark, split_words, without_marks
from robot.language.annotation import AnnotationError, Clause, read_annotation
from robot.language.clauses import REQUESTS, ROLE_ORDER
from robot.language.commands import ACTIONS, CONTROLS, MIXTURE, REASONS, Reading
from robot.language.history import MAX_WORDS, Context, History, lay_out, remember_reading
from robot.language.meaning import Asked
from robot.language.steps import ReadingBuilder
from robot.language.symbols import Step, Use

Line = tuple[str, str]  # utterance and annotation


@dataclass(frozen=True)
class Example:
    context: Context
    steps: tuple[Step, ...]
    legal: tuple[list[Step], ...]  # at each step
    reading: Reading
    uses: dict[int, Use]  # of the words of an order


Aligned = tuple[History, Example | AnnotationError]


class _Aligner:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.builder = ReadingBuilder(context)
        self.steps: list[Step] = []
        self.legal: list[list[Step]] = []
        self.verb_at = -1
        self.clause_spans: list[tuple[int, int]] = []
        self.used: set[tuple[str, int]] = set()

    def take(self, step: Step) -> None:
        legal = self.builder.legal()
        if step not in legal:
            raise AnnotationError(f"'{step}' is not allowed here")
        self.steps.append(step)
        self.legal.append(legal)
        self.builder.take(step)

    def spans(self, text: str, implied: bool = False) -> list[tuple[int, int]]:
        """Where the words stand; a remembered thing counts only whole."""
        context = self.context
        wanted = without_marks(split_words(text))
        stop = len(context.words) if implied else context.utterance_length
        row = [i for i in range(stop) if not is_mark(context.words[i])]
        words = [context.words[i] for i in row]
        found = [
            (row[i], row[i + len(wanted) - 1])
            for i in range(len(row))
            if wanted and words[i] == wanted[0] and words[i : i + len(wanted)] == wanted
        ]
        return [
            (start, end)
            for start, end in found
            if context.begins(start)
            and context.kinds[end + 1 : end + 2] != ("inside",)
            and context.ages[start] == context.ages[end]
        ]

    def choose(self, text: str, role: str, after: int) -> tuple[int, int] | None:
        """Of several places, the nearest; for what is said, one that no like argument has taken."""
        implied = role.startswith("*")

        def cost(span: tuple[int, int]) -> tuple[int, int]:
            start = span[0]
            if start >= self.context.utterance_length:
                return 1, start
            if implied:
                return (0, after - start) if start < after else (2, start)
            inside_another = any(a <= start <= b and b - a > span[1] - start for a, b in self.clause_spans)
            taken = (role, start) in self.used or start == self.verb_at or inside_another
            return taken, start - after if start > after else 3 * (after - start)

        starts = self.builder.legal()
        span = min((span for span in self.spans(text, implied) if span[0] in starts), key=cost, default=None)
        if span:
            self.used.add((role, span[0]))
        return span

    def clause(self, clause: Clause) -> None:
        if clause.head in REQUESTS:
            self.take(clause.head)
            self.arguments(dict(clause.arguments) | {"verb": clause.words or "#"})
            return
        if clause.head not in ACTIONS:
            self.take(f"part:{clause.head}")
            self.value(clause.words, "part", -1)
            return
        if clause.words:
            verbs = [start for start, end in self.spans(clause.words) if start == end]
            if not verbs:
                raise AnnotationError(f"the verb '{clause.words}' is not one word of the utterance")
            self.verb_at = next((i for i in verbs if i > self.verb_at), verbs[-1])
        self.take(self.verb_at if clause.words else "NO_VERB")
        self.take(clause.head)
        self.arguments(dict(clause.arguments))

    def arguments(self, arguments: dict[str, str]) -> None:
        anchor = self.verb_at
        self.clause_spans = [span for value in arguments.values() for span in self.spans(value)]
        for slot in ROLE_ORDER:
            value = arguments.get(slot, "#").split(" / ")[0].strip()
            if value == "#":
                continue
            role = f"*{slot}" if value.startswith("*") else slot
            self.take(role)
            for i, name in enumerate(value.replace("*", "").split(" & ")):
                if i:
                    self.take("AND")
                self.value(name.strip(), role, anchor if slot == "quantity" else self.verb_at)
            if role == "object" and isinstance(start := self.steps[-2], int):
                anchor = max(start - 5, self.verb_at)  # a quantity stands just before its food

    def value(self, name: str, role: str, after: int) -> None:
        for i, piece in enumerate(name.split(" + ")):
            if i:
                self.take("JOIN")
            span = None if piece == "@" else self.choose(piece, role, after)
            symbol = f"thing:{MIXTURE if piece == '@' else piece}"
            if symbol in self.builder.legal() and (span is None or not role.startswith("*")):
                self.take(symbol)
            elif span:
                self.take(span[0])
                self.take(span[1])
            else:
                where = (
                    "earlier or in the three previous lines" if role.startswith("*") else "in the utterance"
                )
                raise AnnotationError(f"'{piece}' does not stand {where}")

    def uses(self, left: Sequence[Clause]) -> dict[int, Use]:
        context, used = self.context, self.builder.used
        said = [i for i in range(context.utterance_length) if not is_mark(context.words[i])]
        uses = {i: Use.READ if i in used else Use.IDLE for i in said}
        for clause in left:
            free = [span for span in self.spans(clause.words) if not used >= {*range(span[0], span[1] + 1)}]
            if not free:
                raise AnnotationError(f"'{clause.words}' does not stand unused in the utterance")
            uses |= {i: Use.LEFT for i in said if free[-1][0] <= i <= free[-1][1] and i not in used}
        return uses


def question_of(clauses: Sequence[Clause]) -> Asked | None:
    if not clauses[0].head.startswith("?"):
        return None
    options = tuple(name for _, names in clauses[0].arguments for name in names.split(" & "))
    return Asked(clauses[0].head[1:].replace("confirm", ""), options)


def align(utterance: str, clauses: Sequence[Clause], history: History) -> Example:
    words, asked = split_words(utterance), question_of(clauses)
    if not 0 < len(words) <= MAX_WORDS:
        raise AnnotationError(f"an utterance has 1 to {MAX_WORDS} words")
    aligner, uses = _Aligner(lay_out(words, history, asked)), {}
    left = [clause for clause in clauses if clause.head == "left"]
    read = [clause for clause in clauses[bool(asked) :] if clause.head != "left"]
    if any(clause.head in ACTIONS or clause.head in REQUESTS for clause in read):
        for clause in read:
            aligner.clause(clause)
        aligner.take("END")
        uses = aligner.uses(left) if any(c.head in (*ACTIONS, "fix", "answer") for c in read) else {}
    elif read and read[0].head in (*CONTROLS, *REASONS):
        aligner.take(read[0].head)
    else:
        raise AnnotationError("it says nothing of what is to be done")
    return Example(aligner.context, tuple(aligner.steps), tuple(aligner.legal), aligner.builder.reading, uses)


def align_each(lines: Iterable[tuple[str, Sequence[Clause] | str]]) -> Iterator[Aligned]:
    """For each line, the history before it and its example. One that does not align is kept as words."""
    history: History = ()
    for utterance, label in lines:
        result: Example | AnnotationError
        try:
            result = align(utterance, read_annotation(label) if isinstance(label, str) else label, history)
        except AnnotationError as error:
            result = error
        yield history, result
        history = remember_reading(history, utterance, getattr(result, "reading", Reading()))


def align_dialogue(lines: Iterable[Line]) -> Iterator[Example | AnnotationError]:
    return (result for _, result in align_each(lines))
