/* Generated from codes.py by `python -m firmware_bridge.c_header`. Do not edit. */
#ifndef AC_CODES_H
#define AC_CODES_H

#define AC_PROTOCOL_VERSION 1
#define AC_BAUD_RATE 115200
#define AC_MAX_MESSAGE_BYTES 240
#define AC_LINK_TIMEOUT_MS 450
#define AC_BEACON_MS 50
#define AC_MAX_DURATION_SECONDS 259200
#define AC_MAX_HEATERS 4
#define AC_MAX_HEAT_LEVEL 3
#define AC_TIMER_COUNT 8

typedef enum {
    AC_PRENDERE = 0,
    AC_APRIRE = 1,
    AC_METTERE = 2,
    AC_AGGIUNGERE = 3,
    AC_SBUCCIARE = 4,
    AC_SCHIACCIARE = 5,
    AC_PASSARE = 6,
    AC_GRATTARE = 7,
    AC_GIRARE = 8,
    AC_TOGLIERE = 9,
    AC_MESCOLARE = 10,
    AC_IMPASTARE = 11,
    AC_SEPARARE = 12,
    AC_COPRIRE = 13,
    AC_SCOPRIRE = 14,
    AC_CONTROLLARE = 15,
    AC_CUOCERE = 16,
    AC_TAGLIARE = 17,
    AC_LAVARE = 18,
    AC_STENDERE = 19,
    AC_SPREMERE = 20,
    AC_ACCENDERE = 21,
    AC_SPEGNERE = 22,
    AC_ALZARE = 23,
    AC_ABBASSARE = 24,
    AC_ASPETTARE = 25,
} ac_action;

typedef enum {
    AC_UNIT_COUNT = 0,
    AC_UNIT_OTHER = 1,
    AC_UNIT_G = 2,
    AC_UNIT_ML = 3,
    AC_UNIT_CUCCHIAIO = 4,
    AC_UNIT_CUCCHIAINO = 5,
    AC_UNIT_BICCHIERE = 6,
    AC_UNIT_TAZZA = 7,
    AC_UNIT_MESTOLO = 8,
    AC_UNIT_SPICCHIO = 9,
    AC_UNIT_FETTA = 10,
    AC_UNIT_PIZZICO = 11,
    AC_UNIT_FILO = 12,
    AC_UNIT_MANCIATA = 13,
    AC_UNIT_GOCCIO = 14,
    AC_UNIT_NOCE = 15,
    AC_UNIT_UN_PO = 16,
    AC_UNIT_QUANTO_BASTA = 17,
} ac_unit;

typedef enum {
    AC_SLOT_VERB = 1,
    AC_SLOT_QUANTITY = 2,
    AC_SLOT_OBJECT = 3,
    AC_SLOT_PROPERTY = 4,
    AC_SLOT_PLACE = 5,
    AC_SLOT_TOOL = 6,
    AC_SLOT_MANNER = 7,
    AC_SLOT_TEMPERATURE = 8,
    AC_SLOT_DURATION = 9,
} ac_slot;

typedef enum {
    AC_NONE = 0,
    AC_RUNNING = 1,
    AC_DONE = 2,
    AC_STOPPED = 3,
    AC_UNSUPPORTED = 4,
    AC_MALFORMED = 5,
    AC_BUSY = 6,
    AC_WIRED_STOP = 7,
    AC_UNKNOWN_THING = 8,
    AC_OUT_OF_RANGE = 9,
    AC_CANNOT_MEASURE = 10,
    AC_HEAT_IS_OFF = 11,
    AC_NO_TIMER_FREE = 12,
    AC_FAULT = 13,
} ac_result;

typedef enum {
    AC_KIND_HELLO = 1,
    AC_KIND_PING = 2,
    AC_KIND_ORDER = 3,
    AC_KIND_STOP = 4,
    AC_KIND_BYE = 5,
    AC_KIND_WELCOME = 129,
    AC_KIND_STATUS = 130,
} ac_kind;

#endif
