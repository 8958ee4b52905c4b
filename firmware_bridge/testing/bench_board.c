/* The real library on a board made of variables, for the host's own compiler. It does every action. */
#include <string.h>

#include "aiutocuoco.h"

#define MOTION_MS 20

ac_arm bench_arm;
void (*bench_on_start)(const ac_job *job, uint32_t amount_thousandths);
bool bench_moving, bench_powered;
uint8_t bench_heat, bench_sent[AC_MAX_SENT_FRAME_BYTES], bench_sent_length;

static ac_result act(ac_arm *arm, ac_job *job) {
    if (job->starting) bench_on_start(job, job->amount_thousandths);
    switch (job->action) {
    case AC_ACCENDERE:
    case AC_CUOCERE: return ac_heat_on(arm, job, 0);
    case AC_ALZARE: /* as on an arm that has to reach a knob */
        if (job->elapsed_ms < job->duration_seconds * 1000) return AC_RUNNING;
        /* fall through */
    case AC_ABBASSARE: return ac_heat_adjust(arm, job, 0);
    case AC_SPEGNERE: return ac_heat_off(arm, 0);
    case AC_ASPETTARE: return ac_wait(arm, job);
    default:
        bench_moving = bench_powered = true;
        if (job->elapsed_ms < job->duration_seconds * 1000 + MOTION_MS) return AC_RUNNING;
        return ac_text_is(job->manner, "male") ? AC_FAULT : AC_DONE;
    }
}

static bool keep_frame(const uint8_t *frame, uint8_t length) {
    memcpy(bench_sent, frame, bench_sent_length = length);
    return true;
}

static void halt(void) { bench_moving = false; }

static void power_off(void) { bench_powered = false; }

static void set_heat(uint8_t heater, uint8_t level) {
    if (heater == 0) bench_heat = level;
}

static ac_skill skills[AC_ASPETTARE + 1];
/* The most heaters and too long a name, to send the longest frames there can be. */
static const ac_board board = {
    "bench board with a name that is too long", skills, AC_ASPETTARE + 1, AC_MAX_HEATERS, 3600,
    keep_frame, halt, power_off, set_heat,
};

void bench_boot(uint32_t boot, uint32_t now_ms) {
    for (uint8_t action = 0; action <= AC_ASPETTARE; action++) {
        bool instant = action == AC_CUOCERE || (action >= AC_ACCENDERE && action != AC_ALZARE);
        skills[action] = (ac_skill){action, act, instant};
    }
    ac_init(&bench_arm, &board, boot, now_ms);
}

/* Gives the length of the frame that it left in bench_sent. */
int bench_poll(uint32_t now_ms, const uint8_t *received, size_t length) {
    bench_sent_length = 0;
    ac_poll(&bench_arm, now_ms, received, length);
    return bench_sent_length;
}
