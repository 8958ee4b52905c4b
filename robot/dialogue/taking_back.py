"""An utterance is acted on before it is certain to be over. If the cook goes on, it is silently undone."""

from dataclasses import replace

from firmware_bridge.actions import Effect
from robot.dialogue.effects import Hush
from robot.dialogue.situation import Situation, TurnState
from robot.kitchen.heaters import Change
from robot.kitchen.steps import Heat, Move, Plan


class Checkpoint:
    """How things stood before an utterance."""

    def __init__(self, now: Situation, says_yes: bool) -> None:
        stove = now.kitchen.stove
        self._history, self._question, self._last = now.memory.turns, now.asking.question, now.last
        self._talked_over = now.asking.talked_over, bool(now.last and now.last.talked_over)
        self._settings = {heater: heater.setting for heater in stove.heaters}
        self._ended_s = {heater: heater.time_ended_s for heater in stove.heaters}
        self._loads = dict(stove.loads)
        self._moving = list(now.kitchen.moving)
        self._started: list[Move] = []
        self._sentences = range(now.out.sentences + 1, now.out.sentences + 1)
        self._confirms = says_yes and now.asking.question is not None

    def close(self, now: Situation) -> None:
        """Once the utterance has been dealt with."""
        self._sentences = range(self._sentences.start, now.out.sentences + 1)
        self._settings = {h: before for h, before in self._settings.items() if h.setting != before}
        self._started = [move for move in now.kitchen.moving if move not in self._moving]

    def restore(self, now: Situation) -> TurnState:
        """A stop and less heat stay done. Gives the turn for the whole utterance."""
        kitchen, turn = now.kitchen, now.turn
        own = now.last.steps if now.last and now.last.utterance == turn.number else ()
        started = [*self._started, *(step for step in own if isinstance(step, Move) and step.begun)]
        adds = any(move.command.quantity or move.command.action.effect is Effect.PUTS for move in started)
        for plan in list(kitchen.agenda.plans):
            if plan.steps[-1].utterance == turn.number:
                plan.repeat = None
                kitchen.take_back(plan, plan.steps)
        for undo in reversed(turn.undo):
            undo()
        whole = TurnState(
            doubted=adds or self._confirms or turn.doubted, turned_down_from=turn.turned_down_from
        )
        for heater, before in self._settings.items():
            if (heater.setting.degrees or 0, heater.setting.level) < (before.degrees or 0, before.level):
                whole.turned_down_from.setdefault(heater, before)
            elif not before:
                kitchen.switch_off(heater)
                heater.time_ended_s = self._ended_s[heater]
            elif heater.setting:
                change = Change(Effect.TURNS_DOWN, before.level, before.degrees)
                kitchen.agenda.add(
                    Plan([Heat(heaters=(heater,), change=change, ordered_s=now.now_s)]), now.now_s
                )
        kitchen.stove.loads = self._loads
        if "stop" not in turn.accepted:
            now.out.effects += map(Hush, self._sentences)
            now.asking.reopen(self._question, now.now_s)
        now.memory.turns, now.asking.talked_over = self._history, self._talked_over[0]
        now.last = self._last and replace(self._last, talked_over=self._talked_over[1])
        return whole
