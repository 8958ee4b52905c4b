/* Shared by the library's own files. */
#ifndef AC_PRIVATE_H
#define AC_PRIVATE_H

#include "aiutocuoco.h"

#define AC_FRAME_OVERHEAD 7 /* two zeros, a COBS code and the CRC */

uint32_t ac_get(const uint8_t *bytes, uint8_t size);
uint8_t *ac_put(uint8_t *bytes, uint32_t value, uint8_t size);
uint32_t ac_crc32(const uint8_t *bytes, uint8_t length);
/* The message stands at frame + 2, with AC_FRAME_OVERHEAD bytes to spare. Gives the frame's length. */
uint8_t ac_seal(uint8_t *frame, uint8_t message_length);
/* Gives the length of the message that this byte completes in decoder->bytes, or 0. */
uint8_t ac_decode(ac_decoder *decoder, uint8_t byte);

bool ac_parse(ac_job *job, const uint8_t *slots, uint8_t length);

/* `heaters` has one bit for each. All are set, or none. */
ac_result ac_heat_set(ac_arm *arm, uint8_t heaters, uint8_t level, uint16_t degrees, bool light);
void ac_heat_advance(ac_arm *arm, uint32_t passed_ms);
void ac_heat_all_off(ac_arm *arm);

#endif
