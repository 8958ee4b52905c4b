"""Takes one input at a time, with the time, and gives the effects. It never waits or reads a clock."""

import math

import firmware_bridge as bridge
from robot.config import Config
from robot.dialogue import narration, ordering, phrases, restarting, stopping, timers
from robot.dialogue.admission import Admission
from robot.dialogue.asking import Asking
from robot.dialogue.board import board
from robot.dialogue.effects import Decided, Outbox, Outgoing
from robot.dialogue.inputs import (
    Continued,
    Input,
    Kept,
    MicrophoneChanged,
    Missed,
    NotTaken,
    Speech,
    Spoken,
    StopSpotted,
)
from robot.dialogue.situation import Situation, TurnState
from robot.dialogue.states import Machine, State
from robot.dialogue.taking_back import Checkpoint
from robot.events import Board
from robot.kitchen.kitchen import Kitchen
from robot.kitchen.news import ArmOrder, News
from robot.kitchen.steps import Cue, Mark, Wait
from robot.language.history import History, holding
from robot.language.meaning import Asked

_LONG_WAIT_SECONDS = 3600  # A dough that rises overnight does not keep it listening.
_FORGET_SECONDS = 6 * 3600  # after which the vessels are taken to have been emptied


class Conversation:
    """Unless another input comes first, give it a `Tick` at `due_s`."""

    def __init__(self, config: Config, attentive: bool) -> None:
        out = Outbox()
        self.situation = Situation(
            config,
            Machine("attentive" if attentive else "asleep"),
            out,
            Kitchen(config.kitchen, self._from_the_kitchen),
            Asking(out, config.dialogue.question_seconds),
        )
        self._dozes = not attentive
        self._admission, self._arm_narrator = Admission(not attentive), narration.ArmNarrator()
        self._checkpoint: Checkpoint | None = None
        self._next_turn = TurnState()
        self._apologised = False  # for what was missed since it last heard something
        self._active_s = 0.0
        self._idle_s = math.inf  # when it next lets go of something for want of activity
        self._reported = self.state

    @property
    def state(self) -> State:
        return self.situation.machine.state

    @property
    def due_s(self) -> float:
        return min(self.situation.kitchen.due_s, self.situation.asking.expires_s, self._idle_s)

    @property
    def busy(self) -> bool:
        """The arm is moving, or something is ready to start."""
        return self.situation.kitchen.busy

    @property
    def moving(self) -> bool:
        return bool(self.situation.kitchen.moving)

    @property
    def awaits_the_arm(self) -> bool:
        return self.moving or self.situation.kitchen.heat.is_unconfirmed()

    def has_time_to_run_out(self, any_time: bool) -> bool:
        """Unless `any_time`, only a wait or a cooking time with steps behind it, and no question open."""
        plans = [plan for plan in self.situation.kitchen.agenda.plans if not (plan.suspended or plan.repeat)]
        timed = [plan for plan in plans if isinstance(plan.steps[0], Wait)]
        return bool(timed) if any_time else not self.asked and any(not p.later and p.steps[1:] for p in timed)

    @property
    def history(self) -> History:
        now = self.situation
        return holding(now.memory.history(now.asking.draft), [cue.condition for _, cue in timers.held(now)])

    @property
    def asked(self) -> Asked | None:
        question = self.situation.asking.question
        return Asked(question.slot, question.options) if question else None

    def expected_words(self) -> list[str]:
        now = self.situation
        options = self.asked.options if self.asked else ()
        things = [*now.memory.things(now.asking.draft), *now.kitchen.inventory.names()]
        return list(dict.fromkeys([now.config.dialogue.name, *options, *things]))

    def board(self, now_s: float) -> Board:
        return board(self.situation, now_s)

    def to_keep(self) -> Kept:
        return restarting.to_keep(self.situation)

    def handle(self, item: Input, now_s: float) -> list[Outgoing]:
        now = self.situation
        now.kitchen.now_s = now_s
        self._let_time_pass(min(item.start_s, now_s) if isinstance(item, Speech) else now_s)
        match item:
            case Speech():
                self._hear(item)
            case Continued() if self._checkpoint:
                self._next_turn, self._checkpoint = self._checkpoint.restore(now), None
                now.out.report("continued")
            case StopSpotted(start_s):
                self._admission.stops_s.append(start_s)
                self._checkpoint, self._active_s = None, now_s
                stopping.pause(now)
            case Missed():
                self._missed()
            case MicrophoneChanged(hearing) if hearing != now.hearing:
                self._microphone(hearing)
            case Spoken(number):
                now.asking.spoken(number, now_s)
            case NotTaken(order, cause):
                now.kitchen.refused(order, cause)
            case Kept():
                restarting.take_up(now, item)
            case bridge.LinkEvent():
                self._follow_the_arm(item)
        now.kitchen.advance()
        self._settle_state()
        self._mind_idleness(now_s)
        if self.state != self._reported:
            self._reported = self.state
            now.out.report("state", state=self.state)
        return now.out.take()

    def _from_the_kitchen(self, item: ArmOrder | News) -> None:
        if isinstance(item, ArmOrder):
            self.situation.out.effects.append(item)
        else:
            narration.tell(self.situation, item)

    def _hear(self, speech: Speech) -> None:
        now, self._apologised = self.situation, False
        turn, self._next_turn = self._next_turn, TurnState()
        turn.number, turn.called = now.turn.number + 2, speech.called
        now.turn, during_question = turn, now.asking.question is not None
        self._checkpoint = Checkpoint(now, speech.meaning.signal == "yes")
        was_awake, first = self.state != "asleep", len(now.out.effects)
        ignored = self._admission.admit(now, speech)
        now.kitchen.advance()
        self._checkpoint.close(now)
        awake = was_awake or self.state != "asleep"
        decided = Decided(ignored, awake, during_question, tuple(turn.accepted), turn.carried_out)
        now.out.effects.insert(first, decided)
        if not ignored:
            self._active_s = now.now_s

    def _missed(self) -> None:
        now, busy = self.situation, self.situation.kitchen.busy
        now.out.report("dropped")
        if busy:
            stopping.halt(now)
        if self.state != "asleep" and not self._apologised:
            self._apologised = True
            now.out.say(phrases.MISSED)
        if busy:
            stopping.pause(now)

    def _microphone(self, hearing: bool) -> None:
        """Whoever lost it has held the arm already."""
        now = self.situation
        now.hearing, self._checkpoint = hearing, None
        now.out.report("microphone", status="back" if hearing else "lost")
        now.out.say(phrases.HEARING_AGAIN if hearing else phrases.DEAF)
        if not hearing:
            now.kitchen.suspend()
            ordering.abandon_question(now)
        if now.kitchen.agenda.suspended() and now.machine.fire("a stop") | hearing:
            now.out.say(phrases.SOMETHING_SUSPENDED)

    def _follow_the_arm(self, event: bridge.LinkEvent) -> None:
        now = self.situation
        self._arm_narrator.tell(now, event)
        now.kitchen.follow(event)
        if isinstance(event, bridge.LinkDown) or (isinstance(event, bridge.WiredStop) and event.engaged):
            now.asking.close()
            now.machine.fire("the arm is reset")
            now.last = self._checkpoint = None

    def _settle_state(self) -> None:
        now = self.situation
        if now.asking.question:
            now.machine.fire("it asks")
        elif now.machine.fire("question closed"):
            interrupted = any(not plan.waiting for plan in now.kitchen.agenda.suspended())
            if interrupted and not now.kitchen.busy:
                now.machine.fire("a stop")
        now.machine.fire("work begins" if now.kitchen.busy else "work is done")

    def _let_time_pass(self, until_s: float) -> None:
        """A late answer is late, and a late order finds it asleep, whether or not a tick came between."""
        now = self.situation
        if until_s >= now.asking.expires_s:
            now.out.say(phrases.DROPPED)
            ordering.abandon_question(now)
            self._settle_state()
            self._active_s = until_s
        self._mind_idleness(until_s)

    def _mind_idleness(self, at_s: float) -> None:
        now, kitchen = self.situation, self.situation.kitchen
        doze_s = self._active_s + now.config.dialogue.doze_seconds
        if now.asking.question or kitchen.busy or kitchen.stove.lit or self._is_something_near(at_s):
            self._active_s, self._idle_s = at_s, math.inf
        elif at_s < doze_s:
            self._idle_s = doze_s
        else:
            self._idle_s = math.inf
            now.memory.turns, now.last = (), None
            kitchen.contents.set_all_aside()
            if at_s - self._active_s > _FORGET_SECONDS and not kitchen.agenda.plans:
                kitchen.contents.vessels, kitchen.stove.loads = {}, {}
            if self._dozes and now.machine.fire("idle, or told to sleep"):
                kitchen.forget_suspended()
                now.out.ring("doze")

    def _is_something_near(self, at_s: float) -> bool:
        heads = [plan.steps[0] for plan in self.situation.kitchen.agenda.plans if not plan.suspended]
        times = [h.ends_s if isinstance(h, Wait) else h.at_s for h in heads if isinstance(h, Wait | Mark)]
        near = any(time_s is not None and time_s - at_s < _LONG_WAIT_SECONDS for time_s in times)
        return near or any(isinstance(head, Cue) for head in heads)
