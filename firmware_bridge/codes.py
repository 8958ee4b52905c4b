"""Every number that both ends must agree on, but the actions. `c_header.py` writes both out as C."""

from enum import IntEnum

PROTOCOL_VERSION = 2
BAUD_RATE = 115_200
MAX_MESSAGE_BYTES = 245
MAX_SLOT_BYTES = 229  # what the longest header, HEAT's, leaves
MAX_NAME_BYTES = 24
LINK_TIMEOUT_MS = 450  # leaves the firmware 50 ms to have everything off within half a second
BEACON_MS = 50  # how often an arm with no session shows that its bootloader has finished
MAX_DURATION_SECONDS = 72 * 3600
MAX_HEATERS = 8
MAX_HEAT_LEVEL = 3


class Unit(IntEnum):
    """Measure nouns are an open list: the noun always travels too, and OTHER covers the rest."""

    COUNT = 0
    OTHER = 1
    G = 2
    ML = 3
    CUCCHIAIO = 4
    CUCCHIAINO = 5
    BICCHIERE = 6
    TAZZA = 7
    MESTOLO = 8
    SPICCHIO = 9
    FETTA = 10
    PIZZICO = 11
    FILO = 12
    MANCIATA = 13
    GOCCIO = 14
    NOCE = 15
    UN_PO = 16
    QUANTO_BASTA = 17


class Slot(IntEnum):
    VERB = 1
    QUANTITY = 2
    OBJECT = 3
    PROPERTY = 4
    PLACE = 5
    TOOL = 6
    MANNER = 7
    TEMPERATURE = 8
    DURATION = 9


class HeaterKind(IntEnum):
    BURNER = 1
    OVEN = 2


class Result(IntEnum):
    """Where a command stands. Everything after STOPPED is a reason for failure."""

    NONE = 0
    RUNNING = 1
    DONE = 2
    STOPPED = 3
    UNSUPPORTED = 4
    MALFORMED = 5
    BUSY = 6
    WIRED_STOP = 7
    UNKNOWN_THING = 8
    OUT_OF_RANGE = 9
    CANNOT_MEASURE = 10
    HEAT_IS_OFF = 11
    NO_TIMER_FREE = 12
    FAULT = 13


class Kind(IntEnum):
    """A message's first byte. The top bit marks the arm's, so an echo is never taken for an answer."""

    HELLO = 0x01
    PING = 0x02
    ORDER = 0x03
    STOP = 0x04
    BYE = 0x05
    HEAT = 0x06
    WELCOME = 0x81
    STATUS = 0x82
