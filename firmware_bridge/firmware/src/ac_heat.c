/* Heat and timers. Every way to turn heat on passes through here and sets its limit. */
#include "ac_private.h"

#define NO_HEATER 0xFF
#define USUAL_LEVEL 2

static uint8_t timers_of(const ac_arm *arm, uint8_t heater) {
    uint8_t mask = 0;
    for (uint8_t timer = 0; timer < AC_TIMER_COUNT; timer++) {
        if (arm->timers[timer].heater == heater) mask |= (uint8_t)(1u << timer);
    }
    return mask & arm->timers_running;
}

static ac_result set_level(ac_arm *arm, uint8_t heater, uint8_t level) {
    arm->heaters[heater].level = level;
    arm->board->set_heat(heater, level);
    arm->status_due = true;
    return AC_DONE;
}

/* 0 if the manner names none. */
static uint8_t asked_level(ac_text manner) {
    static const char *const low[] = {"bass", "minim", "dolce", "lent"};
    static const char *const high[] = {"alt", "massim", "viv", "forte"};
    for (uint8_t i = 0; i < 4; i++) {
        if (ac_text_has(manner, low[i])) return 1;
    }
    for (uint8_t i = 0; i < 4; i++) {
        if (ac_text_has(manner, high[i])) return AC_MAX_HEAT_LEVEL;
    }
    return 0;
}

static ac_result start_timer(ac_arm *arm, const ac_job *job, uint8_t heater) {
    if (job->timer >= AC_TIMER_COUNT || arm->timers_running >> job->timer & 1) return AC_NO_TIMER_FREE;
    arm->timers[job->timer].left_ms = job->duration_seconds * 1000;
    arm->timers[job->timer].heater = heater;
    arm->timers_running |= (uint8_t)(1u << job->timer);
    return AC_DONE;
}

ac_result ac_wait(ac_arm *arm, ac_job *job) {
    return job->duration_seconds ? start_timer(arm, job, NO_HEATER) : AC_OUT_OF_RANGE;
}

ac_result ac_heat_on(ac_arm *arm, const ac_job *job, uint8_t heater) {
    if (heater >= arm->board->heater_count || arm->wired_stop || !arm->session) return AC_FAULT;
    if (job->duration_seconds > arm->board->heat_limit_seconds) return AC_OUT_OF_RANGE;
    if (job->duration_seconds && start_timer(arm, job, heater) != AC_DONE) return AC_NO_TIMER_FREE;
    uint8_t level = asked_level(job->manner);
    if (!level) level = arm->heaters[heater].level ? arm->heaters[heater].level : USUAL_LEVEL;
    arm->heaters[heater].left_ms = (uint32_t)arm->board->heat_limit_seconds * 1000;
    arm->heaters[heater].timed_out = false;
    return set_level(arm, heater, level);
}

ac_result ac_heat_adjust(ac_arm *arm, const ac_job *job, uint8_t heater) {
    if (heater >= arm->board->heater_count) return AC_FAULT;
    uint8_t level = arm->heaters[heater].level, asked = asked_level(job->manner);
    bool up = job->action == AC_ALZARE;
    if (!level) return up ? AC_HEAT_IS_OFF : AC_DONE; /* "alza" must not light anything */
    if (asked && (up ? asked > level : asked < level)) level = asked;
    else if (up && level < AC_MAX_HEAT_LEVEL) level++;
    else if (!up && level > 1) level--;
    return set_level(arm, heater, level);
}

ac_result ac_heat_off(ac_arm *arm, uint8_t heater) {
    if (heater >= arm->board->heater_count) return AC_FAULT;
    arm->timers_running &= (uint8_t)~timers_of(arm, heater);
    arm->heaters[heater].left_ms = 0;
    return set_level(arm, heater, 0);
}

void ac_heat_all_off(ac_arm *arm) {
    for (uint8_t heater = 0; heater < arm->board->heater_count; heater++) ac_heat_off(arm, heater);
    arm->timers_running = 0;
}

static bool runs_out(uint32_t *left_ms, uint32_t passed_ms) {
    *left_ms -= passed_ms < *left_ms ? passed_ms : *left_ms;
    return *left_ms == 0;
}

void ac_heat_advance(ac_arm *arm, uint32_t passed_ms) {
    for (uint8_t timer = 0; arm->timers_running >> timer; timer++) {
        uint8_t bit = (uint8_t)(1u << timer), heater = arm->timers[timer].heater;
        if (arm->timers_running & bit && runs_out(&arm->timers[timer].left_ms, passed_ms)) {
            arm->timers_running &= (uint8_t)~bit;
            arm->timers_rung |= bit;
            arm->status_due = true;
            if (heater != NO_HEATER && !timers_of(arm, heater)) ac_heat_off(arm, heater);
        }
    }
    for (uint8_t heater = 0; heater < arm->board->heater_count; heater++) {
        if (arm->heaters[heater].level && runs_out(&arm->heaters[heater].left_ms, passed_ms)) {
            ac_heat_off(arm, heater);
            arm->heaters[heater].timed_out = true;
        }
    }
}
