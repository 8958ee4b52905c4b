/* Framing: a zero, COBS of the message and its CRC-32, a zero. Both ways work in place. */
#include "ac_private.h"

#if AC_MAX_MESSAGE_BYTES + AC_FRAME_OVERHEAD > 254
#error "lengths are bytes, and COBS blocks of full length are not handled"
#endif

uint32_t ac_get(const uint8_t *bytes, uint8_t size) {
    uint32_t value = 0;
    while (size--) value = value << 8 | bytes[size];
    return value;
}

uint8_t *ac_put(uint8_t *bytes, uint32_t value, uint8_t size) {
    for (; size--; value >>= 8) *bytes++ = (uint8_t)value;
    return bytes;
}

uint32_t ac_crc32(const uint8_t *bytes, uint8_t length) {
    uint32_t crc = 0xFFFFFFFFul;
    while (length--) {
        crc ^= *bytes++;
        for (uint8_t bit = 0; bit < 8; bit++) crc = crc & 1 ? crc >> 1 ^ 0xEDB88320ul : crc >> 1;
    }
    return ~crc;
}

uint8_t ac_seal(uint8_t *frame, uint8_t message_length) {
    uint8_t *message = frame + 2, *code = frame + 1;
    uint8_t *end = ac_put(message + message_length, ac_crc32(message, message_length), 4);
    *frame = *end = 0;
    for (uint8_t *at = message; at <= end; at++) {
        if (*at == 0) {
            *code = (uint8_t)(at - code);
            code = at;
        }
    }
    return (uint8_t)(message_length + AC_FRAME_OVERHEAD);
}

static uint8_t unstuff(uint8_t *bytes, uint8_t length) {
    unsigned next_code = bytes[0];
    for (uint8_t at = 1; at < length; at++) {
        bool is_code = at == next_code;
        if (is_code) next_code += bytes[at];
        bytes[at - 1] = is_code ? 0 : bytes[at];
    }
    if (next_code != length || length < 6) return 0;
    length = (uint8_t)(length - 5);
    return ac_crc32(bytes, length) == ac_get(bytes + length, 4) ? length : 0;
}

uint8_t ac_decode(ac_decoder *decoder, uint8_t byte) {
    if (byte != 0) {
        if (decoder->length < sizeof decoder->bytes) decoder->bytes[decoder->length++] = byte;
        else decoder->overflowed = true;
        return 0;
    }
    if (decoder->length == 0) return 0;
    uint8_t length = decoder->overflowed ? 0 : unstuff(decoder->bytes, decoder->length);
    if (length == 0 && decoder->bad_frames < 0xFFFF) decoder->bad_frames++;
    decoder->length = 0;
    decoder->overflowed = false;
    return length;
}
