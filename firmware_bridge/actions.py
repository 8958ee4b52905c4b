"""The one table of actions. The wire, the C header, the parser and the conversation all derive from it."""

from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import Self


class Effect(Enum):
    """What an action does to the kitchen."""

    HANDLES = auto()  # changes the object where it is
    TAKES = auto()  # the object leaves the place
    PUTS = auto()  # the object, a food, ends up in the place
    SETS_DOWN = auto()  # the object, which may be a vessel, goes on or into the place
    WORKS_IN = auto()  # the object's vessel becomes the one in use
    WASHES = auto()  # a vessel is empty afterwards
    DISCARDS = auto()  # the object leaves the kitchen
    COOKS = auto()  # the object is set down on a heater, which is lit
    SWITCHES_ON = auto()
    SWITCHES_OFF = auto()
    TURNS_UP = auto()
    TURNS_DOWN = auto()
    WAITS = auto()


class Hazard(Enum):
    HEAT = auto()
    BLADE = auto()


@dataclass(frozen=True)
class Slots:
    """Any action takes any slot but the property. This is what is particular to one."""

    required: tuple[str, ...] = ("object",)
    usual: str = "place"  # what a further thing most often is, where nothing else tells
    preposition: str = "in"  # of the place: into, onto ("su") or from ("da")
    has_property: bool = False
    rests: bool = False  # the duration is a rest after the motion, so it may be hours


_INTO = Slots()
_ONTO = Slots(preposition="su")
_FROM = Slots(preposition="da")
_HOW = Slots(usual="manner")
_WITH = Slots(usual="tool")
_PLACED = Slots(required=("object", "place"), rests=True)
_COVERED = Slots(rests=True)
_CHECKED = Slots(has_property=True)
_TIMED = Slots(required=("duration",), rests=True)


class Action(IntEnum):
    """A row is the code, the slots, the effect, the verbs and the hazard, if there is one.

    Firmware knows an action by its code, so a new one takes the next, and none is ever reused.
    The verbs are infinitives whose direct object is the action's. The assistant answers in the one
    that the cook used, or else in the first.
    """

    slots: Slots
    effect: Effect
    verbs: tuple[str, ...]
    hazard: Hazard | None

    def __new__(
        cls,
        code: int,
        slots: Slots = _INTO,  # the defaults let type checkers accept the look-up `Action(3)`
        effect: Effect = Effect.HANDLES,
        verbs: str = "",
        hazard: Hazard | None = None,
    ) -> Self:
        action = int.__new__(cls, code)
        action._value_ = code
        action.slots, action.effect, action.hazard = slots, effect, hazard
        action.verbs = tuple(verb.replace("_", " ") for verb in verbs.split())
        return action

    # fmt: off
    PRENDERE = 0, _FROM, Effect.TAKES, "prendere afferrare recuperare pesare dosare misurare tirare_fuori"
    APRIRE = 1, _INTO, Effect.PUTS, "aprire rompere sgusciare spaccare stappare sgranare"
    METTERE = 2, _PLACED, Effect.SETS_DOWN, (
        "mettere rimettere appoggiare posare riporre sistemare spostare trasferire infilare versare")
    AGGIUNGERE = 3, _PLACED, Effect.PUTS, (
        "aggiungere mettere rimettere versare buttare incorporare trasferire immergere tuffare calare "
        "disporre adagiare distribuire spargere sbriciolare inzuppare impanare")
    SBUCCIARE = 4, _HOW, Effect.HANDLES, "sbucciare pelare spellare"
    SCHIACCIARE = 5, _HOW, Effect.HANDLES, "schiacciare pestare pressare frantumare battere appiattire"
    PASSARE = 6, _WITH, Effect.PUTS, "passare setacciare filtrare"
    GRATTARE = 7, _ONTO, Effect.PUTS, "grattugiare grattare"
    GIRARE = 8, _HOW, Effect.HANDLES, "girare rigirare rivoltare voltare capovolgere"
    TOGLIERE = 9, _FROM, Effect.TAKES, "togliere levare spostare estrarre sfornare tirare_fuori"
    MESCOLARE = 10, _HOW, Effect.WORKS_IN, (
        "mescolare rimescolare girare sbattere montare frullare amalgamare mischiare mantecare "
        "emulsionare stemperare sciogliere")
    IMPASTARE = 11, _HOW, Effect.WORKS_IN, "impastare lavorare"
    SEPARARE = 12, _FROM, Effect.TAKES, (
        "separare scolare sgocciolare togliere levare eliminare rimuovere staccare dividere")
    COPRIRE = 13, _COVERED, Effect.WORKS_IN, "coprire ricoprire avvolgere chiudere"
    SCOPRIRE = 14, _INTO, Effect.HANDLES, "scoprire scoperchiare"
    CONTROLLARE = 15, _CHECKED, Effect.HANDLES, "controllare verificare assaggiare misurare"
    CUOCERE = 16, _INTO, Effect.COOKS, (
        "cuocere cucinare friggere soffriggere rosolare dorare lessare sbollentare scottare scaldare "
        "riscaldare sciogliere fondere tostare grigliare arrostire gratinare stufare saltare infornare"
    ), Hazard.HEAT
    TAGLIARE = 17, _HOW, Effect.HANDLES, (
        "tagliare affettare tritare sminuzzare spezzettare spezzare incidere dividere"), Hazard.BLADE
    LAVARE = 18, _HOW, Effect.WASHES, "lavare sciacquare risciacquare pulire mondare"
    STENDERE = 19, _ONTO, Effect.PUTS, "stendere spianare spalmare tirare"
    SPREMERE = 20, _INTO, Effect.PUTS, "spremere strizzare"
    ACCENDERE = 21, _HOW, Effect.SWITCHES_ON, (
        "accendere riaccendere preriscaldare scaldare riscaldare avviare azionare"), Hazard.HEAT
    SPEGNERE = 22, _INTO, Effect.SWITCHES_OFF, "spegnere"
    ALZARE = 23, _HOW, Effect.TURNS_UP, "aumentare alzare", Hazard.HEAT
    ABBASSARE = 24, _HOW, Effect.TURNS_DOWN, "abbassare ridurre diminuire"
    ASPETTARE = 25, _TIMED, Effect.WAITS, "attendere"
    FORMARE = 26, _HOW, Effect.HANDLES, "formare modellare arrotolare piegare ripiegare sigillare"
    ASCIUGARE = 27, _WITH, Effect.HANDLES, "asciugare tamponare"
    FODERARE = 28, _WITH, Effect.WORKS_IN, "foderare rivestire"
    BUCARE = 29, _WITH, Effect.HANDLES, "bucare bucherellare punzecchiare"
    LEGARE = 30, _WITH, Effect.HANDLES, "legare"
    SERVIRE = 31, _INTO, Effect.PUTS, "servire impiattare"
    SCARTARE = 32, _INTO, Effect.DISCARDS, "scartare buttare_via gettare"
    # fmt: on

    @property
    def word(self) -> str:
        """Its name in the notation."""
        return self.name.lower()
