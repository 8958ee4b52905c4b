/* The arm's side of the Aiutocuoco link. C99, no heap, no globals; never call it from an interrupt.
 * Describe your hardware in an ac_board, call ac_init once and ac_poll at least every 20 ms. */
#ifndef AIUTOCUOCO_H
#define AIUTOCUOCO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "ac_codes.h"

#ifdef __cplusplus
extern "C" {
#endif

#define AC_MAX_SEND_BYTES 56 /* in one call of `send`, so that they fit a 64-byte transmit buffer */
#define AC_ACTION_SET_BYTES ((AC_ACTION_COUNT + 7) / 8)
/* Holds either a WELCOME or a STATUS, framed. */
#define AC_OUTGOING_BYTES (37 + 6 * AC_MAX_HEATERS + 2 * AC_ACTION_SET_BYTES)

/* UTF-8, not terminated, valid for as long as its command runs. Empty if it was not said. */
typedef struct {
    const uint8_t *bytes;
    uint8_t length;
} ac_text;

typedef struct {
    ac_text name;
    uint16_t number; /* from the host's kitchen list; 0 if it has none */
} ac_thing;

/* One command, as a handler sees it. */
typedef struct {
    uint16_t action; /* ac_action */
    ac_text verb, property, manner;
    bool has_quantity, has_temperature;
    uint32_t amount_thousandths; /* 0 for a vague quantity, such as "pizzico" */
    uint8_t unit;                /* ac_unit */
    ac_text unit_name;
    int16_t temperature_celsius;
    uint32_t duration_seconds; /* 0 if it was not said */

    bool starting;       /* true on the handler's first call only */
    uint32_t elapsed_ms; /* since that call */
    uint8_t percent;     /* the handler's to set */

    ac_text slots; /* private */
} ac_job;

typedef struct ac_arm ac_arm;

/* Must not block. Called on every poll for as long as it returns AC_RUNNING; it ends with AC_DONE or
 * a reason for failure. It is not called again once the motion has been halted. */
typedef ac_result (*ac_handler)(ac_arm *arm, ac_job *job);

typedef struct {
    uint16_t action;
    ac_handler handler;
    bool instant; /* moves nothing and ends on its first call, so it may run beside a motion */
} ac_skill;

typedef struct {
    uint8_t kind;         /* ac_heater_kind */
    uint16_t max_degrees; /* 0 if it has no thermostat */
} ac_heater;

typedef struct {
    const char *name;
    const ac_skill *skills;
    uint16_t skill_count;
    const ac_heater *heaters;
    uint8_t heater_count; /* at most AC_MAX_HEATERS */
    uint16_t heat_limit_seconds;
    /* Queues all the bytes, or none and returns false at once; the library then tries again. */
    bool (*send)(const uint8_t *bytes, uint8_t length);
    /* Ends all motion, holding any load. Called whenever a motion ends, for whatever reason. */
    void (*halt)(void);
    /* Takes power from the drives, after halt: at start, on a lost link and on the wired stop. */
    void (*power_off)(void);
    /* Level 0 is off; 0 degrees is no set point. Only the library calls it, so no heat escapes its limit. */
    void (*set_heat)(uint8_t heater, uint8_t level, uint16_t degrees);
    /* May be NULL. Told of each command about to be carried out, for a display or a log. */
    void (*announce)(const ac_job *job);
} ac_board;

typedef struct {
    uint8_t bytes[AC_MAX_MESSAGE_BYTES + 5];
    uint8_t length;
    bool overflowed;
    uint16_t bad_frames;
} ac_decoder;

/* Private; here so that it can be allocated statically. */
struct ac_arm {
    const ac_board *board;
    ac_decoder decoder;
    uint32_t boot, sessions, session, nonce, taken, now_ms, heard_ms;
    uint16_t status_count;
    bool welcome_due, status_due, wired_stop;
    uint8_t trips;
    struct {
        uint32_t number;
        uint8_t result;
    } motion, instant;
    ac_handler handler;
    ac_job job;
    uint8_t job_slots[AC_MAX_SLOT_BYTES];
    struct {
        uint32_t left_ms;
        uint16_t degrees;
        uint8_t level;
        bool timed_out;
    } heaters[AC_MAX_HEATERS];
    uint8_t outgoing[AC_OUTGOING_BYTES], outgoing_length, sent_length;
};

/* `boot` must differ from one start to the next: a counter in EEPROM, or a hardware random number. */
void ac_init(ac_arm *arm, const ac_board *board, uint32_t boot, uint32_t now_ms);
/* Pass the bytes that have arrived since the last call, if any. `now_ms` may wrap. */
void ac_poll(ac_arm *arm, uint32_t now_ms, const uint8_t *received, size_t length);

/* The wired stop turns everything off and latches. Nothing that the host sends releases it. */
void ac_trip(ac_arm *arm);
void ac_rearm(ac_arm *arm);

/* For handlers: reading the command. `slot` is AC_SLOT_OBJECT, AC_SLOT_PLACE or AC_SLOT_TOOL. */
bool ac_thing_at(const ac_job *job, ac_slot slot, uint8_t index, ac_thing *thing);
bool ac_text_is(ac_text text, const char *word);
bool ac_text_has(ac_text text, const char *part);

#ifdef __cplusplus
}
#endif
#endif
