"""How things stand in the kitchen, for a screen."""

from robot.dialogue import describing
from robot.dialogue.situation import Situation
from robot.events import Board, LitHeater, RunningTime


def board(now: Situation, now_s: float) -> Board:
    kitchen = now.kitchen
    stove = kitchen.stove
    heat = [
        LitHeater(
            heater.name,
            heater.shown.level,
            heater.shown.degrees,
            tuple(stove.holds(heater, kitchen.contents)),
        )
        for heater in sorted(stove.heaters, key=lambda heater: heater.index)
        if heater.shown
    ]
    times = [
        RunningTime(describing.time_name(wait), (wait.ends_s or 0) - now_s) for wait in kitchen.agenda.times()
    ]
    plans = [
        f"{text} (in sospeso)" if plan.suspended else text
        for plan in kitchen.agenda.plans
        if (text := describing.plan_in_full(plan, stove, now_s))
    ]
    return Board(tuple(heat), tuple(times), tuple(plans))
