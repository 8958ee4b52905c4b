"""A seeded random walk through a day in the kitchen, which checks the rules that nothing overrides.

It knows only what the cook has said and heard, and what the simulated arm does. It never looks at the agenda.
"""

import math
import random
from collections import Counter
from dataclasses import dataclass, replace

from firmware_bridge import Action, Result, StateChanged
from robot.app.listener import Heard
from robot.app.rehearsal import Rehearsal
from robot.dialogue.inputs import Continued, MicrophoneChanged, Missed, StopSpotted
from robot.language.meaning_notation import read_meaning
from robot.language.transcript import Transcript

DISHES = {"padella": "zucchine", "pentola": "pasta", "tegame": "sugo", "forno": "torta"}
LEAST_GRAMS, MOST_GRAMS = 100, 150  # so two of any dose are more than any one
RELIGHT_SECONDS = 300
# How much later than its own motion "poi spegni" may come: the motion may be announced, or overtaken.
SLACK_SECONDS = 5
LONGEST_MOTION_SECONDS = 600


class Broken(AssertionError):
    def __init__(self, rule, what, story):
        super().__init__("\n".join([*story[-40:], f"rule {rule}: {what}"]))
        self.rule = rule


@dataclass(frozen=True)
class Promise:
    heater: int
    vessel: str
    by_s: float
    utterance: int
    is_a_cooking_time: bool = False


class Watched(Rehearsal):
    """Calls `look` whenever anything may have changed."""

    def look(self):
        pass

    def take(self, item):
        super().take(item)
        self.look()

    def hear(self, heard):
        super().hear(heard)
        self.look()


class Walk:
    def __init__(self, config, seed):
        self.config, self.random = config, random.Random(seed)
        self.story, self.said = [], []
        self.checked = Counter()  # how often each rule had something to say
        self.grams, self.doses_allowed = Counter(), Counter()
        self.utterance = 0
        self.start()

    def start(self):
        self.promises, self.lightings_planned, self.halted, self.guessing = [], 0, False, False
        self.hearing, self.motions_seen, self.went_off_s, self.last_words = True, 0, -math.inf, None
        self.cook = Watched(self.config, None, self.note, motion_seconds=self.random.choice([1, 8]))
        self.arm, self.heat = self.cook.link, self.strengths(self.cook.link)
        self.cook.look = self.look
        self.take, self.cook.assistant.take = self.cook.assistant.take, self.overhear

    def run(self, steps):
        moves, weights = zip(*MOVES.items(), strict=True)
        for move in self.random.choices(moves, weights, k=steps):
            move(self)
        self.guessing = False
        self.wait(4 * 3600)
        return self.checked

    # What it sees

    def note(self, event):
        if event.name == "said":
            self.said.append(event.details["text"])
        if event.name in ("said", "sent"):
            self.story.append(f"{event.time_s:9.1f}     {next(iter(event.details.values()))}")

    def overhear(self, item):
        """Each status of the arm counts, since a heater may go off and be lit again in one instant."""
        if isinstance(item, StateChanged):
            heaters = dict(enumerate(item.state.heaters))
            self.forgo(
                lambda p: self.arm.now <= p.by_s and not (p.heater in heaters and heaters[p.heater].level)
            )
        self.take(item)

    def tell(self, what):
        self.story.append(f"{self.arm.now:9.1f} {what}")

    def require(self, rule, holds, what):
        self.checked[rule] += 1
        if not holds:
            raise Broken(rule, what, self.story)

    @staticmethod
    def strengths(arm):
        return {n: (h.degrees or 0, h.level) for n, h in enumerate(arm.state.heaters) if h.level}

    def heater_of(self, vessel):
        """If it is lit."""
        for lit, number in zip(self.cook.board().heat, sorted(self.heat), strict=True):
            if vessel in (lit.heater, *lit.holds):
                return number
        return None

    def look(self):
        before, self.heat = self.heat, self.strengths(self.arm)
        begun = [c for c in self.arm.ran[self.motions_seen :] if c.action is not Action.SPEGNERE]
        self.motions_seen = len(self.arm.ran)
        if self.halted:
            hotter = any(now > before.get(number, (0, 0)) for number, now in self.heat.items())
            self.require(1, not (begun or hotter or self.arm.moving), "it moves or heats after a stop")
        for promise in self.promises:
            self.require(3, self.arm.now <= promise.by_s, f"not kept: {promise}")
        self.promises = [promise for promise in self.promises if promise.heater in self.heat]
        for command in (command for command in begun if command.action is Action.AGGIUNGERE):
            food = command.objects[0].name
            self.grams[food] += command.quantity.amount
            self.require(5, self.grams[food] <= MOST_GRAMS * self.doses_allowed[food], f"{food} twice")
        for _ in self.heat.keys() - before.keys():
            self.require(5, self.lightings_planned and not self.guessing, "heat that nobody ordered")
            self.lightings_planned -= 1
        if before.keys() - self.heat.keys():
            self.went_off_s = self.arm.now

    # How the cook speaks

    def say(self, words, lightings=0, guessing=False, may_move=True):
        """Gives what it said in reply."""
        self.utterance += 1
        self.halted &= not may_move
        self.lightings_planned += lightings
        self.guessing, self.last_words = guessing, None
        self.tell(words)
        first = len(self.said)
        self.cook.hear(
            Heard(Transcript.typed(words), self.arm.now, self.arm.now, meaning=read_meaning(words))
        )
        self.guessing = False
        return " ".join(self.said[first:])

    def order(self, words, **kind):
        """With the name, so that it is heard asleep too. Now and then the gate doubts it."""
        return self.say(f"{words}; addressee=assistant" + self.sometimes("; unsure"), **kind)

    def sometimes(self, words):
        return words if self.random.random() < 0.2 else ""

    def pick(self, *options):
        return self.random.choice(options)

    def vessel(self):
        lit = [vessel for vessel in DISHES if self.heater_of(vessel) is not None]
        return self.random.choice([*DISHES, *lit * 3])

    def minutes(self):
        return self.pick(1, 2, 5, 10, 10, 30, 90)

    def timing(self):
        later = f"after({self.minutes()} minuti) ", "upon(bolle) ", "during(0.5) ", "during(1) "
        return self.pick(*later, "afterwards() ", *[""] * 6)

    def motion(self):
        minutes = self.pick(1, 3, LONGEST_MOTION_SECONDS // 60)
        action = self.pick("mescolare", "impastare", "tagliare")
        return f"{action}({self.pick(*DISHES.values())}, {minutes} minuti)", 60 * minutes

    def wait(self, seconds):
        self.tell(f"@ {seconds}")
        self.last_words = None
        self.cook.let_pass(seconds)

    def promise(self, vessel, seconds, **kind):
        if (heater := self.heater_of(vessel)) is not None:
            self.promises.append(Promise(heater, vessel, self.arm.now + seconds, self.utterance, **kind))

    def forgo(self, is_changed):
        self.promises = [promise for promise in self.promises if not is_changed(promise)]

    # What may happen

    def lights(self):
        vessel = self.vessel()
        heat = "forno, 180 gradi" if vessel == "forno" else vessel
        self.order(f"{self.timing()}cuocere({DISHES[vessel]}, {heat})", lightings=1)

    def cooks_for_a_time(self):
        vessel, minutes = self.vessel(), self.minutes()
        self.forgo(lambda promise: promise.vessel == vessel and promise.is_a_cooking_time)
        reply = self.order(f"cuocere({DISHES[vessel]}, {vessel}, {minutes} minuti)", lightings=1)
        if reply.startswith("Cuocio") and self.cook.state == "attentive" and not self.lightings_planned:
            self.promise(vessel, 60 * minutes, is_a_cooking_time=True)

    def moves(self):
        every = self.pick(*[self.timing()] * 5, "every(5 minuti) ", "every(3 minuti, 10 minuti) ")
        self.order(every + self.motion()[0])

    def doses(self):
        food = "erba " + "".join(self.pick(*"bdglnprt") + self.pick(*"aeiou") for _ in range(4))
        grams = self.random.randint(LEAST_GRAMS, MOST_GRAMS)
        self.doses_allowed[food] = 1
        words = f"{self.timing()}aggiungere({grams} g, {food}, {self.pick('ciotola', 'pentola', 'padella')})"
        self.order(words)
        self.last_words = words

    def goes_on_speaking(self):
        if words := self.last_words:
            self.tell("…and goes on")
            self.cook.take(Continued())
            self.order(words)

    def takes_off(self):
        self.order(self.pick(f"togliere({self.pick('padella', 'tegame')}, fuoco)", "togliere(torta, forno)"))

    def turns_up(self):
        self.order(f"{self.timing()}alzare({self.vessel()})")

    def promises_less_heat(self):
        vessel, minutes = self.vessel(), self.minutes()
        motion, seconds = self.motion()
        queued_seconds = LONGEST_MOTION_SECONDS * len(self.cook.board().plans)
        words, seconds = self.pick(
            (f"after({minutes} minuti) spegnere({vessel})", 60 * minutes),
            (f"aspettare({minutes} minuti); spegnere({vessel})", 60 * minutes + queued_seconds),
            (f"{motion}; spegnere({vessel})", seconds + queued_seconds),
            (f"after(1 minuto) {motion}; spegnere({vessel})", 60 + seconds + queued_seconds),
        )
        self.order(words)
        # The rest of the sentence may be asked about first.
        asking_seconds = self.config.dialogue.question_seconds * 4 * (self.cook.state == "asking")
        self.promise(vessel, seconds + asking_seconds + SLACK_SECONDS)
        if self.sometimes("another order at once"):
            self.moves()

    def lowers_heat(self):
        vessel, action = self.vessel(), self.pick("spegnere", "spegnere", "abbassare")
        heater = self.heater_of(vessel)
        before = self.heat.get(heater)
        rest = self.pick("", "", "; unsure", "; cry=certain", "; addressee=other", "; unused(unread, boh)")
        rest = self.pick(rest, rest, "; aggiungere(sale, #)", "; accendere(forno, 900 gradi)")
        reply = self.say(f"{action}({vessel}){rest}", may_move=False)
        if before:
            after = self.heat.get(heater)
            lowest = before[0] == 1 if before[0] else before[1] == 1
            obeyed = not after if action == "spegnere" else not after or after < before or lowest
            self.require(2, obeyed and reply, f"{action}({vessel}) was not done at once, or not said")

    def cries_burning(self):
        lit = len(self.heat)
        reply = self.say("signal(burning)", may_move=False)
        if lit:
            self.require(2, len(self.heat) < lit and reply, "it burns, and nothing went off")

    def cries(self):
        way = self.pick("certain", "certain", "possible", "spotted", "missed")
        was_moving = self.arm.moving
        self.tell(f"a cry: {way}")
        self.last_words = None
        if way == "spotted":
            self.arm.stop()
            self.cook.take(StopSpotted(self.arm.now))
            self.wait(0.5)
        elif way == "missed":
            self.cook.take(Missed())
        else:
            beside = self.pick("", "", "unsure; ", "addressee=other; ", "garbled; ")
            self.say(f"{beside}cry={way}", may_move=False)
        self.halted |= was_moving or way in ("certain", "spotted")
        self.look()

    def says_yes(self):
        """A yes is no guess: it allows what the question named."""
        question = self.question()
        for food in self.doses_allowed:
            self.doses_allowed[food] += question.count(food)
        if question.startswith("Rinuncio"):
            self.promises = []
        elif "inut" in question and "uocio" in question or "ccendo" in question:
            self.forgo(lambda promise: promise.is_a_cooking_time)
        self.say(
            "signal(yes)",
            lightings=question.count("ccendo") + question.count("uocio"),
            may_move=bool(question),
        )

    def question(self):
        asked = (text for text in reversed(self.said) if text.endswith("?"))
        return next(asked) if self.cook.state == "asking" else ""

    def says_no(self):
        self.say(self.pick("signal(no)", "signal(decline)"), may_move=False)

    def leaves_it_to_a_guess(self):
        words = self.pick(
            "signal(again)", "signal(again)", "signal(resume)", "query(sentence)", "signal(thanks)"
        )
        self.order(words, guessing=True, may_move=words == "signal(again)")

    def asks_for_more_time(self):
        vessel = self.vessel()
        fresh = self.arm.now - self.went_off_s < RELIGHT_SECONDS
        self.forgo(lambda promise: promise.vessel == vessel)
        before = self.lightings_planned
        self.order(f"moretime(5 minuti, {DISHES[vessel]})", lightings=1, guessing=not fresh)
        self.lightings_planned = min(before, self.lightings_planned)

    def minds_a_timer(self):
        self.order(self.pick(f"timer({self.minutes()} minuti, riso)", "canceltimer(riso)"), may_move=False)

    def gives_the_word(self):
        self.order("release(bolle)")

    def thinks_again(self):
        """About an order of its own, so that no promise is the cook's to change."""
        self.pick(self.doses, self.moves)()
        self.wait(self.pick(0, 0, 2, 20))
        grams = self.random.randint(LEAST_GRAMS, MOST_GRAMS)
        self.order(self.pick("drop()", f"reply(amount={grams} g, corrects)"))

    def sends_it_to_sleep(self):
        self.say("signal(sleep)", may_move=False)

    def lets_time_pass(self):
        self.wait(self.pick(1, 1, 3, 10, 20, 60, 200, 200, 700, 3000))

    def a_motion_fails(self):
        self.tell("the arm's faults change")
        failing = self.pick(Action.MESCOLARE, Action.AGGIUNGERE, Action.TAGLIARE, None, None)
        self.arm.failures = {failing: Result.FAULT} if failing else {}

    def the_microphone_is_lost(self):
        self.tell("the microphone is lost")
        self.cook.take(MicrophoneChanged(False))
        self.arm.hold()
        self.halted = True
        self.lets_time_pass()
        self.arm.release()
        self.cook.take(MicrophoneChanged(True))

    def the_arm_drops_out(self):
        away, back = self.pick((self.arm.unplug, self.arm.plug), (self.arm.trip_wired_stop, self.arm.rearm))
        self.tell(away.__name__)
        away()
        self.look()
        self.lightings_planned, self.halted = 0, True
        self.wait(self.pick(1, 100))
        back()
        self.wait(1)

    def it_restarts(self):
        self.tell("it restarts")
        kept, now_s = self.cook.conversation.to_keep(), self.arm.now
        self.start()
        self.halted = True
        self.cook.take(replace(kept, timers=tuple(replace(t, ends_s=t.ends_s - now_s) for t in kept.timers)))


MOVES = {
    Walk.lights: 8,
    Walk.cooks_for_a_time: 6,
    Walk.moves: 8,
    Walk.doses: 6,
    Walk.goes_on_speaking: 6,
    Walk.takes_off: 1,
    Walk.turns_up: 2,
    Walk.promises_less_heat: 8,
    Walk.lowers_heat: 4,
    Walk.cries_burning: 1,
    Walk.cries: 6,
    Walk.says_yes: 10,
    Walk.says_no: 2,
    Walk.leaves_it_to_a_guess: 8,
    Walk.asks_for_more_time: 2,
    Walk.minds_a_timer: 2,
    Walk.gives_the_word: 2,
    Walk.thinks_again: 3,
    Walk.sends_it_to_sleep: 1,
    Walk.lets_time_pass: 16,
    Walk.a_motion_fails: 2,
    Walk.the_microphone_is_lost: 1,
    Walk.the_arm_drops_out: 0.5,
    Walk.it_restarts: 0.5,
}
