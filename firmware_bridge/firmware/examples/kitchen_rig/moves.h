// Carrying and pouring, as walks through a table of poses. Measure the two tables on your own rig.
#pragma once
#include <aiutocuoco.h>

#include "servos.h"

namespace moves {

// Where each thing lives, as the base servo's pulse. `number` is its number in the host's kitchen list.
struct Station {
    uint16_t number;
    const char *name;
    uint16_t baseUs;
};
const Station STATIONS[] = {
    {1, "ciotola", 1500}, {2, "padella", 1700}, {3, "fuoco", 1900},
    {4, "latte", 1300},   {5, "farina", 1150},  {6, "sale", 1000},
};
const uint16_t HOB_US = 1900, HAND_OVER_US = 2050;

enum Pose : uint8_t { ABOVE, AROUND, GRIPPING, LIFTED, TIPPED };
const uint16_t POSES[][3] = {
    // shoulder, wrist, gripper
    {1500, 1500, 1200},  // ABOVE
    {1250, 1500, 1200},  // AROUND
    {1250, 1500, 1500},  // GRIPPING
    {1500, 1500, 1500},  // LIFTED
    {1500, 2000, 1500},  // TIPPED
};
const uint16_t REST_US[servos::COUNT] = {1500, 1500, 1500, 1200};
const uint8_t SPEED_US_PER_MS = 1;

struct Waypoint {
    uint16_t baseUs;
    Pose pose;
};
Waypoint path[20];
uint8_t pathLength, reached, objectIndex, objectCount;
uint32_t steppedMs;
uint16_t loadHomeUs = 0;  // where to put back what the gripper holds; 0 if it is empty

inline void add(uint16_t baseUs, Pose pose) { path[pathLength++] = {baseUs, pose}; }

inline void pickUp(uint16_t baseUs) {
    for (uint8_t pose = ABOVE; pose <= LIFTED; pose++) add(baseUs, Pose(pose));
}

inline void putDown(uint16_t baseUs) {
    for (int8_t pose = LIFTED; pose >= ABOVE; pose--) add(baseUs, Pose(pose));
}

// The station of a slot's thing: `absentUs` if the slot is empty, 0 if the rig does not know it.
inline uint16_t stationOf(const ac_job *job, ac_slot slot, uint8_t index, uint16_t absentUs) {
    ac_thing thing;
    if (!ac_thing_at(job, slot, index, &thing)) return absentUs;
    for (const Station &station : STATIONS) {
        if (thing.number ? thing.number == station.number : ac_text_is(thing.name, station.name)) {
            return station.baseUs;
        }
    }
    return 0;
}

inline uint16_t placeOf(const ac_job *job) {
    uint16_t usualUs = job->action == AC_TOGLIERE ? HOB_US : job->action == AC_PRENDERE ? HAND_OVER_US : 0;
    return stationOf(job, AC_SLOT_PLACE, 0, usualUs);
}

// Everything is checked before anything moves.
inline ac_result check(const ac_job *job) {
    ac_thing thing;
    bool whole = job->unit == AC_UNIT_COUNT && job->amount_thousandths == 1000;
    if (job->has_quantity && !whole) return AC_CANNOT_MEASURE;  // it has no scales
    for (objectCount = 0; ac_thing_at(job, AC_SLOT_OBJECT, objectCount, &thing); objectCount++) {
        uint16_t homeUs = stationOf(job, AC_SLOT_OBJECT, objectCount, 0);
        if (!homeUs || homeUs == HOB_US) return AC_UNKNOWN_THING;
    }
    if (ac_thing_at(job, AC_SLOT_PLACE, 1, &thing)) return AC_UNSUPPORTED;
    return objectCount && placeOf(job) ? AC_RUNNING : AC_UNKNOWN_THING;
}

inline void plan(const ac_job *job) {
    uint16_t homeUs = stationOf(job, AC_SLOT_OBJECT, objectIndex, 0), placeUs = placeOf(job);
    pathLength = reached = 0;
    // A stop may have left it low, or holding something: rise before turning, and drop nothing.
    add(servos::widthUs[0], loadHomeUs ? LIFTED : ABOVE);
    if (loadHomeUs) putDown(loadHomeUs);
    if (job->action == AC_AGGIUNGERE) {
        pickUp(homeUs);
        add(placeUs, LIFTED);
        add(placeUs, TIPPED);
        add(placeUs, LIFTED);
        putDown(homeUs);
    } else if (job->action == AC_METTERE) {
        pickUp(homeUs);
        putDown(placeUs);
    } else if (job->action == AC_TOGLIERE) {
        pickUp(placeUs);
        putDown(homeUs);
    } else {
        pickUp(placeUs == HAND_OVER_US ? homeUs : placeUs);
        putDown(HAND_OVER_US);
    }
}

// The handler of prendere, mettere, togliere and aggiungere.
inline ac_result carry(ac_arm *, ac_job *job) {
    if (job->starting) {
        ac_result verdict = check(job);
        if (verdict != AC_RUNNING) return verdict;
        objectIndex = steppedMs = 0;
        plan(job);
        servos::powered = true;
    }
    const Waypoint &next = path[reached];
    const uint16_t *pose = POSES[next.pose];
    const uint16_t targetUs[servos::COUNT] = {next.baseUs, pose[0], pose[1], pose[2]};
    int16_t stepUs = min(job->elapsed_ms - steppedMs, 20ul) * SPEED_US_PER_MS;
    steppedMs = job->elapsed_ms;
    if (!servos::approach(targetUs, stepUs)) return AC_RUNNING;

    if (next.pose == GRIPPING && !loadHomeUs) loadHomeUs = next.baseUs;
    if (next.pose == AROUND) loadHomeUs = 0;
    reached++;
    job->percent = (100u * objectIndex + 100u * reached / pathLength) / objectCount;
    if (reached < pathLength) return AC_RUNNING;
    if (++objectIndex == objectCount) return AC_DONE;
    plan(job);
    return AC_RUNNING;
}

}  // namespace moves
