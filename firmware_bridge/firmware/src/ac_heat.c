/* The heaters and their time limit. Every way to turn heat on passes through here. */
#include "ac_private.h"

static void drive(ac_arm *arm, uint8_t heater, uint8_t level, uint16_t degrees) {
    if (!level) arm->heaters[heater].left_ms = degrees = 0;
    arm->heaters[heater].level = level;
    arm->heaters[heater].degrees = degrees;
    arm->board->set_heat(heater, level, degrees);
    arm->status_due = true;
}

static ac_result check(const ac_arm *arm, uint8_t heaters, uint8_t level, uint16_t degrees, bool light) {
    const ac_board *board = arm->board;
    bool cold = false;
    if (heaters >> board->heater_count) return AC_UNKNOWN_THING;
    if (level > AC_MAX_HEAT_LEVEL) return AC_OUT_OF_RANGE;
    for (uint8_t heater = 0; level && heater < board->heater_count; heater++) {
        if (!(heaters >> heater & 1)) continue;
        uint16_t most = board->heaters[heater].max_degrees;
        if (degrees > most) return most ? AC_OUT_OF_RANGE : AC_CANNOT_MEASURE;
        if (!arm->heaters[heater].level) cold = true;
    }
    return cold && !light ? AC_HEAT_IS_OFF : AC_DONE;
}

ac_result ac_heat_set(ac_arm *arm, uint8_t heaters, uint8_t level, uint16_t degrees, bool light) {
    ac_result result = check(arm, heaters, level, degrees, light);
    for (uint8_t heater = 0; result == AC_DONE && heater < arm->board->heater_count; heater++) {
        if (!(heaters >> heater & 1)) continue;
        if (level && light) {
            arm->heaters[heater].left_ms = (uint32_t)arm->board->heat_limit_seconds * 1000;
            arm->heaters[heater].timed_out = false;
        }
        drive(arm, heater, level, degrees);
    }
    return result;
}

void ac_heat_all_off(ac_arm *arm) {
    for (uint8_t heater = 0; heater < arm->board->heater_count; heater++) drive(arm, heater, 0, 0);
}

void ac_heat_advance(ac_arm *arm, uint32_t passed_ms) {
    for (uint8_t heater = 0; heater < arm->board->heater_count; heater++) {
        if (!arm->heaters[heater].level) continue;
        if (arm->heaters[heater].left_ms > passed_ms) {
            arm->heaters[heater].left_ms -= passed_ms;
        } else {
            drive(arm, heater, 0, 0);
            arm->heaters[heater].timed_out = true;
        }
    }
}
