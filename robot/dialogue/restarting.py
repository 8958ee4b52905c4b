"""What outlasts a restart: the timers, and word of what was cut short. Nothing that moves or heats does."""

from robot.dialogue import describing, phrases
from robot.dialogue.inputs import Kept, KeptTimer
from robot.dialogue.situation import Situation
from robot.italian.speaking import listing
from robot.kitchen.steps import Plan, Wait, acts

_MAX_TOLD = 4


def to_keep(now: Situation) -> Kept:
    kitchen = now.kitchen
    timers = (KeptTimer(wait.name, wait.seconds, wait.ends_s or 0) for wait in kitchen.agenda.times())
    tasks = dict.fromkeys(
        describing.task(step, kitchen.stove) for step in kitchen.agenda.steps() if acts(step)
    )
    return Kept(tuple(timers), tuple(tasks)[:_MAX_TOLD], bool(kitchen.stove.lit))


def take_up(now: Situation, kept: Kept) -> None:
    """A cooking time goes on as a plain timer. One that ran out meanwhile rings now."""
    if kept.unfinished or kept.heat_was_on:
        lost = f"Non ho finito di {listing(kept.unfinished)}." if kept.unfinished else ""
        now.out.say(
            " ".join(filter(None, [phrases.RESTARTED, phrases.HEAT_WAS_CUT * kept.heat_was_on, lost]))
        )
    for timer in kept.timers:
        wait = Wait(kind="timer", seconds=timer.seconds, name=timer.name, ends_s=timer.ends_s, begun=True)
        now.kitchen.agenda.add(Plan([wait]), now.now_s)
