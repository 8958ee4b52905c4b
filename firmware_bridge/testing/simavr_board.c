/* Runs an ELF on a simulated ATmega328P at 16 MHz, in step with the wall clock, its UART on a pty.
 *
 *   usage:   simavr_board FIRMWARE.elf PORT [PIN...]    the pins (0 to 7) start held low
 *   stdin:   "reset", "unplug", "plug" or "pin N LEVEL"; any line is answered "ok CHIP_SECONDS".
 *   stdout:  "pin N LEVEL CHIP_SECONDS MONOTONIC_SECONDS" as an output changes, and
 *            "heard CHIP_SECONDS" as bytes are handed to the UART. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "avr_ioport.h"
#include "avr_uart.h"
#include "sim_avr.h"
#include "sim_elf.h"

enum { HERTZ = 16000000, SLICE_CYCLES = HERTZ / 1000 };
enum { DDRB = 0x24, PORTB = 0x25, PIND = 0x29, DDRD = 0x2A, PORTD = 0x2B };
static const double MAX_LAG_SECONDS = 0.005;

static avr_t *avr;
static const char *port;
static int arm_end = -1, host_end = -1, uart_full;
static uint8_t held_mask, held_levels, outgoing[256];
static size_t outgoing_length;

static double monotonic(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

static double chip_seconds(void) { return (double)avr->cycle / HERTZ; }

static void plug(void) {
    struct termios raw = {0};
    cfmakeraw(&raw);
    cfsetspeed(&raw, B115200);
    if (openpty(&arm_end, &host_end, NULL, &raw, NULL) || symlink(ttyname(host_end), port)) {
        perror(port);
        exit(1);
    }
    fcntl(arm_end, F_SETFL, O_NONBLOCK);
}

static void unplug(void) {
    unlink(port);
    close(arm_end);
    close(host_end);
    arm_end = host_end = -1;
}

static void hold_pin(int pin, int level) {
    held_mask |= 1 << pin;
    held_levels = (held_levels & ~(1 << pin)) | level << pin;
    avr_ioport_external_t external = {.name = 'D', .mask = held_mask, .value = held_levels};
    avr_ioctl(avr, AVR_IOCTL_IOPORT_SET_EXTERNAL('D'), &external);
    avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ('D'), pin), level);
}

/* From the registers, because simavr's own pin notifications miss a reset. */
static void report_pins(void) {
    static unsigned before;
    unsigned now = (avr->data[PORTD] & avr->data[DDRD]) | (avr->data[PORTB] & avr->data[DDRB]) << 8;
    for (int pin = 0; now != before; pin++) {
        if ((now ^ before) >> pin & 1) {
            printf("pin %d %u %.7f %.6f\n", pin, now >> pin & 1, chip_seconds(), monotonic());
            before ^= 1u << pin;
        }
    }
}

static void on_uart_output(avr_irq_t *irq, uint32_t byte, void *unused) {
    if (outgoing_length < sizeof outgoing) outgoing[outgoing_length++] = byte;
}

static void on_uart_flow(avr_irq_t *irq, uint32_t value, void *full) { uart_full = full && value; }

static void never_sleep(avr_t *unused, avr_cycle_count_t cycles) {}

static avr_irq_t *uart(int irq) { return avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), irq); }

static void feed_uart(void) {
    uint8_t byte;
    int fed = 0;
    for (; !uart_full && read(arm_end, &byte, 1) == 1; fed++) avr_raise_irq(uart(UART_IRQ_INPUT), byte);
    if (fed) printf("heard %.7f\n", chip_seconds());
}

static void obey(void) {
    char line[64];
    int pin, level;
    if (!fgets(line, sizeof line, stdin)) exit(0);
    if (sscanf(line, "pin %d %d", &pin, &level) == 2) hold_pin(pin, level);
    else if (!strcmp(line, "unplug\n")) unplug();
    else if (!strcmp(line, "plug\n")) plug();
    else if (!strcmp(line, "reset\n")) {
        avr_reset(avr);
        uart_full = 0;
        report_pins();
    }
    printf("ok %.7f\n", chip_seconds());
}

int main(int argc, char **argv) {
    static elf_firmware_t firmware;
    uint32_t uart_flags = 0;
    if (argc < 3 || elf_read_firmware(argv[1], &firmware)) return 2;
    port = argv[2];
    avr = avr_make_mcu_by_name("atmega328p");
    avr_init(avr);
    firmware.frequency = HERTZ;
    avr_load_firmware(avr, &firmware);
    avr->sleep = never_sleep;
    avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &uart_flags);
    avr_irq_register_notify(uart(UART_IRQ_OUTPUT), on_uart_output, NULL);
    avr_irq_register_notify(uart(UART_IRQ_OUT_XON), on_uart_flow, NULL);
    avr_irq_register_notify(uart(UART_IRQ_OUT_XOFF), on_uart_flow, &uart_full);
    for (int i = 3; i < argc; i++) hold_pin(atoi(argv[i]), 0);
    plug();
    printf("ok %.7f\n", chip_seconds());

    for (double origin = monotonic();;) {
        /* A reset clears the input register, though the wires have not changed. */
        avr->data[PIND] = (avr->data[PIND] & ~held_mask) | held_levels;
        feed_uart();
        for (avr_cycle_count_t end = avr->cycle + SLICE_CYCLES; avr->cycle < end; report_pins()) {
            int state = avr_run(avr);
            if (state == cpu_Done || state == cpu_Crashed) return 1;
        }
        fflush(stdout);
        /* Racing to catch up after a stall would look to the chip like a silent host. */
        double ahead = origin + chip_seconds() - monotonic();
        if (ahead < -MAX_LAG_SECONDS) origin -= ahead + MAX_LAG_SECONDS;
        struct timespec pause = {0, ahead > 0 ? ahead * 1e9 : 0};
        struct pollfd input = {STDIN_FILENO, POLLIN, 0};
        if (ppoll(&input, 1, &pause, NULL) > 0) obey();
        /* After the pause, so that no byte arrives sooner than a real one would. */
        if (outgoing_length && write(arm_end, outgoing, outgoing_length) < 0) { /* lost, as on a wire */ }
        outgoing_length = 0;
    }
}
