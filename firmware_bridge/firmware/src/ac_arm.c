/* Sessions, numbering and the running motion, as docs/protocol.md lays them down. */
#include <string.h>

#include "ac_private.h"

#define ORDER_HEADER_BYTES 11
#define HEAT_HEADER_BYTES 14

#if 18 + 3 * AC_MAX_HEATERS + 2 * AC_ACTION_SET_BYTES + AC_MAX_NAME_BYTES + AC_FRAME_OVERHEAD > AC_OUTGOING_BYTES
#error "a WELCOME does not fit"
#elif AC_OUTGOING_BYTES > 255
#error "lengths are bytes"
#endif

static void end_motion(ac_arm *arm, ac_result result) {
    arm->board->halt();
    if (arm->motion.result == AC_RUNNING) arm->motion.result = (uint8_t)result;
    arm->status_due = true;
}

static void all_off(ac_arm *arm, ac_result result) {
    end_motion(arm, result);
    ac_heat_all_off(arm);
    arm->board->power_off();
}

static void end_session(ac_arm *arm) {
    arm->session = 0;
    all_off(arm, AC_STOPPED);
}

static ac_result call(ac_handler handler, ac_arm *arm, ac_job *job) {
    ac_result result = handler(arm, job);
    job->starting = false;
    return result == AC_NONE ? AC_FAULT : result;
}

static const ac_skill *find_skill(const ac_board *board, uint16_t action) {
    for (uint16_t i = 0; i < board->skill_count; i++) {
        if (board->skills[i].action == action) return &board->skills[i];
    }
    return NULL;
}

static bool read_command(const ac_arm *arm, ac_job *job, uint16_t action, const uint8_t *slots, uint8_t length) {
    if (!ac_parse(job, slots, length)) return false;
    job->action = action;
    job->starting = true;
    if (arm->board->announce) arm->board->announce(job);
    return true;
}

static ac_result start(ac_arm *arm, const uint8_t *order, uint8_t length) {
    const ac_skill *skill = find_skill(arm->board, (uint16_t)ac_get(order + 9, 2));
    const uint8_t *slots = order + ORDER_HEADER_BYTES;
    uint8_t size = (uint8_t)(length - ORDER_HEADER_BYTES);
    ac_job beside, *job = &beside;
    if (arm->wired_stop) return AC_WIRED_STOP;
    if (!skill) return AC_UNSUPPORTED;
    if (!skill->instant) {
        if (arm->motion.result == AC_RUNNING) return AC_BUSY;
        slots = (const uint8_t *)memcpy(arm->job_slots, slots, size); /* it outlives the next frame */
        job = &arm->job;
        arm->handler = skill->handler;
    }
    if (!read_command(arm, job, skill->action, slots, size)) return AC_MALFORMED;
    ac_result result = call(skill->handler, arm, job);
    if (skill->instant) return result == AC_RUNNING ? AC_FAULT : result;
    if (result == AC_RUNNING && arm->wired_stop) result = AC_WIRED_STOP; /* the handler tripped it */
    if (result != AC_RUNNING) arm->board->halt();
    return result;
}

static ac_result heat(ac_arm *arm, const uint8_t *message, uint8_t length) {
    const uint8_t level = message[10], *command = message + HEAT_HEADER_BYTES;
    ac_job job;
    if (arm->wired_stop && level) return AC_WIRED_STOP;
    if (length >= HEAT_HEADER_BYTES + 2) { /* only announced: the numbers alone decide */
        read_command(arm, &job, (uint16_t)ac_get(command, 2), command + 2, (uint8_t)(length - HEAT_HEADER_BYTES - 2));
    }
    return ac_heat_set(arm, message[9], level, (uint16_t)ac_get(message + 11, 2), message[13] != 0);
}

static void take(ac_arm *arm, const uint8_t *message, uint8_t length) {
    uint32_t number = ac_get(message + 5, 4);
    if (number != arm->taken + 1) return;
    arm->taken = number;
    ac_result result = (message[0] == AC_KIND_HEAT ? heat : start)(arm, message, length);
    if (result == AC_RUNNING) {
        arm->motion.number = number;
        arm->motion.result = AC_RUNNING;
    } else {
        arm->instant.number = number;
        arm->instant.result = (uint8_t)result;
    }
}

static void greet(ac_arm *arm, uint8_t version, uint32_t nonce) {
    arm->welcome_due = true;
    if (arm->session && nonce == arm->nonce) return; /* the welcome was lost */
    end_session(arm);
    arm->status_due = false;
    arm->nonce = nonce;
    if (version != AC_PROTOCOL_VERSION) return;
    /* New even for a replayed HELLO, so that the orders replayed after it fit no session. */
    uint8_t seed[12];
    ac_put(ac_put(ac_put(seed, arm->boot, 4), nonce, 4), ++arm->sessions, 4);
    uint32_t session = ac_crc32(seed, sizeof seed);
    arm->session = session ? session : 1;
    arm->heard_ms = arm->now_ms;
    arm->taken = arm->motion.number = arm->instant.number = 0;
    arm->motion.result = arm->instant.result = AC_NONE;
}

static bool fits_kind(uint8_t kind, uint8_t length) {
    switch (kind) {
    case AC_KIND_HELLO: return length == 6;
    case AC_KIND_PING:
    case AC_KIND_BYE: return length == 5;
    case AC_KIND_STOP: return length == 9;
    case AC_KIND_ORDER: return length >= ORDER_HEADER_BYTES && length <= ORDER_HEADER_BYTES + AC_MAX_SLOT_BYTES;
    case AC_KIND_HEAT: return length >= HEAT_HEADER_BYTES;
    default: return false;
    }
}

static void handle(ac_arm *arm, const uint8_t *message, uint8_t length) {
    uint8_t kind = message[0];
    if (!fits_kind(kind, length)) return;
    if (kind == AC_KIND_HELLO) {
        greet(arm, message[1], ac_get(message + 2, 4));
        return;
    }
    arm->status_due = true;
    if (kind == AC_KIND_STOP) end_motion(arm, AC_STOPPED); /* whoever sends it */
    if (!arm->session || ac_get(message + 1, 4) != arm->session) return;
    arm->heard_ms = arm->now_ms;
    if (kind == AC_KIND_ORDER || kind == AC_KIND_HEAT) take(arm, message, length);
    else if (kind == AC_KIND_BYE) end_session(arm);
    else if (kind == AC_KIND_STOP && ac_get(message + 5, 4) > arm->taken) arm->taken = ac_get(message + 5, 4);
}

static uint8_t *put_actions(const ac_board *board, uint8_t *at, bool only_instant) {
    memset(at, 0, AC_ACTION_SET_BYTES);
    for (uint16_t i = 0; i < board->skill_count; i++) {
        uint16_t action = board->skills[i].action;
        if (action < AC_ACTION_COUNT && (board->skills[i].instant || !only_instant)) {
            at[action / 8] |= (uint8_t)(1u << action % 8);
        }
    }
    return at + AC_ACTION_SET_BYTES;
}

static uint8_t *put_welcome(const ac_arm *arm, uint8_t *at) {
    const ac_board *board = arm->board;
    *at++ = AC_KIND_WELCOME;
    *at++ = AC_PROTOCOL_VERSION;
    at = ac_put(at, arm->nonce, 4);
    at = ac_put(at, arm->session, 4);
    at = ac_put(at, arm->boot, 4);
    at = ac_put(at, board->heat_limit_seconds, 2);
    *at++ = board->heater_count;
    *at++ = AC_ACTION_SET_BYTES;
    for (uint8_t heater = 0; heater < board->heater_count; heater++) {
        *at++ = board->heaters[heater].kind;
        at = ac_put(at, board->heaters[heater].max_degrees, 2);
    }
    at = put_actions(board, put_actions(board, at, false), true);
    for (uint8_t i = 0; i < AC_MAX_NAME_BYTES && board->name[i]; i++) *at++ = (uint8_t)board->name[i];
    return at;
}

static uint8_t *put_status(const ac_arm *arm, uint8_t *at) {
    *at++ = AC_KIND_STATUS;
    at = ac_put(at, arm->session, 4);
    at = ac_put(at, arm->status_count, 2);
    at = ac_put(at, arm->taken, 4);
    at = ac_put(at, arm->motion.number, 4);
    *at++ = arm->motion.result;
    *at++ = arm->job.percent < 100 ? arm->job.percent : 100;
    at = ac_put(at, arm->instant.number, 4);
    *at++ = arm->instant.result;
    *at++ = arm->wired_stop;
    *at++ = arm->trips;
    at = ac_put(at, arm->now_ms, 4);
    at = ac_put(at, arm->decoder.bad_frames, 2);
    for (uint8_t heater = 0; heater < arm->board->heater_count; heater++) {
        *at++ = arm->heaters[heater].level;
        *at++ = arm->heaters[heater].timed_out;
        at = ac_put(at, arm->heaters[heater].left_ms / 1000, 2);
        at = ac_put(at, arm->heaters[heater].degrees, 2);
    }
    return at;
}

static void compose(ac_arm *arm, uint8_t *(*put)(const ac_arm *, uint8_t *)) {
    uint8_t *message = arm->outgoing + 2;
    arm->outgoing_length = ac_seal(arm->outgoing, (uint8_t)(put(arm, message) - message));
    arm->sent_length = 0;
}

/* True once the whole frame has left. */
static bool flush(ac_arm *arm) {
    while (arm->sent_length < arm->outgoing_length) {
        uint8_t length = (uint8_t)(arm->outgoing_length - arm->sent_length);
        if (length > AC_MAX_SEND_BYTES) length = AC_MAX_SEND_BYTES;
        if (!arm->board->send(arm->outgoing + arm->sent_length, length)) return false;
        arm->sent_length = (uint8_t)(arm->sent_length + length);
    }
    return true;
}

static void answer(ac_arm *arm) {
    if (!flush(arm)) return;
    if (arm->welcome_due) {
        compose(arm, put_welcome);
        arm->welcome_due = false;
    } else if (arm->status_due) {
        compose(arm, put_status);
        arm->status_due = false;
        arm->status_count++;
    }
    flush(arm);
}

void ac_init(ac_arm *arm, const ac_board *board, uint32_t boot, uint32_t now_ms) {
    memset(arm, 0, sizeof *arm);
    arm->board = board;
    arm->boot = boot;
    arm->now_ms = arm->heard_ms = now_ms;
    end_session(arm); /* its status tells a host that is still there of the restart */
}

void ac_poll(ac_arm *arm, uint32_t now_ms, const uint8_t *received, size_t length) {
    uint32_t passed_ms = now_ms - arm->now_ms;
    arm->now_ms = now_ms;
    /* Before the bytes: what waited in a buffer through a silence is stale. */
    if (arm->session && now_ms - arm->heard_ms >= AC_LINK_TIMEOUT_MS) end_session(arm);
    if (!arm->session && now_ms - arm->heard_ms >= AC_BEACON_MS) {
        arm->heard_ms = now_ms;
        arm->status_due = true;
    }
    ac_heat_advance(arm, passed_ms);
    arm->job.elapsed_ms += passed_ms;
    for (size_t i = 0; i < length; i++) {
        uint8_t message_length = ac_decode(&arm->decoder, received[i]);
        if (message_length) handle(arm, arm->decoder.bytes, message_length);
    }
    if (arm->motion.result == AC_RUNNING) {
        ac_result result = call(arm->handler, arm, &arm->job);
        if (result != AC_RUNNING) end_motion(arm, result);
    }
    answer(arm);
}

void ac_trip(ac_arm *arm) {
    if (arm->wired_stop) return;
    arm->wired_stop = true;
    arm->trips++;
    all_off(arm, AC_WIRED_STOP);
}

void ac_rearm(ac_arm *arm) {
    arm->wired_stop = false;
    arm->status_due = true;
}
