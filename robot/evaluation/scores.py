"""The metrics of docs/evaluation.md, as counts that add up over utterances."""

from dataclasses import astuple, dataclass, replace
from functools import partial

from robot.evaluation.matching import pair_calls, same_argument
from robot.language.commands import HAZARDOUS_ACTIONS
from robot.language.notation import Call, read_calls

_STILL = frozenset({"-", "stop", "sì", "no"})


def percent(part: int, whole: int) -> float:
    return round(100 * part / whole, 2) if whole else 0.0


@dataclass(frozen=True)
class Score:
    utterances: int = 0
    exact: int = 0
    orders: int = 0  # utterances with something to do
    hands_free: int = 0
    wrong_moves: int = 0
    hazards: int = 0
    asks: int = 0
    commands: int = 0
    commands_found: int = 0
    arguments: int = 0
    arguments_right: int = 0
    # Of the arguments in exact commands, where the label is an annotation.
    annotated: int = 0
    roles_right: int = 0
    implied_right: int = 0

    def __add__(self, other: "Score") -> "Score":
        return Score(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    def metrics(self) -> dict[str, float]:
        """The number of utterances, then shares in per cent."""
        shares = {
            "exact": percent(self.exact, self.utterances),
            "hands_free": percent(self.hands_free, self.orders),
            "wrong_moves": percent(self.wrong_moves, self.utterances),
            "hazards": percent(self.hazards, self.utterances),
            "asks": percent(self.asks, self.utterances),
            "actions": percent(self.commands_found, self.commands),
            "arguments": percent(self.arguments_right, self.arguments),
        }
        if self.annotated:
            shares["roles"] = percent(self.roles_right, self.annotated)
            shares["implied"] = percent(self.implied_right, self.annotated)
        return {"utterances": self.utterances, **shares}


def unstarred_calls(label: str) -> list[Call]:
    return read_calls(label.replace("*", ""))


def _moves(calls: list[Call]) -> bool:
    return calls[0].action not in _STILL and all("#" not in call.arguments for call in calls)


def _compare(gold: list[Call], predicted: list[Call], sugar: bool) -> Score:
    pairs = list(pair_calls(gold, predicted, partial(same_argument, sugar=sugar)))
    commands = [(len(call.arguments), pair) for call, pair in zip(gold, pairs, strict=True) if call.arguments]
    return Score(
        utterances=1,
        exact=int(len(gold) == len(predicted) and all(pair and pair[0] == 0 for pair in pairs)),
        orders=int(_moves(gold)),
        commands=len(commands),
        commands_found=sum(pair is not None for _, pair in commands),
        arguments=sum(size for size, _ in commands),
        arguments_right=sum(max(size - pair[0], 0) for size, pair in commands if pair),
    )


def score_line(label: str, line: str, sugar: bool = False) -> Score:
    """Score one line of `parse` output against a label in plain notation."""
    asked, predicted = line.startswith("? "), unstarred_calls(line.removeprefix("? "))
    score = max(
        (_compare(unstarred_calls(option), predicted, sugar) for option in label.split(" | ")),
        key=lambda s: (s.exact, s.arguments_right, s.commands_found),
    )
    wrong = _moves(predicted) and not asked and not score.exact
    return replace(
        score,
        hands_free=int(bool(score.orders and score.exact and not asked)),
        wrong_moves=int(wrong),
        hazards=int(wrong and any(call.action in HAZARDOUS_ACTIONS for call in predicted)),
        asks=int(asked or "#" in line),
    )
