"""Tells the cook, and the log, what the agenda and the arm have done."""

import firmware_bridge as bridge
from firmware_bridge import Cause, Result
from robot.dialogue import describing, phrases
from robot.dialogue.phrases import sentence
from robot.dialogue.situation import Situation
from robot.italian.nouns import definite
from robot.italian.speaking import listing
from robot.kitchen.news import CannotLower, GivenUp, News, Overdue, Progressed, Starting, StillLit, TimeEnded
from robot.kitchen.steps import Heat, Step, Wait
from robot.language.meaning import Timer
from robot.language.meaning_notation import write_value


def wake(now: Situation) -> None:
    """It never works in its sleep."""
    if now.machine.fire("a ring or a motion"):
        now.out.ring("wake")


def tell(now: Situation, news: News) -> None:
    say, stove = now.out.say, now.kitchen.stove
    match news:
        case Progressed():
            _progressed(now, news)
        case Starting(Heat() as step, heaters):
            if not step.change.lowers:
                wake(now)
            say(sentence(describing.heat(step, stove, heaters)))
        case Starting(step):
            wake(now)
            say(sentence(f"ora {describing.action(step, stove)}"))
        case TimeEnded(wait, rang, switched_off):
            now.out.report("timer", command=_notation(wait), rang=rang)
            if rang:
                wake(now)
                now.out.ring("timer")
                say(_rang(now, wait, switched_off))
        case GivenUp(_, Cause.EARLIER_FAILED):
            say(phrases.SKIPPING_THE_REST)
        case GivenUp(steps):
            say(f"Rinuncio {describing.to([describing.task(step, stove) for step in steps])}.")
        case Overdue(step):
            say(f"Sarebbe ora di {describing.task(step, stove)}, ma sono in pausa.")
        case StillLit(heater):
            say(sentence(f"ti ricordo che {describing.heater_is(heater, stove, 'acces')}"))
        case CannotLower(step):
            now.out.report("failed", command=_notation(step), reason="fault")
            say(
                f"Non riesco {describing.to([describing.task(step, stove)])}. Premi il pulsante di emergenza."
            )


def _notation(step: Step) -> str:
    if step.order:
        return str(step.order.command)
    return write_value(Timer(step.seconds, step.name)) if isinstance(step, Wait) else "spegnere(fuoco)"


def _rang(now: Situation, wait: Wait, switched_off: bool) -> str:
    text = f"Tempo scaduto {definite(wait.name, 'per')}." if wait.name else "Tempo scaduto."
    if wait.heater and switched_off:
        return f"{text} Spengo {describing.heater_name(wait.heater, now.kitchen.stove)}."
    return f"{text} {phrases.HEAT_STAYS}" if wait.heater else text


def _progressed(now: Situation, news: Progressed) -> None:
    step, how, cause = news.step, news.how, news.cause
    if not step.order:
        return
    reason = (
        cause.name.lower() if isinstance(cause, Result) else cause.value if cause else "the cook took it back"
    )
    if not (isinstance(step, Heat) and step.implied):
        now.out.report(
            how, command=_notation(step), **({} if how in ("sent", "done") else {"reason": reason})
        )
    task = describing.task(step, now.kitchen.stove)
    if how == "failed" or (how == "cancelled" and not step.begun):
        now.memory.retract(step.order.command)
    if isinstance(cause, Result):
        now.out.say(f"Non riesco {describing.to([task])}: {phrases.FAILURES.get(cause, phrases.FAULT)}.")
    elif how == "unknown" and cause is not Cause.CLOSED:
        now.out.say(f"Non so se ho finito di {task}.")


class ArmNarrator:
    def __init__(self) -> None:
        self._was_down = False

    def tell(self, now: Situation, event: bridge.LinkEvent) -> None:
        report, say = now.out.report, now.out.say
        match event:
            case bridge.Sent(stamp, ticket) if isinstance(ticket.command.tag, Step):
                wake(now)
                report("sent", stamp, command=_notation(ticket.command.tag))
            case bridge.StopSent(stamp):
                report("sent", stamp, command="stop")
            case bridge.HeatTimedOut(stamp, index):
                report("arm", stamp, status="heat timed out", heater=index)
                stove = now.kitchen.stove
                which = listing([describing.heater_name(h, stove) for h in stove.heaters if h.index == index])
                say(f"Ho spento {which}: era acceso da troppo tempo.")
            case bridge.WiredStop(stamp, engaged):
                report("arm", stamp, status=f"wired stop {'engaged' if engaged else 'released'}")
                say(phrases.WIRED_STOP if engaged else phrases.WIRED_STOP_RELEASED)
            case bridge.LinkDown(stamp, reason):
                report("arm", stamp, status="down", reason=reason)
                if not self._was_down:
                    say(phrases.LINK_DOWN)
                self._was_down = True
            case bridge.Restarted(stamp):
                report("arm", stamp, status="restarted")
                say(phrases.ARM_RESTARTED)
            case bridge.LinkUp(stamp, arm):
                report("arm", stamp, status="up", name=arm.name)
                if self._was_down:
                    say(phrases.LINK_UP)
                self._was_down = False
