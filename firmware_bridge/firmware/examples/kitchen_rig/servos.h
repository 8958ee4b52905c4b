// Four hobby servos on D8 to D11, pulsed at 50 Hz by Timer1: each has its own 5 ms of the 20.
#pragma once
#include <Arduino.h>
#include <util/atomic.h>

namespace servos {

const uint8_t COUNT = 4, FIRST_PIN = 8;
const uint8_t TICKS_PER_US = F_CPU / 8 / 1000000;

volatile uint16_t widthUs[COUNT];
volatile bool powered = false;  // a pulse under way always ends normally: a short one would jerk

inline void begin(const uint16_t *restUs) {
    for (uint8_t i = 0; i < COUNT; i++) {
        widthUs[i] = restUs[i];
        pinMode(FIRST_PIN + i, OUTPUT);
    }
    TCCR1A = 0;
    TCCR1B = _BV(WGM12) | _BV(CS11);
    OCR1A = 5000u * TICKS_PER_US - 1;
    OCR1B = restUs[0] * TICKS_PER_US;
    TIMSK1 = _BV(OCIE1A) | _BV(OCIE1B);
}

// Moves each pulse width at most `stepUs` towards its target. True once all are there.
inline bool approach(const uint16_t *targetUs, int16_t stepUs) {
    bool arrived = true;
    for (uint8_t i = 0; i < COUNT; i++) {
        int16_t gap = targetUs[i] - widthUs[i];
        uint16_t next = widthUs[i] + constrain(gap, -stepUs, stepUs);
        ATOMIC_BLOCK(ATOMIC_RESTORESTATE) { widthUs[i] = next; }
        arrived &= next == targetUs[i];
    }
    return arrived;
}

}  // namespace servos

ISR(TIMER1_COMPA_vect) {
    static uint8_t turn = 0;
    turn = (turn + 1) % servos::COUNT;
    if (servos::powered) PORTB |= _BV(turn);
    OCR1B = servos::widthUs[turn] * servos::TICKS_PER_US;
}

ISR(TIMER1_COMPB_vect) { PORTB &= 0xF0; }
