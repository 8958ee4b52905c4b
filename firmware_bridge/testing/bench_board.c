/* The real library on a board made of variables, for the host's own compiler. It does every action. */
#include <string.h>

#include "aiutocuoco.h"

#define MOTION_MS 20

ac_arm bench_arm;
void (*bench_on_start)(const ac_job *job, uint32_t amount_thousandths);
void (*bench_on_heat)(uint8_t heater, uint8_t level, uint16_t degrees);
bool bench_moving, bench_powered;
uint8_t bench_heat[AC_MAX_HEATERS], bench_sent[2 * AC_OUTGOING_BYTES], bench_sent_length;
uint8_t bench_room = sizeof bench_sent; /* how many bytes the transmitter takes in one poll */

static bool is_instant(uint16_t action) { return action == AC_ACCENDERE || action == AC_SPEGNERE; }

static ac_result act(ac_arm *arm, ac_job *job) {
    (void)arm;
    if (job->starting) bench_on_start(job, job->amount_thousandths);
    if (is_instant(job->action)) return AC_DONE;
    bench_moving = bench_powered = true;
    if (job->elapsed_ms >= job->duration_seconds * 1000 + MOTION_MS) {
        return ac_text_is(job->manner, "male") ? AC_FAULT : AC_DONE;
    }
    job->percent = (uint8_t)(job->elapsed_ms / 100 % 100);
    return AC_RUNNING;
}

/* A command that the host turned into heat reaches no handler. */
static void announce(const ac_job *job) {
    if (bench_arm.decoder.bytes[0] == AC_KIND_HEAT) bench_on_start(job, job->amount_thousandths);
}

static bool keep_bytes(const uint8_t *bytes, uint8_t length) {
    if (bench_sent_length + length > bench_room) return false;
    memcpy(bench_sent + bench_sent_length, bytes, length);
    bench_sent_length = (uint8_t)(bench_sent_length + length);
    return true;
}

static void halt(void) { bench_moving = false; }

static void power_off(void) { bench_powered = false; }

static void set_heat(uint8_t heater, uint8_t level, uint16_t degrees) {
    bench_heat[heater] = level;
    if (bench_on_heat) bench_on_heat(heater, level, degrees);
}

static ac_skill skills[AC_ACTION_COUNT];
/* The most heaters and too long a name, to send the longest frames there can be. */
static const ac_heater heaters[AC_MAX_HEATERS] = {
    {AC_BURNER, 0}, {AC_BURNER, 0}, {AC_BURNER, 0},  {AC_BURNER, 0},
    {AC_BURNER, 0}, {AC_BURNER, 200}, {AC_OVEN, 250}, {AC_OVEN, 0xFFFF},
};
static ac_board board = {
    "bench board with a name that is too long", skills, 0, heaters, AC_MAX_HEATERS, 3600,
    keep_bytes, halt, power_off, set_heat, announce,
};

void bench_boot(uint32_t boot, uint32_t now_ms) {
    board.skill_count = 0;
    for (uint16_t action = 0; action < AC_ACTION_COUNT; action++) {
        if (action == AC_CUOCERE || action == AC_ALZARE || action == AC_ABBASSARE || action == AC_ASPETTARE) continue;
        skills[board.skill_count++] = (ac_skill){action, act, is_instant(action)};
    }
    ac_init(&bench_arm, &board, boot, now_ms);
}

/* Gives the length of what it left in bench_sent. */
int bench_poll(uint32_t now_ms, const uint8_t *received, size_t length) {
    bench_sent_length = 0;
    ac_poll(&bench_arm, now_ms, received, length);
    return bench_sent_length;
}
