/* Feeds the library rubbish inside a live session, to be built with ASan and UBSan.  usage: fuzz SEED ROUNDS */
#include <stdio.h>
#include <stdlib.h>

#include "ac_private.h"
#include "bench_board.c"

static uint8_t frame[1024], *const message = frame + 2;
static uint32_t now_ms = 0xFFFF0000u; /* soon wraps */
static unsigned long starts, checksum;

static unsigned below(unsigned limit) { return (unsigned)rand() % limit; }

static void require(bool holds, const char *complaint) {
    if (holds) return;
    fprintf(stderr, "%s\n", complaint);
    exit(1);
}

static void touch(ac_text text) {
    for (uint8_t i = 0; i < text.length; i++) checksum += text.bytes[i];
}

static void read_all(const ac_job *job) {
    ac_thing thing;
    touch(job->verb), touch(job->property), touch(job->manner), touch(job->unit_name);
    for (int slot = AC_SLOT_VERB; slot <= AC_SLOT_DURATION; slot++) {
        for (uint8_t i = 0; ac_thing_at(job, (ac_slot)slot, i, &thing); i++) touch(thing.name);
    }
}

static void on_start(const ac_job *job, uint32_t amount) {
    (void)amount;
    read_all(job);
    starts++;
}

static bool heat_on(void) {
    static const uint8_t cold[AC_MAX_HEATERS];
    return memcmp(bench_heat, cold, sizeof cold) != 0;
}

static void feed(size_t length) { bench_poll(now_ms += below(4), frame, length); }

static void scribble(uint8_t *bytes, size_t length) {
    unsigned mask = below(2) ? 0 : 1; /* half the time with no zeros, to overfill the decoder */
    while (length--) *bytes++ = (uint8_t)(below(256) | mask);
}

static void new_session(void) {
    message[0] = AC_KIND_HELLO, message[1] = AC_PROTOCOL_VERSION;
    ac_put(message + 2, bench_arm.nonce + 1, 4);
    feed(ac_seal(frame, 6));
    require(bench_arm.session != 0, "a HELLO after rubbish was not understood");
}

/* The next ORDER or HEAT of this session, with slots that are often nearly right. Gives its length. */
static uint8_t write_order(bool with_slots) {
    uint8_t *at = ac_put(ac_put(message + 1, bench_arm.session, 4), bench_arm.taken + 1, 4);
    message[0] = below(4) ? AC_KIND_ORDER : AC_KIND_HEAT;
    if (message[0] == AC_KIND_HEAT) {
        *at++ = (uint8_t)below(256);
        *at++ = (uint8_t)below(below(4) ? AC_MAX_HEAT_LEVEL + 1 : 256);
        at = ac_put(at, below(2) ? 0 : below(0x10000), 2);
        *at++ = (uint8_t)below(3);
    }
    at = ac_put(at, below(with_slots && !below(8) ? 0x10000 : AC_ACTION_COUNT), 2);
    while (with_slots && below(4)) {
        uint8_t size = (uint8_t)below(below(8) ? 8 : 230);
        if (at + 2 + size > message + AC_MAX_MESSAGE_BYTES) break;
        *at++ = (uint8_t)below(11);
        *at++ = (uint8_t)(below(16) ? size : below(256));
        scribble(at, size);
        if (size == 4 && below(2)) ac_put(at, below(3), 4);
        at += size;
    }
    return (uint8_t)(at - message - (with_slots && !below(16)));
}

static void feed_what_must_not_move(void) {
    size_t length = 1 + below(sizeof frame);
    switch (below(4)) {
    case 0: scribble(frame, length); break;
    case 1: /* a good order with one byte wrong */
        length = ac_seal(frame, write_order(false));
        frame[1 + below((unsigned)length - 2)] ^= (uint8_t)(1 + below(255));
        break;
    case 2: /* a good order cut short, by more than the next rubbish could make up by luck */
        length = below(ac_seal(frame, write_order(false)) - 4u);
        break;
    default: /* an intact frame from outside the session */
        scribble(message, length = 1 + below(below(2) ? 12 : AC_MAX_MESSAGE_BYTES));
        message[0] = (uint8_t)below(8);
        length = ac_seal(frame, (uint8_t)length);
    }
    feed(length);
}

static void feed_strange_order(void) {
    uint8_t length = write_order(true), header = message[0] == AC_KIND_HEAT ? 16 : 11;
    uint8_t size = length > header ? (uint8_t)(length - header) : 0;
    uint8_t *exact = memcpy(malloc(size), message + header, size); /* so that ASan sees one byte too far */
    ac_job job;
    if (ac_parse(&job, exact, size)) read_all(&job);
    free(exact);
    feed(ac_seal(frame, length));
}

int main(int argc, char **argv) {
    require(argc == 3, "usage: fuzz SEED ROUNDS");
    srand((unsigned)atoi(argv[1]));
    bench_on_start = on_start;
    bench_boot(1, now_ms);
    for (long round = atol(argv[2]); round > 0; round--) {
        unsigned long before = starts;
        new_session();
        for (int i = 0; i < 50; i++) feed_what_must_not_move();
        require(starts == before && !bench_moving && !heat_on(), "rubbish moved the arm");
        new_session();
        for (int i = 0; i < 50; i++) feed_strange_order();
    }
    printf("%lu\n", starts);
    return 0;
}
