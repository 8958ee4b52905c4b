// A small kitchen rig on an Arduino Uno or Nano: a four-servo arm, a stirring motor, a heater relay and
// a wired emergency stop. docs/firmware.md has the wiring.

// The stop's interrupt and the servos' pulses use this chip's registers. On a Mega or a Leonardo the same
// names are other pins: the sketch would build, and drive the wrong ones.
#if !defined(__AVR_ATmega328P__) && !defined(__AVR_ATmega328__)
#error "kitchen_rig knows only the pins of the ATmega328 (Uno, Nano): see Porting in docs/firmware.md"
#endif

#include <aiutocuoco.h>
#include <avr/eeprom.h>
#include <avr/sleep.h>
#include <avr/wdt.h>

#include "moves.h"

#ifndef HEAT_LIMIT_SECONDS
#define HEAT_LIMIT_SECONDS 3600
#endif

const uint8_t HEATER_PIN = 4, MOTOR_PIN = 5;  // active high, and pulled down on the driver boards
const uint8_t REARM_PIN = 6;                  // a push button to ground
const uint8_t STOP_PIN = 7;                   // a normally closed loop to ground: a cut wire stops too
const uint32_t USUAL_STIR_SECONDS = 10, LONGEST_STIR_SECONDS = 1800;
const uint32_t HEAT_CYCLE_MS = 30000;  // a level is the share of this for which the relay is closed
const uint16_t REARM_HOLD_MS = 200;

// The latch is kept in EEPROM because opening the port resets the board, and that must not release it.
uint32_t *const BOOT_COUNT = (uint32_t *)0;
uint8_t *const LATCH = (uint8_t *)4;
const uint8_t RELEASED = 0xFF;  // as erased

ac_arm arm;
volatile bool tripped = false;
uint8_t heatLevel = 0;
uint32_t heatCycleStartMs;

// Acts even while the loop is held up.
ISR(PCINT2_vect) {
    if (digitalRead(STOP_PIN) == LOW) return;
    tripped = true;
    digitalWrite(HEATER_PIN, LOW);
    digitalWrite(MOTOR_PIN, LOW);
    servos::powered = false;
}

static void drive(uint8_t pin, bool on) {
    ATOMIC_BLOCK(ATOMIC_RESTORESTATE) { digitalWrite(pin, on && !tripped); }
}

static void driveHeater() {
    uint32_t intoCycleMs = millis() - heatCycleStartMs;
    if (intoCycleMs >= HEAT_CYCLE_MS) {
        heatCycleStartMs += intoCycleMs;
        intoCycleMs = 0;
    }
    drive(HEATER_PIN, intoCycleMs < heatLevel * (HEAT_CYCLE_MS / AC_MAX_HEAT_LEVEL));
}

static bool sendBytes(const uint8_t *bytes, uint8_t length) {
    return Serial.availableForWrite() >= length && Serial.write(bytes, length);
}

static void halt() { drive(MOTOR_PIN, false); }  // the servos keep their pulses, and so their load

static void powerOff() { servos::powered = false; }

static void setHeat(uint8_t, uint8_t level, uint16_t) {
    if (!heatLevel) heatCycleStartMs = millis();
    heatLevel = level;
    driveHeater();
}

// The paddle is fixed: it stirs whatever stands under it.
static ac_result stir(ac_arm *, ac_job *job) {
    uint32_t seconds = job->duration_seconds ? job->duration_seconds : USUAL_STIR_SECONDS;
    if (seconds > LONGEST_STIR_SECONDS) return AC_OUT_OF_RANGE;
    if (job->elapsed_ms >= seconds * 1000) return AC_DONE;
    job->percent = job->elapsed_ms / (seconds * 10);
    drive(MOTOR_PIN, true);
    return AC_RUNNING;
}

const ac_skill SKILLS[] = {
    {AC_PRENDERE, moves::carry, false},
    {AC_METTERE, moves::carry, false},
    {AC_TOGLIERE, moves::carry, false},
    {AC_AGGIUNGERE, moves::carry, false},
    {AC_MESCOLARE, stir, false},
};
const ac_heater HEATERS[] = {{AC_BURNER, 0}};  // it has no thermometer
const ac_board BOARD = {
    "kitchen rig", SKILLS, sizeof SKILLS / sizeof *SKILLS, HEATERS, sizeof HEATERS / sizeof *HEATERS,
    HEAT_LIMIT_SECONDS, sendBytes, halt, powerOff, setHeat, NULL,
};

// Releasing takes a closed loop and then a fresh press, so a jammed button releases nothing.
static void watchWiredStop() {
    static bool latched = false, buttonWasUp = false;
    static uint32_t buttonUpMs;
    bool loopOpen = digitalRead(STOP_PIN) == HIGH;
    if (loopOpen) tripped = true;
    if (tripped && !latched) {
        ac_trip(&arm);
        eeprom_update_byte(LATCH, 0);
        latched = true;
        buttonWasUp = false;
    }
    if (loopOpen) {
        buttonWasUp = false;
    } else if (digitalRead(REARM_PIN) == HIGH) {
        buttonWasUp = true;
        buttonUpMs = millis();
    } else if (latched && buttonWasUp && millis() - buttonUpMs >= REARM_HOLD_MS) {
        tripped = latched = false;
        eeprom_update_byte(LATCH, RELEASED);
        ac_rearm(&arm);
    }
    digitalWrite(LED_BUILTIN, latched);
}

void setup() {
    MCUSR = 0;
    wdt_enable(WDTO_250MS);  // a hung loop resets the chip, which lets go of every pin
    pinMode(HEATER_PIN, OUTPUT);
    pinMode(MOTOR_PIN, OUTPUT);
    pinMode(LED_BUILTIN, OUTPUT);
    pinMode(STOP_PIN, INPUT_PULLUP);
    pinMode(REARM_PIN, INPUT_PULLUP);
    servos::begin(moves::REST_US);

    uint32_t boot = eeprom_read_dword(BOOT_COUNT) + 1;
    eeprom_update_dword(BOOT_COUNT, boot);
    tripped = eeprom_read_byte(LATCH) != RELEASED;
    delay(10);  // the pull-ups charge the wires
    PCMSK2 = _BV(STOP_PIN);
    PCICR = _BV(PCIE2);

    Serial.begin(AC_BAUD_RATE);
    ac_init(&arm, &BOARD, boot, millis());
}

void loop() {
    uint8_t received[32], length = 0;
    while (length < sizeof received && Serial.available()) received[length++] = Serial.read();
    watchWiredStop();
    ac_poll(&arm, millis(), received, length);
    driveHeater();
    wdt_reset();
    if (!Serial.available()) sleep_mode();  // until a byte, or the next millisecond
}
