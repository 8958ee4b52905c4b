/* Reads a command's slots. */
#include <string.h>

#include "ac_private.h"

static ac_text text_after(const uint8_t *value, uint8_t size, uint8_t skipped) {
    ac_text text = {value + skipped, (uint8_t)(size - skipped)};
    return text;
}

static bool read_slot(ac_job *job, uint8_t slot, const uint8_t *value, uint8_t size) {
    switch (slot) {
    case AC_SLOT_VERB: job->verb = text_after(value, size, 0); return true;
    case AC_SLOT_PROPERTY: job->property = text_after(value, size, 0); return true;
    case AC_SLOT_MANNER: job->manner = text_after(value, size, 0); return true;
    case AC_SLOT_OBJECT:
    case AC_SLOT_PLACE:
    case AC_SLOT_TOOL: return size > 2;
    case AC_SLOT_QUANTITY:
        if (size < 5) return false;
        job->has_quantity = true;
        job->amount_thousandths = ac_get(value, 4);
        job->unit = value[4];
        job->unit_name = text_after(value, size, 5);
        return true;
    case AC_SLOT_TEMPERATURE:
        if (size != 2) return false;
        job->has_temperature = true;
        job->temperature_celsius = (int16_t)ac_get(value, 2);
        return true;
    case AC_SLOT_DURATION:
        if (size != 4) return false;
        job->duration_seconds = ac_get(value, 4);
        return job->duration_seconds >= 1 && job->duration_seconds <= AC_MAX_DURATION_SECONDS;
    default: return false; /* half a command must not be obeyed */
    }
}

bool ac_parse(ac_job *job, const uint8_t *slots, uint8_t length) {
    memset(job, 0, sizeof *job);
    job->slots = text_after(slots, length, 0);
    for (unsigned at = 0; at < length; at += 2u + slots[at + 1]) {
        if (at + 2 > length || at + 2 + slots[at + 1] > length) return false;
        if (!read_slot(job, slots[at], slots + at + 2, slots[at + 1])) return false;
    }
    return true;
}

bool ac_thing_at(const ac_job *job, ac_slot slot, uint8_t index, ac_thing *thing) {
    const uint8_t *slots = job->slots.bytes;
    if (slot != AC_SLOT_OBJECT && slot != AC_SLOT_PLACE && slot != AC_SLOT_TOOL) return false;
    for (unsigned at = 0; at < job->slots.length; at += 2u + slots[at + 1]) {
        if (slots[at] == slot && index-- == 0) {
            thing->number = (uint16_t)ac_get(slots + at + 2, 2);
            thing->name = text_after(slots + at + 2, slots[at + 1], 2);
            return true;
        }
    }
    return false;
}

bool ac_text_has(ac_text text, const char *part) {
    size_t length = strlen(part);
    for (size_t at = 0; at + length <= text.length; at++) {
        if (length == 0 || memcmp(text.bytes + at, part, length) == 0) return true;
    }
    return false;
}

bool ac_text_is(ac_text text, const char *word) {
    return text.length == strlen(word) && ac_text_has(text, word);
}
