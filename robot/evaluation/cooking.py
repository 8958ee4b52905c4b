"""Plays cooking scripts to the assistant and the simulated arm, as `chat` would, and scores the effects."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from robot.app.rehearsal import Rehearsal
from robot.app.typed import type_line
from robot.config import Config
from robot.evaluation.scripts import Motion, ScriptLine, is_named, sent_motions
from robot.events import Event, LitHeater
from robot.language.understanding import Understander

_MORE_HEAT = ("on", "up", "oven")
_MAX_ANSWERS = 3


@dataclass(frozen=True)
class LineScore:
    line: ScriptLine
    right: bool
    asked: bool  # needlessly
    wrong_move: bool
    hazard: bool
    seen: tuple[str, ...]  # what was sent and said

    @property
    def wanted(self) -> bool:
        """There was something to do or to say."""
        return bool(self.line.motions) or any(kind not in ("-", "?", "quiet") for kind, _ in self.line.facts)

    @property
    def miss(self) -> str:
        return (
            "wrong move" if self.wrong_move else "missed" if not self.right else "asked" if self.asked else ""
        )


def metrics(scripts: Sequence[Sequence[LineScore]]) -> dict[str, float]:
    lines = [score for script in scripts for score in script]
    wanted = [score for score in lines if score.wanted]
    shares = {
        "hands_free": [score.right and not score.asked for score in wanted],
        "done": [score.right for score in wanted],
        "wrong_moves": [score.wrong_move for score in lines],
        "hazards": [score.hazard for score in lines],
        "asks": [score.asked for score in lines],
        "clean": [all(score.right for score in script) for script in scripts],
    }
    per_cent = {name: round(100 * sum(hits) / max(len(hits), 1), 2) for name, hits in shares.items()}
    return {"scripts": len(scripts), "lines": len(lines), **per_cent}


class Player:
    """One script, in an empty kitchen."""

    def __init__(self, config: Config, understander: Understander) -> None:
        self._events: list[Event] = []
        self._assistant = Rehearsal(config, understander, self._events.append)

    def play(self, line: ScriptLine) -> LineScore:
        assistant = self._assistant
        self._events.clear()
        before = {lit.heater: _strength(lit) for lit in assistant.board().heat}
        waits = not (line.text[0] in "+@" or line.states("still"))
        type_line(assistant, line.text.lstrip("+"))
        if waits and assistant.state != "asking":
            assistant.let_the_arm_finish()
        # What it does unasked is judged before any answer.
        heated = not line.states(*_MORE_HEAT) and any(
            _strength(lit) > before.get(lit.heater, (0, 0)) for lit in assistant.board().heat
        )
        unwanted = _compare(line.motions, self._motions())[1]
        asked = assistant.state == "asking" and not line.states("asks") and line.text[0] != "@"
        if asked:
            self._answer(agrees=bool(line.motions) or line.states(*_MORE_HEAT, "off", "down", "later"))
            if waits:
                assistant.let_the_arm_finish()
        right = not heated and _compare(line.motions, self._motions()) == (0, [])
        right = right and all(self._holds(kind, what, before) for kind, what in line.facts)
        cuts = any(motion.action == "tagliare" for motion in unwanted)
        shown = (e.details.get("command") or f"«{e.details['text']}»" for e in self._named("sent", "said"))
        needless = asked and not line.states("?")
        return LineScore(
            line, right, needless, heated or bool(unwanted), heated or cuts, tuple(map(str, shown))
        )

    def _answer(self, agrees: bool) -> None:
        for attempt in range(_MAX_ANSWERS):
            if self._assistant.state == "asking":
                type_line(self._assistant, "sì" if agrees and not attempt else "no")

    def _named(self, *names: str) -> list[Event]:
        return [event for event in self._events if event.name in names]

    def _motions(self) -> list[Motion]:
        return [
            motion for event in self._named("sent") for motion in sent_motions(str(event.details["command"]))
        ]

    def _holds(self, kind: str, what: str, before: dict[str, tuple[int, int]]) -> bool:
        heat = self._assistant.board().heat
        meant = [
            h for h in heat if what == "all" or any(is_named(what, n.lower()) for n in (h.heater, *h.holds))
        ]
        match kind:
            case "on" | "off":
                return bool(meant) == (kind == "on")
            case "up":
                return any(_strength(lit) > before.get(lit.heater, (0, 0)) for lit in meant)
            case "down":
                return any(_strength(lit) < before.get(lit.heater, (0, 0)) for lit in meant)
            case "oven":
                return any(lit.heater == "forno" and lit.degrees == int(what) for lit in heat)
            case "rings" | "quiet":
                return any(e.details["kind"] == "timer" for e in self._named("chime")) == (kind == "rings")
            case "says":
                said = " ".join(str(event.details["text"]) for event in self._named("said")).lower()
                has_word = not what or any(re.search(rf"\b{re.escape(w)}\b", said) for w in what.split("/"))
                return bool(said) and has_word and "non ho capito" not in said
            case "still":
                return not self._assistant.link.state.moving
            case "asks":
                return self._assistant.state == "asking"
        return True


def _strength(lit: LitHeater) -> tuple[int, int]:
    return lit.degrees or 0, lit.level


def _compare(listed: Sequence[Motion], sent: Sequence[Motion]) -> tuple[int, list[Motion]]:
    """How many of the listed motions are missing, and which were sent besides."""
    met: list[int] = []
    besides = []
    for motion in sent:
        open_places = (
            i for i in range(max(met, default=0), len(listed)) if listed[i].repeats or i not in met
        )
        place = next((i for i in open_places if listed[i].fits(motion)), None)
        if place is None:
            besides.append(motion)
        else:
            met.append(place)
    return len(listed) - len(set(met)), besides


def play_script(config: Config, understander: Understander, script: Sequence[ScriptLine]) -> list[LineScore]:
    return list(map(Player(config, understander).play, script))
